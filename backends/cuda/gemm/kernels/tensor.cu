// The unit of tensor cores: a warp sums 32 x 16 or 16 x 16 elements, from zero and in ascending k.
#include "backends/cuda/gemm/kernels/fragments.hpp"
#include "backends/cuda/gemm/kernels/kernel.hpp"

namespace weft {
namespace {

template <class Element, weft_format Format>
class tensor_unit {
  static constexpr int parts = Element::parts;
  // Beside the sums, the second parts of complex fragments, or the signs of bytes.
  static constexpr int registers =
      16 * int{sizeof(typename Element::sum)} / 4 + 8 * (parts - 1) + 12 * (Element::size == 1);
  using real = typename Element::real;
  using source = fragments<Element, Format>;
  using word = typename source::word;

 public:
  using element = Element;
  static constexpr int threads = WEFT_WARP_SIZE;
  static constexpr int resident_blocks = resident_blocks_for(registers);
  static constexpr bool cuts_k = false;

  WEFT_FN bool prepare(const tile &t, int room, int depth) {
    return source::prepare(t, room, depth);
  }

  WEFT_METHOD void clear() {
    UNROLLED
    for (int n = 0; n < 16 * parts * parts; n++) sums_[n % 2][n / 2 % 2][n / 16][n / 4 % 4] = 0;
  }

  // Every branch here is the whole warp's.
  WEFT_METHOD void add(const tile &t, const item &own, int depth) {
    const int row = own.shares[M] * t.job.warp_rows, column = own.shares[N] * WEFT_WARP_COLUMNS;
    const int rows_left = weft_min(t.extents[M] - row, t.job.warp_rows);
    const weft_gemm_recipe recipe = t.job.recipe;
    if (rows_left <= 0 || column >= t.extents[N]) return;
    source a[] = {{t, own, A, row}, {t, own, A, row + 16}}, b(t, own, B, column);
    ROLLED
    for (int left = depth; left > 0; left -= source::step) {
      word x[parts][4], y[parts][4];
      b.next(left, y);
      UNROLLED
      for (int i = 0; i < 2; i++) {
        if (i > 0 && rows_left <= 16) break;
        a[i].next(left, x);
        UNROLLED
        for (int n = 0; n < 2 * parts * parts; n++) {
          const int j = n % 2, p = n / 2, first = 2 * j;
          mma<Format>::multiply(sums_[i][j][p], x[p / parts], y[p % parts][first],
                                y[p % parts][first + 1], recipe);
        }
      }
    }
  }

  WEFT_METHOD void finish(const tile &t, const item &own, turn now) {
    const epilogue<Element> end(t, now);
    const int row = own.shares[M] * t.job.warp_rows, column = own.shares[N] * WEFT_WARP_COLUMNS;
    const int rows_left = weft_min(t.extents[M] - row, t.job.warp_rows);
    const int columns_left = t.extents[N] - column;
    const int g = lane() / 4, pair = lane() % 4 * 2;
    const int down = t.job.operands[C].shared[M], across = t.job.operands[C].shared[N];
    const int corner = start_of(t, own, C) + (row + g) * down + (column + pair) * across;
    with_type_of_c<Element>(t.job.operands[C].size, [&](auto type) {
      using stored = decltype(type);
      UNROLLED
      for (int n = 0; n < 4; n++) {
        const int i = n / 2, j = n % 2;
        if (16 * i >= rows_left || 8 * j >= columns_left) continue;
        int at[4];
        bool inside[4];
        typename Element::number c[4];
        UNROLLED
        for (int e = 0; e < 4; e++) {
          const int r = 16 * i + e / 2 * 8, s = 8 * j + e % 2;
          at[e] = corner + r * down + s * across;
          inside[e] = r < rows_left - g && s < columns_left - pair;
          c[e] = end.template read<stored>(at[e], inside[e]);
        }
        UNROLLED
        for (int e = 0; e < 4; e++) {
          typename Element::sum s;
          UNROLLED
          for (int p = 0; p < parts * parts; p++) s.at[p] = sums_[i][j][p][e];
          end.template write<stored>(at[e], inside[e], end.updated(s, c[e]));
        }
      }
    });
  }

 private:
  real sums_[2][2][parts * parts][4];
};

}  // namespace
}  // namespace weft

weft_cuda_kernel weft_cuda_tensor_kernel(weft_gemm_recipe recipe) {
  using namespace weft;
  return with_tensor_types(recipe, [](auto element, auto format) -> weft_cuda_kernel {
    return gemm_kernel<tensor_unit<decltype(element), decltype(format)::value>>;
  });
}
