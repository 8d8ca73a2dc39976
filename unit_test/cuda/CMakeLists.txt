# Suites of the CUDA space alone.

foreach(suite queues copies)
  weft_add_space_suite(cuda_${suite} ${suite} KERNELS kernels.h)
endforeach()
weft_add_space_suite(cuda_probes probes KERNELS probes.h)
if(WEFT_HAS_CUDA)
  target_sources(test_cuda_queues PRIVATE host_only.c)
endif()

if(TARGET weft_simulated)
  target_sources(simulated_cuda_queues PRIVATE host_only.c)
  add_executable(simulated_cuda_failures failures.c)
  target_link_libraries(simulated_cuda_failures PRIVATE weft_test_support weft_simulated)
  weft_add_simulated_kernels(simulated_cuda_failures kernels.h)
  weft_add_cuda_test(cuda_failures_simulated simulated_cuda_failures)
endif()
