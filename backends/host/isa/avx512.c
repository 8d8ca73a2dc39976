/* AVX-512 with VL, BW and DQ, and with VNNI and BF16 where the CPU has them. Its SIMD kernels take
   only long rows, and leave the others to AVX2's. */
#include "backends/host/isa/isa.h"

WEFT_DECLARE_GEMM_KERNELS(avx512);
WEFT_DEFINE_SIMD_KERNELS(avx512, 64);
extern const weft_narrow_kernels weft_blocks_avx512;
extern const weft_sum_kernel weft_dot_avx512, weft_dot_vnni, weft_dot_bf16;

static const weft_isa_kernels kernels = {.variant = WEFT_HOST_AVX512,
                                         .gemm = WEFT_GEMM_KERNELS(avx512),
                                         .encoder = &weft_encoder_avx512,
                                         .narrow = {.blocks = &weft_blocks_avx512,
                                                    .model = &weft_tensor_model_avx2,
                                                    .integer = &weft_dot_avx512,
                                                    .short_integer = &weft_dot_avx2},
                                         .simd = {&weft_simd_avx512, &weft_simd_avx2}};

bool weft_find_avx512(WEFT_UNUSED bool fused, weft_isa_kernels *found) {
  __builtin_cpu_init(); /* the caller may be a constructor that runs before libgcc's */
  *found = kernels;
  if (__builtin_cpu_supports("avx512vnni"))
    found->narrow.integer = found->narrow.short_integer = &weft_dot_vnni;
  if (__builtin_cpu_supports("avx512bf16")) found->narrow.bf16_dot = &weft_dot_bf16;
  return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512dq");
}
