# Compiles the kernel template for one instruction set, once for each type, and lists the objects in
# weft_<name>_objects. Only these files get the instruction set's OPTIONS, so the library as a whole
# runs on any CPU. SIMD is the header to use, if it is not <name>.
function(weft_add_host_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NARROWER;SIMD" "OPTIONS")
  if(NOT arg_SIMD)
    set(arg_SIMD ${name})
  endif()
  set(types f32 f64 cf32 cf64)
  set(real_sizes 4 8 4 8)
  set(part_counts 1 1 2 2)
  foreach(type real_bytes parts IN ZIP_LISTS types real_sizes part_counts)
    set(target weft_kernels_${name}_${type})
    add_library(${target} OBJECT ${PROJECT_SOURCE_DIR}/backends/host/kernels/kernels.c)
    weft_internal(${target})
    target_compile_definitions(${target} PRIVATE SIMD_HEADER="backends/host/simd/${arg_SIMD}.h"
      REAL_BYTES=${real_bytes} PARTS=${parts} KERNELS_NAME=weft_kernels_${arg_SIMD}_${type}
      $<$<BOOL:${arg_NARROWER}>:NARROWER_NAME=weft_kernels_${arg_NARROWER}_${type}>)
    # -O3 only makes more copies of loops that are already as they should be.
    target_compile_options(${target} PRIVATE ${arg_OPTIONS} $<$<CONFIG:Release>:-O2>)
    list(APPEND objects $<TARGET_OBJECTS:${target}>)
  endforeach()
  set(weft_${name}_objects ${objects} PARENT_SCOPE)
  set(weft_instruction_sets ${weft_instruction_sets} ${name} PARENT_SCOPE)
endfunction()
