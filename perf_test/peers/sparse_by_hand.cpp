// The loops that a user would write, with constant sizes, compiled for this very CPU.
#include <algorithm>
#include <utility>

#include "perf_test/suites/sparse_case.hpp"

namespace {

using sides = std::integer_sequence<int, 3, 4, 5, 8, 12, 16>;
using widths = std::integer_sequence<int, 1, 3, 8, 16>;

// The innermost loop runs along y's dense dimension.
template <class Real, int Side, int Columns, bool IsRowMajor>
void multiply_rows(const sparse_operands &in, int begin, int end) {
  constexpr bool along_rows = IsRowMajor && Columns > 1;
  constexpr int sides[] = {Side, Columns}, outer = sides[!along_rows], inner = sides[along_rows];
  const Real *values = static_cast<Real *>(in.values.data), *x = static_cast<Real *>(in.x.data);
  Real *y = static_cast<Real *>(in.y.data);
  const int32_t *starts = in.starts.data(), *indices = in.indices.data();
  const int64_t leading = along_rows ? Columns : int64_t{in.rows} * Side;
  constexpr int64_t step = IsRowMajor ? Side * Columns : Side;
  for (int row = begin; row < end; row++) {
    Real sums[outer][inner] = {};
    for (int64_t e = starts[row]; e < starts[row + 1]; e++) {
      const Real *a = values + e * Side * Side, *b = x + indices[e] * step;
      for (int k = 0; k < Side; k++) {
        for (int o = 0; o < outer; o++) {
#pragma omp simd
          for (int i = 0; i < inner; i++) {
            sums[o][i] += along_rows
                              ? a[o * Side + k] * b[k * Columns + i]
                              : a[IsRowMajor ? i * Side + k : k * Side + i] * b[o * leading + k];
          }
        }
      }
    }
    for (int o = 0; o < outer; o++)
      for (int i = 0; i < inner; i++) y[row * step + o * leading + i] += sums[o][i];
  }
}

using rows_function = void (*)(const sparse_operands &, int, int);

template <class Real, int Side, int... Columns>
rows_function of_width(int columns, bool is_row_major,
                       std::integer_sequence<int, Columns...> /*all*/) {
  rows_function found = nullptr;
  ((found = columns != Columns ? found
            : is_row_major     ? multiply_rows<Real, Side, Columns, true>
                               : multiply_rows<Real, Side, Columns, false>),
   ...);
  return found;
}

template <class Real, int... Sides>
rows_function of_size(const sparse_case &shape, bool is_row_major,
                      std::integer_sequence<int, Sides...> /*all*/) {
  rows_function found = nullptr;
  ((found =
        shape.side != Sides ? found : of_width<Real, Sides>(shape.columns, is_row_major, widths())),
   ...);
  return found;
}

std::function<void()> on_threads(const sparse_operands &in, rows_function run) {
  return [&in, run] {
    const int64_t rows = in.rows;
#pragma omp parallel for num_threads(in.threads) if (in.threads > 1)
    for (int t = 0; t < in.threads; t++)
      run(in, static_cast<int>(rows * t / in.threads),
          static_cast<int>(rows * (t + 1) / in.threads));
  };
}

uint32_t read_words(const void *data, int64_t begin, int64_t end) {
  const auto *words = static_cast<const uint32_t *>(data);
  uint32_t any = 0;
  for (int64_t i = begin; i < end; i++) any |= words[i];
  return any;
}

// Reads the rows' part of every operand once, and writes y back as it was.
void move_few_rows(const sparse_operands &in, int begin, int end) {
  const auto words = [&](const weft_view &v, int64_t count) {
    return count * in.shape.side * static_cast<int64_t>(weft_dtype_size(v.dtype)) / 4;
  };
  const int64_t first = in.starts[begin], last = in.starts[end], n = in.shape.columns;
  const uint32_t any = read_words(in.values.data, words(in.values, first * in.shape.side),
                                  words(in.values, last * in.shape.side)) |
                       read_words(in.x.data, words(in.x, begin * n), words(in.x, end * n)) |
                       read_words(in.indices.data(), first, last) |
                       read_words(in.starts.data(), begin, end);
  auto *y = static_cast<uint32_t *>(in.y.data);
  for (int64_t i = words(in.y, begin * n), stop = words(in.y, end * n); i < stop; i++)
    y[i] ^= any == 1;
}

// The operands move on together, as in a product, which is quicker than one after another.
void move_rows(const sparse_operands &in, int begin, int end) {
  const int few = 1 + 512 / (in.shape.side * in.shape.side);
  for (int row = begin; row < end; row += few) move_few_rows(in, row, std::min(row + few, end));
}

}  // namespace

std::function<void()> sparse_by_hand(const sparse_operands &in, weft_layout layout) {
  rows_function run = nullptr;
  if (in.shape.dtype == WEFT_F32) run = of_size<float>(in.shape, layout == WEFT_ROW_MAJOR, sides());
  if (in.shape.dtype == WEFT_F64)
    run = of_size<double>(in.shape, layout == WEFT_ROW_MAJOR, sides());
  return run ? on_threads(in, run) : nullptr;
}

std::function<void()> sparse_memory_ceiling(const sparse_operands &in, weft_layout /*layout*/) {
  return on_threads(in, move_rows);
}
