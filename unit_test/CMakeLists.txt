set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)

add_library(weft_test_support STATIC support/formats.c support/hazards.c support/operand.c
  support/oracle.c support/order.c support/paths.c support/patterns.c support/pinning.c support/spaces.c support/testing.c
  support/steps.c blas/elementwise/operations.c blas/solve/matrices.c blas/solve/trials.c)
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
  set_property(SOURCE ${weft_gemm_sources} ${weft_simd_sources}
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

if(WEFT_ENABLE_SLOW_TESTS AND NOT CMAKE_CROSSCOMPILING)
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
weft_add_suite(quick_paths backends/host/quick_paths Weft::weft)
weft_add_suite(blas_exceptions blas/vector/exceptions Weft::weft)
set_property(GLOBAL APPEND_STRING PROPERTY WEFT_HOST_SUITES "test_blas_exceptions\ntest_quick_paths\n")
weft_add_space_suite(elementwise blas/elementwise/every_space HOST ONE_ORDER)
foreach(suite updates reductions reduction_edges)
  weft_add_space_suite(blas_${suite} blas/vector/${suite} HOST)
endforeach()
weft_add_space_suite(blas_solves blas/solve/triangular HOST)
weft_add_space_suite(solver_cases blas/solve/cases HOST ONE_ORDER)
weft_add_space_suite(solver_bits blas/solve/bits HOST)
if(NOT CMAKE_CROSSCOMPILING) # Emulated long double is too slow.
  weft_add_suite(solver_accuracy blas/solve/accuracy Weft::weft)
endif()
foreach(suite products bits sparsities arguments exchange)
  weft_add_space_suite(sparse_${suite} blas/sparse/${suite} HOST ONE_ORDER)
endforeach()
weft_add_space_suite(exact_sum blas/vector/exact_sum HOST)
find_library(MPC_LIBRARY mpc)
find_path(MPC_INCLUDE_DIR mpc.h)
if(MPC_LIBRARY AND MPC_INCLUDE_DIR AND NOT CMAKE_CROSSCOMPILING)
  weft_add_suite(elementwise_accuracy blas/elementwise/accuracy Weft::weft ${MPC_LIBRARY} mpfr gmp)
elseif(NOT CMAKE_CROSSCOMPILING)
  weft_add_skipped_test(elementwise_accuracy MPC)
endif()
foreach(suite arguments plans repeats)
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
include(backends/host/generator/tests.cmake)
if(WEFT_HAS_HWLOC)
  weft_add_suite(topology core/topology weft_unsealed)
  target_compile_definitions(test_topology PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
weft_add_suite(cblas bindings/cblas/cblas Weft::cblas)
target_link_options(test_allocation_failure PRIVATE LINKER:--wrap=aligned_alloc)
set(WEFT_TENSOR_CORE_CAPTURES "" CACHE PATH "A folder of results recorded on GPUs: see docs/precision.md")
if(WEFT_TENSOR_CORE_CAPTURES)
  weft_add_test(tensor_core_captures test_tensor_cores ${WEFT_TENSOR_CORE_CAPTURES})
elseif(WEFT_ENABLE_SLOW_TESTS)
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
  set_property(TEST ${gemm_suites} sparse_products sparse_bits APPEND PROPERTY ENVIRONMENT TEST_ISA=neon)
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

if(NOT WEFT_ENABLE_SLOW_TESTS)
  return()
endif()

include(backends/host/avx512_model/tests.cmake)
include(bindings/cpp/tests.cmake)

# A sanitizer's runtime would have to come before the other programs that these run.
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
  include(scripts/tests.cmake)
  include(bindings/python/tests.cmake)
endif()
