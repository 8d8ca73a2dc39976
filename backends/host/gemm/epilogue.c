/* From a call's scalars to the form that the kernels read. */
#include "backends/host/gemm/method.h"
#include "core/view/scalar.h"

const weft_gemm_epilogue weft_gemm_plain_epilogues[] = {
    [WEFT_GEMM_ADD] = {.alpha.kind = WEFT_FACTOR_ONE,
                       .beta.kind = WEFT_FACTOR_ONE,
                       .update = WEFT_GEMM_ADD},
    [WEFT_GEMM_ASSIGN] = {
        .alpha.kind = WEFT_FACTOR_ONE, .beta.kind = WEFT_FACTOR_ZERO, .update = WEFT_GEMM_ASSIGN}};

static void set_factor(const weft_gemm_shape *shape, const weft_scalar *scalar,
                       weft_factor *factor) {
  weft_number x = weft_scalar_value(scalar);
  if (shape->conjugate_scalars) x.im = -x.im;
  if (shape->recipe.sum == WEFT_I32) {
    factor->value.i32 = (int32_t)x.re;
  } else if (dtype_part(shape->recipe.sum) == WEFT_F32) {
    x.re = factor->value.f32[0] = (float)x.re;
    x.im = factor->value.f32[1] = (float)x.im;
  } else {
    factor->value.f64[0] = x.re;
    factor->value.f64[1] = x.im;
  }
  factor->kind = WEFT_FACTOR_REAL;
  if (x.re == 0) factor->kind = WEFT_FACTOR_ZERO;
  if (x.re == 1) factor->kind = WEFT_FACTOR_ONE;
  if (x.im != 0) factor->kind = WEFT_FACTOR_COMPLEX;
}

static void set_update(weft_gemm_epilogue *epilogue) {
  epilogue->update = WEFT_GEMM_GENERAL;
  if (epilogue->alpha.kind != WEFT_FACTOR_ONE || epilogue->conjugate_a || epilogue->conjugate_b)
    return;
  if (epilogue->beta.kind == WEFT_FACTOR_ONE) epilogue->update = WEFT_GEMM_ADD;
  if (epilogue->beta.kind == WEFT_FACTOR_ZERO) epilogue->update = WEFT_GEMM_ASSIGN;
}

void weft_gemm_start_epilogue(const weft_gemm_shape *shape, const weft_scalar *alpha,
                              const weft_scalar *beta, weft_gemm_epilogue *epilogue) {
  set_factor(shape, alpha, &epilogue->alpha);
  set_factor(shape, beta, &epilogue->beta);
  epilogue->conjugate_a = shape->conjugate_a;
  epilogue->conjugate_b = shape->conjugate_b;
  epilogue->workspace = NULL;
  set_update(epilogue);
}

void weft_gemm_continue_epilogue(weft_gemm_epilogue *epilogue) {
  epilogue->beta.kind = WEFT_FACTOR_ONE;
  epilogue->beta.value.f32[0] = 1; /* which a combiner reads whatever the kind */
  set_update(epilogue);
}
