/* Products that are read where they lie. Most are one piece. A long k is cut into blocks, and a
   long m or n into strips, which a kernel takes as a batch. */
#include "backends/host/gemm/drivers/method.h"

static void multiply_block(const weft_gemm_method *method, weft_descriptor d,
                           const weft_gemm_epilogue *epilogue, weft_gemm_place at, int64_t count) {
  const bool by_rows = d.m.extent < method->m.extent;
  const weft_gemm_axis *whole = by_rows ? &method->m : &method->n;
  const int64_t strip = by_rows ? d.m.extent : d.n.extent;
  if (strip == whole->extent) {
    weft_gemm_multiply(method, &d, epilogue, at, count);
    return;
  }
  weft_descriptor rest = d;
  rest.addressing = WEFT_ALONE;
  *(by_rows ? &rest.m.extent : &rest.n.extent) = whole->extent % strip;
  for (int64_t i = 0, strips = whole->extent / strip; i < count; i++) {
    const weft_gemm_place matrix = weft_gemm_move(at, method->step, i);
    weft_gemm_multiply(method, &d, epilogue, matrix, strips);
    if (whole->extent % strip > 0)
      weft_gemm_multiply(method, &rest, epilogue, weft_gemm_move(matrix, d.step, strips), 1);
  }
}

void weft_gemm_in_strips(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place at, int64_t count) {
  weft_descriptor d = weft_piece_of(method);
  weft_gemm_epilogue ending = *epilogue;
  for (int64_t done = 0; done < method->k.extent; done += WEFT_GEMM_DEPTH) {
    if (done > 0) weft_gemm_continue_epilogue(method, &ending);
    d.k.extent = min_i64(method->k.extent - done, WEFT_GEMM_DEPTH);
    multiply_block(method, d, &ending, weft_gemm_move(at, method->k.step, done), count);
  }
}
