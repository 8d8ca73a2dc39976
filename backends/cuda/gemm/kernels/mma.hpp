// One step of tensor cores, in any format. A fragment is 16 lines of A or B, and one step along k
// of eight words. Lane 4 g + t holds words t and t + 4 of lines g and g + 8. In A's the lines
// change faster, and in B's the words, as it serves two instructions.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_MMA_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_MMA_HPP

#include "backends/cuda/gemm/kernels/elements.hpp"

namespace weft {

WEFT_FN int lane() { return static_cast<int>(threadIdx.x % WEFT_WARP_SIZE); }

// Which half of the lines, and of the step, a fragment's word w is in.
WEFT_FN int line_half(int operand, int w) { return operand == A ? w % 2 : w / 2; }
WEFT_FN int step_half(int operand, int w) { return operand == A ? w / 2 : w % 2; }

template <weft_format Format>
struct mma {
  using word = std::conditional_t<Format == WEFT_FORMAT_F64, double, uint32_t>;
  static constexpr int per_word = Format == WEFT_FORMAT_INT8                                ? 4
                                  : Format == WEFT_FORMAT_F16 || Format == WEFT_FORMAT_BF16 ? 2
                                                                                            : 1;
  static constexpr int step = 8 * per_word;

  // One part of an element, in the format, as the first in a word.
  template <class Part>
  WEFT_FN word word_of(Part x) {
    if constexpr (sizeof x == 2) {
      return x.bits;
    } else if constexpr (sizeof x != 4) {
      return x;
    } else if constexpr (Format == WEFT_FORMAT_TF32) {
      return tf32_bits(weft_bits_of_f32(x));
    } else {
      return Format == WEFT_FORMAT_F16 ? to_f16(x).bits : to_bf16(x).bits;
    }
  }

  // c += a b, for 8 of B's lines.
  template <class Real>
  WEFT_FN void multiply(Real (&c)[4], const word (&a)[4], word b0, word b1,
                        const weft_gemm_recipe &recipe) {
    if constexpr (Format == WEFT_FORMAT_F16) mma_f16(c, a, b0, b1);
    if constexpr (Format == WEFT_FORMAT_BF16) mma_bf16(c, a, b0, b1);
    if constexpr (Format == WEFT_FORMAT_TF32) mma_tf32(c, a, b0, b1);
    if constexpr (Format == WEFT_FORMAT_INT8) {
      const int signs = (recipe.a == WEFT_I8) * 2 + (recipe.b == WEFT_I8);
      if (signs == 0) mma_u8_u8(c, a, b0, b1);
      if (signs == 1) mma_u8_i8(c, a, b0, b1);
      if (signs == 2) mma_i8_u8(c, a, b0, b1);
      if (signs == 3) mma_i8_i8(c, a, b0, b1);
    }
    if constexpr (Format == WEFT_FORMAT_F64) mma_f64(c, a, b0, b1);
  }
};

// Returns make(element, format) for a recipe that tensor cores take, where `format` is a constant.
template <class Make>
auto with_tensor_types(const weft_gemm_recipe &recipe, Make make) {
  return with_element(recipe, [&](auto element) {
    using Element = decltype(element);
    const auto in = [&](auto format) { return make(element, format); };
    if constexpr (Element::is_single) {
      if (recipe.format == WEFT_FORMAT_F16) return in(constant<WEFT_FORMAT_F16>());
      if (recipe.format == WEFT_FORMAT_BF16) return in(constant<WEFT_FORMAT_BF16>());
      return in(constant<WEFT_FORMAT_TF32>());
    } else if constexpr (Element::is_half) {
      return in(constant < std::is_same_v<Element, f16> ? WEFT_FORMAT_F16 : WEFT_FORMAT_BF16 > ());
    } else {
      return in(constant < Element::size == 1 ? WEFT_FORMAT_INT8 : WEFT_FORMAT_F64 > ());
    }
  });
}

}  // namespace weft

#endif
