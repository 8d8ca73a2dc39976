/* Which instruction sets were built, and which this CPU runs. */
#include "backends/host/gemm/kernels.h"
#include "backends/host/runtime/host.h"
#include "backends/host/vectors/vectors.h"

#define DECLARE_KERNELS(isa)                                                            \
  extern const weft_gemm_kernels weft_kernels_##isa##_f32, weft_kernels_##isa##_f64,    \
      weft_kernels_##isa##_cf32, weft_kernels_##isa##_cf64;                             \
  static const weft_gemm_kernels *const isa##_kernels[] = {                             \
      &weft_kernels_##isa##_f32, &weft_kernels_##isa##_f64, &weft_kernels_##isa##_cf32, \
      &weft_kernels_##isa##_cf64}

DECLARE_KERNELS(generic);
DECLARE_KERNELS(generic_fused);
#if defined(__x86_64__)
DECLARE_KERNELS(avx2);
DECLARE_KERNELS(avx512);
extern const weft_gemm_kernels weft_kernels_avx2_f16;
#elif defined(__aarch64__)
DECLARE_KERNELS(neon);
#endif

extern const weft_narrow_kernels weft_blocks_generic, weft_blocks_avx2, weft_blocks_avx512;
extern const weft_product_kernels weft_products_avx2, weft_products_avx512_half,
    weft_products_avx512;
extern const weft_sum_kernel weft_tensor_model_generic, weft_tensor_model_avx2, weft_dot_generic,
    weft_dot_avx2, weft_dot_avx512, weft_dot_vnni, weft_dot_bf16;

/* NULL if this CPU, or its operating system, lacks the instruction set. */
static const weft_gemm_kernels *const *usable_kernels(int isa) {
#if defined(__x86_64__)
  __builtin_cpu_init(); /* we may have been called from a constructor that runs before libgcc's */
  if (isa == WEFT_ISA_AVX512 && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw"))
    return avx512_kernels;
  if (isa == WEFT_ISA_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    return avx2_kernels;
  }
#elif defined(__aarch64__)
  if (isa == WEFT_ISA_NEON) return neon_kernels;
#endif
  return isa == WEFT_ISA_GENERIC ? generic_kernels : NULL;
}

weft_status weft_host_select_isa(const char *operation, int *isa, bool fused,
                                 const weft_gemm_kernels *const **kernels) {
  int best = WEFT_ISA_NEON;
  while (!usable_kernels(best)) best--;
  if (*isa == WEFT_ISA_AUTO) *isa = best;
  *kernels = usable_kernels(*isa);
  if (fused && *kernels == generic_kernels) *kernels = generic_fused_kernels;
  if (*kernels) return WEFT_OK;
  return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                   "isa (WEFT_ISA) is \"%s\", which this CPU lacks; its best is \"%s\"",
                   weft_setting_word(WEFT_KEY_ISA, *isa), weft_setting_word(WEFT_KEY_ISA, best));
}

weft_narrow_set weft_narrow_set_for(int isa) {
#if defined(__x86_64__)
  /* Every CPU with AVX2 and FMA also has F16C. */
  if (isa == WEFT_ISA_AVX2) {
    return (weft_narrow_set){.blocks = &weft_blocks_avx2,
                             .model = &weft_tensor_model_avx2,
                             .integer = &weft_dot_avx2,
                             .short_integer = &weft_dot_avx2,
                             .products = {&weft_products_avx2},
                             .widening = &weft_kernels_avx2_f16};
  }
  if (isa == WEFT_ISA_AVX512) {
    const bool vnni = __builtin_cpu_supports("avx512vnni");
    return (weft_narrow_set){
        .blocks = &weft_blocks_avx512,
        .model = &weft_tensor_model_avx2,
        .integer = vnni ? &weft_dot_vnni : &weft_dot_avx512,
        .short_integer = vnni ? &weft_dot_vnni : &weft_dot_avx2,
        .bf16_dot = __builtin_cpu_supports("avx512bf16") ? &weft_dot_bf16 : NULL,
        .products = {&weft_products_avx512_half, &weft_products_avx512}};
  }
#endif
  (void)isa;
  return (weft_narrow_set){.blocks = &weft_blocks_generic,
                           .model = &weft_tensor_model_generic,
                           .integer = &weft_dot_generic,
                           .short_integer = &weft_dot_generic};
}

weft_host_entry weft_host_vector_version(const weft_space *space, int which,
                                         const void *arguments) {
  weft_host_entry entry = NULL;
#if defined(__x86_64__)
  static weft_vector_finder *const widest_first[] = {
      weft_vectors_avx512_f32,  weft_vectors_avx512_f64, weft_vectors_avx512_cf32,
      weft_vectors_avx512_cf64, weft_vectors_avx2_f32,   weft_vectors_avx2_f64,
      weft_vectors_avx2_cf32,   weft_vectors_avx2_cf64};
  const weft_host *host = space->state;
  const int count = WEFT_COUNT_OF(widest_first);
  if (host->variant == WEFT_HOST_BASELINE) return NULL;
  for (int t = host->variant == WEFT_HOST_AVX512 ? 0 : count / 2; !entry && t < count; t++)
    entry = widest_first[t]((weft_own)which, arguments);
#endif
  (void)space, (void)which, (void)arguments;
  return entry;
}
