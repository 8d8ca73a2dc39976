#include "backends/host/vector/exact_sum.h"

#include "backends/host/runtime/host.h"
#include "backends/host/runtime/own_kernels.h"
#include "blas/vector/kernels/exact.h"
#include "core/support.h"

enum {
  PIECE = 4096 /* elements: enough to repay clearing and adding a piece's words */,
  CYCLES_PER_ELEMENT = 8,
  SIMD_CYCLES_PER_ELEMENT = 1
};

weft_status weft_host_sum_exactly(const char *operation, weft_space *space, weft_exact_job *job) {
  job->piece = PIECE;
  const weft_simd_kernels *simd = ((const weft_host *)space->state)->isa.simd[0];
  const weft_kernel loop =
      weft_host_own_kernel(operation, weft_sum_exactly_weft_kernel(), simd ? simd->exact_sum : NULL,
                           PIECE * (simd ? SIMD_CYCLES_PER_ELEMENT : CYCLES_PER_ELEMENT));
  const weft_range pieces = weft_upto(divide_up(job->count, PIECE));
  return weft_launch_loop(space, &loop, job, &pieces);
}
