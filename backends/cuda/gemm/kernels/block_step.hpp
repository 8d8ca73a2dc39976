// The block step of docs/precision.md, which gives a GPU's tensor-core bits in software. Every term
// of that is exact in a double.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_BLOCK_STEP_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_BLOCK_STEP_HPP

#include "backends/cuda/gemm/kernels/elements.hpp"
#include "blas/operands/loops.h"

namespace weft {

WEFT_FN int exponent_of(float x, int least) {
  return weft_max(static_cast<int>(weft_bits_of_f32(x) >> 23 & 0xFF) - 127, least);
}

// a(k) and b(k) are the factors.
template <class Factor>
WEFT_FN float block_step(const weft_tensor_model &model, Factor a, Factor b, int first, int end,
                         float sum) {
  int largest = sum != 0 ? exponent_of(sum, -126) : model.least_exponent;
  double plain = sum;
  ROLLED
  for (int k = first; k < end; k++) {
    const float x = a(k), y = b(k);
    const int exponent = exponent_of(x, model.least_normal) + exponent_of(y, model.least_normal);
    if (x != 0 && y != 0 && exponent > largest) largest = exponent;
    plain += static_cast<double>(x) * y;
  }
  if (!(fabs(plain) < INFINITY)) return static_cast<float>(plain);
  const double scale = weft_power_of_two(model.fraction - largest);
  double units = 0 + trunc(sum * scale);  // so that a total of zero is +0
  ROLLED
  for (int k = first; k < end; k++) units += trunc(static_cast<double>(a(k)) * b(k) * scale);
  const double total = units * weft_power_of_two(largest - model.fraction);
  return fabs(total) < 0x1p128 ? to_f32_towards_zero(total) : static_cast<float>(total);
}

}  // namespace weft

#endif
