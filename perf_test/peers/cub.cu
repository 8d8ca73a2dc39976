// CUB's device-wide sum, on the space's stream. It works in y, so nothing is allocated.
#include <cub/device/device_reduce.cuh>

#include "perf_test/suites/kernel_operands.h"

namespace {

template <class T>
weft_status sum(weft_space *space, const kernel_operands *a) {
  size_t room = static_cast<size_t>(a->count) * sizeof(T);
  const cudaError_t error = cub::DeviceReduce::Sum(
      a->y, room, reinterpret_cast<const T *>(a->x), reinterpret_cast<T *>(a->out),
      static_cast<int>(a->count), static_cast<cudaStream_t>(weft_space_stream(space)));
  return error == cudaSuccess ? WEFT_OK : WEFT_ERROR_DEVICE;
}

}  // namespace

weft_status by_cub_sum_f64(weft_space *space, const kernel_operands *a) {
  return sum<double>(space, a);
}
weft_status by_cub_sum_f32(weft_space *space, const kernel_operands *a) {
  return sum<float>(space, a);
}
