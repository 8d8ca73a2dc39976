set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(weft-demo demo.c ceiling.c)
target_link_libraries(weft-demo PRIVATE Weft::weft m)
set_source_files_properties(ceiling.c PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")

if(NOT WEFT_ENABLE_PERF_TESTS)
  return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_executable(weft-call-bench call_bench.cpp)
target_link_libraries(weft-call-bench PRIVATE Weft::cblas benchmark::benchmark)

add_executable(weft-gemm-bench gemm_bench.cpp gemm_case.cpp gemm_operands.cpp peer_blas.cpp
  peer_libxsmm.cpp race_report.cpp)
target_link_libraries(weft-gemm-bench PRIVATE
  Weft::weft benchmark::benchmark OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_link_options(weft-gemm-bench PRIVATE LINKER:--export-dynamic-symbol=mkl_serv_intel_cpu_true)

find_path(LIBXSMM_INCLUDE_DIR libxsmm.h)
find_library(LIBXSMM_LIBRARY xsmm)
find_library(LIBXSMM_NOBLAS_LIBRARY xsmmnoblas)
if(LIBXSMM_INCLUDE_DIR AND LIBXSMM_LIBRARY AND LIBXSMM_NOBLAS_LIBRARY)
  target_compile_definitions(weft-gemm-bench PRIVATE WEFT_HAS_LIBXSMM=1)
  target_include_directories(weft-gemm-bench SYSTEM PRIVATE ${LIBXSMM_INCLUDE_DIR})
  target_link_libraries(weft-gemm-bench PRIVATE ${LIBXSMM_LIBRARY} ${LIBXSMM_NOBLAS_LIBRARY})
endif()
