// MKL's compact GEMM, the peer for interleaved batches. It has a layout of its own: a vector's
// worth of matrices interleaved, then the next; and in those, real parts apart from imaginary ones.
#include <dlfcn.h>
#include <weft/cblas.h>

#include <array>

#include "perf_test/peers/contestant.hpp"

namespace {

constexpr int format_of_16_bytes = 181;  // MKL_COMPACT_SSE; each after it is twice as wide

void convert(weft_space *space, const weft_view &v, void *compact, int64_t lanes, bool back) {
  const int64_t parts = v.dtype == WEFT_CF32 || v.dtype == WEFT_CF64 ? 2 : 1;
  const int64_t rows = v.extents[1], columns = v.extents[2], element = parts * lanes;
  const int64_t extents[] = {v.extents[0] / lanes, lanes, rows, columns};
  const int64_t strides[] = {rows * columns * element, 1, element, rows * element};
  for (int64_t part = 0; part < parts; part++) {
    const weft_view ours = weft_reshape(part ? weft_imag_part(v) : weft_real_part(v), 4, extents);
    const weft_view theirs =
        weft_view_wrap(static_cast<char *>(compact) + part * lanes * size_of(ours.dtype),
                       ours.dtype, WEFT_HOST, 4, extents, strides);
    require(back ? weft_deep_copy(space, ours, theirs) : weft_deep_copy(space, theirs, ours));
  }
}

template <class Scalar>
product call_of(void *function, const gemm_case &s, Scalar alpha, Scalar beta,
                const std::array<std::shared_ptr<void>, 3> &x, int format) {
  auto *const gemm =
      reinterpret_cast<void (*)(int, int, int, int, int, int, Scalar, void *, int, void *, int,
                                Scalar, void *, int, int, int)>(function);
  return [=, &s] {
    gemm(CblasColMajor, CblasNoTrans, CblasNoTrans, s.m, s.n, s.k, alpha, x[0].get(), s.m,
         x[1].get(), s.k, beta, x[2].get(), s.m, format, static_cast<int>(s.count));
  };
}

product prepare(void *mkl, const gemm_case &s, const gemm_operands &data) {
  if (s.is_narrow() || s.transa != 'N' || s.transb != 'N' || s.beta != 1) return {};
  const int format = reinterpret_cast<int (*)()>(dlsym(mkl, "mkl_get_format_compact"))();
  const int64_t real_size = size_of(s.dtype) >> s.is_complex();
  const int64_t lanes = (16 << (format - format_of_16_bytes)) / real_size;
  if (s.count % lanes != 0) return {};
  reinterpret_cast<void (*)(int)>(dlsym(mkl, "MKL_Set_Num_Threads"))(s.threads);

  std::array<std::shared_ptr<void>, 3> copies;
  const weft_view views[] = {data.a, data.b, data.c};
  for (int o = 0; o < 3; o++) {
    const weft_view &v = views[o];
    copies[o] = data.scratch(s.count * v.extents[1] * v.extents[2] * size_of(s.dtype));
    convert(data.space(), v, copies[o].get(), lanes, false);
  }
  const std::string name =
      std::string("mkl_") + "sdcz"[2 * s.is_complex() + (real_size == 8)] + "gemm_compact";
  void *const function = dlsym(mkl, name.c_str());
  static const float float_one[2] = {1};
  static const double double_one[2] = {1};
  const void *const one = real_size == 4 ? static_cast<const void *>(float_one) : double_one;
  const product multiply = s.is_complex()   ? call_of(function, s, one, one, copies, format)
                           : real_size == 4 ? call_of(function, s, 1.0F, 1.0F, copies, format)
                                            : call_of(function, s, 1.0, 1.0, copies, format);
  // Only the first result is checked, and that call is not timed.
  return [=, &data, is_first = true]() mutable {
    multiply();
    if (is_first) convert(data.space(), data.c, copies[2].get(), lanes, true);
    is_first = false;
  };
}

}  // namespace

contestant mkl_compact_peer(void *library) {
  return {"compact", [=](auto &shape, auto &data) { return prepare(library, shape, data); }, true};
}
