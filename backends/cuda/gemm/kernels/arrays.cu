// The kernels that check arrays of pointers, and keep bad ones from cuBLAS.
#include <cuda_runtime.h>

#include "backends/cuda/gemm/arrays.h"

namespace {

__device__ int64_t thread_number() { return int64_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ int64_t thread_count() { return int64_t{gridDim.x} * blockDim.x; }

// The table is at most half full, and an odd step visits every slot.
__device__ bool is_repeated(const weft_cuda_array_check &check, int64_t entry, uint64_t c) {
  const uint64_t step = c * UINT64_C(0x9E3779B97F4A7C15) >> 32 | 1;
  for (uint64_t slot = c >> check.shift;; slot += step) {
    const uint32_t other =
        atomicCAS(&check.slots[slot & check.slot_mask], 0U, static_cast<uint32_t>(entry + 1));
    if (other == 0) return false;
    if (check.arrays[WEFT_OPERAND_C][other - 1] == c) return true;
  }
}

__global__ void check_arrays(const __grid_constant__ weft_cuda_array_check check) {
  int verdict = 0;
  for (int64_t e = check.first + thread_number(); e < check.end; e += thread_count()) {
    const uint64_t a = check.arrays[0][e], b = check.arrays[1][e], c = check.arrays[2][e];
    if ((a | b) & check.input_mask || c & check.output_mask) verdict |= WEFT_VERDICT_MISALIGNED;
    int fault = -1;
    if (check.reads_inputs && (!a || !b)) fault = a ? WEFT_OPERAND_B : WEFT_OPERAND_A;
    if (!c) fault = WEFT_OPERAND_C;
    if (fault < 0 && check.slots &&
        ((check.reads_inputs && (c == a || c == b)) || is_repeated(check, e, c))) {
      fault = WEFT_POINTER_IS_SHARED;
    }
    if (fault < 0) continue;
    *check.report = static_cast<uint64_t>(4 * (e + 1) + fault);
    verdict |= WEFT_VERDICT_REFUSED;
    break;
  }
  if (verdict) atomicOr(check.verdict, verdict);
}

__global__ void guard_arrays(const __grid_constant__ weft_cuda_array_guard guard) {
  const bool is_good = *guard.verdict == 0;
  for (int64_t e = thread_number(); e < guard.count; e += thread_count()) {
    for (int o = 0; o < WEFT_OPERANDS; o++) {
      guard.to[o * guard.count + e] = is_good ? guard.from[o][e] : guard.decoy;
    }
  }
}

template <class Argument>
cudaError_t launch(void (*kernel)(Argument), const Argument *argument, unsigned blocks,
                   cudaStream_t stream) {
  void *arguments[] = {const_cast<Argument *>(argument)};
  return cudaLaunchKernel(kernel, dim3(blocks), dim3(WEFT_ARRAY_THREADS), arguments, 0, stream);
}

}  // namespace

cudaError_t weft_cuda_load_array_kernels() {
  cudaFuncAttributes found = {};
  const cudaError_t error = cudaFuncGetAttributes(&found, check_arrays);
  return error == cudaSuccess ? cudaFuncGetAttributes(&found, guard_arrays) : error;
}

cudaError_t weft_cuda_launch_check(const weft_cuda_array_check *check, unsigned blocks,
                                   cudaStream_t stream) {
  return launch(check_arrays, check, blocks, stream);
}

cudaError_t weft_cuda_launch_guard(const weft_cuda_array_guard *guard, unsigned blocks,
                                   cudaStream_t stream) {
  return launch(guard_arrays, guard, blocks, stream);
}
