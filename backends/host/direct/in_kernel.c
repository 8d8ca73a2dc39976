#include "backends/host/direct/in_kernel.h"

#include <stdatomic.h>
#include <weft/kernel/blas.h>

typedef void multiplier(const weft_host_product *p);

#define BY_LOOPS(name, type)                                                                    \
  static WEFT_COLD void name##_by_loops(const weft_host_product *p) {                           \
    weft_##name##_gemm_by_loops(p->conjugates, p->m, p->n, p->k, *(const type *)p->alpha, p->a, \
                                p->a_row, p->a_column, p->b, p->b_row, p->b_column,             \
                                *(const type *)p->beta, p->c, p->c_row, p->c_column);           \
  }
BY_LOOPS(f32, float)
BY_LOOPS(f64, double)
BY_LOOPS(cf32, weft_cf32)
BY_LOOPS(cf64, weft_cf64)

/* For short and long rows, by dtype. */
static _Atomic(multiplier *) chosen[2][WEFT_CF64 + 1];

void weft_set_in_kernel_isa(const weft_isa_kernels *isa) {
  static multiplier *const by_loops[] = {[WEFT_F32] = f32_by_loops,
                                         [WEFT_F64] = f64_by_loops,
                                         [WEFT_CF32] = cf32_by_loops,
                                         [WEFT_CF64] = cf64_by_loops};
  for (int is_long = 0; is_long < 2; is_long++) {
    const weft_simd_kernels *simd = weft_simd_for_rows(isa, is_long);
    for (int dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++)
      chosen[is_long][dtype] = simd ? simd->direct[dtype]->chains : by_loops[dtype];
  }
}

static WEFT_COLD void multiply_before_any_space(const weft_host_product *p) {
  int best = WEFT_ISA_AUTO;
  weft_isa_kernels isa;
  weft_select_isa(__func__, &best, false, &isa);
  weft_set_in_kernel_isa(&isa);
  chosen[0][p->dtype](p);
}

void weft_host_multiply(const weft_host_product *product) {
  enum { SHORT_VECTOR_BYTES = 32 };
  const int64_t row = product->c_row == 1 && product->m > 1 ? product->m : product->n;
  const bool is_long =
      row > SHORT_VECTOR_BYTES >> weft_direct_size_log2((weft_dtype)product->dtype);
  multiplier *multiply =
      atomic_load_explicit(&chosen[is_long][product->dtype], memory_order_relaxed);
  (multiply ? multiply : multiply_before_any_space)(product);
}
