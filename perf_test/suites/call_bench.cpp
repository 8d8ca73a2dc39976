// The cost of one small product, where the checks and the choice of path are most of the time.
#include <benchmark/benchmark.h>
#include <weft/cblas.h>
#include <weft/weft.h>

#include <algorithm>
#include <iterator>

namespace {

constexpr int side = 4;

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
// NOLINTEND(*DeadStores)

}  // namespace

BENCHMARK_MAIN();
