// Races grouped calls and plans against MKL's cblas_?gemm_batch and a loop over LIBXSMM's kernels,
// on groups of mixed sizes and one thread.
// usage: weft-grouped-bench [folder of the peers] [Google Benchmark's flags]
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <weft/cblas.h>
#include <weft/weft.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <memory>
#include <random>

#include "perf_test/peers/contestant.hpp"
#include "perf_test/peers/libraries.hpp"
#include "perf_test/reporting/race_report.hpp"

namespace {

constexpr int rounds = 9;
constexpr double turn_seconds = 0.02;
constexpr int least_groups = 16;
constexpr size_t least_bytes = 384 << 10;

weft_space *space;
void *mkl;
bool all_right = true;

// Column-major matrices, each operand's end to end. A group's m, n and k are drawn separately,
// from 2 up.
template <class Real>
struct batch {
  int parts;
  std::vector<int> m, n, k, counts;
  std::vector<weft_gemm_group> groups;
  std::vector<Real> values[3];
  std::vector<void *> pointers[3];
  double flops = 0;

  batch(weft_dtype dtype, int largest, int count)
      : parts(static_cast<int>(weft_dtype_size(dtype) / sizeof(Real))) {
    std::minstd_rand random;  // NOLINT(cert-*): the same batch in every run
    const auto matrix = [&](int64_t rows, int64_t columns) {
      const int64_t extents[] = {rows, columns}, strides[] = {1, rows};
      return weft_view_wrap(nullptr, dtype, WEFT_HOST, 2, extents, strides);
    };
    std::vector<size_t> starts[3];
    while (groups.size() < least_groups ||
           (values[0].size() + values[1].size() + values[2].size()) * sizeof(Real) < least_bytes) {
      for (auto *side : {&m, &n, &k})
        side->push_back(2 + static_cast<int>(random() % (largest - 1)));
      counts.push_back(count);
      groups.push_back({count,
                        matrix(m.back(), k.back()),
                        matrix(k.back(), n.back()),
                        matrix(m.back(), n.back()),
                        {}});
      flops += 2.0 * parts * parts * m.back() * n.back() * k.back() * count;
      const int sizes[] = {m.back() * k.back(), k.back() * n.back(), m.back() * n.back()};
      for (int i = 0; i < 3 * count; i++) {
        starts[i % 3].push_back(values[i % 3].size());
        std::generate_n(std::back_inserter(values[i % 3]), sizes[i % 3] * parts,
                        [&] { return static_cast<Real>(static_cast<int>(random() % 9) - 4); });
      }
    }
    for (int o = 0; o < 3; o++)
      for (const size_t start : starts[o]) pointers[o].push_back(&values[o][start]);
  }
};

template <class Real>
std::function<void()> by_weft(const std::shared_ptr<batch<Real>> &x, bool planned) {
  const auto count = static_cast<int64_t>(x->groups.size());
  weft_gemm_plan *made = nullptr;
  if (planned)
    all_right &= weft_gemm_plan_create_grouped(space, count, x->groups.data(), &made) == WEFT_OK;
  return [=, plan = std::shared_ptr<weft_gemm_plan>(made, weft_gemm_plan_destroy),
          ones = std::vector<weft_scalar>(count, weft_real(1))] {
    void *const *a = x->pointers[0].data(), *const *b = x->pointers[1].data(),
                *const *c = x->pointers[2].data();
    all_right &= WEFT_OK == (planned ? weft_gemm_plan_run_grouped(plan.get(), ones.data(), a, b,
                                                                  ones.data(), c)
                                     : weft_gemm_grouped(space, count, x->groups.data(),
                                                         ones.data(), a, b, ones.data(), c));
  };
}

// Empty if it lacks a kernel.
template <class Real>
std::function<void()> by_libxsmm(const std::shared_ptr<batch<Real>> &x) {
  std::vector<bare_kernel> kernels;
  for (size_t g = 0; g < x->groups.size(); g++) {
    gemm_case shape;
    shape.dtype = x->groups[g].c.dtype, shape.m = x->m[g], shape.n = x->n[g], shape.k = x->k[g];
    kernels.push_back(libxsmm_kernel(shape));
    if (!kernels.back()) return {};
  }
  return [=] {
    void *const *a = x->pointers[0].data(), *const *b = x->pointers[1].data(),
                *const *c = x->pointers[2].data();
    for (size_t g = 0; g < kernels.size(); g++) {
      for (int left = x->counts[g]; left > 0; left--) kernels[g](*a++, *b++, *c++);
    }
  };
}

template <class Real>
std::function<void()> by_mkl(const std::shared_ptr<batch<Real>> &x) {
  using list = const void *;
  using function = void(int, list, list, list, list, list, list, list, list, list, list, list, list,
                        list, int, list);
  const std::string name =
      std::string("cblas_") + "sdcz"[2 * (x->parts - 1) + (sizeof(Real) == 8)] + "gemm_batch";
  auto *const gemm = reinterpret_cast<function *>(dlsym(mkl, name.c_str()));
  std::vector<Real> ones(x->groups.size() * x->parts);
  for (size_t i = 0; i < ones.size(); i += x->parts) ones[i] = 1;
  return [=, plain = std::vector<int>(x->groups.size(), CblasNoTrans)] {
    gemm(CblasColMajor, plain.data(), plain.data(), x->m.data(), x->n.data(), x->k.data(),
         ones.data(), x->pointers[0].data(), x->m.data(), x->pointers[1].data(), x->k.data(),
         ones.data(), x->pointers[2].data(), x->m.data(), static_cast<int>(plain.size()),
         x->counts.data());
  };
}

void take_turn(benchmark::State &state, const std::function<void()> &multiply, double flops) {
  multiply();
  while (state.KeepRunning()) multiply();
  state.counters["FLOP/s"] = {flops, benchmark::Counter::kIsIterationInvariantRate};
}

template <class Real>
void race(weft_dtype dtype, int largest, int count, bool planned) {
  const auto x = std::make_shared<batch<Real>>(dtype, largest, count);
  std::vector<std::pair<std::string, std::function<void()>>> contestants = {
      {"weft", by_weft(x, planned)}};
  if (const auto loop = by_libxsmm(x)) contestants.emplace_back("libxsmm", loop);
  if (mkl) contestants.emplace_back("mkl-batch", by_mkl(x));
  std::vector<std::vector<Real>> results;  // exact, since the operands are small integers
  for (const auto &contestant : contestants) {
    std::fill(x->values[2].begin(), x->values[2].end(), 1);
    contestant.second();
    results.push_back(x->values[2]);
    all_right &= results.front() == results.back();
  }
  const std::string prefix = std::string(weft_dtype_name(dtype)) + ":" + std::to_string(largest) +
                             ":each=" + std::to_string(count) + (planned ? ":plan/" : ":call/");
  for (int round = 0; round < rounds; round++) {
    for (const auto &[who, multiply] : contestants) {
      benchmark::RegisterBenchmark((prefix + who).c_str(), take_turn, multiply, x->flops)
          ->UseRealTime()
          ->MinTime(turn_seconds);
    }
  }
}

}  // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  if (weft_space_create("num_threads=1", &space) != WEFT_OK) {
    std::fprintf(stderr, "weft-grouped-bench: %s\n", weft_last_error());
    return 2;
  }
  mkl = load_peer_libraries(argc > 1 ? argv[1] : "").mkl;
  if (mkl) reinterpret_cast<void (*)(int)>(dlsym(mkl, "MKL_Set_Num_Threads"))(1);
  for (const bool planned : {true, false}) {
    for (const int largest : {5, 13, 23}) {
      for (const int count : {1, 16}) {
        race<float>(WEFT_F32, largest, count, planned);
        race<double>(WEFT_F64, largest, count, planned);
        race<double>(WEFT_CF64, largest, count, planned);
      }
    }
  }
  race_report report({"weft", "libxsmm", "mkl-batch"}, race_report::unit::gigaflops);
  benchmark::RunSpecifiedBenchmarks(&report);
  weft_space_destroy(space);
  if (!all_right) std::fprintf(stderr, "weft-grouped-bench: a result was wrong\n");
  return all_right ? 0 : 1;
}
