// Complex elementwise operations on one core in cache, beside MKL's vector math and the C library.
// usage: weft-elementwise-bench [folder of libmkl_rt] [--benchmark_* flags]
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <weft/weft.h>

#include <algorithm>
#include <complex>
#include <cstdio>
#include <functional>
#include <limits>
#include <random>

#include "perf_test/peers/libraries.hpp"
#include "perf_test/reporting/race_report.hpp"

namespace {

constexpr int count = 4096, rounds = 9;
constexpr double turn_seconds = 0.01;
constexpr long long high_accuracy = 2;  // VML_HA

weft_space *space;
void *mkl;
bool all_right = true;

template <class Real>
struct operands {
  using number = std::complex<Real>;
  alignas(64) number x[count], y[count], ones[count], out[count], expected[count];
};

template <class Real>
operands<Real> data;

template <class Real>
void fill() {
  std::minstd_rand random;  // NOLINT(cert-*): the same operands in every run
  std::uniform_real_distribution<Real> part(-4, 4);
  for (int i = 0; i < count; i++) {
    data<Real>.x[i] = {part(random), part(random)};
    data<Real>.y[i] = {part(random), part(random)};
    data<Real>.ones[i] = 1;
  }
}

// The C library's answer is the check of the others'.
template <class Real>
void take_turn(benchmark::State &state, const std::function<void()> &run,
               const std::function<void()> &by_libc) {
  operands<Real> &d = data<Real>;
  std::fill(d.out, d.out + count, 0);
  by_libc();
  std::copy(d.out, d.out + count, d.expected);
  std::fill(d.out, d.out + count, 0);
  run();
  for (int i = 0; i < count; i++) {
    all_right &= std::abs(d.out[i] - d.expected[i]) <=
                 8 * std::numeric_limits<Real>::epsilon() * std::abs(d.expected[i]);
  }
  while (state.KeepRunningBatch(count)) run();
}

// `each` gives one result, of a type that says whether that is real.
template <class Real, class Each>
void race(const std::string &name, int op, const char *in_mkl, Each each) {
  operands<Real> &d = data<Real>;
  using result = decltype(each(d.x[0], d.y[0]));
  const bool is_single = sizeof(Real) == 4;
  const weft_dtype dtype = is_single ? WEFT_CF32 : WEFT_CF64,
                   part = is_single ? WEFT_F32 : WEFT_F64;
  const weft_view x = weft_vector(d.x, dtype, WEFT_HOST, count),
                  y = weft_vector(d.y, dtype, WEFT_HOST, count);
  const weft_view out =
      weft_vector(d.out, sizeof(result) == sizeof(Real) ? part : dtype, WEFT_HOST, count);
  void *const function =
      mkl ? dlsym(mkl, (std::string(is_single ? "vmc" : "vmz") + in_mkl).c_str()) : nullptr;

  const std::function<void()> by_weft = [=] {
    all_right &=
        (op < WEFT_ADD ? weft_unary(space, static_cast<weft_unary_op>(op), x, out)
                       : weft_binary(space, static_cast<weft_binary_op>(op), x, y, out)) == WEFT_OK;
  };
  const std::function<void()> by_libc = [&, each] {
    for (int i = 0; i < count; i++) reinterpret_cast<result *>(d.out)[i] = each(d.x[i], d.y[i]);
    benchmark::ClobberMemory();
  };
  // It has no complex reciprocal but a division of ones.
  const std::function<void()> by_mkl = [&, op, function] {
    using unary = void(int, const void *, void *, long long);
    using binary = void(int, const void *, const void *, void *, long long);
    if (op > WEFT_RECIPROCAL && op < WEFT_ADD)
      return reinterpret_cast<unary *>(function)(count, d.x, d.out, high_accuracy);
    reinterpret_cast<binary *>(function)(count, op == WEFT_RECIPROCAL ? d.ones : d.x,
                                         op == WEFT_RECIPROCAL ? d.x : d.y, d.out, high_accuracy);
  };
  for (int round = 0; round < rounds; round++) {
    for (const auto &[who, run] :
         {std::pair("weft", by_weft), {"mkl", by_mkl}, {"libc", by_libc}}) {
      if (who == std::string("mkl") && !function) continue;
      const std::string label = std::string(weft_dtype_name(dtype)) + ":" + name + "/" + who;
      benchmark::RegisterBenchmark(label.c_str(), take_turn<Real>, run, by_libc)
          ->UseRealTime()
          ->MinTime(turn_seconds);
    }
  }
}

template <class Real>
void race_all() {
  using z = std::complex<Real>;
  fill<Real>();
  race<Real>("reciprocal", WEFT_RECIPROCAL, "Div", [](z x, z /*y*/) { return z(1) / x; });
  race<Real>("div", WEFT_DIV, "Div", [](z x, z y) { return x / y; });
  race<Real>("mul", WEFT_MUL, "Mul", [](z x, z y) { return x * y; });
  race<Real>("sqrt", WEFT_SQRT, "Sqrt", [](z x, z /*y*/) { return std::sqrt(x); });
  race<Real>("exp", WEFT_EXP, "Exp", [](z x, z /*y*/) { return std::exp(x); });
  race<Real>("log", WEFT_LOG, "Ln", [](z x, z /*y*/) { return std::log(x); });
  race<Real>("abs", WEFT_ABS, "Abs", [](z x, z /*y*/) { return std::abs(x); });
  race<Real>("sin", WEFT_SIN, "Sin", [](z x, z /*y*/) { return std::sin(x); });
  race<Real>("asin", WEFT_ASIN, "Asin", [](z x, z /*y*/) { return std::asin(x); });
}

}  // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  if (weft_space_create("serial", &space) != WEFT_OK)
    return std::fprintf(stderr, "%s\n", weft_last_error()), 2;
  setenv("MKL_THREADING_LAYER", "SEQUENTIAL", 1);
  mkl = load_peer_libraries(argc > 1 ? argv[1] : "").mkl;
  race_all<float>();
  race_all<double>();
  race_report report({"weft", "mkl", "libc"}, race_report::unit::nanoseconds);
  benchmark::RunSpecifiedBenchmarks(&report);
  weft_space_destroy(space);
  if (!all_right) std::fprintf(stderr, "weft-elementwise-bench: a result was wrong\n");
  return all_right ? 0 : 1;
}
