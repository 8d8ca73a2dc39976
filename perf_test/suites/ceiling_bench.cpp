// The two ceilings of a roofline on the host: one core's multiply-adds, and all threads' memory.
#include <benchmark/benchmark.h>
#include <weft/weft.h>

#include <cstdio>

extern "C" {
#include "perf_test/suites/ceiling.h"
}

namespace {

constexpr int64_t elements = 12 << 20;  // two arrays of them are a streamed batch's 192 MiB
weft_space *space;
weft_view x, y;
weft_gemm_info info;

void multiply_adds(benchmark::State &state) {
  for (auto _ : state) state.counters["FLOP/s"] = measure_ceiling(info.isa);  // NOLINT(*DeadStores)
}

// Like a product, it reads more than it writes.
void memory(benchmark::State &state) {
  for (auto _ : state) weft_axpy(space, weft_real(2), x, y);  // NOLINT(*DeadStores)
  state.counters["bytes/s"] = {3.0 * sizeof(double) * elements,
                               benchmark::Counter::kIsIterationInvariantRate};
}

bool prepare() {
  const weft_view one = weft_matrix(nullptr, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 64, 64);
  weft_gemm_plan *plan = nullptr;
  const bool good =
      !weft_space_create("host", &space) && !weft_gemm_plan_create(space, one, one, one, &plan) &&
      !weft_gemm_plan_info(plan, 0, &info) &&
      !weft_view_allocate(space, "x", WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 1, &elements, &x) &&
      !weft_view_mirror(space, "y", x, WEFT_HOST, &y);
  weft_gemm_plan_destroy(plan);
  return good;
}

}  // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  if (!prepare()) return std::fprintf(stderr, "weft-ceiling-bench: %s\n", weft_last_error()), 2;
  benchmark::RegisterBenchmark("multiply-adds", multiply_adds)->Iterations(1)->Repetitions(5);
  benchmark::RegisterBenchmark("memory", memory)->UseRealTime()->MinTime(0.05)->Repetitions(5);
  benchmark::RunSpecifiedBenchmarks();
  weft_view_free(space, x), weft_view_free(space, y);
  weft_space_destroy(space);
  return 0;
}
