/* The precision policy: from the operands' types, the settings and the device to the arithmetic. */
#ifndef WEFT_BLAS_GEMM_POLICY_H
#define WEFT_BLAS_GEMM_POLICY_H

#include <weft/gemm.h>

#include "core/space.h"

typedef enum {
  WEFT_UNIT_FMA,
  WEFT_UNIT_BF16_DOT,
  WEFT_UNIT_INTEGER,
  WEFT_UNIT_H100_MODEL,
  WEFT_UNIT_A100_MODEL,
  WEFT_UNIT_TENSOR
} weft_unit;

/* What is stored, what is multiplied, and what multiplies it. Bytes, so that it is one word. */
typedef struct {
  uint8_t a, b, c; /* weft_dtype */
  uint8_t sum;     /* the weft_dtype of the sums and the scalars */
  uint8_t format;  /* weft_format */
  uint8_t unit;    /* weft_unit */
  bool native;     /* all four types are one, and FMAs take the operands as they are */
  bool ieee_modes; /* the caller's rounding and flush-to-zero modes are set aside */
} weft_gemm_recipe;

/* The whole policy. It refuses types that GEMM does not take, and settings that the device cannot
   honour for these. */
weft_status weft_gemm_choose_recipe(const char *operation, const weft_settings *settings,
                                    const weft_abilities *device, weft_dtype a, weft_dtype b,
                                    weft_dtype c, weft_gemm_recipe *recipe);

/* What that gives for one of the four BLAS types, on a space whose `has_plain_policy` is set. */
WEFT_INLINE weft_gemm_recipe weft_gemm_plain_recipe(const weft_space *space, weft_dtype dtype) {
  const uint8_t type = (uint8_t)dtype;
  const uint8_t format = dtype_part(dtype) == WEFT_F32 ? WEFT_FORMAT_F32 : WEFT_FORMAT_F64;
  return (weft_gemm_recipe){
      type,   type,          type, type,
      format, WEFT_UNIT_FMA, true, weft_setting(space, WEFT_KEY_REPRODUCIBLE) != 0};
}

/* The block step of a GPU's tensor cores, from Khattak and Mikaitis, "Accurate Models of NVIDIA
   Tensor Cores" (arXiv:2512.07004). */
typedef struct {
  int block;          /* products that are added in one step */
  int fraction;       /* bits that each keeps below the largest exponent */
  int least_exponent; /* that the largest is taken to be */
  int least_normal;   /* the exponent that a subnormal factor counts with */
} weft_tensor_model;

weft_tensor_model weft_tensor_model_of(weft_unit unit, weft_format format);

/* Fills in the arithmetic and the error bound, for a sum of k products. */
void weft_gemm_describe_recipe(const weft_gemm_recipe *recipe, int64_t k, weft_gemm_info *info);

#endif
