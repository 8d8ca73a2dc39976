# A CPU with AVX2 but not AVX-512 runs the AVX-512 sources on a model of the intrinsics.
include(CheckCSourceRuns)
check_c_source_runs([[int main(void) {
  return !__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || __builtin_cpu_supports("avx512vl");
}]] WEFT_NEEDS_AVX512_MODEL)
if(WEFT_NEEDS_AVX512_MODEL AND CMAKE_C_FLAGS MATCHES "-fsanitize")
  foreach(type f32 f64 cf32 cf64) # They cannot run here, and take long to instrument.
    target_compile_options(weft_kernels_avx512_${type} PRIVATE -fno-sanitize=all)
    target_compile_options(weft_simd_avx512_${type} PRIVATE -fno-sanitize=all)
  endforeach()
elseif(WEFT_NEEDS_AVX512_MODEL)
  set(modelled -mavx2 -mfma -Wno-psabi -I${CMAKE_CURRENT_LIST_DIR})
  weft_add_gemm_kernels(avx512_model SIMD avx512 OPTIONS ${modelled})
  foreach(type f32 f64 cf32 cf64) # Every operation is a call, so more would only slow the build.
    target_compile_options(weft_kernels_avx512_model_${type} PRIVATE -O1)
  endforeach()
  weft_add_narrow_kernel(weft_avx512_model_objects blocks blocks_avx512 16 ${modelled}
    -DSHORTER_NAME=weft_blocks_avx2)
  target_compile_options(weft_avx512_model_objects_blocks_avx512 PRIVATE -O1) # It is written lane by lane here.
  weft_add_narrow_kernel(weft_avx512_model_objects dot dot_avx512 16 ${modelled})
  weft_add_narrow_kernel(weft_avx512_model_objects dot dot_vnni 16 ${modelled} -DFOUR_BYTES)
  weft_add_narrow_kernel(weft_avx512_model_objects dot dot_bf16 16 ${modelled} -DBF16_PAIRS)
  add_library(weft_modelled STATIC ${CMAKE_CURRENT_LIST_DIR}/isa.c $<TARGET_OBJECTS:weft_objects>
    ${weft_generic_objects} ${weft_avx2_objects} ${weft_avx512_model_objects})
  weft_list_spaces(weft_modelled OFF)
  foreach(suite ${gemm_suites})
    weft_add_suite(gemm_${suite}_avx512_model blas/gemm/${suite} weft_modelled)
    set_property(TEST gemm_${suite}_avx512_model APPEND PROPERTY ENVIRONMENT TEST_ISA=avx512)
  endforeach()
endif()
