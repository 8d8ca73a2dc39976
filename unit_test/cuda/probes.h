/* Kernels in plain CUDA, with nothing of Weft's between them and the device. */
#include <weft/kernel.h>

typedef enum { PROBE_WARP, PROBE_FLOAT_ADD, PROBE_EXIT, PROBE_SHARED, PROBE_PLACE } probe;

typedef struct {
  probe which;
  unsigned blocks[3], threads[3];
  uint32_t by, width, shared_bytes;
  bool ask_for_shared;
  uint32_t *out;
} probe_launch;

/* On the default stream. Returns a cudaError_t. */
WEFT_LINKAGE int launch_probe(probe_launch p);

#ifdef WEFT_DEVICE_PASS
static __global__ void run_probe(probe_launch p) {
  const uint32_t rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const uint32_t size = blockDim.x * blockDim.y * blockDim.z, lane = rank % 32;
  const uint32_t lanes = UINT32_MAX >> (32 - weft_min(size - (rank - lane), 32U));
  if (p.which == PROBE_WARP) {
    uint32_t *out = p.out + (size_t)rank * 6;
    out[0] = __shfl_sync(lanes, rank, (int)p.by, (int)p.width);
    out[1] = __shfl_up_sync(lanes, rank, p.by, (int)p.width);
    out[2] = __shfl_down_sync(lanes, rank, p.by, (int)p.width);
    out[3] = __shfl_xor_sync(lanes, rank, (int)p.by, (int)p.width);
    out[4] = __ballot_sync(lanes, (int)(lane % 2));
    out[5] = __match_any_sync(lanes, (unsigned long long)(lane / 4) << 40);
  } else if (p.which == PROBE_FLOAT_ADD) {
    atomicAdd((float *)p.out, 1e-40F);
    atomicAdd((float *)p.out + 1, 1e-30F);
  } else if (p.which == PROBE_EXIT) {
    *(volatile uint32_t *)p.out = 1;
    if (rank % 64 < 40) weft::exit_thread();
    __syncthreads();
  } else if (p.which == PROBE_SHARED) {
    volatile char *shared = weft::dynamic_shared();
    if (rank == size - 1) shared[p.shared_bytes - 1] = 42;
    __syncthreads();
    if (rank == 0) p.out[0] = (uint32_t)(shared[p.shared_bytes - 1] + (uintptr_t)shared % 16);
  } else if (p.out) {
    atomicAdd(p.out, 1U);
  }
}

int launch_probe(probe_launch p) { /* NOLINT(misc-definitions-in-headers): one file compiles it */
  if (p.ask_for_shared) {
    cudaFuncSetAttribute(run_probe, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         (int)p.shared_bytes);
  }
  void *arguments[] = {&p};
  return cudaLaunchKernel(run_probe, dim3(p.blocks[0], p.blocks[1], p.blocks[2]),
                          dim3(p.threads[0], p.threads[1], p.threads[2]), arguments, p.shared_bytes,
                          nullptr);
}
#endif
