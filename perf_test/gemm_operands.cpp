#include <cfloat>
#include <complex>
#include <random>
#include <stdexcept>

#include "gemm_case.hpp"

void require(weft_status status) {
  if (status != WEFT_OK) throw std::runtime_error(weft_last_error());
}

namespace {

constexpr int sample_count = 256;
using number = std::complex<long double>;

bool is_single(weft_dtype dtype) { return dtype == WEFT_F32 || dtype == WEFT_CF32; }

template <typename real>
void fill_randomly(void *data, int64_t bytes) {
  static std::minstd_rand random;  // NOLINT(cert-*): the same operands in every run
  for (int64_t i = 0; i < bytes / int64_t{sizeof(real)}; i++) {
    static_cast<real *>(data)[i] = static_cast<real>(static_cast<double>(random()) * 0x1p-30 - 1);
  }
}

number element(const weft_view &v, int64_t matrix, int64_t row, int64_t column) {
  const int64_t parts = v.dtype == WEFT_CF32 || v.dtype == WEFT_CF64 ? 2 : 1;
  const int64_t at = (matrix * v.strides[0] + row * v.strides[1] + column * v.strides[2]) * parts;
  const auto part = [&](int64_t i) -> long double {
    return is_single(v.dtype) ? static_cast<float *>(v.data)[i] : static_cast<double *>(v.data)[i];
  };
  const number x(part(at), parts == 2 ? part(at + 1) : 0);
  return v.conjugated ? std::conj(x) : x;
}

}  // namespace

weft_view gemm_operands::make(stored_matrix stored, char trans, bool shared) {
  int64_t extents[] = {shared ? 1 : shape_.count, stored.leading, stored.columns};
  weft_view v;
  require(weft_view_allocate(space_, "operand", shape_.dtype, WEFT_HOST,
                             shape_.interleaved ? WEFT_INTERLEAVED : WEFT_COLUMN_MAJOR, 3, extents,
                             &v));
  allocations_.push_back(v);
  const int64_t bytes = extents[0] * stored.stride() * shape_.size();
  (is_single(v.dtype) ? fill_randomly<float> : fill_randomly<double>)(v.data, bytes);
  extents[0] = shape_.count;
  v = weft_slice(weft_broadcast(v, 3, extents), 1, 0, stored.rows, 1);
  if (trans != 'N') v = weft_transpose(v);
  return trans == 'C' ? weft_conj(v) : v;
}

gemm_operands::gemm_operands(weft_space *space, const gemm_case &shape)
    : space_(space), shape_(shape) {
  a = make(shape.a(), shape.transa, shape.shared_a);
  b = make(shape.b(), shape.transb, shape.shared_b);
  c = make(shape.c(), 'N', false);
}

gemm_operands::~gemm_operands() {
  for (const weft_view &v : allocations_) weft_view_free(space_, v);
}

void gemm_operands::predict() {
  std::minstd_rand random;  // NOLINT(cert-*)
  samples_.clear();
  for (int s = 0; s < sample_count; s++) {
    // The first two are the batch's first and last elements.
    const auto pick = [&](int64_t extent) {
      return s < 2 ? s * (extent - 1) : static_cast<int64_t>(random()) % extent;
    };
    const int64_t matrix = pick(shape_.count), row = pick(shape_.m), column = pick(shape_.n);
    number sum = element(c, matrix, row, column) * static_cast<long double>(shape_.beta);
    long double magnitude = std::abs(sum);
    for (int64_t l = 0; l < shape_.k; l++) {
      const number term = element(a, matrix, row, l) * element(b, matrix, l, column);
      sum += term;
      magnitude += std::abs(term);
    }
    const long double epsilon = is_single(shape_.dtype) ? FLT_EPSILON : DBL_EPSILON;
    samples_.push_back(
        {matrix, row, column, sum.real(), sum.imag(), 2 * (shape_.k + 2) * epsilon * magnitude});
  }
}

bool gemm_operands::as_predicted() const {
  int right = 0;
  for (const sample &s : samples_) {
    right += std::abs(element(c, s.matrix, s.row, s.column) - number(s.re, s.im)) <= s.tolerance;
  }
  return right == sample_count;
}
