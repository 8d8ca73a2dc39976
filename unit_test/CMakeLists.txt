set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)

add_library(weft_test_support STATIC support/formats.c support/hazards.c support/operand.c
  support/oracle.c support/order.c support/paths.c support/pinning.c support/spaces.c support/testing.c
  support/steps.c blas/elementwise/operations.c)
target_include_directories(weft_test_support PUBLIC . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(weft_test_support PUBLIC -ffp-contract=off)
target_link_libraries(weft_test_support PUBLIC m)
if(CMAKE_CROSSCOMPILING)
  target_include_directories(weft_test_support PUBLIC cmocka_subset)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
  target_link_libraries(weft_test_support PUBLIC PkgConfig::cmocka)
endif()

# In unrolled code these checks take five times as long to compile as the rest. Every load and store
# is still checked.
if(CMAKE_C_FLAGS MATCHES "-fsanitize" AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(lighter_checks -fno-sanitize-address-use-after-scope
    -fno-sanitize=pointer-overflow,null,object-size,alignment --param=asan-instrumentation-with-call-threshold=0)
  set_property(SOURCE ../backends/host/gemm/kernels/kernels.c ${weft_simd_sources}
    ${weft_portable_sources} DIRECTORY ${PROJECT_SOURCE_DIR} APPEND PROPERTY COMPILE_OPTIONS ${lighter_checks})
endif()

# The same objects as libweft, for suites that need its hidden names or its calls to the allocator.
add_library(weft_unsealed STATIC ${weft_all_objects})
weft_list_spaces(weft_unsealed OFF)

# Tests have more threads than the machine may have cores, so waiting ones must sleep. They ask for
# more memory than exists, which a sanitizer must let fail.
function(weft_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "OMP_WAIT_POLICY=passive;ASAN_OPTIONS=allocator_may_return_null=1;LOCPATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endfunction()

# Stands in for a test that cannot run here, so that it shows as skipped and .ci/run can object.
function(weft_add_skipped_test name needs)
  add_test(NAME ${name} COMMAND sh -c "echo \"skipped: it needs $0\"; exit 77" "${needs}")
  set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE 77)
  message(STATUS "The test ${name} will be skipped: it needs ${needs}")
endfunction()

function(weft_add_suite name source)
  add_executable(test_${name} ${source}.c)
  target_link_libraries(test_${name} PRIVATE weft_test_support ${ARGN})
  weft_add_test(${name} test_${name})
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(cuda_simulator)
endif()

# A test of the CUDA space. Without a GPU it exits with 77.
function(weft_add_cuda_test name program)
  weft_add_test(${name} ${program})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT TEST_SPACE=cuda ${ARGN})
  set_property(TEST ${name} PROPERTY SKIP_RETURN_CODE 77)
endfunction()

# A suite for the simulator alone. The remaining arguments are its headers of kernels.
function(weft_add_simulated_suite name source)
  add_executable(simulated_${name} ${source}.c)
  target_link_libraries(simulated_${name} PRIVATE weft_test_support weft_simulated)
  if(ARGN)
    weft_add_simulated_kernels(simulated_${name} ${ARGN})
    # Its host loops are never run.
    target_compile_options(simulated_${name} PRIVATE $<$<COMPILE_LANGUAGE:C>:-O0 -fno-sanitize=all>)
  else()
    target_link_libraries(simulated_${name} PRIVATE weft_simulated_staging)
  endif()
  weft_add_cuda_test(${name}_simulated simulated_${name} TEST_IS_SLOW=1)
endfunction()

# A suite for a GPU and the simulator, and with HOST for the host spaces too. ONE_ORDER saves the
# time of running the simulator's threads in both.
function(weft_add_space_suite name source)
  cmake_parse_arguments(PARSE_ARGV 2 suite "HOST;ONE_ORDER" "" KERNELS)
  if(suite_HOST OR WEFT_HAS_CUDA)
    add_executable(test_${name} ${source}.c)
    target_link_libraries(test_${name} PRIVATE weft_test_support Weft::weft Threads::Threads)
    if(suite_KERNELS)
      weft_add_kernels(test_${name} ${suite_KERNELS})
      target_compile_options(test_${name} PRIVATE ${lighter_checks})
    elseif(WEFT_HAS_CUDA)
      target_link_libraries(test_${name} PRIVATE weft_staging)
    endif()
  endif()
  if(suite_HOST)
    weft_add_test(${name} test_${name})
    set_property(GLOBAL APPEND_STRING PROPERTY WEFT_HOST_SUITES "test_${name}\n")
  endif()
  if(WEFT_HAS_CUDA)
    weft_add_cuda_test(${name}_gpu test_${name})
    set_property(GLOBAL APPEND_STRING PROPERTY WEFT_GPU_SUITES "test_${name}\n")
  endif()
  if(TARGET weft_simulated)
    weft_add_simulated_suite(${name} ${source} ${suite_KERNELS})
    if(NOT suite_ONE_ORDER)
      weft_add_cuda_test(${name}_simulated_last_first simulated_${name} TEST_IS_SLOW=1
        SIMULATOR_LAST_FIRST=1)
    endif()
  endif()
endfunction()

add_subdirectory(cuda)
add_subdirectory(kernels)

set(gemm_suites conformance forms edges bits special grouped precision)
foreach(suite ${gemm_suites})
  if(suite MATCHES "bits|forms|grouped")
    weft_add_space_suite(gemm_${suite} blas/gemm/${suite} HOST)
  else()
    weft_add_space_suite(gemm_${suite} blas/gemm/${suite} HOST ONE_ORDER)
  endif()
endforeach()
foreach(suite bf16_dot exceptions)
  weft_add_suite(gemm_${suite} blas/gemm/${suite} Weft::weft)
  list(APPEND gemm_suites ${suite})
  set_property(GLOBAL APPEND_STRING PROPERTY WEFT_HOST_SUITES "test_gemm_${suite}\n")
endforeach()
weft_add_suite(blas_exceptions blas/vector/exceptions Weft::weft)
set_property(GLOBAL APPEND_STRING PROPERTY WEFT_HOST_SUITES "test_blas_exceptions\n")
weft_add_space_suite(elementwise blas/elementwise/every_space HOST ONE_ORDER)
foreach(suite updates reductions reduction_edges)
  weft_add_space_suite(blas_${suite} blas/vector/${suite} HOST)
endforeach()
weft_add_space_suite(blas_solves blas/solve/solves HOST)
weft_add_space_suite(exact_sum blas/vector/exact_sum HOST)
find_library(MPC_LIBRARY mpc)
find_path(MPC_INCLUDE_DIR mpc.h)
if(MPC_LIBRARY AND MPC_INCLUDE_DIR AND NOT CMAKE_CROSSCOMPILING)
  weft_add_suite(elementwise_accuracy blas/elementwise/accuracy Weft::weft ${MPC_LIBRARY} mpfr gmp)
elseif(NOT CMAKE_CROSSCOMPILING)
  weft_add_skipped_test(elementwise_accuracy MPC)
endif()
foreach(suite arguments plans)
  weft_add_suite(gemm_${suite} blas/gemm/${suite} Weft::weft Threads::Threads)
endforeach()
foreach(suite fuzz guest marks memory settings views)
  weft_add_suite(${suite} core/${suite} Weft::weft Threads::Threads)
endforeach()

# The lists that tools/gpu-bundle reads. A GPU's host may have instruction sets that this one lacks.
get_property(gpu_suites GLOBAL PROPERTY WEFT_GPU_SUITES)
get_property(host_suites GLOBAL PROPERTY WEFT_HOST_SUITES)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/gpu-suites "${gpu_suites}")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/host-suites "${host_suites}")

foreach(suite allocation_failure overlap quota ranks)
  weft_add_suite(${suite} core/${suite} weft_unsealed)
endforeach()
weft_add_suite(tensor_cores blas/gemm/tensor_cores weft_unsealed)
if(WEFT_HAS_HWLOC)
  weft_add_suite(topology core/topology weft_unsealed)
  target_compile_definitions(test_topology PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
weft_add_suite(cblas bindings/cblas/cblas Weft::cblas)
target_link_options(test_allocation_failure PRIVATE LINKER:--wrap=aligned_alloc)
set(WEFT_TENSOR_CORE_CAPTURES "" CACHE PATH "A folder of results recorded on GPUs: see docs/precision.md")
if(WEFT_TENSOR_CORE_CAPTURES)
  weft_add_test(tensor_core_captures test_tensor_cores ${WEFT_TENSOR_CORE_CAPTURES})
else()
  weft_add_skipped_test(tensor_core_captures WEFT_TENSOR_CORE_CAPTURES)
endif()
target_compile_definitions(test_settings PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_cblas PRIVATE HOST_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")

find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/tr_TR)
  add_custom_command(OUTPUT tr_TR.UTF-8/LC_CTYPE COMMAND ${LOCALEDEF} -i tr_TR -f UTF-8 ./tr_TR.UTF-8)
  add_custom_target(weft_test_locale ALL DEPENDS tr_TR.UTF-8/LC_CTYPE)
else()
  weft_add_skipped_test(settings_in_turkish "localedef and the locales' sources")
endif()

if(CMAKE_CROSSCOMPILING)
  # The point of the emulated run is the NEON kernels; the portable ones have been run natively.
  list(TRANSFORM gemm_suites PREPEND gemm_)
  set_property(TEST ${gemm_suites} APPEND PROPERTY ENVIRONMENT TEST_ISA=neon)
  return()
endif()

# The switch that machines other than x86-64 and 64-bit Arm get. AddressSanitizer warns against it.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  weft_add_suite(portable_fibers kernels/warps weft_unsealed)
  target_sources(test_portable_fibers PRIVATE ../backends/host/runtime/crew.c ../backends/host/runtime/fiber.c
    ../backends/host/runtime/launch_teams.c)
  target_compile_definitions(test_portable_fibers PRIVATE WEFT_PORTABLE_FIBERS)
endif()

if(WEFT_HAS_OPENMP)
  weft_add_suite(threads backends/host/threads Weft::weft OpenMP::OpenMP_C Threads::Threads)
  target_compile_definitions(test_threads PRIVATE WEFT_HAS_HWLOC=$<BOOL:${WEFT_HAS_HWLOC}>)
endif()

# A CPU with AVX2 but not AVX-512 runs the AVX-512 sources on a model of the intrinsics.
include(CheckCSourceRuns)
check_c_source_runs([[int main(void) {
  return !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || __builtin_cpu_supports("avx512vl");
}]] WEFT_NEEDS_AVX512_MODEL)
if(WEFT_NEEDS_AVX512_MODEL AND CMAKE_C_FLAGS MATCHES "-fsanitize")
  foreach(type f32 f64 cf32 cf64) # They cannot run here, and take long to instrument.
    target_compile_options(weft_kernels_avx512_${type} PRIVATE -fno-sanitize=all)
    target_compile_options(weft_kernels_avx512_half_${type} PRIVATE -fno-sanitize=all)
    target_compile_options(weft_simd_avx512_${type} PRIVATE -fno-sanitize=all)
  endforeach()
elseif(WEFT_NEEDS_AVX512_MODEL)
  set(modelled -mavx2 -mfma -Wno-psabi -I${CMAKE_CURRENT_SOURCE_DIR}/backends/host/avx512_model)
  weft_add_gemm_kernels(avx512_model SIMD avx512 SHORTER avx2 OPTIONS ${modelled})
  foreach(type f32 f64 cf32 cf64) # Every operation is a call, so more would only slow the build.
    target_compile_options(weft_kernels_avx512_model_${type} PRIVATE -O1)
  endforeach()
  weft_add_narrow_kernel(weft_avx512_model_objects blocks blocks_avx512 16 ${modelled}
    -DSHORTER_NAME=weft_blocks_avx2)
  weft_add_narrow_kernel(weft_avx512_model_objects product products_avx512 16 ${modelled})
  weft_add_narrow_kernel(weft_avx512_model_objects product products_avx512_half 8 -mavx2 -mfma -mf16c)
  foreach(name blocks products) # They are written lane by lane here.
    target_compile_options(weft_avx512_model_objects_${name}_avx512 PRIVATE -O1)
  endforeach()
  weft_add_narrow_kernel(weft_avx512_model_objects dot dot_avx512 16 ${modelled})
  weft_add_narrow_kernel(weft_avx512_model_objects dot dot_vnni 16 ${modelled} -DFOUR_BYTES)
  weft_add_narrow_kernel(weft_avx512_model_objects dot dot_bf16 16 ${modelled} -DBF16_PAIRS)
  add_library(weft_modelled STATIC backends/host/avx512_model/isa.c $<TARGET_OBJECTS:weft_objects>
    ${weft_generic_objects} ${weft_avx2_objects} ${weft_avx512_model_objects})
  weft_list_spaces(weft_modelled OFF)
  foreach(suite ${gemm_suites})
    weft_add_suite(gemm_${suite}_avx512_model blas/gemm/${suite} weft_modelled)
    set_property(TEST gemm_${suite}_avx512_model APPEND PROPERTY ENVIRONMENT TEST_ISA=avx512)
  endforeach()
endif()

# The rest run other programs on the library, which a sanitizer's runtime would have to come before.
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
  return()
endif()

# A sanitizer or an emulator would also stand between these two and the kernel's limits.
weft_add_suite(kernel_stacks kernels/stacks Weft::weft)
target_compile_options(test_kernel_stacks PRIVATE ${WEFT_KERNEL_OPTIONS})
weft_add_suite(cblas_without_memory bindings/cblas/without_memory Weft::cblas)
if(WEFT_HAS_OPENMP AND BUILD_SHARED_LIBS)
  weft_add_suite(loading backends/host/loading ${CMAKE_DL_LIBS})
  target_compile_definitions(test_loading PRIVATE LIBRARY="$<TARGET_FILE:weft_cblas>")
  set_property(TEST loading APPEND PROPERTY ENVIRONMENT WEFT_NUM_THREADS=2)
endif()
if(BUILD_SHARED_LIBS)
  find_program(CLANG clang)
endif()
if(CLANG) # The kernel language gives each compiler its own hints.
  weft_add_test(kernels_by_clang ${scripts}/other_compiler.sh ${CLANG}
    ${PROJECT_SOURCE_DIR} $<TARGET_FILE_DIR:weft> $<TARGET_FILE:weft_test_support> ${WEFT_KERNEL_OPTIONS})
  weft_add_test(float_flags ${scripts}/float_flags.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE_DIR:weft>
    ${CMAKE_C_COMPILER} ${CLANG})
  weft_add_test(other_build ${scripts}/other_build.sh ${PROJECT_SOURCE_DIR} ${CLANG}
    $<TARGET_FILE:weft_test_support>)
  set_property(TEST other_build PROPERTY COST 100) # the longest, so it starts first
else()
  weft_add_skipped_test(kernels_by_clang "shared libraries and clang")
  weft_add_skipped_test(float_flags "shared libraries and clang")
  weft_add_skipped_test(other_build "shared libraries and clang")
endif()

# Callers share only what is in weft_objects. ThreadSanitizer cannot place itself among wide random
# addresses.
get_target_property(shared_state weft_objects SOURCES)
list(TRANSFORM shared_state PREPEND ${PROJECT_SOURCE_DIR}/)
add_executable(guest_under_tsan core/guest.c ${shared_state} ${weft_generic_objects}
  ${weft_avx2_objects} ${weft_avx512_objects} ${weft_neon_objects})
weft_list_spaces(guest_under_tsan OFF)
target_compile_definitions(guest_under_tsan PRIVATE WEFT_VERSION_TEXT="")
target_compile_options(guest_under_tsan PRIVATE -fsanitize=thread -O0)
target_link_libraries(guest_under_tsan PRIVATE weft_test_support -fsanitize=thread)
weft_add_test(guest_under_tsan setarch -R $<TARGET_FILE:guest_under_tsan>)

add_library(printing_tool MODULE core/profiling/tool.c)
if(WEFT_HAS_CUDA)
  target_compile_definitions(printing_tool PRIVATE WEFT_HAS_NVTX=1)
  target_link_libraries(printing_tool PRIVATE CUDA::toolkit)
endif()
add_executable(watched core/profiling/watched.c)
target_link_libraries(watched PRIVATE Weft::weft m)
weft_add_test(profiling ${scripts}/profiling.sh $<TARGET_FILE:watched> $<TARGET_FILE:printing_tool>
  $<BOOL:${WEFT_HAS_CUDA}>)
weft_add_test(tools ${scripts}/tools.sh $<TARGET_FILE_DIR:weft-info> $<TARGET_FILE:watched>)
if(BUILD_SHARED_LIBS)
  find_program(GFORTRAN gfortran)
  weft_add_test(manual ${scripts}/manual.sh ${PROJECT_SOURCE_DIR} ${CMAKE_C_COMPILER}
    $<TARGET_FILE_DIR:weft> $<$<BOOL:${GFORTRAN}>:${GFORTRAN}>)
endif()
# Parts of the manual's test, and of the installed package's, need these.
find_program(MPIRUN mpirun)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(NOT GFORTRAN)
  weft_add_skipped_test(fortran "shared libraries and gfortran")
endif()
if(NOT MPIRUN)
  weft_add_skipped_test(installed_under_mpi "Open MPI")
endif()
if(NOT DPKG_SHLIBDEPS)
  weft_add_skipped_test(debian_package dpkg-dev)
endif()
weft_add_test(demo weft-demo)
weft_add_test(installed ${scripts}/installed.sh ${PROJECT_SOURCE_DIR}
  ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER})
if(WEFT_ENABLE_PERF_TESTS)
  # The benchmark checks its results and fails on a wrong one. Its times are not looked at.
  weft_add_test(benchmark weft-gemm-bench --race f32:4 cf64:7x13x5:TC:pad=3:beta=0 f64:5:pointers
    f64:3:interleaved:shared=a f16:9:narrow i8:17:TN f32:8:precision=tf32:math=h100)
  weft_add_test(benchmark_names_a_missing_peer weft-gemm-bench --race --only=mkljit f32:4)
  set_property(TEST benchmark_names_a_missing_peer PROPERTY PASS_REGULAR_EXPRESSION "no peer called \"mkljit\"")
  weft_add_test(elementwise_benchmark weft-elementwise-bench --benchmark_filter=cf32:.*div/weft|cf64:abs/weft)
  weft_add_test(blas_benchmark weft-blas-bench --benchmark_filter=:cf32:13/weft)
  weft_add_test(grouped_benchmark weft-grouped-bench --benchmark_filter=^f64:8:each=1/)
  weft_add_test(kernel_benchmark weft-kernel-bench --benchmark_filter=:L./weft|shuffle.*/weft)
endif()

find_path(NETLIB_TESTERS xblat3d PATHS /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/blas)
if(NETLIB_TESTERS AND BUILD_SHARED_LIBS)
  weft_add_test(netlib ${scripts}/netlib.sh ${NETLIB_TESTERS}
    $<TARGET_FILE:weft_cblas>)
else()
  weft_add_skipped_test(netlib "shared libraries and Debian's libblas-test")
endif()
find_file(REFERENCE_LAPACK liblapack.so.3 PATHS ${NETLIB_TESTERS}/../lapack NO_DEFAULT_PATH)
find_file(OTHER_CBLAS_HEADER cblas.h)
if(REFERENCE_LAPACK AND OTHER_CBLAS_HEADER AND GFORTRAN)
  weft_add_test(neighbours ${scripts}/neighbours.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE:weft_cblas>
    ${CMAKE_C_COMPILER} ${NETLIB_TESTERS})
else()
  weft_add_skipped_test(neighbours "shared libraries, gfortran, and Debian's libblas-dev and liblapack3")
endif()

find_program(SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH)
if(SYSTEM_PYTHON AND EXISTS /usr/lib/python3/dist-packages/numpy AND BUILD_SHARED_LIBS)
  weft_add_test(numpy ${CMAKE_COMMAND} -E env LD_PRELOAD=$<TARGET_FILE:weft_cblas> WEFT_VERBOSE=2 WEFT_NUM_THREADS=2
    ${SYSTEM_PYTHON} ${scripts}/numpy_on_weft.py)
else()
  weft_add_skipped_test(numpy "shared libraries and Debian's python3-numpy")
endif()

if(SYSTEM_PYTHON AND EXISTS /usr/lib/python3/dist-packages/matplotlib AND WEFT_ENABLE_PERF_TESTS)
  weft_add_test(report ${scripts}/report.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE_DIR:weft-info> ${SYSTEM_PYTHON})
elseif(WEFT_ENABLE_PERF_TESTS)
  weft_add_skipped_test(report "Debian's python3-matplotlib")
endif()

find_program(QEMU_X86_64 qemu-x86_64)
if(QEMU_X86_64 AND weft_avx2_objects)
  weft_add_test(cpu_without_avx ${QEMU_X86_64} -cpu Nehalem $<TARGET_FILE:test_gemm_special>)
elseif(weft_avx2_objects)
  weft_add_skipped_test(cpu_without_avx qemu-user)
endif()
