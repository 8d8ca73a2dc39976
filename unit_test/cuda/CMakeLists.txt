# Suites of the CUDA space alone.

weft_add_space_suite(cuda_probes probes KERNELS probes.h)
weft_add_space_suite(cuda_tensor_probes tensor_probes ONE_ORDER KERNELS tensor_probes.h)
foreach(suite gemm_as_host gemm_queueing gemm_cublas)
  weft_add_space_suite(cuda_${suite} ${suite} ONE_ORDER)
endforeach()
foreach(suite queues copies)
  weft_add_space_suite(cuda_${suite} ${suite} KERNELS kernels.h)
endforeach()
if(WEFT_HAS_CUDA)
  target_sources(test_cuda_queues PRIVATE host_only.c)

  find_program(CUOBJDUMP cuobjdump HINTS ${CUDAToolkit_BIN_DIR} ${PROJECT_SOURCE_DIR}/build/cuobjdump/bin)
  if(CUOBJDUMP)
    weft_add_test(machine_code ${CMAKE_CURRENT_SOURCE_DIR}/../scripts/machine_code.sh ${CUOBJDUMP}
      $<TARGET_FILE:weft>)
  else()
    message(STATUS "No test of the GPU's machine code: it needs cuobjdump and nvdisasm")
  endif()
  if(TARGET CUDA::cublas)
    weft_add_suite(cublas_names cublas_names CUDA::toolkit ${CMAKE_DL_LIBS})
    target_compile_definitions(test_cublas_names PRIVATE LIBRARY="$<TARGET_FILE:CUDA::cublas>")
  endif()
endif()

if(TARGET weft_simulated)
  target_sources(simulated_cuda_queues PRIVATE host_only.c)
  weft_add_simulated_suite(cuda_failures failures kernels.h)
  if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize") # The counts are the same, and slow to take.
    weft_add_simulated_suite(cuda_gemm_counts gemm_counts)
  endif()
  weft_add_simulated_suite(cuda_gemm_machines gemm_machines)

  # The GPU benchmarks check their results, so this shows that they are ready to run.
  if(WEFT_ENABLE_PERF_TESTS)
    set(folder ${PROJECT_SOURCE_DIR}/perf_test)
    add_executable(simulated_gpu_bench ${folder}/gpu_bench.cpp ${folder}/kernel_by_weft.c)
    target_link_libraries(simulated_gpu_bench PRIVATE weft_test_support weft_simulated weft_race_report)
    weft_add_simulated_kernels(simulated_gpu_bench ${folder}/kernels.h)
    weft_add_test(gpu_benchmark_simulated simulated_gpu_bench 1 --benchmark_filter=/weft)

    add_executable(simulated_gemm_bench)
    target_link_libraries(simulated_gemm_bench PRIVATE weft_gemm_bench weft_simulated weft_race_report)
    weft_add_test(gpu_gemm_benchmark_simulated simulated_gemm_bench --race
      f16:7x13x9:TN:pad=3:narrow:batch=5:gpu)
    set_property(TEST gpu_gemm_benchmark_simulated APPEND PROPERTY ENVIRONMENT SIMULATOR_HAS_CUBLAS=1)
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

# The example that is GEMM alone, unchanged. It checks its own result.
set(example ${PROJECT_SOURCE_DIR}/examples/spectral_gradient.c)
if(TARGET weft_simulated)
  add_executable(simulated_spectral_gradient ${example})
  target_link_libraries(simulated_spectral_gradient PRIVATE weft_test_support weft_simulated)
  weft_add_test(spectral_gradient_simulated ${CMAKE_COMMAND} -E env WEFT_SPACE=cuda
    $<TARGET_FILE:simulated_spectral_gradient> 9 2)
endif()
if(WEFT_HAS_CUDA) # for tools/gpu-bundle
  add_executable(spectral_gradient ${example})
  target_link_libraries(spectral_gradient PRIVATE Weft::weft m)
endif()
