#include <weft/kernel/half.h>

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

// Bytes have seven bits, past which the peers' AVX2 code saturates.
void fill_randomly(const weft_view &v, int64_t count) {
  static std::minstd_rand random;  // NOLINT(cert-*): the same operands in every run
  const int64_t parts = v.dtype == WEFT_CF32 || v.dtype == WEFT_CF64 ? 2 : 1;
  for (int64_t i = 0; i < count * parts; i++) {
    const double x = static_cast<double>(random()) * 0x1p-30 - 1;
    if (v.dtype == WEFT_F16) static_cast<weft_f16 *>(v.data)[i] = weft_f16_from_f64(x);
    if (v.dtype == WEFT_BF16) static_cast<weft_bf16 *>(v.data)[i] = weft_bf16_from_f64(x);
    if (is_single(v.dtype)) static_cast<float *>(v.data)[i] = static_cast<float>(x);
    if (v.dtype == WEFT_F64 || v.dtype == WEFT_CF64) static_cast<double *>(v.data)[i] = x;
    if (v.dtype == WEFT_I8 || v.dtype == WEFT_U8)
      static_cast<int8_t *>(v.data)[i] =
          static_cast<int8_t>(127 * (v.dtype == WEFT_U8 ? std::abs(x) : x));
  }
}

long double part_at(const weft_view &v, int64_t i) {
  if (v.dtype == WEFT_F16) return weft_f32_from_f16(static_cast<weft_f16 *>(v.data)[i]);
  if (v.dtype == WEFT_BF16) return weft_f32_from_bf16(static_cast<weft_bf16 *>(v.data)[i]);
  if (v.dtype == WEFT_I32) return static_cast<int32_t *>(v.data)[i];
  if (v.dtype >= WEFT_I8) return static_cast<int8_t *>(v.data)[i];
  return is_single(v.dtype) ? static_cast<float *>(v.data)[i] : static_cast<double *>(v.data)[i];
}

number element(const weft_view &v, int64_t matrix, int64_t row, int64_t column) {
  const int64_t parts = v.dtype == WEFT_CF32 || v.dtype == WEFT_CF64 ? 2 : 1;
  const int64_t at = (matrix * v.strides[0] + row * v.strides[1] + column * v.strides[2]) * parts;
  const number x(part_at(v, at), parts == 2 ? part_at(v, at + 1) : 0);
  return v.conjugated ? std::conj(x) : x;
}

}  // namespace

weft_view gemm_operands::make(weft_dtype dtype, stored_matrix stored, char trans, bool shared) {
  int64_t extents[] = {shared ? 1 : shape_.count, stored.leading, stored.columns};
  weft_view v;
  require(weft_view_allocate(space_, "operand", dtype, WEFT_HOST,
                             shape_.interleaved ? WEFT_INTERLEAVED : WEFT_COLUMN_MAJOR, 3, extents,
                             &v));
  allocations_.push_back(v);
  fill_randomly(v, extents[0] * stored.stride());
  extents[0] = shape_.count;
  v = weft_slice(weft_broadcast(v, 3, extents), 1, 0, stored.rows, 1);
  if (trans != 'N') v = weft_transpose(v);
  return trans == 'C' ? weft_conj(v) : v;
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
    const long double tiny = bound.absolute_error + bound.operand_underflow * 4 * shape_.k;
    samples_.push_back({matrix, row, column, sum.real(), sum.imag(),
                        4 * (bound.relative_error * magnitude + tiny)});
  }
}

bool gemm_operands::as_predicted() const {
  int right = 0;
  for (const sample &s : samples_) {
    right += std::abs(element(c, s.matrix, s.row, s.column) - number(s.re, s.im)) <= s.tolerance;
  }
  return right == sample_count;
}
