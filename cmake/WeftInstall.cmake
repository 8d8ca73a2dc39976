# What `cmake --install` puts in place. The installed tree may be moved.

# A project that encloses Weft gets only what its own installed programs need in order to run.
if(NOT WEFT_INSTALL)
  if(BUILD_SHARED_LIBS)
    install(TARGETS weft weft_cblas LIBRARY NAMELINK_SKIP)
  endif()
  return()
endif()

include(CMakePackageConfigHelpers)
set(weft_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Weft)

install(TARGETS weft weft_cblas EXPORT WeftTargets)
install(TARGETS weft-info weft-tune)
install(DIRECTORY include/weft TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT WeftTargets NAMESPACE Weft:: DESTINATION ${weft_package_dir})

configure_file(cmake/WeftConfig.cmake.in WeftConfig.cmake @ONLY)
write_basic_package_version_file(WeftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/WeftConfig.cmake ${PROJECT_BINARY_DIR}/WeftConfigVersion.cmake
  cmake/FindHwloc.cmake cmake/WeftFortran.cmake cmake/WeftKernels.cmake DESTINATION ${weft_package_dir})
install(DIRECTORY bindings/fortran DESTINATION ${weft_package_dir})

file(RELATIVE_PATH weft_pc_include
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(weft_pc_private "-pthread -lm -ldl")
if(WEFT_HAS_OPENMP)
  string(APPEND weft_pc_private " ${OpenMP_C_FLAGS}")
endif()
if(WEFT_HAS_HWLOC)
  string(APPEND weft_pc_private " -lhwloc")
endif()
if(WEFT_HAS_CUDA)
  string(APPEND weft_pc_private " -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -lrt")
endif()
list(JOIN WEFT_KERNEL_OPTIONS " " weft_pc_kernel_options)
if(NOT BUILD_SHARED_LIBS)
  set(weft_pc_public " ${weft_pc_private}")
endif()
configure_file(cmake/weft.pc.in weft.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME weft)
  set(CPACK_PACKAGE_CONTACT "The Weft project" CACHE STRING "Whom a package names as its maintainer")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
