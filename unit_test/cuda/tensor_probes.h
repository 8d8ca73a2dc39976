/* One tensor-core instruction or ldmatrix by one warp, on the registers that it is given. */
#include <weft/kernel.h>

typedef enum {
  PROBE_F16,
  PROBE_BF16,
  PROBE_TF32,
  PROBE_I8,
  PROBE_F64,
  PROBE_BLOCKS,
  PROBE_TRANSPOSED
} tensor_probe;

typedef struct {
  uint32_t a[4], b[2], c[4];
  uint32_t padding[2]; /* so that `a` is aligned for a copy */
  double wide_a[4], wide_b[2], wide_c[4];
} lane_registers;

/* On the default stream. Returns a cudaError_t. */
WEFT_LINKAGE int launch_tensor_probe(tensor_probe which, lane_registers *lanes);

#ifdef WEFT_DEVICE_PASS
#include "backends/cuda/ptx.hpp"

static __global__ void run_tensor_probe(tensor_probe which, lane_registers *lanes) {
  lane_registers r = lanes[threadIdx.x];
  float c[4];
  memcpy(c, r.c, sizeof c);
  if (which == PROBE_F16) weft::mma_f16(c, r.a, r.b[0], r.b[1]);
  if (which == PROBE_BF16) weft::mma_bf16(c, r.a, r.b[0], r.b[1]);
  if (which == PROBE_TF32) weft::mma_tf32(c, r.a, r.b[0], r.b[1]);
  if (which <= PROBE_TF32) memcpy(r.c, c, sizeof c);
  if (which == PROBE_I8) weft::mma_i8_u8(r.c, r.a, r.b[0], r.b[1]);
  if (which == PROBE_F64) weft::mma_f64(r.wide_c, r.wide_a, r.wide_b[0], r.wide_b[1]);
  if (which >= PROBE_BLOCKS) { /* each lane's `a` is a row */
    const int row = weft::shared_origin() + 16 * (int)threadIdx.x;
    weft::copy_to_shared<16>(row, (const char *)lanes[threadIdx.x].a);
    weft::end_group_of_copies();
    weft::end_group_of_copies();
    weft::wait_for_copies();
    __syncthreads();
    which == PROBE_BLOCKS ? weft::load_blocks<false>(r.c, row) : weft::load_blocks<true>(r.c, row);
  }
  lanes[threadIdx.x] = r;
}

/* NOLINTNEXTLINE(misc-definitions-in-headers): one file compiles it */
int launch_tensor_probe(tensor_probe which, lane_registers *lanes) {
  void *arguments[] = {&which, &lanes};
  return cudaLaunchKernel(run_tensor_probe, dim3(1), dim3(32), arguments, 512, nullptr);
}
#endif
