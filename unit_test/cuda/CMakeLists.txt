# Suites of the CUDA space alone.

# What gives the GEMM and BLAS suites their operands in device memory: see staging.h.
file(STRINGS staged_calls.c wrapped REGEX "^(STAGED|WRAPPED)\\(")
list(TRANSFORM wrapped REPLACE "^[A-Z]+\\(([a-z0-9_]+).*" "LINKER:--wrap=\\1")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS staged_calls.c)
function(weft_add_staging target)
  add_library(${target} OBJECT staged_calls.c staging.c)
  target_link_libraries(${target} PUBLIC weft_test_support)
  target_link_options(${target} INTERFACE ${wrapped})
endfunction()
if(WEFT_HAS_CUDA)
  weft_add_staging(weft_staging)
  target_link_libraries(weft_staging PUBLIC CUDA::cudart) # shared, which keeps the bundle small
endif()
if(TARGET weft_simulated)
  weft_add_staging(weft_simulated_staging)
  target_include_directories(weft_simulated_staging PUBLIC ../cuda_simulator/include)
endif()

weft_add_space_suite(cuda_probes probes KERNELS probes.h)
weft_add_space_suite(cuda_tensor_probes tensor_probes ONE_ORDER KERNELS tensor_probes.h)
foreach(suite gemm_as_host gemm_queueing gemm_cublas)
  weft_add_space_suite(cuda_${suite} ${suite} ONE_ORDER)
endforeach()
foreach(suite graphs at_exit events)
  weft_add_space_suite(cuda_${suite} ${suite} ONE_ORDER)
endforeach()
foreach(suite gemm_pipeline gemm_device_arrays long_vectors)
  weft_add_space_suite(cuda_${suite} ${suite})
endforeach()
add_library(weft_counting_tool MODULE counting_tool.c)
set_property(TARGET weft_counting_tool PROPERTY LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(program test_cuda_graphs simulated_cuda_graphs)
  if(TARGET ${program})
    target_link_libraries(${program} PRIVATE ${CMAKE_DL_LIBS})
    add_dependencies(${program} weft_counting_tool)
  endif()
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
    weft_add_simulated_suite(cuda_solver_counts solver_counts)
    weft_add_simulated_suite(cuda_sparse_counts sparse_counts)
    weft_add_simulated_suite(cuda_vector_counts vector_counts)
  endif()
  weft_add_simulated_suite(cuda_gemm_machines gemm_machines)
  weft_add_simulated_suite(cuda_gemm_race gemm_race)
  weft_add_simulated_suite(cuda_driver_counts driver_counts kernels.h)

  # The GPU benchmarks check their results, so this shows that they are ready to run.
  if(WEFT_ENABLE_PERF_TESTS)
    set(folder ${PROJECT_SOURCE_DIR}/perf_test/suites)
    add_executable(simulated_gpu_bench ${folder}/gpu_bench.cpp ${folder}/kernel_by_weft.c)
    target_link_libraries(simulated_gpu_bench PRIVATE weft_test_support weft_simulated weft_race_report)
    weft_add_simulated_kernels(simulated_gpu_bench ${folder}/kernels.h)
    weft_add_test(gpu_benchmark_simulated simulated_gpu_bench 1 --benchmark_filter=/weft)

    add_executable(simulated_gemm_bench)
    target_link_libraries(simulated_gemm_bench PRIVATE weft_gemm_bench weft_gemm_cases weft_simulated
      weft_race_report)
    if(TARGET CUDA::cublas)
      set(peer --only=cublas)
    endif()
    weft_add_test(gpu_gemm_benchmark_simulated simulated_gemm_bench --race ${peer}
      f16:7x13x9:TN:pad=3:narrow:batch=5:gpu bf16:8:pointers:batch=3:gpu cf64:5:CN:batch=2:gpu
      f32:8:precision=tf32:batch=2:gpu i8:8:TN:batch=2:gpu i8:5:batch=2:gpu
      f64:3:scattered:plan:batch=9:gpu f32:4:host-arrays:batch=3:gpu)
    set_property(TEST gpu_gemm_benchmark_simulated APPEND PROPERTY ENVIRONMENT SIMULATOR_HAS_CUBLAS=1
      SIMULATOR_CUBLAS_IS_LENIENT=1)

    add_executable(simulated_sparse_bench)
    target_link_libraries(simulated_sparse_bench PRIVATE weft_sparse_bench weft_simulated weft_race_report)
    weft_add_test(gpu_sparse_benchmark_simulated simulated_sparse_bench f64:3:irregular:KiB=4:gpu
      f16:16:stencil:n=9:KiB=8:gpu --alone)

    add_executable(simulated_solver_bench)
    target_link_libraries(simulated_solver_bench PRIVATE weft_solver_bench weft_simulated weft_race_report)
    weft_add_test(gpu_solver_benchmark_simulated simulated_solver_bench solve:f64:3:batch=9:gpu
      svd:f32:5:batch=3:gpu --alone)

    add_executable(simulated_gpu_sweep)
    target_link_libraries(simulated_gpu_sweep PRIVATE weft_gpu_sweep weft_gemm_cases weft_simulated)
    weft_add_test(gpu_sweep_simulated simulated_gpu_sweep --needs-cublas --batch=2 --largest=23 --rounds=1
      tf32 cf64)
    set_tests_properties(gpu_sweep_simulated PROPERTIES ENVIRONMENT SIMULATOR_HAS_CUBLAS=1
      PASS_REGULAR_EXPRESSION "cf64:16 +[0-9].*cf64 strided: .*tf32:23 +16 +[0-9].*tiled, tensor.*is complete")

    weft_add_test(gpu_bundle_script ${CMAKE_CURRENT_SOURCE_DIR}/../scripts/gpu_bundle.sh
      ${PROJECT_SOURCE_DIR}/tools/gpu-bundle-run $<TARGET_FILE:simulated_cuda_gemm_cublas>
      $<TARGET_FILE:simulated_gpu_sweep> $<TARGET_FILE:simulated_gemm_bench>)
  endif()
endif()

# The examples that show one source with the same bits everywhere.
set(compare ${CMAKE_CURRENT_SOURCE_DIR}/../scripts/same_residual.sh)
function(weft_add_kernel_example name simulated_argument gpu_argument)
  set(example ${PROJECT_SOURCE_DIR}/examples/${name})
  if(TARGET weft_simulated)
    add_executable(simulated_${name} ${example}.c)
    target_link_libraries(simulated_${name} PRIVATE weft_test_support weft_simulated)
    weft_add_simulated_kernels(simulated_${name} ${example}.h)
    weft_add_test(${name}_simulated ${compare} $<TARGET_FILE:simulated_${name}>
      ${simulated_argument} serial host cuda)
  endif()
  if(WEFT_HAS_CUDA)
    add_executable(${name} ${example}.c)
    weft_add_kernels(${name} ${example}.h)
    weft_add_test(${name}_gpu ${compare} $<TARGET_FILE:${name}> ${gpu_argument} cuda)
    set_property(TEST ${name}_gpu PROPERTY SKIP_RETURN_CODE 77)
  endif()
endfunction()
weft_add_kernel_example(conjugate_gradient 70 200)
weft_add_kernel_example(spectral_poisson 4 7)

# The block-sparse example.
file(GLOB example ${PROJECT_SOURCE_DIR}/examples/sparse_solver/*.c)
if(TARGET weft_simulated)
  add_executable(simulated_sparse_solver ${example})
  target_link_libraries(simulated_sparse_solver PRIVATE weft_test_support weft_simulated)
  weft_add_test(sparse_solver_simulated ${compare} $<TARGET_FILE:simulated_sparse_solver>
    --side=3 serial host cuda)
  weft_add_test(matrix_market ${scripts}/matrix_market.sh $<TARGET_FILE:simulated_sparse_solver>)
endif()
if(WEFT_HAS_CUDA)
  add_executable(sparse_solver ${example})
  target_link_libraries(sparse_solver PRIVATE Weft::weft m)
  weft_add_test(sparse_solver_gpu ${compare} $<TARGET_FILE:sparse_solver> --side=12 cuda)
  set_property(TEST sparse_solver_gpu PROPERTY SKIP_RETURN_CODE 77)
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
