#include "perf_test/suites/sparse_case.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <random>
#include <sstream>
#include <stdexcept>

#include "perf_test/suites/dtypes.hpp"

namespace {

constexpr int longest_side = 256, period = 4099;  // of the values: a prime, so blocks differ

bool read_number(const std::string &word, const std::string &key, int most, int *number) {
  if (word.rfind(key, 0) != 0) return false;
  std::istringstream rest(word.substr(key.size()));
  int found = 0;
  if (!(rest >> found) || !rest.eof() || found < 1 || found > most) return false;
  *number = found;
  return true;
}

// A cube of points in the usual order, cut off after `rows` of them.
void add_stencil_row(int row, int rows, bool has_corners, std::vector<int32_t> &indices) {
  const int side = static_cast<int>(std::ceil(std::cbrt(rows)));
  for (int n = 0; n < 27; n++) {
    const int i = n % 3 - 1, j = n / 3 % 3 - 1, k = n / 9 - 1;
    const int x = row % side + i, y = row / side % side + j, z = row / side / side + k;
    const int column = (z * side + y) * side + x;
    const bool is_inside = std::min({x, y, z}) >= 0 && std::max(x, y) < side && column < rows;
    if (is_inside && (has_corners || abs(i) + abs(j) + abs(k) <= 1)) indices.push_back(column);
  }
}

// The diagonal and up to 39 more, 13 on average. Three in four lie within a thousand columns of the
// diagonal, and the rest anywhere.
void add_irregular_row(int row, int rows, std::minstd_rand &random, std::vector<int32_t> &indices) {
  const auto draw = [&](int count) { return static_cast<int>(random() % count); };
  const auto first = static_cast<ptrdiff_t>(indices.size());
  indices.push_back(row);
  for (int left = std::min(draw(40), draw(40)); left > 0; left--) {
    const int near = row + draw(2001) - 1000;
    indices.push_back(draw(4) > 0 && near >= 0 && near < rows ? near : draw(rows));
  }
  std::sort(indices.begin() + first, indices.end());
  indices.erase(std::unique(indices.begin() + first, indices.end()), indices.end());
}

// Whole numbers from -2 to 2, so that every sum is exact.
float value_at(int64_t offset) {
  static const std::array<float, period> values = [] {
    std::minstd_rand random;  // NOLINT(cert-*): the same in every run
    std::array<float, period> made{};
    for (float &x : made) x = static_cast<float>(static_cast<int>(random() % 5) - 2);
    return made;
  }();
  return values[offset % period];
}

weft_view allocate(weft_space *space, weft_dtype dtype, int64_t count) {
  std::vector<float> host(count);
  for (int64_t i = 0; i < count; i++) host[i] = value_at(i);
  weft_view v;
  require(weft_view_allocate(space, "an operand", dtype, weft_space_memory(space), WEFT_ROW_MAJOR,
                             1, &count, &v));
  require(weft_deep_copy(space, v, weft_vector(host.data(), WEFT_F32, WEFT_HOST, count)));
  return v;
}

}  // namespace

sparse_case::sparse_case(const std::string &text) : name(text) {
  static const std::map<std::string, weft_dtype> types = {
      {"f16", WEFT_F16}, {"bf16", WEFT_BF16}, {"f32", WEFT_F32}, {"f64", WEFT_F64}};
  static const std::map<std::string, pattern> patterns = {{"stencil", pattern::stencil},
                                                          {"stencil27", pattern::stencil27},
                                                          {"irregular", pattern::irregular}};
  int kibibytes = 0;
  std::istringstream words(text);
  for (std::string word; std::getline(words, word, ':');) {
    if (types.count(word)) {
      dtype = types.at(word);
    } else if (patterns.count(word)) {
      kind = patterns.at(word);
    } else if (word == "streamed" || word == "gpu") {
      where = word == "gpu" ? place::gpu : place::streamed;
    } else if (word.rfind("math=", 0) == 0 || word.rfind("precision=", 0) == 0) {
      settings += "," + word;
    } else if (!read_number(word, "", longest_side, &side) &&
               !read_number(word, "n=", longest_side, &columns) &&
               !read_number(word, "KiB=", 4 << 20, &kibibytes)) {
      throw std::runtime_error(
          ("in the case " + text + ", \"").append(word).append("\" is not understood; try --help"));
    }
  }
  if (side == 0) throw std::runtime_error("the case " + text + " has no block size; try --help");
  if (kibibytes == 0)
    kibibytes = where == place::cache ? 384 : (where == place::gpu ? 768 : 192) << 10;
  bytes = int64_t{kibibytes} << 10;
}

sparse_operands::sparse_operands(const sparse_case &of) : shape(of), starts{0} {
  const char *const spaces[] = {"host,num_threads=1", "host", "cuda"};
  require(weft_space_create((spaces[static_cast<int>(of.where)] + of.settings).c_str(), &space));
  threads = weft_space_num_threads(space);
  const int64_t usual_lengths[] = {7, 27, 14}, side = of.side;
  const int64_t row_elements =
      side * (usual_lengths[static_cast<int>(of.kind)] * side + INT64_C(2) * of.columns);
  rows = static_cast<int>(1 + of.bytes / row_elements /
                                  static_cast<int64_t>(weft_dtype_size(of.dtype)));
  std::minstd_rand random;  // NOLINT(cert-*): the same pattern in every run
  for (int row = 0; row < rows; row++) {
    if (of.kind == sparse_case::pattern::irregular) {
      add_irregular_row(row, rows, random, indices);
    } else {
      add_stencil_row(row, rows, of.kind == sparse_case::pattern::stencil27, indices);
    }
    starts.push_back(static_cast<int32_t>(indices.size()));
  }
  values = allocate(space, of.dtype, starts.back() * side * side);
  x = allocate(space, of.dtype, rows * side * of.columns);
  y = allocate(space, dtype_is_half(of.dtype) ? WEFT_F32 : of.dtype, rows * side * of.columns);
}

sparse_operands::~sparse_operands() {
  for (const weft_view &v : {values, x, y}) weft_view_free(space, v);
  weft_space_destroy(space);
}

weft_view sparse_operands::blocks(weft_layout layout) const {
  return weft_batch(values.data, values.dtype, values.memory, layout, starts.back(), shape.side,
                    shape.side);
}

weft_view sparse_operands::vectors(const weft_view &buffer, weft_layout layout) const {
  return weft_matrix(buffer.data, buffer.dtype, buffer.memory, layout, int64_t{rows} * shape.side,
                     shape.columns);
}

bool sparse_operands::is_right(const std::function<void()> &multiply, weft_layout layout) const {
  require(weft_fill(space, weft_real(0), y));
  multiply();
  const weft_view in_blocks = blocks(layout), in_x = vectors(x, layout), in_y = vectors(y, layout);
  const int64_t side = shape.side, *a = in_blocks.strides, *b = in_x.strides;
  std::vector<double> found(side * shape.columns);
  for (const int64_t row : {0, rows / 3, rows / 2, rows - 1}) {
    require(weft_deep_copy(
        space, weft_matrix(found.data(), WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, side, shape.columns),
        weft_slice(in_y, 0, row * side, (row + 1) * side, 1)));
    for (int64_t at = 0; at < side * shape.columns; at++) {
      double sum = 0;
      for (int64_t k = starts[row] * side; k < starts[row + 1] * side; k++) {
        sum += value_at(k / side * a[0] + at / shape.columns * a[1] + k % side * a[2]) *
               value_at((indices[k / side] * side + k % side) * b[0] + at % shape.columns * b[1]);
      }
      if (found[at] != sum) return false;
    }
  }
  return true;
}

double sparse_operands::flops() const {
  return 2.0 * starts.back() * shape.side * shape.side * shape.columns;
}
