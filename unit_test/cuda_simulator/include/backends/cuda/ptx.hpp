// Found before the header of this name in backends/, which says what each function does.
#ifndef WEFT_BACKENDS_CUDA_PTX_HPP
#define WEFT_BACKENDS_CUDA_PTX_HPP

#include <weft/kernel/half.h>
// This one needs that before it.
#include <weft/kernel/detail/cuda_ptx.h>

#include "cuda_simulator/instructions.hpp"

#define UNROLLED
#define ROLLED
// So that each use is an instruction of its own to the counts.
#define WEFT_ACCESS WEFT_FN __attribute__((always_inline))

namespace weft {

WEFT_FN int shared_origin() { return simulator::shared_origin; }

template <class T>
WEFT_ACCESS T load_shared(int address) {
  return *reinterpret_cast<const T *>(simulator::shared_at(address, sizeof(T)));
}

template <class T>
WEFT_ACCESS void store_shared(int address, T x) {
  *reinterpret_cast<T *>(simulator::shared_at(address, sizeof(T))) = x;
}

template <int Bytes>
WEFT_ACCESS void copy_to_shared(int address, const char *from) {
  simulator::copy_in(simulator::shared_at(address, Bytes), from, Bytes);
}

template <int Bytes>
WEFT_ACCESS void copy_from_shared(int address, char *to) {
  simulator::copy_out(simulator::shared_at(address, Bytes), to, Bytes);
}

template <class T>
WEFT_ACCESS T load_global(const char *from) {
  return *reinterpret_cast<const T *>(simulator::global_to_read(from, sizeof(T)));
}

template <class T>
WEFT_ACCESS void store_global(char *to, T x) {
  simulator::copy_out(reinterpret_cast<const char *>(&x), to, sizeof x);
}

using simulator::end_group_of_copies;
using simulator::wait_for_copies;

template <bool Transposed>
WEFT_ACCESS void load_blocks(uint32_t (&x)[4], int address) {
  simulator::load_blocks(x, simulator::shared_at(address, 16), Transposed);
}

#define WEFT_MMA(name, real, kind)                                                  \
  WEFT_FN void name(real(&c)[4], const uint32_t(&a)[4], uint32_t b0, uint32_t b1) { \
    simulator::mma(kind, c, {{a[0], a[1], a[2], a[3]}, {b0, b1}, {}});              \
  }
WEFT_MMA(mma_f16, float, MMA_F16)
WEFT_MMA(mma_bf16, float, MMA_BF16)
WEFT_MMA(mma_tf32, float, MMA_TF32)
WEFT_MMA(mma_i8_i8, uint32_t, MMA_I8_I8)
WEFT_MMA(mma_i8_u8, uint32_t, MMA_I8_U8)
WEFT_MMA(mma_u8_i8, uint32_t, MMA_U8_I8)
WEFT_MMA(mma_u8_u8, uint32_t, MMA_U8_U8)

WEFT_FN void mma_f64(double (&c)[4], const double (&a)[4], double b0, double b1) {
  const double b[] = {b0, b1};
  mma_registers own;
  memcpy(own.a, a, sizeof a);
  memcpy(own.b, b, sizeof b);
  simulator::mma(MMA_F64, c, own);
}

template <class T>
WEFT_FN T fused(T x, T y, T z) {
  if (simulator::counting) simulator::count_sum();
  if constexpr (std::is_integral_v<T>) {
    return x * y + z;
  } else {
    return std::fma(x, y, z);
  }
}

WEFT_FN float to_f32(weft_f16 x) { return weft_f32_from_f16(x); }
WEFT_FN weft_f16 to_f16(float x) { return weft_f16_from_f32(x); }
WEFT_FN weft_bf16 to_bf16(float x) { return weft_bf16_from_f32(x); }

WEFT_FN int64_t disguised(int64_t x) { return x; }

WEFT_FN uint32_t high_product(uint32_t x, uint32_t y) { return uint64_t{x} * y >> 32; }

WEFT_FN float to_f32_towards_zero(double x) {
  const auto nearest = static_cast<float>(x);
  return fabs(static_cast<double>(nearest)) > fabs(x) ? nextafterf(nearest, 0) : nearest;
}

}  // namespace weft

#endif
