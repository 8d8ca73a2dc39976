// The kernel that delivers its own argument. Creating a space loads it, and so it is a module of
// its own: on a GPU for which the build has only PTX, the driver compiles a whole module at once.
#include <cuda_runtime.h>

#include <cstring>

#include "backends/cuda/deliver.h"

namespace {

// A launch takes longer the larger its arguments are, so a short copy gets a small parcel.
constexpr int word_bytes = 8, small_parcel_bytes = 4064;
constexpr int parcel_threads = 256, parcel_blocks = 4;

template <int Bytes>
struct parcel {
  uint64_t words[Bytes / word_bytes];
};

template <int Bytes>
__global__ void unpack(char *to, int64_t bytes, const __grid_constant__ parcel<Bytes> from) {
  const int64_t first = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int64_t stride = int64_t{gridDim.x} * blockDim.x;
  const int64_t words = reinterpret_cast<uintptr_t>(to) % word_bytes ? 0 : bytes / word_bytes;
  for (int64_t i = first; i < words; i += stride)
    reinterpret_cast<uint64_t *>(to)[i] = from.words[i];
  for (int64_t i = words * word_bytes + first; i < bytes; i += stride) {
    to[i] = reinterpret_cast<const char *>(from.words)[i];
  }
}

template <int Bytes>
cudaError_t send(char *to, const char *from, int64_t left, cudaStream_t stream) {
  int64_t bytes = left < Bytes ? left : Bytes;
  parcel<Bytes> contents = {};
  memcpy(contents.words, from, static_cast<size_t>(bytes));
  void *arguments[] = {&to, &bytes, &contents};
  const int64_t words = (bytes + word_bytes - 1) / word_bytes;
  return cudaLaunchKernel(
      unpack<Bytes>, dim3(Bytes > small_parcel_bytes ? parcel_blocks : 1),
      dim3(words < parcel_threads ? static_cast<unsigned>(words) : parcel_threads), arguments, 0,
      stream);
}

}  // namespace

cudaError_t weft_cuda_deliver(void *to, const void *from, int64_t bytes, cudaStream_t stream) {
  cudaError_t error = cudaSuccess;
  for (int64_t done = 0; done < bytes && error == cudaSuccess; done += WEFT_PARCEL_BYTES) {
    const int64_t left = bytes - done;
    const auto by = left <= word_bytes           ? send<word_bytes>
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
