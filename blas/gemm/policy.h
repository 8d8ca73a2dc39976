/* The precision policy: from the operands' types, the settings and the device to the arithmetic. */
#ifndef WEFT_BLAS_GEMM_POLICY_H
#define WEFT_BLAS_GEMM_POLICY_H

#include <weft/gemm.h>

#include "blas/gemm/recipe.h"
#include "core/space/space.h"

/* Chooses the recipe for operands of types a, b and c. It refuses types that GEMM does not take,
   and settings that the device cannot honour for those types. `names` are the operands'. */
weft_status weft_gemm_choose_recipe(const char *operation, const char *const names[3],
                                    const weft_settings *settings, const weft_abilities *device,
                                    weft_dtype a, weft_dtype b, weft_dtype c,
                                    weft_gemm_recipe *recipe);

/* The recipe that weft_gemm_choose_recipe() would give one of the four BLAS types, on a space whose
   `has_plain_policy` is set. */
WEFT_INLINE weft_gemm_recipe weft_gemm_plain_recipe(const weft_space *space, weft_dtype dtype) {
  const uint8_t type = (uint8_t)dtype;
  const uint8_t format = dtype_part(dtype) == WEFT_F32 ? WEFT_FORMAT_F32 : WEFT_FORMAT_F64;
  return (weft_gemm_recipe){
      type,   type,          type, type,
      format, WEFT_UNIT_FMA, true, weft_setting(space, WEFT_KEY_REPRODUCIBLE) != 0};
}

weft_tensor_model weft_tensor_model_of(weft_unit unit, weft_format format);

/* Fills in the arithmetic and the error bound, for a sum of k products. */
void weft_gemm_describe_recipe(const weft_gemm_recipe *recipe, int64_t k, weft_gemm_info *info);

#endif
