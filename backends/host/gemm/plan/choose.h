/* Choosing a method, and saying what was chosen. No choice changes a bit of the result. */
#ifndef WEFT_BACKENDS_HOST_GEMM_PLAN_CHOOSE_H
#define WEFT_BACKENDS_HOST_GEMM_PLAN_CHOOSE_H

#include "backends/host/gemm/drivers/method.h"

/* The products that a method is for. */
typedef struct {
  weft_gemm_axis along; /* the batch's innermost axis */
  bool by_pointers;     /* the matrices are named by pointers, and `along` is not used */
  double bytes;         /* of operands, that each thread goes through */
} weft_gemm_run;

void weft_gemm_choose(const weft_host *host, const weft_gemm_shape *shape, const weft_gemm_run *run,
                      weft_gemm_method *method);

/* If the method is a plan's, generates its kernel for C += A B. */
void weft_gemm_prepare(const weft_gemm_method *method);

void weft_gemm_describe_method(const weft_gemm_method *method, const weft_gemm_shape *shape,
                               const weft_gemm_operands *scalars, weft_gemm_info *info);

/* For the length of a product. A tensor-core model raises no exception, as a GPU raises none. */
static inline set_aside_state weft_gemm_set_aside(weft_gemm_recipe recipe) {
  if (!recipe.ieee_modes) return set_aside(0);
  return set_aside(CALLERS_MODES | (weft_unit_is_model(recipe.unit) ? CALLERS_EXCEPTIONS : 0));
}

/* Of one product, roughly, for sharing out work. */
static inline double weft_gemm_cycles(const weft_gemm_shape *shape) {
  return weft_product_cycles(shape->recipe.sum, shape->m.extent, shape->n.extent, shape->k.extent) *
         (weft_unit_is_model(shape->recipe.unit) ? 12 : 1);
}

static inline double weft_gemm_bytes(const weft_gemm_shape *shape) {
  return weft_product_bytes(shape->recipe.a, shape->recipe.c, shape->m.extent, shape->n.extent,
                            shape->k.extent);
}

/* Whether a kernel's code alone can stand for a later call with other pointers. */
static inline bool weft_gemm_may_shortcut(const weft_gemm_shape *shape) {
  return !shape->recipe.ieee_modes && !(shape->origin.a | shape->origin.b | shape->origin.c);
}

#endif
