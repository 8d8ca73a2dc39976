/* A product's arithmetic, as the policy settles it. A GPU's compiler reads this file too. */
#ifndef WEFT_BLAS_GEMM_RECIPE_H
#define WEFT_BLAS_GEMM_RECIPE_H

#include <stdbool.h>
#include <stdint.h>

#include "blas/gemm/format.h"

/* The longest chain of FMAs. Longer products are cut into blocks of this depth, each added to C in
   turn. It is part of the documented arithmetic, not a tuning choice. */
enum { WEFT_GEMM_DEPTH = 256 };

typedef enum {
  WEFT_UNIT_FMA,
  WEFT_UNIT_INTEGER,
  WEFT_UNIT_H100_MODEL,
  WEFT_UNIT_A100_MODEL,
  WEFT_UNIT_TENSOR,
  WEFT_UNIT_CUBLAS /* only ever a back end's own choice, under math=auto */
} weft_unit;

static inline bool weft_unit_is_model(int unit) {
  return unit == WEFT_UNIT_H100_MODEL || unit == WEFT_UNIT_A100_MODEL;
}

/* Which arithmetic a product uses: the stored types, the format that is multiplied, and the unit
   that multiplies. The fields are bytes so that a recipe fits one word. */
typedef struct {
  uint8_t a, b, c; /* weft_dtype */
  uint8_t sum;     /* the weft_dtype of the sums and the scalars */
  uint8_t format;  /* weft_format */
  uint8_t unit;    /* weft_unit */
  bool native;     /* all four types are the same, and FMAs take the operands as they are */
  bool ieee_modes; /* the caller's rounding and flush-to-zero modes are set aside */
} weft_gemm_recipe;

/* The block step of a GPU's tensor cores, from Khattak and Mikaitis, "Accurate Models of NVIDIA
   Tensor Cores" (arXiv:2512.07004). */
typedef struct {
  int block;          /* products that are added in one step */
  int fraction;       /* bits that each term keeps below the block's largest exponent */
  int least_exponent; /* the block's largest exponent is taken to be at least this */
  int least_normal;   /* the exponent that a subnormal factor counts with */
} weft_tensor_model;

#endif
