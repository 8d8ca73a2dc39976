// Levels 1 and 2 and trsm on one core, beside a loop over MKL's and OpenBLAS's. A case is named
// routine:type:n, and is a batch of 384 KiB; or routine:type:long, one problem of that size; or
// routine:type:huge, one of 96 MiB. Two more kinds time small calls. In routine:type:n:cblas Weft
// too is a loop over the standard's name, on 16 KiB, and routine:type:n:one repeats one problem.
// usage: weft-blas-bench [folder of the peers] [--benchmark_* flags]
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <random>
#include <utility>

#include "perf_test/peers/libraries.hpp"
#include "perf_test/reporting/race_report.hpp"
#include "perf_test/suites/blas_routines.hpp"

namespace {

constexpr int rounds = 7;
constexpr double turn_seconds = 0.004;
constexpr int64_t loop_bytes = 16 << 10, cache_bytes = 384 << 10, huge_bytes = 96 << 20;

weft_space *space;
void *checker;  // a peer, or else the system's BLAS
bool all_right = true;

// The operands lie one after another, each on a cache line.
struct problem {
  const blas_routine *routine;
  blas_operands operands;
  int64_t bytes;
};
alignas(4096) char memory[2 * huge_bytes + cache_bytes];

problem lay_out(const blas_routine &r, weft_dtype dtype, int64_t n, int64_t bytes) {
  const auto size = static_cast<int64_t>(weft_dtype_size(dtype));
  if (n == 0)
    n = r.matrices ? std::llround(std::sqrt(bytes / size / r.matrices) / 8) * 8
                   : bytes / size / r.vectors;
  const int64_t count = std::max<int64_t>(bytes / (size * n * (r.vectors + r.matrices * n)), 1);
  char *next = memory;
  const auto take = [&](int64_t elements) {
    return std::exchange(next, next + (elements * count * size + 63) / 64 * 64 + 1088);
  };
  const blas_operands o = {dtype,   static_cast<int>(n),
                           count,   take(r.matrices ? n * n : 0),
                           take(n), take(r.matrices > 1 ? n * n : n),
                           take(2)};
  return {&r, o, next - memory};
}

// A triangle is nearly the identity, so that solving again and again stays in range.
template <class Part>
void fill(const problem &p) {
  const blas_operands &o = p.operands;
  Part *const all = reinterpret_cast<Part *>(memory);
  std::minstd_rand random;  // NOLINT(cert-*): the same operands in every turn
  for (size_t i = 0; i < p.bytes / sizeof(Part); i++)
    all[i] = static_cast<Part>(random()) * Part(0x1p-30) - 1;
  if (p.routine->name.compare(0, 3, "trs") != 0) return;
  const int64_t parts = dtype_is_complex(o.dtype) ? 2 : 1;
  for (int64_t i = 0; i < o.count * o.n * o.n * parts; i++) all[i] *= Part(1e-6);
  for (int64_t i = 0; i < o.count * o.n; i++) all[(i * o.n + i % o.n) * parts] = -1;
}

template <class Part>
void check(const problem &p, const std::function<void()> &run) {
  const std::function<void()> by_checker = loop_over(checker, p.routine->name, p.operands);
  const Part *const found = reinterpret_cast<Part *>(memory);
  fill<Part>(p);
  if (!by_checker || p.bytes > 4 * cache_bytes) return;
  by_checker();
  const std::vector<Part> expected(found, found + p.bytes / sizeof(Part));
  fill<Part>(p);
  run();
  const double tolerance = p.routine->name == "iamax" ? 0
                                                      : std::numeric_limits<Part>::epsilon() *
                                                            (8 + std::sqrt(p.operands.n) * 8);
  for (size_t i = 0; i < expected.size(); i++) {
    all_right &= std::abs(found[i] - expected[i]) <= tolerance * (1 + std::abs(expected[i]));
  }
}

void take_turn(benchmark::State &state, const problem &p, const std::function<void()> &run) {
  static const std::function<void()> *last;  // the library calls again until it has timed enough
  const weft_dtype dtype = p.operands.dtype;
  if (std::exchange(last, &run) != &run)
    (dtype == WEFT_F32 || dtype == WEFT_CF32 ? check<float> : check<double>)(p, run);
  while (state.KeepRunningBatch(p.operands.count)) run();
}

// Weft's turn is a loop over `weft_cblas`, unless that is null.
void race(const problem &p, const std::string &size, const peer_libraries &peers,
          void *weft_cblas = nullptr) {
  const std::string &routine = p.routine->name;
  const std::function<void()> by_weft = weft_cblas ? loop_over(weft_cblas, routine, p.operands)
                                                   : call_of_weft(space, routine, p.operands);
  const std::string prefix = routine + ":" + weft_dtype_name(p.operands.dtype) + ":" + size + "/";
  for (int round = 0; round < rounds; round++) {
    for (const auto &[who, run] : {std::pair("weft", by_weft),
                                   {"mkl", loop_over(peers.mkl, routine, p.operands)},
                                   {"openblas", loop_over(peers.openblas, routine, p.operands)}}) {
      if (run)
        benchmark::RegisterBenchmark((prefix + who).c_str(), take_turn, p, run)
            ->UseRealTime()
            ->MinTime(turn_seconds);
    }
  }
}

}  // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  if (weft_space_create("serial", &space) != WEFT_OK)
    return std::fprintf(stderr, "%s\n", weft_last_error()), 2;
  setenv("MKL_THREADING_LAYER", "SEQUENTIAL", 1);
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  setenv("WEFT_NUM_THREADS", "1", 1);
  const peer_libraries peers = load_peer_libraries(argc > 1 ? argv[1] : "");
  checker = peers.mkl        ? peers.mkl
            : peers.openblas ? peers.openblas
                             : load_library("", "libblas.so.3");
  void *const weft_cblas = load_library("", WEFT_CBLAS_FILE);  // null in a static build
  const std::vector<blas_routine> routines = blas_routines();  // the cases point to them
  for (const blas_routine &routine : routines) {
    for (const weft_dtype dtype : {WEFT_F32, WEFT_F64, WEFT_CF32, WEFT_CF64}) {
      for (const int n : {4, 8, 16, 32, 64}) {
        if (weft_cblas)
          race(lay_out(routine, dtype, n, loop_bytes), std::to_string(n) + ":cblas", peers,
               weft_cblas);
      }
      race(lay_out(routine, dtype, 4, 0), "4:one", peers);
      if (routine.name == "gemm") continue;  // weft-gemm-bench has its batches
      for (const int n : {3, 8, 13, 32})
        race(lay_out(routine, dtype, n, cache_bytes), std::to_string(n), peers);
      race(lay_out(routine, dtype, 0, cache_bytes), "long", peers);
      if (routine.name != "trsm") race(lay_out(routine, dtype, 0, huge_bytes), "huge", peers);
    }
  }
  race_report report({"weft", "mkl", "openblas"}, race_report::unit::nanoseconds);
  benchmark::RunSpecifiedBenchmarks(&report);
  weft_space_destroy(space);
  if (!checker)
    std::fprintf(stderr, "weft-blas-bench: no other BLAS was found to check the results\n");
  if (!all_right) std::fprintf(stderr, "weft-blas-bench: a result was wrong\n");
  return all_right ? 0 : 1;
}
