#include "perf_test/suites/solver_case.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <regex>

namespace {

constexpr int64_t in_cache_bytes = 384 << 10, on_gpu_bytes = 64 << 20;

// Random, but for what makes a matrix symmetric, or its diagonal dominant.
std::vector<double> make_values(const solver_case &s, const weft_view &v, bool is_a) {
  std::mt19937_64 random(v.extents[2] + is_a);
  std::vector<double> x(v.extents[0] * v.extents[1] * v.extents[2]);
  const bool is_dominant = is_a && (s.of == routine::cholesky || s.of == routine::trsm);
  const bool is_symmetric = is_a && (s.of == routine::cholesky || s.of == routine::eigh);
  for (size_t e = 0; e < x.size(); e++) {
    const size_t i = e / s.n % s.n, j = e % s.n;
    x[e] = std::uniform_real_distribution<double>(-1, 1)(random) +
           (is_dominant && i == j ? s.n + 1 : 0);
    if (is_symmetric && j < i) x[e] = x[e - (i - j) * (s.n - 1)];
  }
  return x;
}

int64_t count_of(const weft_view &v) {
  return std::accumulate(v.extents, v.extents + v.rank, int64_t{1}, std::multiplies<>());
}

weft_view dense_like(const weft_view &v, double *data) {
  return weft_reshape(weft_vector(data, WEFT_F64, WEFT_HOST, count_of(v)), v.rank, v.extents);
}

}  // namespace

solver_case::solver_case(const std::string &text) : name(text) {
  static const std::vector<std::string> routines = {"lu", "solve", "inverse", "cholesky", "qr",
                                                    "r",  "eigh",  "svd",     "trsm"};
  static const std::regex form(
      R"((\w+):(f32|f64):([1-9]\d{0,3})(:k=([1-9]\d{0,2}))?(:batch=([1-9]\d{0,6}))?(:gpu)?)");
  std::smatch parts;
  const auto found = std::regex_match(text, parts, form)
                         ? std::find(routines.begin(), routines.end(), parts[1])
                         : routines.end();
  if (found == routines.end())
    throw std::runtime_error("\"" + text + "\" is not a suite or a case; try --help");
  of = static_cast<routine>(found - routines.begin());
  dtype = parts[2] == "f32" ? WEFT_F32 : WEFT_F64;
  n = std::stoi(parts[3]), is_gpu = parts[8].matched;
  if (parts[5].matched) columns = std::stoi(parts[5]);
  const int64_t results = of == routine::svd || of == routine::qr
                              ? 2
                              : of == routine::inverse || of == routine::eigh || of == routine::r;
  const int64_t sides = of == routine::solve ? 2 * columns : of == routine::trsm ? columns : 0;
  const int64_t bytes =
      n * (n * (1 + results) + sides) * static_cast<int64_t>(weft_dtype_size(dtype));
  // A whole number of vectors, for MKL's compact form too.
  count = parts[7].matched ? std::stoi(parts[7])
                           : static_cast<int>((is_gpu ? on_gpu_bytes : in_cache_bytes) / bytes);
  if (!parts[7].matched) count = n <= 32 ? std::max(count / 16 * 16, 16) : std::max(count, 1);
}

solver_operands::solver_operands(const solver_case &of) : shape(of) {
  require(weft_space_create(of.is_gpu ? "cuda" : "serial", &space));
  owner.reset(space, weft_space_destroy);
  for (weft_view *v : {&first_a, &a, &left, &right}) *v = allocate(of.dtype, of.n, of.n);
  for (weft_view *v : {&first_b, &b, &x}) *v = allocate(of.dtype, of.n, of.columns);
  values = allocate(of.dtype, of.n, 0), pivots = allocate(WEFT_I32, of.n, 0),
  info = allocate(WEFT_I32, 0, 0);
  for (const weft_view *v : {&first_a, &first_b}) {
    std::vector<double> made = make_values(of, *v, v == &first_a);
    require(weft_deep_copy(space, *v, dense_like(*v, made.data())));
  }
}

weft_view solver_operands::allocate(weft_dtype dtype, int64_t rows, int64_t columns) const {
  const int64_t extents[] = {shape.count, columns ? columns : rows, rows};
  allocations.emplace_back(new weft_view{}, [own = owner](weft_view *v) {
    weft_view_free(own.get(), *v);
    delete v;
  });
  require(weft_view_allocate(space, "an operand", dtype, weft_space_memory(space), WEFT_ROW_MAJOR,
                             1 + (rows > 0) + (columns > 0), extents, allocations.back().get()));
  return columns ? weft_transpose(*allocations.back()) : *allocations.back();
}

void solver_operands::restore() const {
  require(weft_deep_copy(space, a, first_a));
  if (shape.of == routine::solve || shape.of == routine::trsm)
    require(weft_deep_copy(space, b, first_b));
  require(weft_fence(space));
}

// Signs may differ from one library to the next, and so may what lies outside a triangle.
std::vector<double> solver_operands::moduli(const weft_view &result) const {
  std::vector<double> found(count_of(result));
  require(weft_deep_copy(space, dense_like(result, found.data()), result));
  for (size_t e = 0; e < found.size(); e++) {
    const size_t i = e / shape.n % shape.n, j = e % shape.n;
    const bool is_outside = shape.of == routine::r ? i > j : shape.of == routine::cholesky && i < j;
    found[e] = is_outside ? 0 : std::abs(found[e]);
  }
  return found;
}

// The textbook counts, as multiples of n^3, whatever a contestant really does.
double solver_operands::flops() const {
  const double cubes[] = {2. / 3, 2. / 3, 2, 1. / 3, 8. / 3, 4. / 3, 9, 21, 0};
  const double squares = shape.of == routine::solve  ? 2 * shape.columns
                         : shape.of == routine::trsm ? shape.columns
                                                     : 0;
  return (cubes[static_cast<int>(shape.of)] * shape.n + squares) * shape.n * shape.n * shape.count;
}
