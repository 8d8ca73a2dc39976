// The calls on kernels that need their C++ types, and the kernel that delivers its own argument.
#include <cuda_runtime.h>

#include "backends/cuda/gemm/job.h"

namespace {

// A launch takes longer the larger its arguments are, so a short table gets a small parcel.
constexpr int word_bytes = 8, small_parcel_bytes = 4064;
constexpr int parcel_threads = 256, parcel_blocks = 4;

template <int Bytes>
struct parcel {
  uint64_t words[Bytes / word_bytes];
};

template <int Bytes>
__global__ void unpack(uint64_t *to, int64_t count, const __grid_constant__ parcel<Bytes> from) {
  const uint32_t stride = gridDim.x * blockDim.x;
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride) {
    to[i] = from.words[i];
  }
}

template <int Bytes>
cudaError_t send(char *to, const char *from, int64_t bytes, cudaStream_t stream) {
  int64_t count = (bytes < Bytes ? bytes : Bytes) / word_bytes;
  void *arguments[] = {&to, &count, const_cast<char *>(from)};
  return cudaLaunchKernel(unpack<Bytes>, dim3(Bytes > small_parcel_bytes ? parcel_blocks : 1),
                          dim3(parcel_threads), arguments, 0, stream);
}

}  // namespace

cudaError_t weft_cuda_deliver(void *to, const void *from, int64_t bytes, cudaStream_t stream) {
  cudaError_t error = cudaSuccess;
  for (int64_t done = 0; done < bytes && error == cudaSuccess; done += WEFT_PARCEL_BYTES) {
    const int64_t left = bytes - done;
    const auto by = left == word_bytes           ? send<word_bytes>
                    : left <= small_parcel_bytes ? send<small_parcel_bytes>
                                                 : send<WEFT_PARCEL_BYTES>;
    error =
        by(static_cast<char *>(to) + done, static_cast<const char *>(from) + done, left, stream);
  }
  return error;
}

// Asking also loads a kernel, so that no delivery has to.
cudaError_t weft_cuda_compiled_capability(int *capability) {
  cudaFuncAttributes found = {};
  cudaError_t error = cudaFuncGetAttributes(&found, unpack<word_bytes>);
  if (error == cudaSuccess) error = cudaFuncGetAttributes(&found, unpack<small_parcel_bytes>);
  if (error == cudaSuccess) error = cudaFuncGetAttributes(&found, unpack<WEFT_PARCEL_BYTES>);
  *capability = found.ptxVersion;
  return error;
}

cudaError_t weft_cuda_allow_shared(weft_cuda_kernel kernel, int bytes) {
  cudaFuncAttributes found = {};
  const cudaError_t error = cudaFuncGetAttributes(&found, kernel);
  if (error != cudaSuccess) return error;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              bytes - static_cast<int>(found.sharedSizeBytes));
}

cudaError_t weft_cuda_launch_tiles(weft_cuda_kernel kernel, const weft_cuda_work *work,
                                   unsigned blocks, unsigned threads, size_t shared_bytes,
                                   cudaStream_t stream) {
  void *arguments[] = {const_cast<weft_cuda_work *>(work)};
  return cudaLaunchKernel(kernel, dim3(blocks), dim3(threads), arguments, shared_bytes, stream);
}
