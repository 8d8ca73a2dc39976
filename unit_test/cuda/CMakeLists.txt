# Suites of the CUDA space alone.

weft_add_space_suite(cuda_probes probes KERNELS probes.h)
foreach(suite queues copies)
  weft_add_space_suite(cuda_${suite} ${suite} KERNELS kernels.h)
endforeach()
if(WEFT_HAS_CUDA)
  target_sources(test_cuda_queues PRIVATE host_only.c)
endif()

if(TARGET weft_simulated)
  target_sources(simulated_cuda_queues PRIVATE host_only.c)
  weft_add_simulated_suite(cuda_failures failures kernels.h)

  # The GPU benchmark checks its results, so this shows that it is ready to run.
  if(WEFT_ENABLE_PERF_TESTS)
    set(folder ${PROJECT_SOURCE_DIR}/perf_test)
    add_executable(simulated_gpu_bench ${folder}/gpu_bench.cpp ${folder}/kernel_by_weft.c)
    target_link_libraries(simulated_gpu_bench PRIVATE weft_test_support weft_simulated weft_race_report)
    weft_add_simulated_kernels(simulated_gpu_bench ${folder}/kernels.h)
    weft_add_test(gpu_benchmark_simulated simulated_gpu_bench 1 --benchmark_filter=/weft)
  endif()
endif()

# The example that shows one source with the same bits everywhere.
set(example ${PROJECT_SOURCE_DIR}/examples/conjugate_gradient)
set(compare ${CMAKE_CURRENT_SOURCE_DIR}/../scripts/same_residual.sh)
if(TARGET weft_simulated)
  add_executable(simulated_conjugate_gradient ${example}.c)
  target_link_libraries(simulated_conjugate_gradient PRIVATE weft_test_support weft_simulated)
  weft_add_simulated_kernels(simulated_conjugate_gradient ${example}.h)
  weft_add_test(conjugate_gradient_simulated ${compare} $<TARGET_FILE:simulated_conjugate_gradient>
    70 serial host cuda)
endif()
if(WEFT_HAS_CUDA)
  add_executable(conjugate_gradient ${example}.c)
  weft_add_kernels(conjugate_gradient ${example}.h)
  weft_add_test(conjugate_gradient_gpu ${compare} $<TARGET_FILE:conjugate_gradient> 200 cuda)
  set_property(TEST conjugate_gradient_gpu PROPERTY SKIP_RETURN_CODE 77)
endif()
