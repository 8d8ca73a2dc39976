cmake_minimum_required(VERSION 3.21)

file(STRINGS include/weft/version.h weft_version_lines REGEX "define WEFT_VERSION_[A-Z]+ [0-9]+")
string(REGEX MATCHALL "[0-9]+" weft_version_parts "${weft_version_lines}")
list(JOIN weft_version_parts "." weft_version)
project(Weft VERSION ${weft_version} DESCRIPTION "A performance-portable BLAS subset" LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(GNUInstallDirs)
include(WeftOptions)
include(WeftHostKernels)
include(WeftKernels)
include(WeftFortran)
set_property(GLOBAL PROPERTY WEFT_FORTRAN_DIR ${PROJECT_SOURCE_DIR}/bindings/fortran)

# All of libweft but its kernels, CUDA, and the list of spaces, which tests replace.
add_library(weft_objects OBJECT)
function(weft_add_sources folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  target_sources(weft_objects PRIVATE ${ARGN})
endfunction()
weft_add_sources(core heap.c status.c)
weft_add_sources(core/launch check.c launch.c tree.c)
weft_add_sources(core/machine quota.c ranks.c)
weft_add_sources(core/profiling kokkos_tools.c watch.c)
weft_add_sources(core/space create.c event.c lenient.c settings.c space.c)
weft_add_sources(core/view allocate.c check.c copy_axes.c deep_copy.c dtype.c overlap.c scalar.c transform.c wrap.c)
weft_add_sources(blas/direct calls.c)
weft_add_sources(blas/elementwise elementwise.c map.c)
weft_add_sources(blas/gemm bound.c check.c format.c gemm.c grouped.c grouped_run.c list_check.c log.c normalise.c
  order.c plan.c policy.c shortcuts.c)
weft_add_sources(blas/operands operands.c)
weft_add_sources(blas/solve check.c decompositions.c eliminations.c layout.c triangular.c)
weft_add_sources(blas/sparse by_sorting.c calls.c diagonal.c exchange.c from_rows.c index_list.c product.c
  sparsity.c)
weft_add_sources(blas/vector exact_sum.c fold.c reductions.c updates.c)
weft_add_sources(backends/host/gemm/drivers blocked.c converted.c epilogue.c lanes.c scale.c staging.c strips.c
  sums.c)
weft_add_sources(backends/host/gemm/generator builder.c generator.c lanes.c results.c terms.c tile.c variants.c
  vectors.c)
weft_add_sources(backends/host/gemm/kernels arena.c cache.c race.c)
weft_add_sources(backends/host/gemm/plan choose.c grouped.c grouped_share.c strided.c)
weft_add_sources(backends/host/runtime convert.c copy.c crew.c fiber.c host.c launch.c launch_teams.c meeting.c
  reserve.c stacks.c workspace.c)
weft_add_sources(backends/host elementwise/map.c isa/generic.c isa/isa.c sparse/gathered.c sparse/product.c
  vector/fold.c)
weft_add_sources(backends/host/solve drive_alone.c jobs.c moves.c triangular.c triangular_job.c)
weft_add_sources(backends/serial serial.c)
weft_internal(weft_objects)
# Small structs are written a field at a time and read straight back. Pairing those reads into vector
# loads defeats store forwarding, which is felt in a call that takes tens of nanoseconds.
target_compile_options(weft_objects PRIVATE -fno-tree-slp-vectorize ${weft_true_exceptions})
target_compile_definitions(weft_objects PRIVATE WEFT_VERSION_TEXT="${PROJECT_VERSION}")

set(weft_dependencies Threads::Threads m ${CMAKE_DL_LIBS})
if(WEFT_HAS_OPENMP)
  target_sources(weft_objects PRIVATE backends/openmp/openmp.c)
  list(APPEND weft_dependencies OpenMP::OpenMP_C)
endif()
if(WEFT_HAS_HWLOC)
  target_sources(weft_objects PRIVATE core/machine/hwloc.c)
  list(APPEND weft_dependencies Hwloc::hwloc)
else()
  target_sources(weft_objects PRIVATE core/machine/libc.c)
endif()
target_link_libraries(weft_objects PRIVATE ${weft_dependencies})

weft_add_gemm_kernels(generic)
weft_add_gemm_kernels(generic_fused)
list(APPEND weft_generic_objects ${weft_generic_fused_objects})
weft_add_narrow_kernel(weft_generic_objects blocks blocks_generic 4)
weft_add_narrow_kernel(weft_generic_objects dot dot_generic 4)
weft_add_narrow_kernel(weft_generic_objects tensor_model tensor_model_generic 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  # A fiber switch would break a shadow stack, so the library must not claim to support one.
  set_source_files_properties(backends/host/runtime/fiber.c PROPERTIES COMPILE_OPTIONS -fcf-protection=none)
  weft_add_sources(backends/host isa/avx2.c gemm/generator/x86.c)
  weft_add_gemm_kernels(avx2 OPTIONS -mavx2 -mfma)
  weft_add_gemm_kernels(avx512 OPTIONS -mavx512f)
  weft_add_simd_kernels(weft_avx2_objects avx2 -mavx2 -mfma -mf16c)
  weft_add_simd_kernels(weft_avx512_objects avx512 -mavx512vl -mavx512dq -mavx512bw -mfma -mf16c
    -mprefer-vector-width=512)
  add_library(weft_isa_avx512 OBJECT backends/host/isa/avx512.c) # apart, because a test replaces it
  weft_internal(weft_isa_avx512)
  list(APPEND weft_avx512_objects $<TARGET_OBJECTS:weft_isa_avx512>)
  weft_add_narrow_kernel(weft_avx2_objects blocks blocks_avx2 8 -mavx2 -mfma -mf16c)
  weft_add_narrow_kernel(weft_avx2_objects dot dot_avx2 8 -mavx2 -mfma -mf16c)
  weft_add_narrow_kernel(weft_avx2_objects tensor_model tensor_model_avx2 8 -mavx2 -mfma -mf16c)
  weft_add_narrow_kernel(weft_avx512_objects blocks blocks_avx512 16 -mavx512bw -mavx512vl -mfma -mf16c
    -DSHORTER_NAME=weft_blocks_avx2)
  weft_add_narrow_kernel(weft_avx512_objects dot dot_avx512 16 -mavx512bw)
  weft_add_narrow_kernel(weft_avx512_objects dot dot_vnni 16 -mavx512vnni -DFOUR_BYTES)
  weft_add_narrow_kernel(weft_avx512_objects dot dot_bf16 16 -mavx512bf16 -DBF16_PAIRS)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  weft_add_sources(backends/host isa/neon.c gemm/generator/neon.c)
  weft_add_gemm_kernels(neon)
  weft_add_simd_kernels(weft_neon_objects neon)
endif()

# The portable kernels of blas/, for the host.
set(weft_portable_sources direct/in_kernel.c elementwise/portable_arithmetic.c elementwise/portable_functions.c
  elementwise/portable_updates.c elementwise/strip.c solve/generic_alone.c solve/portable_solves.c
  sparse/portable_sparse.c vector/exact_sum.c vector/portable_folds.c)
list(TRANSFORM weft_portable_sources PREPEND ${PROJECT_SOURCE_DIR}/backends/host/)
add_library(weft_portable OBJECT ${weft_portable_sources})
weft_internal(weft_portable)
target_compile_definitions(weft_portable PRIVATE ${weft_host_target})
target_compile_options(weft_portable PRIVATE ${WEFT_KERNEL_OPTIONS})
# The solvers have their own vectors, and the generic ones spend their time in fma().
set_property(SOURCE backends/host/solve/generic_alone.c PROPERTY COMPILE_OPTIONS -O1 -fno-tree-vectorize)
set_property(SOURCE backends/host/solve/simd_across.c PROPERTY COMPILE_OPTIONS -fno-tree-vectorize)
set_property(SOURCE backends/host/solve/simd_small.c PROPERTY COMPILE_OPTIONS -fno-tree-vectorize $<$<CONFIG:Release>:-O3>
  $<$<C_COMPILER_ID:GNU>:--param=max-completely-peeled-insns=3000 --param=max-peel-branches=300>)
set_property(SOURCE backends/host/vector/simd_narrow_folds.c PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# A wide load of arguments that were just stored one by one has to wait for the cache.
set_property(SOURCE backends/host/solve/simd_alone.c backends/host/direct/simd_chains.c backends/host/direct/simd_gemm.c
  backends/host/direct/simd_level2.c blas/direct/calls.c bindings/cblas/gemm.c bindings/cblas/level2.c bindings/cblas/names.c
  PROPERTY COMPILE_OPTIONS -fno-tree-slp-vectorize)
set_property(SOURCE backends/host/vector/portable_folds.c PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
set_property(SOURCE backends/host/elementwise/portable_updates.c backends/host/elementwise/strip.c
  backends/host/solve/portable_solves.c backends/host/sparse/portable_sparse.c backends/host/vector/portable_folds.c
  APPEND PROPERTY COMPILE_OPTIONS ${weft_true_exceptions})
# The elementwise functions' flags are dropped, so a selection between two results may compute both.
set_property(SOURCE backends/host/elementwise/portable_arithmetic.c backends/host/elementwise/portable_functions.c
  PROPERTY COMPILE_OPTIONS -fno-trapping-math)
list(APPEND weft_generic_objects $<TARGET_OBJECTS:weft_portable>)

set(weft_kernel_headers ${PROJECT_SOURCE_DIR}/backends/cuda/blas/kernels.hpp)
set(weft_all_objects $<TARGET_OBJECTS:weft_objects>
  ${weft_generic_objects} ${weft_avx2_objects} ${weft_avx512_objects} ${weft_neon_objects})
set(weft_cuda_sources backend.c capture.c copy.c driver.c event.c launch.c loaded.c memory.c open.c queue.c
  blas/elementwise.c blas/own_kernels.c blas/vector.c
  gemm/arrays.c gemm/choose.c gemm/cublas.c gemm/cublas_call.c gemm/grouped.c gemm/grouped_run.c gemm/layout.c
  gemm/method.c gemm/race.c gemm/segments.c
  gemm/strided.c gemm/table.c solve/jobs.c solve/triangular.c sparse/product.c)
list(TRANSFORM weft_cuda_sources PREPEND ${PROJECT_SOURCE_DIR}/backends/cuda/)
set(weft_cuda_kernels deliver.cu gemm/kernels/arrays.cu gemm/kernels/fma.cu gemm/kernels/model.cu gemm/kernels/tensor.cu
  solve/eliminations.cu solve/reflections.cu sparse/kernels/sparse.cu)
list(TRANSFORM weft_cuda_kernels PREPEND ${PROJECT_SOURCE_DIR}/backends/cuda/)

add_library(weft ${weft_all_objects})
weft_list_spaces(weft ${WEFT_HAS_CUDA})
weft_product(weft weft)
if(WEFT_HAS_CUDA)
  target_sources(weft PRIVATE ${weft_cuda_sources} backends/cuda/nvtx.c)
  target_compile_definitions(weft PRIVATE WEFT_HAS_NVTX=1)
  weft_compile_kernels_for_cuda(weft ${weft_kernel_headers})
  foreach(source IN LISTS weft_cuda_kernels)
    if(source MATCHES "/tensor.cu$") # Hopper has a larger instruction for f64.
      weft_add_nvcc_command(weft ${source} 80 90)
    else()
      weft_add_nvcc_command(weft ${source} 80)
    endif()
  endforeach()
  target_link_options(weft PRIVATE LINKER:--exclude-libs,libcudart_static.a)
endif()

add_library(weft_cblas bindings/cblas/arguments.c bindings/cblas/gemm.c bindings/cblas/level1.c
  bindings/cblas/level2.c bindings/cblas/names.c bindings/cblas/neighbours.c bindings/cblas/repeats.c
  bindings/cblas/space.c bindings/cblas/threads.c)
weft_internal(weft_cblas)
weft_product(weft_cblas cblas)
target_compile_definitions(weft_cblas PRIVATE WEFT_CBLAS_ALONE)
target_link_libraries(weft_cblas PUBLIC weft PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

add_subdirectory(tools)
if(WEFT_ENABLE_PYTHON)
  add_subdirectory(bindings/python)
endif()
include(WeftInstall)

if(WEFT_ENABLE_TESTS)
  enable_testing()
  if(WEFT_ENABLE_SLOW_TESTS AND NOT CMAKE_CROSSCOMPILING)
    enable_language(CXX) # for the CUDA simulator
  endif()
  add_subdirectory(unit_test)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(perf_test)
endif()

weft_print_summary()
