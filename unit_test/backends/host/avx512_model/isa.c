/* The library's table for AVX-512, told that the CPU has every extension. Only GEMM's kernels are
   modelled, so the others are AVX2's. */
#include "backends/host/isa/isa.h"

#define __builtin_cpu_supports(feature) ((feature)[0] != '\0') /* NOLINT(*reserved*) */
#define weft_find_avx512 find_every_extension
#undef WEFT_DEFINE_SIMD_KERNELS
#define WEFT_DEFINE_SIMD_KERNELS(isa, vector_bytes) struct not_modelled
#define weft_simd_avx512 weft_simd_avx2
#include "backends/host/isa/avx512.c" /* NOLINT(*suspicious-include) */
#undef weft_find_avx512

bool weft_find_avx512(bool fused, weft_isa_kernels *found) {
  const bool is_usable = find_every_extension(fused, found);
  found->variant = WEFT_HOST_AVX2;
  found->encoder = NULL; /* this CPU could not run its code */
  return is_usable;
}

_Atomic long bf16_dots_modelled;
