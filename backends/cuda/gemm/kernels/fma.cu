// The unit of plain FMAs: a thread sums Side x Side elements, in the host's order.
#include "backends/cuda/gemm/kernels/kernel.hpp"

namespace weft {
namespace {

template <class Element, int Side>
class fma_unit {
  using number = typename Element::number;
  using sum = typename Element::sum;
  using quad = vector<float, 4>;
  // Only f32 has so many FMAs for each byte that reading an element at a time would hold it back.
  static constexpr bool has_quads = std::is_same_v<Element, f32> && Side == 4;
  static constexpr int registers =
      Side * Side * int{sizeof(sum)} / 4 * (Element::is_half || has_quads ? 2 : 1);

 public:
  using element = Element;
  static constexpr int threads = 1;
  static constexpr int resident_blocks = resident_blocks_for(registers);
  static constexpr bool cuts_k = true;

  WEFT_FN bool prepare(const tile &t, int room, int /*depth*/) {
    return round_operands<Element>(t, room);
  }

  WEFT_METHOD void clear() {
    each([&](int i, int j) { sums_[i][j] = {}; });
  }

  WEFT_METHOD void add(const tile &t, const item &own, int depth) {
    lines a = lines_of(t, own, A), b = lines_of(t, own, B);
    if (share_of(t, own, M).first >= t.extents[M] || share_of(t, own, N).first >= t.extents[N]) {
      return;
    }
    if constexpr (has_quads) {
      if (reads_quads(t)) {
        const bool across_b = t.job.operands[B].grain == WEFT_ACROSS_LINES;
        if (t.job.operands[A].grain == WEFT_ACROSS_LINES) {
          across_b ? add_quads<true, true>(a, b, depth) : add_quads<true, false>(a, b, depth);
        } else {
          across_b ? add_quads<false, true>(a, b, depth) : add_quads<false, false>(a, b, depth);
        }
        depth %= 4;
      }
    }
    const uint32_t a_sign = t.job.recipe.a == WEFT_I8 ? 0x80 : 0;
    const uint32_t b_sign = t.job.recipe.b == WEFT_I8 ? 0x80 : 0;
    WEFT_DEVICE_UNROLL(Side == 2 ? 2 : 1)
    for (int k = 0; k < depth; k++) {
      number x[Side], y[Side];
      next_numbers(a, a_sign, x);
      next_numbers(b, b_sign, y);
      add_products(x, y);
    }
  }

  WEFT_METHOD void finish(const tile &t, const item &own, turn now) {
    const epilogue<Element> end(t, now);
    const share rows = share_of(t, own, M), columns = share_of(t, own, N);
    const int row_step = t.job.operands[C].shared[M], column_step = t.job.operands[C].shared[N];
    const int rows_left = t.extents[M] - rows.first, columns_left = t.extents[N] - columns.first;
    const int corner = start_of(t, own, C) + rows.first * row_step + columns.first * column_step;
    const int down = rows.gap * row_step, across = columns.gap * column_step;
    const auto is_inside = [&](int i, int j) {
      return i * rows.gap < rows_left && j * columns.gap < columns_left;
    };
    if constexpr (has_quads) {
      if (rows.gap == 1 && t.job.operands[C].grain == WEFT_ACROSS_LINES) {
        UNROLLED
        for (int j = 0; j < Side; j++) update_quad(end, corner + j * across, is_inside(0, j), j);
        return;
      }
    }
    with_type_of_c<Element>(t.job.operands[C].size, [&](auto type) {
      using stored = decltype(type);
      UNROLLED
      for (int j = 0; j < Side; j++) {
        number c[Side];
        UNROLLED
        for (int i = 0; i < Side; i++) {
          c[i] = end.template read<stored>(corner + i * down + j * across, is_inside(i, j));
        }
        UNROLLED
        for (int i = 0; i < Side; i++) {
          c[i] = end.updated(sums_[i][j], stored::is_half && !now.first ? carried_[i][j] : c[i]);
          if (stored::is_half) carried_[i][j] = c[i];
          end.template write<stored>(corner + i * down + j * across, is_inside(i, j), c[i]);
        }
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
    return has_quads && t.job.operands[A].grain != WEFT_NO_GRAIN &&
           t.job.operands[B].grain != WEFT_NO_GRAIN;
  }

  // Neighbouring threads read neighbouring lines or quads of them, which lie in different banks.
  WEFT_FN share share_of(const tile &t, const item &own, int loop) {
    if (reads_quads(t) && t.job.operands[loop].grain == WEFT_ACROSS_LINES)
      return {own.shares[loop] * Side, 1};
    return {own.shares[loop], static_cast<int>((loop == M ? t.job.rows : t.job.columns).value)};
  }

  WEFT_FN lines lines_of(const tile &t, const item &own, int operand) {
    const share s = share_of(t, own, operand);
    const weft_cuda_operand &x = t.job.operands[operand];
    const int start = start_of(t, own, operand);
    lines found;
    UNROLLED
    for (int i = 0; i < Side; i++) {
      const int line = weft_min(s.first + i * s.gap, t.extents[operand] - 1);
      found.at[i] = start + line * x.shared[operand];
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
  WEFT_METHOD void add_quads(lines &a, lines &b, int depth) {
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

  WEFT_METHOD void add_products(const number (&x)[Side], const number (&y)[Side]) {
    constexpr int parts = Element::parts;
    each([&](int i, int j) {
      UNROLLED
      for (int p = 0; p < parts * parts; p++) {
        sums_[i][j].at[p] = fused(x[i].at[p / parts], y[j].at[p % parts], sums_[i][j].at[p]);
      }
    });
  }

  // Rows past the edge fall in the room's padding.
  WEFT_METHOD void update_quad(const epilogue<Element> &end, int address, bool inside, int j) {
    auto c = end.template load<Element, Side>(address, inside);
    UNROLLED
    for (int i = 0; i < Side; i++) c.at[i] = end.updated(sums_[i][j], c.at[i]);
    if (inside) store_shared(address, c);
  }

  sum sums_[Side][Side];
  number carried_[Side][Side];  // C between one sum and the next, if its room would round it
};

template <int Side>
weft_cuda_kernel fma_kernel(weft_gemm_recipe recipe) {
  return with_element(recipe, [](auto element) -> weft_cuda_kernel {
    return gemm_kernel<fma_unit<decltype(element), Side>>;
  });
}

}  // namespace
}  // namespace weft

weft_cuda_kernel weft_cuda_fma_kernel(weft_gemm_recipe recipe, int side) {
  return (side == 2   ? weft::fma_kernel<2>
          : side == 3 ? weft::fma_kernel<3>
                      : weft::fma_kernel<4>)(recipe);
}

// For every unit's kernels. It is here because the simulator's launch needs their C++ type.
cudaError_t weft_cuda_launch_tiles(weft_cuda_kernel kernel, const weft_cuda_work *work,
                                   unsigned blocks, unsigned threads, size_t shared_bytes,
                                   cudaStream_t stream) {
  void *arguments[] = {const_cast<weft_cuda_work *>(work)};
  return cudaLaunchKernel(kernel, dim3(blocks), dim3(threads), arguments, shared_bytes, stream);
}
