#include "perf_test/suites/blas_routines.hpp"

#include <dlfcn.h>

#include <complex>

#include "perf_test/suites/require.hpp"

std::vector<blas_routine> blas_routines() {
  return {{"copy", 2, 0},  {"swap", 2, 0},  {"scal", 1, 0}, {"axpy", 2, 0},
          {"axpby", 2, 0}, {"rot", 2, 0},   {"dot", 2, 0},  {"nrm2", 1, 0},
          {"asum", 1, 0},  {"iamax", 1, 0}, {"gemv", 2, 1}, {"gemv_t", 2, 1},
          {"ger", 2, 1},   {"trsv", 1, 1},  {"trsm", 0, 2}, {"gemm", 0, 2}};
}

namespace {

// Of size 1, so that no repetition overflows, and not 1 itself, for which a peer may do nothing.
constexpr double cosine = 0.6, sine = 0.8;
constexpr int column_major = 102, plain = 111, transposed = 112;

template <class T>
struct facts {
  using part = T;
  using scalar = T;
  static constexpr T alpha = -1, one = 1;
  static scalar pass(const T &x) { return x; }
};

template <class Part>
struct facts<std::complex<Part>> {
  using part = Part;
  using scalar = const void *;
  static constexpr std::complex<Part> alpha{Part(cosine), Part(sine)}, one{1};
  static scalar pass(const std::complex<Part> &x) { return &x; }
};

// The type of the function is that of the arguments.
template <class Result = void, class... Arguments>
Result call(void *function, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
}

template <class T>
std::function<void()> loop_of(void *library, const std::string &r, const blas_operands &o) {
  using F = facts<T>;
  using part = typename F::part;
  constexpr bool is_complex = sizeof(T) != sizeof(part);
  const std::string real = dtype_is_single(o.dtype) ? "s" : "d", letter = !is_complex   ? real
                                                                          : real == "s" ? "c"
                                                                                        : "z";
  std::string name = letter + (r == "gemv_t" ? "gemv" : r);
  if (r == "iamax") name = "i" + letter + "amax";
  if (is_complex && (r == "nrm2" || r == "asum")) name = real + name;
  if (is_complex)
    name = r == "dot"   ? name + "c_sub"
           : r == "ger" ? name + "u"
           : r == "rot" ? letter + real + r
                        : name;
  void *const f = library ? dlsym(library, ("cblas_" + name).c_str()) : nullptr;
  if (!f) return {};

  const int n = o.n;
  const int64_t size = int64_t{n} * n;
  const auto alpha = F::pass(F::alpha);
  T *const a = reinterpret_cast<T *>(o.a), *const x = reinterpret_cast<T *>(o.x),
           *const y = reinterpret_cast<T *>(o.y), *const out = reinterpret_cast<T *>(o.out);
  const auto each = [count = o.count](auto step) -> std::function<void()> {
    return [=] {
      for (int64_t b = 0; b < count; b++) step(b);
    };
  };
  if (r == "copy" || r == "swap")
    return each([=](int64_t b) { call(f, n, x + b * n, 1, y + b * n, 1); });
  if (r == "scal") return each([=](int64_t b) { call(f, n, alpha, y + b * n, 1); });
  if (r == "axpy") return each([=](int64_t b) { call(f, n, alpha, x + b * n, 1, y + b * n, 1); });
  if (r == "axpby")
    return each([=](int64_t b) { call(f, n, alpha, x + b * n, 1, alpha, y + b * n, 1); });
  if (r == "rot")
    return each(
        [=](int64_t b) { call(f, n, x + b * n, 1, y + b * n, 1, part(cosine), part(sine)); });
  if (r == "dot" && is_complex)
    return each([=](int64_t b) { call(f, n, x + b * n, 1, y + b * n, 1, out + b); });
  if (r == "dot")
    return each([=](int64_t b) { out[b] = call<part>(f, n, x + b * n, 1, y + b * n, 1); });
  if (r == "iamax")
    return each(
        [=](int64_t b) { reinterpret_cast<int64_t *>(out)[b] = call<int>(f, n, x + b * n, 1); });
  if (r == "ger")
    return each([=](int64_t b) {
      call(f, column_major, n, n, alpha, x + b * n, 1, y + b * n, 1, a + b * size, n);
    });
  if (r == "trsv")
    return each([=](int64_t b) {
      call(f, column_major, WEFT_LOWER, plain, WEFT_NON_UNIT, n, a + b * size, n, y + b * n, 1);
    });
  if (r == "trsm")
    return each([=](int64_t b) {
      call(f, column_major, WEFT_LEFT, WEFT_LOWER, plain, WEFT_NON_UNIT, n, n, alpha, a + b * size,
           n, y + b * size, n);
    });
  if (r == "gemm")  // as LAPACK's updates do, with alpha = -1 and beta = 1
    return each([=](int64_t b) {
      call(f, column_major, plain, plain, n, n, n, alpha, a + b * size, n, a + b * size, n,
           F::pass(F::one), y + b * size, n);
    });
  if (r == "nrm2" || r == "asum")
    return each(
        [=](int64_t b) { reinterpret_cast<part *>(out)[b] = call<part>(f, n, x + b * n, 1); });
  return each([=, how = r == "gemv" ? plain : transposed](int64_t b) {
    call(f, column_major, how, n, n, alpha, a + b * size, n, x + b * n, 1, alpha, y + b * n, 1);
  });
}

}  // namespace

std::function<void()> loop_over(void *library, const std::string &routine, const blas_operands &o) {
  if (o.dtype == WEFT_F32) return loop_of<float>(library, routine, o);
  if (o.dtype == WEFT_F64) return loop_of<double>(library, routine, o);
  return (o.dtype == WEFT_CF32 ? loop_of<std::complex<float>>
                               : loop_of<std::complex<double>>)(library, routine, o);
}

std::function<void()> call_of_weft(weft_space *space, const std::string &r,
                                   const blas_operands &o) {
  const bool is_complex = dtype_is_complex(o.dtype);
  const weft_scalar alpha = is_complex ? weft_complex(cosine, sine) : weft_real(-1);
  const weft_view a = weft_batch(o.a, o.dtype, WEFT_HOST, WEFT_COLUMN_MAJOR, o.count, o.n, o.n),
                  t = weft_transpose(a);
  const weft_view b = weft_batch(o.y, o.dtype, WEFT_HOST, WEFT_COLUMN_MAJOR, o.count, o.n, o.n);
  const weft_view x = weft_matrix(o.x, o.dtype, WEFT_HOST, WEFT_ROW_MAJOR, o.count, o.n),
                  y = weft_matrix(o.y, o.dtype, WEFT_HOST, WEFT_ROW_MAJOR, o.count, o.n);
  const weft_view out = weft_vector(o.out,
                                    r == "iamax" ? WEFT_I64
                                    : r == "dot" ? o.dtype
                                                 : weft_real_part(x).dtype,
                                    WEFT_HOST, o.count);
  if (r == "copy") return [=] { require(weft_copy(space, x, y)); };
  if (r == "swap") return [=] { require(weft_swap(space, x, y)); };
  if (r == "scal") return [=] { require(weft_scal(space, alpha, y)); };
  if (r == "axpy") return [=] { require(weft_axpy(space, alpha, x, y)); };
  if (r == "axpby") return [=] { require(weft_axpby(space, alpha, x, alpha, y)); };
  if (r == "rot")
    return [=] { require(weft_rot(space, x, y, weft_real(cosine), weft_real(sine))); };
  if (r == "dot") return [=] { require(weft_dotc(space, x, y, out)); };
  if (r == "nrm2") return [=] { require(weft_nrm2(space, x, out)); };
  if (r == "asum") return [=] { require(weft_asum(space, x, out)); };
  if (r == "iamax") return [=] { require(weft_iamax(space, x, out)); };
  if (r == "gemv") return [=] { require(weft_gemv(space, alpha, a, x, alpha, y)); };
  if (r == "gemv_t") return [=] { require(weft_gemv(space, alpha, t, x, alpha, y)); };
  if (r == "ger") return [=] { require(weft_ger(space, alpha, x, y, a)); };
  if (r == "trsv") return [=] { require(weft_trsv(space, WEFT_LOWER, WEFT_NON_UNIT, a, y)); };
  if (r == "gemm")
    return [=, a = weft_select(a, 0, 0), c = weft_select(b, 0, 0)] {
      require(weft_gemm(space, alpha, a, a, weft_real(1), c));
    };
  return [=] { require(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_NON_UNIT, alpha, a, b)); };
}
