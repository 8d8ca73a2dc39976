# How the host's kernels are compiled, each several times.

set(weft_host_target WEFT_TARGET_HEADER="backends/host/target.h")
set(weft_simd_sources direct/simd_chains.c direct/simd_gemm.c direct/simd_level1.c direct/simd_level2.c
  elementwise/simd_complex.c  elementwise/simd_updates.c solve/simd_across.c
  solve/simd_alone.c solve/simd_drive.c solve/simd_small.c solve/simd_solves.c vector/simd_folds.c)
set(weft_simd_sources_of_f32 elementwise/simd_half_updates.c vector/simd_narrow_folds.c)
set(weft_simd_sources_of_f64 vector/simd_exact_sum.c)
foreach(list weft_simd_sources weft_simd_sources_of_f32 weft_simd_sources_of_f64)
  list(TRANSFORM ${list} PREPEND ${PROJECT_SOURCE_DIR}/backends/host/)
endforeach()
set(weft_gemm_sources pack.c tile.c)
list(TRANSFORM weft_gemm_sources PREPEND ${PROJECT_SOURCE_DIR}/backends/host/gemm/kernels/)

# Compiles GEMM's tile and packer for one instruction set, once for each type, and lists the objects in
# weft_<name>_objects. Only these files get the instruction set's OPTIONS, so the library as a whole
# runs on any CPU. SIMD is the header to use, if it is not <name>.
function(weft_add_gemm_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" SIMD OPTIONS)
  if(NOT arg_SIMD)
    set(arg_SIMD ${name})
  endif()
  set(types f32 f64 cf32 cf64)
  set(real_sizes 4 8 4 8)
  set(part_counts 1 1 2 2)
  foreach(type real_bytes parts IN ZIP_LISTS types real_sizes part_counts)
    set(target weft_kernels_${name}_${type})
    add_library(${target} OBJECT ${weft_gemm_sources})
    weft_internal(${target})
    target_compile_definitions(${target} PRIVATE SIMD_HEADER="backends/host/simd/${arg_SIMD}.h"
      REAL_BYTES=${real_bytes} PARTS=${parts} KERNELS_NAME=weft_kernels_${arg_SIMD}_${type})
    # -O3 only makes more copies of loops that are already as they should be.
    target_compile_options(${target} PRIVATE ${arg_OPTIONS} $<$<CONFIG:Release>:-O2>)
    list(APPEND objects $<TARGET_OBJECTS:${target}>)
  endforeach()
  set(weft_${name}_objects ${objects} PARENT_SCOPE)
  set(weft_instruction_sets ${weft_instruction_sets} ${name} PARENT_SCOPE)
endfunction()

# Compiles one file of backends/host/narrow/ as the table weft_<name>, for vectors of this many words,
# and adds its object to the list `objects`. The remaining arguments are compiler options.
function(weft_add_narrow_kernel objects file name lanes)
  set(target ${objects}_${name})
  add_library(${target} OBJECT ${PROJECT_SOURCE_DIR}/backends/host/narrow/${file}.c)
  weft_internal(${target})
  target_compile_definitions(${target} PRIVATE NAME=weft_${name} WORD_LANES=${lanes})
  target_compile_options(${target} PRIVATE ${ARGN} -Wno-psabi $<$<CONFIG:Release>:-O2>)
  set(${objects} ${${objects}} $<TARGET_OBJECTS:${target}> PARENT_SCOPE)
endfunction()

# Compiles the SIMD kernels of backends/host/isa/simd_kernels.h for each type, and adds the objects to the
# list `objects`. The remaining arguments are compiler options.
function(weft_add_simd_kernels objects isa)
  set(types f32 f64 cf32 cf64)
  set(real_sizes 4 8 4 8)
  set(part_counts 1 1 2 2)
  foreach(type real_bytes parts IN ZIP_LISTS types real_sizes part_counts)
    set(sources ${weft_simd_sources})
    if(parts EQUAL 1)
      list(FILTER sources EXCLUDE REGEX "simd_complex.c$")
    else()
      list(FILTER sources EXCLUDE REGEX "simd_(drive|small).c$")
    endif()
    list(APPEND sources ${weft_simd_sources_of_${type}})
    set(target weft_simd_${isa}_${type})
    add_library(${target} OBJECT ${sources})
    weft_internal(${target})
    target_compile_definitions(${target} PRIVATE TYPE=${type} REAL_BYTES=${real_bytes} PARTS=${parts}
      ISA_AND_TYPE=${isa}_${type} SIMD_HEADER="backends/host/simd/${isa}.h"
      ROWS_HEADER="backends/host/simd/${isa}_rows.h" ${weft_host_target})
    target_compile_options(${target} PRIVATE ${ARGN} ${WEFT_KERNEL_OPTIONS} ${weft_true_exceptions}
      $<$<CONFIG:Release>:-O2>)
    list(APPEND ${objects} $<TARGET_OBJECTS:${target}>)
  endforeach()
  set(${objects} ${${objects}} PARENT_SCOPE)
endfunction()
