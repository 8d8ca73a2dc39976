/* C = beta C, when alpha or k is 0. */
#include "backends/host/gemm/drivers/method.h"

void weft_gemm_scale(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                     weft_gemm_place at, int64_t count) {
  weft_gemm_axis inner = method->m, outer = {count, method->step};
  if (count > 1 && outer.step.c < inner.step.c) {
    inner = outer;
    outer = method->m;
  }
  for (int64_t i = 0; i < outer.extent; i++) {
    for (int64_t j = 0; j < method->n.extent; j++) {
      weft_kernels_of(method)->scale(&epilogue->beta,
                                     at.c + i * outer.step.c + j * method->n.step.c, inner.step.c,
                                     inner.extent);
    }
  }
}
