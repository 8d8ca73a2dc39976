# What `cmake --install` puts in place. The installed tree may be moved.
include(CMakePackageConfigHelpers)
set(weft_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Weft)

install(TARGETS weft weft_cblas EXPORT WeftTargets)
install(DIRECTORY include/weft TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT WeftTargets NAMESPACE Weft:: DESTINATION ${weft_package_dir})

configure_file(cmake/WeftConfig.cmake.in WeftConfig.cmake @ONLY)
write_basic_package_version_file(WeftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/WeftConfig.cmake ${PROJECT_BINARY_DIR}/WeftConfigVersion.cmake
  cmake/FindHwloc.cmake cmake/WeftKernels.cmake DESTINATION ${weft_package_dir})

file(RELATIVE_PATH weft_pc_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(weft_pc_private "-pthread -lm")
if(WEFT_HAS_OPENMP)
  string(APPEND weft_pc_private " ${OpenMP_C_FLAGS}")
endif()
if(WEFT_HAS_HWLOC)
  string(APPEND weft_pc_private " -lhwloc")
endif()
if(WEFT_HAS_CUDA)
  string(APPEND weft_pc_private " -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt")
endif()
list(JOIN WEFT_KERNEL_OPTIONS " " weft_pc_kernel_options)
if(NOT BUILD_SHARED_LIBS)
  set(weft_pc_public " ${weft_pc_private}")
endif()
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
