/* CUDA C++'s keywords, intrinsics and launch, for the host's compiler. One block runs at a time,
   with its threads as fibers. */
#ifndef WEFT_SIMULATOR_CUDA_RUNTIME_H
#define WEFT_SIMULATOR_CUDA_RUNTIME_H

#include <cuda_runtime_api.h>

#include <cmath>
#include <cstdint>
#include <functional>
#include <tuple>
#include <utility>

/* NOLINTBEGIN(*reserved*): CUDA's names */
#define __global__
#define __device__
#define __host__
#define __grid_constant__
#define __launch_bounds__(threads, blocks)
#define __forceinline__ inline
#define __shared__ static

struct dim3 {
  unsigned x, y, z;
  constexpr explicit dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) noexcept
      : x(x), y(y), z(z) {}
};
extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace simulator {

constexpr size_t static_shared_bytes = 1024;  // which every kernel is taken to have

enum class shuffle { index, up, down, butterfly };
uint32_t exchange(shuffle kind, uint32_t lanes, uint32_t value, uint32_t by, int width, int line);
char *dynamic_shared();
[[noreturn]] void exit_thread();

cudaError_t launch(const void *kernel, dim3 blocks, dim3 threads, size_t shared_bytes,
                   cudaStream_t stream, std::function<void()> thread);

template <class... Parameters, size_t... Index>
std::function<void()> bind(void (*kernel)(Parameters...), void **arguments,
                           std::index_sequence<Index...> /*indices*/) {
  return [kernel, copies = std::make_tuple(*static_cast<Parameters *>(arguments[Index])...)] {
    std::apply(kernel, copies);
  };
}

template <class T, class Update>
T update(T *p, Update next) {
  return std::exchange(*p, next(*p));
}

inline float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? x * 0 : x; }

}  // namespace simulator

template <class... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                             void **arguments, size_t shared_bytes, cudaStream_t stream) {
  return simulator::launch(
      reinterpret_cast<const void *>(kernel), blocks, threads, shared_bytes, stream,
      simulator::bind(kernel, arguments, std::index_sequence_for<Parameters...>()));
}

template <class... Parameters>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, void (*kernel)(Parameters...)) {
  return cudaFuncGetAttributes(attributes, reinterpret_cast<const void *>(kernel));
}

template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute attribute,
                                 int value) {
  return cudaFuncSetAttribute(reinterpret_cast<const void *>(kernel), attribute, value);
}

void __syncthreads(int line = __builtin_LINE());
void __syncwarp(uint32_t lanes, int line = __builtin_LINE());
uint32_t __ballot_sync(uint32_t lanes, int holds, int line = __builtin_LINE());
uint32_t __match_any_sync(uint32_t lanes, unsigned long long bits, int line = __builtin_LINE());

#define WEFT_SIMULATED_SHUFFLE(name, kind)                                               \
  inline uint32_t name(uint32_t lanes, uint32_t value, uint32_t by, int width = 32,      \
                       int line = __builtin_LINE()) {                                    \
    return simulator::exchange(simulator::shuffle::kind, lanes, value, by, width, line); \
  }
WEFT_SIMULATED_SHUFFLE(__shfl_sync, index)
WEFT_SIMULATED_SHUFFLE(__shfl_up_sync, up)
WEFT_SIMULATED_SHUFFLE(__shfl_down_sync, down)
WEFT_SIMULATED_SHUFFLE(__shfl_xor_sync, butterfly)
/* NOLINTEND(*reserved*) */

template <class T>
T atomicAdd(T *p, T x) {
  return simulator::update(p, [x](T old) { return old + x; });
}

/* As in global memory. In shared memory a GPU keeps subnormals. */
inline float atomicAdd(float *p, float x) {
  using simulator::flushed;
  return simulator::update(p, [x](float old) { return flushed(flushed(old) + flushed(x)); });
}

template <class T>
T atomicOr(T *p, T x) {
  return simulator::update(p, [x](T old) { return old | x; });
}

template <class T>
T atomicMin(T *p, T x) {
  return simulator::update(p, [x](T old) { return x < old ? x : old; });
}

template <class T>
T atomicMax(T *p, T x) {
  return simulator::update(p, [x](T old) { return x > old ? x : old; });
}

template <class T>
T atomicCAS(T *p, T expected, T desired) {
  return simulator::update(p, [=](T old) { return old == expected ? desired : old; });
}

#endif
