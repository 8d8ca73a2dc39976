// The unit of tensor cores: a warp sums 32 x 16 elements, from zero and in ascending k.
#include "backends/cuda/gemm/kernels/kernel.hpp"

namespace weft {
namespace {

template <class Element, weft_format Format>
class tensor_unit {
  static constexpr int parts = Element::parts;
  static constexpr bool is_16_bits = Format == WEFT_FORMAT_F16 || Format == WEFT_FORMAT_BF16;
  static constexpr int per_word = Format == WEFT_FORMAT_INT8 ? 4 : is_16_bits ? 2 : 1;
  static constexpr int step = 8 * per_word;  // along k, of one instruction
  static constexpr int registers = 16 * sizeof(typename Element::sum) / 4 + 8 * (parts - 1);
  using real = typename Element::real;
  using word = std::conditional_t<Format == WEFT_FORMAT_F64, double, uint32_t>;

 public:
  using element = Element;
  static constexpr int threads = WEFT_WARP_SIZE;
  static constexpr int resident_blocks = resident_blocks_for(registers);
  static constexpr bool cuts_k = false, rounds = true;

  __device__ __forceinline__ void clear() {
    each([&](int i, int j, int e) {
      UNROLLED
      for (int p = 0; p < parts * parts; p++) sums_[i][j][p][e] = 0;
    });
  }

  // Every branch here is the whole warp's.
  __device__ __forceinline__ void add(const tile &t, const item &own, int depth) {
    const source a = source_of(t, own, A), b = source_of(t, own, B);
    const int row = own.shares[M] * WEFT_WARP_ROWS, column = own.shares[N] * WEFT_WARP_COLUMNS;
    const int signs = (t.job.recipe.a == WEFT_I8) * 2 + (t.job.recipe.b == WEFT_I8);
    if (row > a.last || column > b.last) return;
    ROLLED
    for (int k = 0; k < depth; k += step) {
      const fragment y = fetch(b, column, k, depth);
      UNROLLED
      for (int i = 0; i < 2; i++) {
        if (row + 16 * i > a.last) continue;
        const fragment x = fetch(a, row + 16 * i, k, depth);
        UNROLLED
        for (int j = 0; j < 2; j++) {
          UNROLLED
          for (int p = 0; p < parts * parts; p++) {
            const word(&of_b)[4] = y.words[p % parts];
            multiply(sums_[i][j][p], x.words[p / parts], of_b[j], of_b[j + 2], signs);
          }
        }
      }
    }
  }

  __device__ __forceinline__ void finish(tile &t, const item &own, turn now) {
    const epilogue<Element> end(t, now);
    const int row = own.shares[M] * WEFT_WARP_ROWS + lane() / 4;
    const int column = own.shares[N] * WEFT_WARP_COLUMNS + lane() % 4 * 2;
    const int row_step = t.job.operands[C].shared[M], column_step = t.job.operands[C].shared[N];
    const int rows_left = t.extents[M] - row, columns_left = t.extents[N] - column;
    const int corner = own.starts[C] + row * row_step + column * column_step;
    each([&](int i, int j, int e) {
      const int down = 16 * i + 8 * (e / 2), across = 8 * j + e % 2;
      if (down >= rows_left || across >= columns_left) return;
      typename Element::sum s;
      UNROLLED
      for (int p = 0; p < parts * parts; p++) s.at[p] = sums_[i][j][p][e];
      end.update(corner + down * row_step + across * column_step, s);
    });
  }

 private:
  struct source {
    int start, line_step, k_step, last;  // the last line
    grain pieces;
  };

  // One step of 16 lines. Lane 4 g + t holds words t and t + 4 of lines g and g + 8, the lines
  // changing faster: all of an instruction's A, or the B of two.
  struct fragment {
    word words[parts][4];
  };

  WEFT_FN int lane() { return static_cast<int>(threadIdx.x % WEFT_WARP_SIZE); }

  template <class Body>
  WEFT_FN void each(Body body) {
    UNROLLED
    for (int n = 0; n < 16; n++) body(n / 8, n / 4 % 2, n % 4);
  }

  WEFT_FN source source_of(const tile &t, const item &own, int operand) {
    const weft_cuda_operand &x = t.job.operands[operand];
    return {own.starts[operand], x.shared[operand], x.shared[K], t.extents[operand] - 1,
            t.grains[operand]};
  }

  // A line past the edge holds anything, and only spoils sums that are dropped.
  WEFT_FN fragment fetch(const source &from, int first, int k, int depth) {
    if constexpr (Element::size * per_word == 4) {  // the words are stored as they are multiplied
      const int line = first + (lane() & 8), along = k + lane() / 16 * (step / 2), r = lane() % 8;
      fragment x;
      if (k + step <= depth && from.pieces == grain::along_lines) {
        load_blocks<false>(x.words[0], from.start + lesser(line + r, from.last) * from.line_step +
                                           along * Element::size);
        UNROLLED
        for (uint32_t &w : x.words[0]) w = Format == WEFT_FORMAT_TF32 ? tf32_bits(w) : w;
        return x;
      }
      if (is_16_bits && k + step <= depth && from.pieces == grain::across_lines) {
        load_blocks<true>(x.words[0], from.start + lesser(line, from.last & ~7) * Element::size +
                                          (along + r) * from.k_step);
        return x;
      }
    }
    return gather(from, first, k, depth);
  }

  // The same from any layout, an element at a time, and with zeros past the end of k.
  WEFT_FN fragment gather(const source &from, int first, int k, int depth) {
    fragment x = {};
    UNROLLED
    for (int n = 0; n < 4 * per_word; n++) {
      const int w = n / per_word, place = n % per_word;
      const int line = lesser(first + lane() / 4 + w % 2 * 8, from.last);
      const int along = k + (lane() % 4 + w / 2 * 4) * per_word + place;
      typename Element::stored e = {};
      if (along < depth) {
        e = load_shared<decltype(e)>(from.start + line * from.line_step + along * from.k_step);
      }
      UNROLLED
      for (int p = 0; p < parts; p++) {
        if constexpr (Format == WEFT_FORMAT_F64) {
          x.words[p][w] = e.at[p];
        } else {
          x.words[p][w] |= bits_of(e.at[p]) << 32 / per_word * place;
        }
      }
    }
    return x;
  }

  WEFT_FN uint32_t bits_of(typename Element::part x) {
    if constexpr (Element::is_half) {
      return x.bits;
    } else if constexpr (Format == WEFT_FORMAT_INT8) {
      return x;
    } else if constexpr (Format == WEFT_FORMAT_TF32) {
      return tf32_bits(weft_bits_of_f32(x));
    } else {
      return Format == WEFT_FORMAT_F16 ? to_f16(x).bits : to_bf16(x).bits;
    }
  }

  WEFT_FN void multiply(real (&c)[4], const word (&a)[4], word b0, word b1, int signs) {
    if constexpr (Format == WEFT_FORMAT_F16) mma_f16(c, a, b0, b1);
    if constexpr (Format == WEFT_FORMAT_BF16) mma_bf16(c, a, b0, b1);
    if constexpr (Format == WEFT_FORMAT_TF32) mma_tf32(c, a, b0, b1);
    if constexpr (Format == WEFT_FORMAT_INT8) {
      if (signs == 0) mma_u8_u8(c, a, b0, b1);
      if (signs == 1) mma_u8_i8(c, a, b0, b1);
      if (signs == 2) mma_i8_u8(c, a, b0, b1);
      if (signs == 3) mma_i8_i8(c, a, b0, b1);
    }
    if constexpr (Format == WEFT_FORMAT_F64) {
      UNROLLED
      for (int w = 0; w < 4; w++) mma_f64(c[w % 2 * 2], c[w % 2 * 2 + 1], a[w], w < 2 ? b0 : b1);
    }
  }

  real sums_[2][2][parts * parts][4];
};

template <class Element>
weft_cuda_kernel rounding_kernel(int format) {
  if (format == WEFT_FORMAT_F16) return gemm_kernel<tensor_unit<Element, WEFT_FORMAT_F16>>;
  if (format == WEFT_FORMAT_BF16) return gemm_kernel<tensor_unit<Element, WEFT_FORMAT_BF16>>;
  return gemm_kernel<tensor_unit<Element, WEFT_FORMAT_TF32>>;
}

}  // namespace
}  // namespace weft

weft_cuda_kernel weft_cuda_tensor_kernel(weft_gemm_recipe recipe) {
  using namespace weft;
  switch (recipe.a) {
    case WEFT_F16:
      return gemm_kernel<tensor_unit<f16, WEFT_FORMAT_F16>>;
    case WEFT_BF16:
      return gemm_kernel<tensor_unit<bf16, WEFT_FORMAT_BF16>>;
    case WEFT_F32:
      return rounding_kernel<f32>(recipe.format);
    case WEFT_CF32:
      return rounding_kernel<cf32>(recipe.format);
    case WEFT_F64:
      return gemm_kernel<tensor_unit<f64, WEFT_FORMAT_F64>>;
    case WEFT_CF64:
      return gemm_kernel<tensor_unit<cf64, WEFT_FORMAT_F64>>;
    default:
      return gemm_kernel<tensor_unit<int8, WEFT_FORMAT_INT8>>;
  }
}
