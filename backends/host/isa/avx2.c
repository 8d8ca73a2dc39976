/* AVX2 with FMA. Every CPU that has those two also has F16C. */
#include "backends/host/isa/isa.h"

WEFT_DECLARE_GEMM_KERNELS(avx2);
WEFT_DEFINE_SIMD_KERNELS(avx2, 32);
extern const weft_narrow_kernels weft_blocks_avx2;

static const weft_isa_kernels kernels = {.variant = WEFT_HOST_AVX2,
                                         .gemm = WEFT_GEMM_KERNELS(avx2),
                                         .encoder = &weft_encoder_avx2,
                                         .narrow = {.blocks = &weft_blocks_avx2,
                                                    .model = &weft_tensor_model_avx2,
                                                    .integer = &weft_dot_avx2,
                                                    .short_integer = &weft_dot_avx2},
                                         .simd = {&weft_simd_avx2}};

bool weft_find_avx2(WEFT_UNUSED bool fused, weft_isa_kernels *found) {
  __builtin_cpu_init(); /* the caller may be a constructor that runs before libgcc's */
  *found = kernels;
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}
