#include <algorithm>
#include <random>
#include <stdexcept>

#include "perf_test/suites/gemm_case.hpp"

std::vector<void *> pointers_to(const weft_view &batch, bool scattered) {
  std::vector<void *> pointers(static_cast<size_t>(batch.extents[0]));
  for (int64_t i = 0; i < batch.extents[0]; i++) pointers[i] = weft_select(batch, 0, i).data;
  std::minstd_rand random;  // NOLINT(cert-*): the same order each time
  if (scattered) std::shuffle(pointers.begin(), pointers.end(), random);
  return pointers;
}

namespace {

// Fewer on a GPU, where each is three copies.
constexpr int host_samples = 256, gpu_samples = 24;
constexpr int64_t period = 1000003;  // of the random values: a prime, so that matrices differ
using number = std::complex<long double>;

// Bytes have seven bits, past which the peers' AVX2 code saturates.
void fill_randomly(weft_space *space, const weft_view &v, int64_t count) {
  static std::minstd_rand random;  // NOLINT(cert-*): the same operands in every run
  const bool is_complex = v.dtype == WEFT_CF32 || v.dtype == WEFT_CF64,
             is_integer = v.dtype == WEFT_I8 || v.dtype == WEFT_U8 || v.dtype == WEFT_I32;
  const int64_t length = std::min(count, period);
  std::vector<double> parts(static_cast<size_t>(length) << is_complex);
  std::vector<int8_t> bytes;
  for (double &x : parts) {
    x = static_cast<double>(random()) * 0x1p-30 - 1;
    if (is_integer)
      bytes.push_back(static_cast<int8_t>(127 * (v.dtype == WEFT_U8 ? std::abs(x) : x)));
  }
  const weft_view from =
      is_integer
          ? weft_vector(bytes.data(), v.dtype == WEFT_U8 ? WEFT_U8 : WEFT_I8, WEFT_HOST, length)
          : weft_vector(parts.data(), is_complex ? WEFT_CF64 : WEFT_F64, WEFT_HOST, length);
  const weft_view all = weft_vector(v.data, v.dtype, v.memory, count);
  require(weft_deep_copy(space, weft_slice(all, 0, 0, length, 1), from));
  for (int64_t done = length; done < count; done *= 2) {
    const int64_t more = std::min(done, count - done);
    require(weft_deep_copy(space, weft_slice(all, 0, done, done + more, 1),
                           weft_slice(all, 0, 0, more, 1)));
  }
}

}  // namespace

weft_view gemm_operands::make(weft_dtype dtype, stored_matrix stored, char trans, bool shared) {
  int64_t extents[] = {shared ? 1 : shape_.count, stored.leading, stored.columns};
  weft_view v;
  require(weft_view_allocate(space_, "operand", dtype, weft_space_memory(space_),
                             shape_.interleaved ? WEFT_INTERLEAVED : WEFT_COLUMN_MAJOR, 3, extents,
                             &v));
  allocations_.push_back(v);
  fill_randomly(space_, v, extents[0] * stored.stride());
  extents[0] = shape_.count;
  v = weft_slice(weft_broadcast(v, 3, extents), 1, 0, stored.rows, 1);
  if (trans != 'N') v = weft_transpose(v);
  return trans == 'C' ? weft_conj(v) : v;
}

std::shared_ptr<void> gemm_operands::scratch(int64_t bytes) const {
  weft_view v;
  require(weft_view_allocate(space_, "scratch", WEFT_U8, weft_space_memory(space_), WEFT_ROW_MAJOR,
                             1, &bytes, &v));
  return {v.data, [space = space_, v](void * /*data*/) { weft_view_free(space, v); }};
}

std::shared_ptr<void> gemm_operands::pointers_on_device(const weft_view &batch) const {
  const std::vector<void *> pointers = pointers_to(batch, shape_.scattered);
  const auto bytes = static_cast<int64_t>(pointers.size() * sizeof(void *));
  std::shared_ptr<void> copy = scratch(bytes);
  require(weft_deep_copy(space_, weft_vector(copy.get(), WEFT_U8, WEFT_DEVICE, bytes),
                         weft_vector(pointers.data(), WEFT_U8, WEFT_HOST, bytes)));
  return copy;
}

// Of a vector or one element.
std::vector<std::complex<double>> gemm_operands::values_of(weft_view v) const {
  std::vector<std::complex<double>> values(static_cast<size_t>(v.rank ? v.extents[0] : 1));
  require(weft_deep_copy(
      space_, weft_view_wrap(values.data(), WEFT_CF64, WEFT_HOST, v.rank, v.extents, nullptr), v));
  return values;
}

number gemm_operands::c_at(int64_t matrix, int64_t row, int64_t column) const {
  return values_of(weft_select(weft_select(weft_select(c, 0, matrix), 0, row), 0, column)).front();
}

gemm_operands::gemm_operands(weft_space *space, const gemm_case &shape)
    : space_(space), shape_(shape) {
  a = make(shape.dtype, shape.a(), shape.transa, shape.shared_a);
  b = make(shape.b_dtype, shape.b(), shape.transb, shape.shared_b);
  c = make(shape.c_dtype, shape.c(), 'N', false);
}

gemm_operands::~gemm_operands() {
  for (const weft_view &v : allocations_) weft_view_free(space_, v);
}

void gemm_operands::predict(const weft_gemm_info &bound) {
  // Repeated sums outgrow these types.
  if (size_of(c.dtype) == 2 || c.dtype == WEFT_I32) {
    const int32_t zero = 0;
    require(
        weft_deep_copy(space_, c, weft_view_wrap(&zero, c.dtype, WEFT_HOST, 0, nullptr, nullptr)));
  }
  std::minstd_rand random;  // NOLINT(cert-*)
  samples_.clear();
  for (int s = 0; s < (shape_.on_gpu ? gpu_samples : host_samples); s++) {
    // The first two are the batch's first and last elements.
    const auto pick = [&](int64_t extent) {
      return s < 2 ? s * (extent - 1) : static_cast<int64_t>(random()) % extent;
    };
    const int64_t matrix = pick(shape_.count), row = pick(shape_.m), column = pick(shape_.n);
    number sum = c_at(matrix, row, column) * static_cast<long double>(shape_.beta);
    long double magnitude = std::abs(sum);
    const auto x = values_of(weft_select(weft_select(a, 0, matrix), 0, row));
    const auto y = values_of(weft_select(weft_select(b, 0, matrix), 1, column));
    for (int64_t l = 0; l < shape_.k; l++) {
      const number term = number(x[l]) * number(y[l]);
      sum += term;
      magnitude += std::abs(term);
    }
    const long double tiny = bound.absolute_error + bound.operand_underflow * 4 * shape_.k;
    samples_.push_back({matrix, row, column, sum.real(), sum.imag(),
                        4 * (bound.relative_error * magnitude + tiny)});
  }
}

bool gemm_operands::as_predicted() const {
  return std::all_of(samples_.begin(), samples_.end(), [&](const sample &s) {
    return std::abs(c_at(s.matrix, s.row, s.column) - number(s.re, s.im)) <= s.tolerance;
  });
}
