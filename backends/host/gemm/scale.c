/* C = beta C, when alpha or k is 0. */
#include "backends/host/gemm/method.h"

void weft_gemm_scale(const weft_tile_job *own, const weft_gemm_epilogue *epilogue, const char *a,
                     const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  if (epilogue->beta.kind == WEFT_FACTOR_ONE) return;
  if (method->path == WEFT_PATH_CONVERTED) {
    weft_gemm_converted(own, epilogue, a, b, c, count);
    return;
  }
  weft_gemm_axis inner = method->m, outer = {count, method->step};
  if (count > 1 && outer.step.c < inner.step.c) {
    inner = outer;
    outer = method->m;
  }
  for (int64_t i = 0; i < outer.extent; i++) {
    for (int64_t j = 0; j < method->n.extent; j++) {
      method->kernels->scale(&epilogue->beta, c + i * outer.step.c + j * method->n.step.c,
                             inner.step.c, inner.extent);
    }
  }
}
