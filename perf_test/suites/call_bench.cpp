// The cost of one small product, where the checks and the choice of path are most of the time.
// usage: weft-call-bench [folder of the peers] [Google Benchmark's flags]
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <weft/cblas.h>
#include <weft/weft.h>

#include <algorithm>
#include <iterator>
#include <numeric>
#include <random>
#include <vector>

#include "perf_test/peers/libraries.hpp"

namespace {

constexpr int side = 4;
void *mkl;

// C += A B in f64, with every element of A and B 1, so each product adds `side` to all of C.
struct one_product : benchmark::Fixture {
  void SetUp(benchmark::State &state) override {
    std::fill(std::begin(a), std::end(a), 1);
    std::fill(std::begin(b), std::end(b), 1);
    std::fill(std::begin(c), std::end(c), 0);
    if (weft_space_create(nullptr, &space) != WEFT_OK) state.SkipWithError(weft_last_error());
  }
  void TearDown(benchmark::State &state) override {
    const auto expected = static_cast<double>(state.iterations() * side);
    if (std::count(std::begin(c), std::end(c), expected) != std::end(c) - std::begin(c)) {
      state.SkipWithError("wrong result");
    }
    weft_space_destroy(space);
  }

  weft_space *space = nullptr;
  alignas(64) double a[side * side] = {}, b[side * side] = {}, c[side * side] = {};

  static weft_view view(const double *data) {
    return weft_matrix(data, WEFT_F64, WEFT_HOST, WEFT_COLUMN_MAJOR, side, side);
  }
};

// NOLINTBEGIN(*DeadStores): the library's way to write a timed loop
BENCHMARK_F(one_product, weft_gemm)(benchmark::State &state) {
  const weft_view av = view(a), bv = view(b), cv = view(c);
  for (auto _ : state) weft_gemm(space, weft_real(1), av, bv, weft_real(1), cv);
}

BENCHMARK_F(one_product, weft_gemm_and_new_views)(benchmark::State &state) {
  for (auto _ : state) weft_gemm(space, weft_real(1), view(a), view(b), weft_real(1), view(c));
}

BENCHMARK_F(one_product, plan)(benchmark::State &state) {
  weft_gemm_plan *plan = nullptr;
  weft_gemm_plan_create(space, view(a), view(b), view(c), &plan);
  for (auto _ : state) weft_gemm_plan_run(plan, weft_real(1), a, b, weft_real(1), c);
  weft_gemm_plan_destroy(plan);
}

BENCHMARK_F(one_product, cblas_dgemm)(benchmark::State &state) {
  for (auto _ : state) {
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, a, side, b, side, 1,
                c, side);
  }
}

// MKL's generated code for the same product, with no checks at all.
BENCHMARK_F(one_product, mkl_jit)(benchmark::State &state) {
  if (!mkl) return state.SkipWithError("no MKL");
  void *jitter = nullptr;
  reinterpret_cast<int (*)(void **, int, int, int, int, int, int, double, int, int, double, int)>(
      dlsym(mkl, "mkl_cblas_jit_create_dgemm"))(&jitter, CblasColMajor, CblasNoTrans, CblasNoTrans,
                                                side, side, side, 1, side, side, 1, side);
  using kernel_type = void(void *, const void *, const void *, void *);
  kernel_type *const kernel =
      reinterpret_cast<kernel_type *(*)(void *)>(dlsym(mkl, "mkl_jit_get_dgemm_ptr"))(jitter);
  for (auto _ : state) kernel(jitter, a, b, c);
  reinterpret_cast<int (*)(void *)>(dlsym(mkl, "mkl_jit_destroy"))(jitter);
}

// Every f64 shape with sides up to 47, once each and in a random order.
void distinct_shapes(benchmark::State &state) {
  constexpr int64_t longest = 47;
  std::vector<double> x(longest * longest, 1), c(x.size());
  std::vector<int64_t> shapes(longest * longest * longest);
  std::iota(shapes.begin(), shapes.end(), 0);
  std::shuffle(shapes.begin(), shapes.end(), std::minstd_rand());  // NOLINT(cert-*)
  weft_space *space = nullptr;
  weft_space_create("serial", &space);
  while (state.KeepRunningBatch(static_cast<int64_t>(shapes.size()))) {
    for (const int64_t shape : shapes) {
      const int64_t m = 1 + shape % longest, n = 1 + shape / longest % longest,
                    k = 1 + shape / longest / longest;
      const auto view = [](const double *data, int64_t rows, int64_t columns) {
        return weft_matrix(data, WEFT_F64, WEFT_HOST, WEFT_COLUMN_MAJOR, rows, columns);
      };
      if (weft_gemm(space, weft_real(1), view(x.data(), m, k), view(x.data(), k, n), weft_real(1),
                    view(c.data(), m, n)) != WEFT_OK)
        state.SkipWithError(weft_last_error());
    }
  }
  if (c[0] != static_cast<double>(shapes.size()) * (longest + 1) / 2)
    state.SkipWithError("wrong result");
  weft_space_destroy(space);
}
BENCHMARK(distinct_shapes)->Iterations(1);
// NOLINTEND(*DeadStores)

}  // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  mkl = load_peer_libraries(argc > 1 ? argv[1] : "").mkl;
  benchmark::RunSpecifiedBenchmarks();
}
