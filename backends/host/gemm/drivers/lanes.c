/* An interleaved batch whose elements lie so far apart that they compete for a few sets of the
   caches. A and B are copied closer together, a chunk of the batch at a time. */
#include "backends/host/gemm/drivers/method.h"

void weft_gemm_in_lanes(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                        weft_gemm_place first, int64_t count) {
  weft_descriptor d = weft_piece_of(method);
  char *a = epilogue->workspace, *b = a + d.k.extent * d.k.step.a;
  for (int64_t done = 0; done < count; done += method->chunk) {
    const weft_gemm_place at = weft_gemm_move(first, d.step, done);
    const int64_t taken = min_i64(method->chunk, count - done);
    const weft_pack_job of_a = {taken,      d.m.extent,       d.k.extent,
                                d.step.a,   method->m.step.a, method->k.step.a,
                                d.m.step.a, d.k.step.a};
    const weft_pack_job of_b = {taken,      d.k.extent,       d.n.extent,
                                d.step.b,   method->k.step.b, method->n.step.b,
                                d.k.step.b, d.n.step.b};
    weft_kernels_of(method)->pack(&of_a, a, at.a);
    weft_kernels_of(method)->pack(&of_b, b, at.b);
    weft_gemm_multiply(method, &d, epilogue, (weft_gemm_place){a, b, at.c}, taken);
  }
}
