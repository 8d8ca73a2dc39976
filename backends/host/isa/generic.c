/* Any CPU. It has no SIMD kernels, because they need an FMA instruction. */
#include "backends/host/isa/isa.h"

WEFT_DECLARE_GEMM_KERNELS(generic);
WEFT_DECLARE_GEMM_KERNELS(generic_fused);

static const weft_isa_kernels kernels = {.variant = WEFT_HOST_BASELINE,
                                         .gemm = WEFT_GEMM_KERNELS(generic),
                                         .narrow = {.blocks = &weft_blocks_generic,
                                                    .model = &weft_tensor_model_generic,
                                                    .integer = &weft_dot_generic,
                                                    .short_integer = &weft_dot_generic}};

static const weft_gemm_kernels *const fused_gemm[WEFT_DTYPE_END] = WEFT_GEMM_KERNELS(generic_fused);

bool weft_find_generic(bool fused, weft_isa_kernels *found) {
  *found = kernels;
  if (fused) memcpy(found->gemm, fused_gemm, sizeof fused_gemm);
  return true;
}
