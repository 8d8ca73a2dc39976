# The tests that run other programs on the library, or that need a process of their own.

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
    ${CMAKE_CXX_COMPILER} $<TARGET_FILE_DIR:weft> $<$<BOOL:${GFORTRAN}>:${GFORTRAN}>)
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
  weft_add_test(benchmark weft-gemm-bench --race f32:4 cf64:7x13x5:TC:pad=3:beta=0 f64:5:pointers f32:3:scattered:plan
    f64:3:interleaved:shared=a f16:9:narrow i8:17:TN f32:8:precision=tf32:math=h100)
  weft_add_test(benchmark_names_a_missing_peer weft-gemm-bench --race --only=mkljit f32:4)
  set_property(TEST benchmark_names_a_missing_peer PROPERTY PASS_REGULAR_EXPRESSION "no peer called \"mkljit\"")
  weft_add_test(elementwise_benchmark weft-elementwise-bench --benchmark_filter=cf32:.*div/weft|cf64:abs/weft)
  weft_add_test(blas_benchmark weft-blas-bench --benchmark_filter=:cf32:13/weft)
  weft_add_test(grouped_benchmark weft-grouped-bench --benchmark_filter=^f64:5:each=1:)
  weft_add_test(solver_benchmark weft-solver-bench lu:f32:3 eigh:f64:4 trsm:f64:5:k=2)
  weft_add_test(kernel_benchmark weft-kernel-bench --benchmark_filter=:L1/weft|team.*/weft|shuffle.*/weft|stiff.*:5/weft)
  weft_add_test(types_benchmark weft-types-bench --benchmark_filter=^exact.*f32:cache)
endif()

if(TARGET test_threads AND BUILD_SHARED_LIBS)
  add_executable(thread_limits bindings/cblas/thread_limits.c)
  set_property(TARGET thread_limits PROPERTY ENABLE_EXPORTS ON)
  target_link_libraries(thread_limits PRIVATE Weft::cblas)
  weft_add_test(cblas_thread_limits ${scripts}/thread_limits.sh $<TARGET_FILE:thread_limits>)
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
  set(with_package "")
  if(WEFT_ENABLE_PYTHON AND BUILD_SHARED_LIBS)
    set(with_package --python=${Python_EXECUTABLE})
  endif()
  weft_add_test(report ${scripts}/report.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE_DIR:weft-info> ${SYSTEM_PYTHON} ${with_package})
  set_property(TEST report APPEND PROPERTY ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
elseif(WEFT_ENABLE_PERF_TESTS)
  weft_add_skipped_test(report "Debian's python3-matplotlib")
endif()

weft_add_test(architectures ${scripts}/architectures.sh ${PROJECT_SOURCE_DIR})

find_program(QEMU_X86_64 qemu-x86_64)
if(QEMU_X86_64 AND weft_avx2_objects)
  weft_add_test(cpu_without_avx ${QEMU_X86_64} -cpu Nehalem $<TARGET_FILE:test_gemm_special>)
elseif(weft_avx2_objects)
  weft_add_skipped_test(cpu_without_avx qemu-user)
endif()
