/* NEON, which every 64-bit Arm CPU has. */
#include "backends/host/isa/isa.h"

WEFT_DECLARE_GEMM_KERNELS(neon);
WEFT_DEFINE_SIMD_KERNELS(neon, 16);

static const weft_isa_kernels kernels = {.variant = WEFT_HOST_BASELINE,
                                         .gemm = WEFT_GEMM_KERNELS(neon),
                                         .encoder = &weft_encoder_neon,
                                         .narrow = {.blocks = &weft_blocks_generic,
                                                    .model = &weft_tensor_model_generic,
                                                    .integer = &weft_dot_generic,
                                                    .short_integer = &weft_dot_generic},
                                         .simd = {&weft_simd_neon}};

bool weft_find_neon(WEFT_UNUSED bool fused, weft_isa_kernels *found) {
  *found = kernels;
  return true;
}
