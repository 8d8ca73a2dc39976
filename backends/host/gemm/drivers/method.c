/* What every driver needs: the scalars as kernels read them, and the way to a kernel. */
#include "backends/host/gemm/drivers/method.h"

#include <math.h>

static void set_factor(weft_gemm_recipe recipe, weft_number x, weft_factor *factor) {
  if (recipe.sum == WEFT_I32) {
    factor->value.i32 = (int32_t)x.re;
  } else if (dtype_part(recipe.sum) == WEFT_F32) {
    if (recipe.c == WEFT_BF16 && isnan(x.re)) x.re = NAN; /* whose low bits cannot round up */
    const float parts[] = {(float)x.re, -(float)x.im, (float)x.im};
    memcpy(factor->value.f32, parts, sizeof parts);
    x = (weft_number){parts[0], parts[2]};
  } else {
    memcpy(factor->value.f64, (double[]){x.re, -x.im, x.im}, sizeof factor->value.f64);
  }
  factor->kind = WEFT_FACTOR_REAL;
  if (x.re == 0) factor->kind = WEFT_FACTOR_ZERO;
  if (x.re == 1) factor->kind = WEFT_FACTOR_ONE;
  if (x.im != 0) factor->kind = WEFT_FACTOR_COMPLEX;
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

weft_gemm_kernel *weft_gemm_kernel_for(const weft_gemm_method *method, weft_descriptor *d,
                                       const weft_gemm_epilogue *epilogue, int64_t count) {
  d->alpha = (uint8_t)epilogue->alpha.kind, d->beta = (uint8_t)epilogue->beta.kind;
  const bool is_due = method->is_planned && count > 0;
  return weft_find_kernel(method->host, d, is_due ? INFINITY : (double)count * weft_cycles_of(d));
}

weft_gemm_code weft_gemm_multiply(const weft_gemm_method *method, weft_descriptor *d,
                                  const weft_gemm_epilogue *epilogue, weft_gemm_place at,
                                  int64_t count) {
  weft_gemm_kernel *kernel = weft_gemm_kernel_for(method, d, epilogue, count);
  if (!kernel) {
    weft_kernels_of(method)->multiply(d, epilogue, at, count);
    return NULL;
  }
  const weft_runner *runner = weft_run_kernel(method->host, kernel, epilogue, at, count);
  const bool reads_epilogue = d->alpha != WEFT_FACTOR_ONE || d->beta > WEFT_FACTOR_ONE;
  return runner && !runner->variant.packs && !reads_epilogue ? runner->code : NULL;
}
