# weft_simulated: libweft with the real sources of the CUDA space, on the simulator.

# What weft_add_kernels() does with nvcc, done with the host's C++ compiler.
function(weft_add_simulated_kernels target)
  target_compile_options(${target} PRIVATE ${WEFT_KERNEL_OPTIONS})
  target_include_directories(${target} BEFORE PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include)
  # Device code reinterprets memory as nvcc allows it to.
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1 -fno-strict-aliasing>)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  weft_gather_kernels(${target} cpp source ${ARGN})
  target_sources(${target} PRIVATE ${source})
endfunction()

add_library(weft_simulated STATIC ${weft_all_objects} ${weft_cuda_sources}
  blocks.cpp counts.cpp cublas.cpp devices.cpp events.cpp graphs.cpp instructions.cpp memory.cpp streams.cpp
  tensor_cores.c)
target_include_directories(weft_simulated PRIVATE ..)
target_link_options(weft_simulated INTERFACE LINKER:--wrap=dlopen,--wrap=dlsym)
weft_list_spaces(weft_simulated ON)
weft_add_simulated_kernels(weft_simulated ${weft_kernel_headers})
if(CMAKE_C_FLAGS MATCHES "-fsanitize") # They run briefly, and would take a minute to optimise.
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/weft_simulated_kernels.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
target_sources(weft_simulated PRIVATE ${weft_cuda_kernels})
set_source_files_properties(${weft_cuda_kernels} PROPERTIES
  LANGUAGE CXX COMPILE_DEFINITIONS WEFT_DEVICE_PASS)
