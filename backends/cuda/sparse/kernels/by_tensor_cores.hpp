// A warp that sums 16 x 16 elements on tensor cores. Each lane loads its own words of the
// fragments, whose steps run on from one term into the next. So only a row's end is padded along k,
// as in GEMM, and lines past the edge are padded with zeros.
#ifndef WEFT_BACKENDS_CUDA_SPARSE_KERNELS_BY_TENSOR_CORES_HPP
#define WEFT_BACKENDS_CUDA_SPARSE_KERNELS_BY_TENSOR_CORES_HPP

#include "backends/cuda/gemm/kernels/mma.hpp"
#include "backends/cuda/sparse/kernels/row.hpp"

namespace weft {

template <class Element, weft_format Format>
class by_tensor_cores {
  using unit = mma<Format>;
  using word = typename unit::word;
  static constexpr int parts = Element::parts;

 public:
  using element = Element;
  static constexpr int threads = WEFT_WARP_SIZE, rows = 16, columns = 16;

  // Every lane takes the same turns of the loop.
  template <bool Aligned>
  WEFT_FN void run(const row<Element, Aligned> &r) {
    const int first_row = r.shares[M] * rows, first_column = r.shares[N] * columns;
    const bool is_wide = first_column + 8 < r.job.extents[N];
    const place half_step = r.distance(unit::step / 2);
    place own = r.moved({r.first_term, 0}, r.distance(lane() % 4 * unit::per_word));
    typename Element::real sums[2][parts * parts][4] = {};
    ROLLED
    for (int64_t left = int64_t{r.end - r.first_term} * r.job.k; left > 0; left -= unit::step) {
      const place halves[] = {own, r.moved(own, half_step)};
      word x[parts][4], y[parts][4];
      load_fragment(r, A, first_row, halves, x);
      load_fragment(r, B, first_column, halves, y);
      UNROLLED
      for (int n = 0; n < 2 * parts * parts; n++) {
        const int j = n % 2, p = n / 2, first = 2 * j;
        if (j == 1 && !is_wide) continue;
        unit::multiply(sums[j][p], x[p / parts], y[p % parts][first], y[p % parts][first + 1],
                       r.job.recipe);
      }
      own = r.moved(halves[1], half_step);
    }
    UNROLLED
    for (int n = 0; n < 8; n++) {
      const int j = n / 4, e = n % 4;
      typename Element::sum s;
      UNROLLED
      for (int p = 0; p < parts * parts; p++) s.at[p] = sums[j][p][e];
      r.finish(first_row + lane() / 4 + e / 2 * 8, first_column + 8 * j + lane() % 4 * 2 + e % 2,
               s);
    }
  }

 private:
  // In f64 the padding's products are -0, which changes no sum.
  template <class Row>
  WEFT_FN void load_fragment(const Row &r, int operand, int first_line, const place (&halves)[2],
                             word (&words)[parts][4]) {
    UNROLLED
    for (int n = 0; n < 4 * parts; n++) words[n / 4][n % 4] = operand == A ? -word{0} : word{0};
    UNROLLED
    for (int half = 0; half < 2; half++) {
      place at = halves[half];
      UNROLLED
      for (int i = 0; i < unit::per_word; i++, at = r.next(at)) {
        const char *found = r.has(at) ? r.find(operand, at) : nullptr;
        UNROLLED
        for (int w = 0; w < 4; w++) {
          const int line = first_line + 8 * line_half(operand, w) + lane() / 4;
          if (step_half(operand, w) != half || !r.has(at) || line >= r.job.extents[operand])
            continue;
          const auto e = r.input(operand, found, line);
          UNROLLED
          for (int p = 0; p < parts; p++) put(words[p][w], i, unit::word_of(e.at[p]));
        }
      }
    }
  }

  WEFT_FN void put(word &into, int i, word x) {
    if constexpr (unit::per_word == 1) {
      into = x;
    } else {
      into |= x << 32 / unit::per_word * i;
    }
  }
};

}  // namespace weft

#endif
