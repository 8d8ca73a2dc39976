/* From a call's scalars to the form that the kernels read. */
#include "backends/host/gemm/drivers/method.h"

#include <math.h>

static void set_factor(weft_gemm_recipe recipe, weft_number x, weft_factor *factor) {
  if (recipe.sum == WEFT_I32) {
    factor->value.i32 = (int32_t)x.re;
  } else if (dtype_part(recipe.sum) == WEFT_F32) {
    if (recipe.c == WEFT_BF16 && isnan(x.re)) x.re = NAN; /* whose low bits cannot round up */
    float *parts = factor->value.f32;
    x.re = parts[0] = (float)x.re, x.im = parts[2] = (float)x.im, parts[1] = -parts[2];
  } else {
    double *parts = factor->value.f64;
    parts[0] = x.re, parts[1] = -x.im, parts[2] = x.im;
  }
  factor->kind = WEFT_FACTOR_KIND(x.re, x.im);
}

void weft_gemm_start_epilogue(const weft_gemm_shape *shape, const weft_scalar *alpha,
                              const weft_scalar *beta, weft_gemm_epilogue *epilogue) {
  weft_number x = weft_scalar_value(alpha), y = weft_scalar_value(beta);
  if (shape->conjugate_scalars) x.im = -x.im, y.im = -y.im;
  set_factor(shape->recipe, x, &epilogue->alpha);
  set_factor(shape->recipe, y, &epilogue->beta);
  epilogue->workspace = NULL;
}

void weft_gemm_continue_epilogue(const weft_gemm_method *method, weft_gemm_epilogue *epilogue) {
  set_factor(method->recipe, (weft_number){1, 0}, &epilogue->beta);
}
