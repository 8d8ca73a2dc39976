// MKL's solvers: LAPACK in a loop, the strided batches, and the compact form with its packing.
#include <dlfcn.h>

#include <algorithm>

#include "perf_test/suites/solver_case.hpp"

namespace {

constexpr int column_major = 102, lower = 122;

// A function whose name has the type's letter in place of '?'.
struct function {
  function(const solver_case &s, std::string name) {
    std::replace(name.begin(), name.end(), '?', s.dtype == WEFT_F32 ? 's' : 'd');
    address = dlsym(solver_mkl, name.c_str());
    if (!address) throw std::runtime_error("MKL has no " + name);
  }

  template <class... Arguments>
  int operator()(Arguments... arguments) const {
    return reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
  }

  void *address;
};

// Everything that Fortran takes by address.
template <class Real>
struct batch {
  explicit batch(const solver_operands &in)
      : n(in.shape.n),
        k(in.shape.columns),
        count(in.shape.count),
        size(n * n),
        sides(n * k),
        room(8 * size + 200 * n),
        work(room),
        wholes(8 * n + 8),
        a(static_cast<Real *>(in.a.data)),
        b(static_cast<Real *>(in.b.data)),
        left(static_cast<Real *>(in.left.data)),
        right(static_cast<Real *>(in.right.data)),
        values(static_cast<Real *>(in.values.data)),
        pivots(static_cast<int *>(in.pivots.data)),
        info(static_cast<int *>(in.info.data)) {}

  int n, k, count, size, sides, room;
  std::vector<Real> work;
  std::vector<int> wholes;
  Real *a, *b, *left, *right, *values;
  int *pivots, *info;
};

template <class Real, class Step>
solver_run in_loop(const solver_operands &in, const weft_view &result, Step step) {
  return {[step, all = batch<Real>(in)]() mutable {
            batch<Real> &x = all;
            Real *const a = x.a, *const b = x.b, *const left = x.left, *const right = x.right,
                        *const values = x.values;
            int *const pivots = x.pivots;
            for (int i = 0; i < x.count; i++) {
              step(x);
              x.a += x.size, x.b += x.sides, x.left += x.size, x.right += x.size, x.values += x.n,
                  x.pivots += x.n;
            }
            x.a = a, x.b = b, x.left = left, x.right = right, x.values = values, x.pivots = pivots;
          },
          result};
}

template <class Real>
solver_run strided(const solver_operands &in, const weft_view &result) {
  const solver_case &s = in.shape;
  return {[of = s.of, x = batch<Real>(in), getrf = function(s, "?getrf_batch_strided"),
           getrs = function(s, "?getrs_batch_strided"),
           getri = function(s, "?getri_oop_batch_strided")] {
            getrf(&x.n, &x.n, x.a, &x.n, &x.size, x.pivots, &x.n, &x.count, x.info);
            if (of == routine::solve)
              getrs("N", &x.n, &x.k, x.a, &x.n, &x.size, x.pivots, &x.n, x.b, &x.n, &x.sides,
                    &x.count, x.info);
            if (of == routine::inverse)
              getri(&x.n, x.a, &x.n, &x.size, x.pivots, &x.n, x.left, &x.n, &x.size, &x.count,
                    x.info);
          },
          result};
}

template <class Real>
solver_run compact(const solver_operands &in) {
  const solver_case &s = in.shape;
  const int format = function(s, "mkl_get_format_compact")();
  std::vector<Real *> pointers(s.count);
  for (int i = 0; i < s.count; i++)
    pointers[i] = static_cast<Real *>(in.a.data) + int64_t{i} * s.n * s.n;
  const int padding = 1 + 15 / s.count;
  void *const packed = in.allocate(s.dtype, s.n, int64_t{s.n} * (padding + 1)).data;
  void *const taus = in.allocate(s.dtype, s.n, padding + 1).data;
  const bool is_qr = s.of == routine::r;
  return {[=, x = batch<Real>(in), pack = function(s, "mkl_?gepack_compact"),
           factor = function(s, is_qr ? "mkl_?geqrf_compact" : "mkl_?potrf_compact"),
           unpack = function(s, "mkl_?geunpack_compact")]() mutable {
            pack(column_major, x.n, x.n, pointers.data(), x.n, packed, x.n, format, x.count);
            if (is_qr)
              factor(column_major, x.n, x.n, packed, x.n, taus, x.work.data(), x.room, x.info,
                     format, x.count);
            if (!is_qr) factor(column_major, lower, x.n, packed, x.n, x.info, format, x.count);
            unpack(column_major, x.n, x.n, pointers.data(), x.n, packed, x.n, format, x.count);
          },
          in.a};
}

template <class Real>
std::vector<solver_run> ways_of(const solver_operands &in) {
  const auto find = [&in](const char *name) { return function(in.shape, name); };
  const function getrf = find("?getrf"), geqrf = find("?geqrf");
  using one = batch<Real>;
  const auto loop = [&in](const weft_view &result, auto step) {
    return in_loop<Real>(in, result, step);
  };
  const auto lu = [getrf](one &x) { getrf(&x.n, &x.n, x.a, &x.n, x.pivots, x.info); };
  const auto r = [geqrf](one &x) {
    geqrf(&x.n, &x.n, x.a, &x.n, x.values, x.work.data(), &x.room, x.info);
  };
  switch (in.shape.of) {
    case routine::lu:
      return {loop(in.a, lu), strided<Real>(in, in.a)};
    case routine::solve:
      return {loop(in.b, [f = find("?gesv")](
                             one &x) { f(&x.n, &x.k, x.a, &x.n, x.pivots, x.b, &x.n, x.info); }),
              strided<Real>(in, in.b)};
    case routine::inverse:
      return {loop(in.a,
                   [lu, f = find("?getri")](one &x) {
                     lu(x), f(&x.n, x.a, &x.n, x.pivots, x.work.data(), &x.room, x.info);
                   }),
              strided<Real>(in, in.left)};
    case routine::cholesky:
      return {loop(in.a, [f = find("?potrf")](one &x) { f("L", &x.n, x.a, &x.n, x.info); }),
              compact<Real>(in)};
    case routine::qr:
      return {loop(in.a, [r, f = find("?orgqr")](one &x) {
        r(x), f(&x.n, &x.n, &x.n, x.a, &x.n, x.values, x.work.data(), &x.room, x.info);
      })};
    case routine::r:
      return {loop(in.a, r), compact<Real>(in)};
    case routine::eigh:
      return {loop(in.values,
                   [f = find("?syev")](one &x) {
                     f("V", "L", &x.n, x.a, &x.n, x.values, x.work.data(), &x.room, x.info);
                   }),
              loop(in.values, [f = find("?syevd"), wholes = 8 * in.shape.n + 8](one &x) {
                f("V", "L", &x.n, x.a, &x.n, x.values, x.work.data(), &x.room, x.wholes.data(),
                  &wholes, x.info);
              })};
    case routine::svd:
      return {loop(in.values,
                   [f = find("?gesvd")](one &x) {
                     f("S", "S", &x.n, &x.n, x.a, &x.n, x.values, x.left, &x.n, x.right, &x.n,
                       x.work.data(), &x.room, x.info);
                   }),
              loop(in.values, [f = find("?gesdd")](one &x) {
                f("S", &x.n, &x.n, x.a, &x.n, x.values, x.left, &x.n, x.right, &x.n, x.work.data(),
                  &x.room, x.wholes.data(), x.info);
              })};
    default:
      return {{[x = one(in), f = find("?trsm_batch_strided"), alpha = Real{1}] {
                 f("L", "L", "N", "N", &x.n, &x.k, &alpha, x.a, &x.n, &x.size, x.b, &x.n, &x.sides,
                   &x.count);
               },
               in.b}};
  }
}

}  // namespace

std::vector<solver_run> solver_by_mkl(const solver_operands &in) {
  if (!solver_mkl) return {};
  function(in.shape, "MKL_Set_Num_Threads")(1);
  return in.shape.dtype == WEFT_F32 ? ways_of<float>(in) : ways_of<double>(in);
}
