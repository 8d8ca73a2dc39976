// Elements as they are stored, and the numbers that they are summed as.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_ELEMENTS_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_ELEMENTS_HPP

#include <weft/kernel/minmax.h>

#include <type_traits>

#include "backends/cuda/gemm/job.h"
#include "backends/cuda/ptx.hpp"

#define WEFT_METHOD __device__ __forceinline__

namespace weft {

constexpr int A = WEFT_OPERAND_A, B = WEFT_OPERAND_B, C = WEFT_OPERAND_C;
constexpr int M = WEFT_LOOP_M, N = WEFT_LOOP_N, K = WEFT_LOOP_K, BATCH = WEFT_LOOP_BATCH;

// Things that are loaded together.
template <class T, int Count>
struct alignas(sizeof(T) * Count) vector {
  T at[Count];
};

// Part is weft_f16, weft_bf16, float, double, or uint8_t for bytes of either sign.
template <class Part, int Parts = 1>
struct element_of {
  static constexpr int parts = Parts, size = sizeof(Part) * Parts;
  static constexpr bool is_half = sizeof(Part) == 2, is_single = sizeof(Part) == 4;
  using part = Part;
  using real = std::conditional_t<size == 1, uint32_t, std::conditional_t<is_half, float, Part>>;
  using stored = vector<Part, Parts>;
  using number = vector<real, Parts>;
  // Each part of A times each part of B, with B's changing faster.
  struct sum {
    real at[Parts * Parts];
  };
};

using f16 = element_of<weft_f16>;
using bf16 = element_of<weft_bf16>;
using f32 = element_of<float>;
using f64 = element_of<double>;
using cf32 = element_of<float, 2>;
using cf64 = element_of<double, 2>;
using int8 = element_of<uint8_t>;

template <auto Value>
using constant = std::integral_constant<decltype(Value), Value>;

// On the host: returns make(element), for the element of the recipe's operands.
template <class Make>
auto with_element(const weft_gemm_recipe &recipe, Make make) {
  if (recipe.a == WEFT_F16) return make(f16());
  if (recipe.a == WEFT_BF16) return make(bf16());
  if (recipe.a == WEFT_F32) return make(f32());
  if (recipe.a == WEFT_F64) return make(f64());
  if (recipe.a == WEFT_CF32) return make(cf32());
  if (recipe.a == WEFT_CF64) return make(cf64());
  return make(int8());
}

WEFT_FN float to_f32(weft_bf16 x) { return weft_f32_from_bf16(x); }

// `sign` is the bit that counts as negative in a byte, or 0.
template <class Element>
WEFT_FN typename Element::number widened(typename Element::stored x, uint32_t sign = 0) {
  if constexpr (Element::is_half) {
    return {{to_f32(x.at[0])}};
  } else if constexpr (Element::size == 1) {
    return {{(x.at[0] ^ sign) - sign}};
  } else {
    return x;
  }
}

template <class Half>
WEFT_FN Half narrowed(float x) {
  if constexpr (std::is_same_v<Half, weft_f16>) {
    return to_f16(x);
  } else {
    return to_bf16(x);
  }
}

// PTX's conversion leaves the low bits undefined, and FMAs would read them.
WEFT_FN uint32_t tf32_bits(uint32_t bits) {
  const bool is_nan = (bits & 0x7FFFFFFF) > 0x7F800000;
  return (is_nan ? bits | 0x400000 : bits + 0x1000) & ~0x1FFFU;
}

WEFT_FN float rounded_to(int format, float x) {
  if (format == WEFT_FORMAT_F16) return to_f32(to_f16(x));
  if (format == WEFT_FORMAT_BF16) return to_f32(to_bf16(x));
  return weft_f32_from_bits(tf32_bits(weft_bits_of_f32(x)));
}

}  // namespace weft

#endif
