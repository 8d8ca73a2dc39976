// The unit of plain FMAs: a thread sums Side x Side elements, in the host's order.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_FMA_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_FMA_HPP

#include "backends/cuda/gemm/kernels/kernel.hpp"

namespace weft {

template <class Element, int Side>
class fma_unit {
  using number = typename Element::number;
  using sum = typename Element::sum;
  using quad = vector<float, 4>;
  // Only f32 has so many FMAs for each byte that reading an element at a time would hold it back.
  static constexpr bool has_quads = std::is_same_v<Element, f32> && Side == 4;
  static constexpr int registers =
      Side * Side * sizeof(sum) / 4 * (Element::is_half || has_quads ? 2 : 1);

 public:
  using element = Element;
  static constexpr int threads = 1;
  static constexpr int resident_blocks = resident_blocks_for(registers);
  static constexpr bool cuts_k = true, rounds = false;

  __device__ __forceinline__ void clear() {
    each([&](int i, int j) { sums_[i][j] = {}; });
  }

  __device__ __forceinline__ void add(const tile &t, const item &own, int depth) {
    lines a = lines_of(t, own, A), b = lines_of(t, own, B);
    if (share_of(t, own, M).first >= t.extents[M] || share_of(t, own, N).first >= t.extents[N]) {
      return;
    }
    if constexpr (has_quads) {
      if (reads_quads(t)) {
        const bool across_b = t.grains[B] == grain::across_lines;
        if (t.grains[A] == grain::across_lines) {
          across_b ? add_quads<true, true>(a, b, depth) : add_quads<true, false>(a, b, depth);
        } else {
          across_b ? add_quads<false, true>(a, b, depth) : add_quads<false, false>(a, b, depth);
        }
        depth %= 4;
      }
    }
    const uint32_t a_sign = t.job.recipe.a == WEFT_I8 ? 0x80 : 0;
    const uint32_t b_sign = t.job.recipe.b == WEFT_I8 ? 0x80 : 0;
    WEFT_DEVICE_UNROLL(Side == WEFT_TINY_SIDE ? 2 : 1)
    for (int k = 0; k < depth; k++) {
      number x[Side], y[Side];
      next_numbers(a, a_sign, x);
      next_numbers(b, b_sign, y);
      add_products(x, y);
    }
  }

  __device__ __forceinline__ void finish(tile &t, const item &own, turn now) {
    const epilogue<Element> end(t, now);
    const share rows = share_of(t, own, M), columns = share_of(t, own, N);
    const int row_step = t.job.operands[C].shared[M], column_step = t.job.operands[C].shared[N];
    const int row_count = t.extents[M], column_count = t.extents[N];
    if constexpr (has_quads) {
      if (rows.gap == 1 && t.grains[C] == grain::across_lines) {
        UNROLLED
        for (int j = 0; j < Side; j++) {
          const int column = columns.first + j * columns.gap;
          if (rows.first >= row_count || column >= column_count) continue;
          update_quad(end, own.starts[C] + rows.first * row_step + column * column_step, j);
        }
        return;
      }
    }
    each([&](int i, int j) {
      const int row = rows.first + i * rows.gap, column = columns.first + j * columns.gap;
      if (row >= row_count || column >= column_count) return;
      const int address = own.starts[C] + row * row_step + column * column_step;
      if constexpr (Element::is_half) {
        carried_[i][j] = end.updated(sums_[i][j], now.first ? end.load(address) : carried_[i][j]);
        if (now.last) end.store(address, carried_[i][j]);
      } else {
        end.update(address, sums_[i][j]);
      }
    });
  }

 private:
  // A thread's rows or columns.
  struct share {
    int first, gap;
  };

  // Where their next elements are. A line past the edge repeats the last, and its sums are dropped.
  struct lines {
    int at[Side], step;
  };

  template <class Body>
  WEFT_FN void each(Body body) {
    UNROLLED
    for (int j = 0; j < Side; j++) {
      UNROLLED
      for (int i = 0; i < Side; i++) body(i, j);
    }
  }

  WEFT_FN bool reads_quads(const tile &t) {
    return has_quads && t.grains[A] != grain::none && t.grains[B] != grain::none;
  }

  // Neighbouring threads read neighbouring lines or quads of them, which lie in different banks.
  WEFT_FN share share_of(const tile &t, const item &own, int loop) {
    if (reads_quads(t) && t.grains[loop] == grain::across_lines)
      return {own.shares[loop] * Side, 1};
    return {own.shares[loop], static_cast<int>((loop == M ? t.job.rows : t.job.columns).value)};
  }

  WEFT_FN lines lines_of(const tile &t, const item &own, int operand) {
    const share s = share_of(t, own, operand);
    const weft_cuda_operand &x = t.job.operands[operand];
    lines found;
    UNROLLED
    for (int i = 0; i < Side; i++) {
      const int line = lesser(s.first + i * s.gap, t.extents[operand] - 1);
      found.at[i] = own.starts[operand] + line * x.shared[operand];
    }
    found.step = x.shared[K];
    return found;
  }

  WEFT_FN void next_numbers(lines &from, uint32_t sign, number (&x)[Side]) {
    UNROLLED
    for (int i = 0; i < Side; i++) {
      x[i] = widened<Element>(load_shared<typename Element::stored>(from.at[i]), sign);
      from.at[i] += from.step;
    }
  }

  // x[k][line], for four steps along k.
  template <bool Across>
  WEFT_FN void load_quads(const lines &from, int k, number (&x)[4][Side]) {
    UNROLLED
    for (int i = 0; i < 4; i++) {
      const quad q =
          load_shared<quad>(Across ? from.at[0] + (k + i) * from.step : from.at[i] + 4 * k);
      UNROLLED
      for (int j = 0; j < 4; j++) (Across ? x[i][j] : x[j][i]) = {{q.at[j]}};
    }
  }

  // Leaves `a` and `b` at the last few steps, which do not make a quad.
  template <bool AcrossA, bool AcrossB>
  __device__ __forceinline__ void add_quads(lines &a, lines &b, int depth) {
    int k = 0;
    ROLLED
    for (; k + 4 <= depth; k += 4) {
      number x[4][Side], y[4][Side];
      load_quads<AcrossA>(a, k, x);
      load_quads<AcrossB>(b, k, y);
      UNROLLED
      for (int i = 0; i < 4; i++) add_products(x[i], y[i]);
    }
    UNROLLED
    for (int i = 0; i < Side; i++) a.at[i] += k * a.step, b.at[i] += k * b.step;
  }

  __device__ __forceinline__ void add_products(const number (&x)[Side], const number (&y)[Side]) {
    constexpr int parts = Element::parts;
    each([&](int i, int j) {
      UNROLLED
      for (int p = 0; p < parts * parts; p++) {
        sums_[i][j].at[p] = fused(x[i].at[p / parts], y[j].at[p % parts], sums_[i][j].at[p]);
      }
    });
  }

  // Rows past the edge fall in the room's padding.
  __device__ __forceinline__ void update_quad(const epilogue<Element> &end, int address, int j) {
    quad c = {};
    if (end.reads_c()) c = load_shared<quad>(address);
    UNROLLED
    for (int i = 0; i < Side; i++) c.at[i] = end.updated(sums_[i][j], {{c.at[i]}}).at[0];
    store_shared(address, c);
  }

  sum sums_[Side][Side];
  number carried_[Side][Side];  // C between one sum and the next, if its room would round it
};

template <int Side>
static weft_cuda_kernel fma_kernel(weft_gemm_recipe recipe) {
  switch (recipe.a) {
    case WEFT_F16:
      return gemm_kernel<fma_unit<f16, Side>>;
    case WEFT_BF16:
      return gemm_kernel<fma_unit<bf16, Side>>;
    case WEFT_F32:
      return gemm_kernel<fma_unit<f32, Side>>;
    case WEFT_F64:
      return gemm_kernel<fma_unit<f64, Side>>;
    case WEFT_CF32:
      return gemm_kernel<fma_unit<cf32, Side>>;
    case WEFT_CF64:
      return gemm_kernel<fma_unit<cf64, Side>>;
    default:
      return gemm_kernel<fma_unit<int8, Side>>;
  }
}

}  // namespace weft

#endif
