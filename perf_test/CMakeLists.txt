set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
include_directories(${PROJECT_SOURCE_DIR})

add_executable(weft-demo suites/demo.c suites/ceiling.c)
target_link_libraries(weft-demo PRIVATE Weft::weft m)
set_source_files_properties(suites/ceiling.c PROPERTIES COMPILE_OPTIONS "-O2;-ffp-contract=fast")

if(NOT WEFT_ENABLE_PERF_TESTS)
  return()
endif()

enable_language(CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(benchmark REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C CXX)

add_library(weft_race_report OBJECT reporting/race_report.cpp peers/libraries.cpp)
target_link_libraries(weft_race_report PUBLIC benchmark::benchmark ${CMAKE_DL_LIBS})
target_link_options(weft_race_report INTERFACE LINKER:--export-dynamic-symbol=mkl_serv_intel_cpu_true)

add_executable(weft-ceiling-bench suites/ceiling_bench.cpp suites/ceiling.c)
target_link_libraries(weft-ceiling-bench PRIVATE Weft::weft benchmark::benchmark)

add_executable(weft-policy-bench ../examples/precision_policies.c)
target_link_libraries(weft-policy-bench PRIVATE Weft::weft m)

add_executable(weft-call-bench suites/call_bench.cpp)
target_link_libraries(weft-call-bench PRIVATE Weft::cblas weft_race_report)

# The tests link these objects to the CUDA simulator too.
add_library(weft_gemm_cases OBJECT suites/gemm_by_weft.cpp suites/gemm_case.cpp suites/gemm_operands.cpp)
target_include_directories(weft_gemm_cases PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(weft_gemm_cases PUBLIC OpenMP::OpenMP_CXX)
add_library(weft_gpu_sweep OBJECT suites/gpu_sweep.cpp)
target_link_libraries(weft_gpu_sweep PUBLIC weft_gemm_cases)
add_library(weft_gemm_bench OBJECT suites/gemm_bench.cpp peers/blas.cpp peers/libxsmm.cpp peers/mkl_compact.cpp
  peers/onednn.cpp)
target_link_libraries(weft_gemm_bench PUBLIC weft_gemm_cases benchmark::benchmark ${CMAKE_DL_LIBS})
if(WEFT_HAS_CUDA AND TARGET CUDA::cublas)
  target_sources(weft_gemm_bench PRIVATE peers/cublas.cpp)
  target_compile_definitions(weft_gemm_bench PRIVATE WEFT_HAS_CUBLAS=1)
  target_include_directories(weft_gemm_bench SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endif()
add_executable(weft-gemm-bench)
target_link_libraries(weft-gemm-bench PRIVATE weft_gemm_bench weft_gemm_cases Weft::weft weft_race_report)

foreach(suite elementwise blas grouped types)
  add_executable(weft-${suite}-bench suites/${suite}_bench.cpp)
  target_link_libraries(weft-${suite}-bench PRIVATE Weft::weft weft_race_report)
endforeach()
target_sources(weft-grouped-bench PRIVATE peers/libxsmm.cpp)
target_link_libraries(weft-grouped-bench PRIVATE weft_gemm_cases)
target_sources(weft-blas-bench PRIVATE suites/blas_routines.cpp)
target_compile_definitions(weft-blas-bench PRIVATE WEFT_CBLAS_FILE="$<TARGET_FILE:weft_cblas>")
add_dependencies(weft-blas-bench weft_cblas)

# Makes weft-<name>-bench from objects that the tests link to the CUDA simulator too. It has the
# peer `gpu_source` if the Toolkit has `gpu_library`. The remaining arguments are its other sources.
function(weft_add_race name gpu_library gpu_source)
  set(objects weft_${name}_bench)
  add_library(${objects} OBJECT suites/${name}_bench.cpp suites/${name}_case.cpp ${ARGN})
  target_include_directories(${objects} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${objects} PUBLIC OpenMP::OpenMP_CXX benchmark::benchmark ${CMAKE_DL_LIBS})
  if(WEFT_HAS_CUDA AND TARGET CUDA::${gpu_library})
    string(TOUPPER WEFT_HAS_${gpu_library}=1 definition)
    target_sources(${objects} PRIVATE ${gpu_source})
    target_compile_definitions(${objects} PRIVATE ${definition})
    target_include_directories(${objects} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  endif()
  add_executable(weft-${name}-bench)
  target_link_libraries(weft-${name}-bench PRIVATE ${objects} Weft::weft weft_race_report)
endfunction()

weft_add_race(sparse cusparse peers/cusparse.cpp suites/sparse_setup.cpp peers/sparse_by_hand.cpp
  peers/sparse_libraries.cpp)
weft_add_race(solver cusolver peers/solver_nvidia.cpp peers/solver_by_hand.cpp peers/solver_mkl.cpp)
set(WEFT_EIGEN_ORDERS 0 CACHE STRING "The orders at which weft-solver-bench races Eigen; each takes a minute to compile")
find_package(Eigen3 3.4 QUIET NO_MODULE)
if(Eigen3_FOUND)
  foreach(order ${WEFT_EIGEN_ORDERS})
    add_library(weft_eigen_${order} OBJECT peers/solver_eigen.cpp)
    target_include_directories(weft_eigen_${order} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(weft_eigen_${order} PRIVATE ORDER=${order} NDEBUG)
    target_compile_options(weft_eigen_${order} PRIVATE -O3 -march=native -ffp-contract=fast
      $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized -Wno-uninitialized -Wno-array-bounds>) # of Eigen's own code
    target_link_libraries(weft_eigen_${order} PRIVATE Eigen3::Eigen)
    target_link_libraries(weft-solver-bench PRIVATE weft_eigen_${order})
  endforeach()
endif()

add_library(weft_kernel_by_weft STATIC suites/kernel_by_weft.c)
weft_add_kernels(weft_kernel_by_weft suites/kernels.h)

add_executable(weft-kernel-bench suites/kernel_bench.cpp suites/small_kernels.c peers/kernel_by_hand.c
  peers/small_by_hand.c)
set_source_files_properties(suites/small_kernels.c PROPERTIES COMPILE_OPTIONS "${WEFT_KERNEL_OPTIONS}")
target_link_libraries(weft-kernel-bench PRIVATE
  weft_kernel_by_weft Weft::weft weft_race_report OpenMP::OpenMP_C m)
set_source_files_properties(peers/kernel_by_hand.c peers/small_by_hand.c peers/solver_by_hand.cpp
  peers/sparse_by_hand.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native;-falign-loops=32;-ffp-contract=fast;-fno-strict-aliasing")

if(WEFT_HAS_CUDA)
  add_executable(weft-gpu-bench suites/gpu_bench.cpp)
  target_compile_definitions(weft-gpu-bench PRIVATE WEFT_HAS_CUB=1)
  target_link_libraries(weft-gpu-bench PRIVATE weft_kernel_by_weft Weft::weft weft_race_report)
  weft_add_nvcc_command(weft-gpu-bench ${CMAKE_CURRENT_SOURCE_DIR}/peers/cub.cu)

  add_executable(weft-gpu-sweep)
  target_link_libraries(weft-gpu-sweep PRIVATE weft_gpu_sweep weft_gemm_cases Weft::weft)
endif()

find_path(LIBXSMM_INCLUDE_DIR libxsmm.h)
find_library(LIBXSMM_LIBRARY xsmm)
find_library(LIBXSMM_NOBLAS_LIBRARY xsmmnoblas)
if(LIBXSMM_INCLUDE_DIR AND LIBXSMM_LIBRARY AND LIBXSMM_NOBLAS_LIBRARY)
  foreach(target weft_gemm_bench weft-grouped-bench weft_sparse_bench)
    target_compile_definitions(${target} PRIVATE WEFT_HAS_LIBXSMM=1)
    target_include_directories(${target} SYSTEM PRIVATE ${LIBXSMM_INCLUDE_DIR})
    target_link_libraries(${target} PUBLIC ${LIBXSMM_LIBRARY} ${LIBXSMM_NOBLAS_LIBRARY})
  endforeach()
endif()
