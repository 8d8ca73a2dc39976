// Races the calls of <weft/solvers.h>, and weft_trsm, against their peers. --help has the usage.
#include <benchmark/benchmark.h>

#include <chrono>
#include <cmath>
#include <map>

#include "perf_test/peers/libraries.hpp"
#include "perf_test/reporting/race_report.hpp"
#include "perf_test/suites/race_main.hpp"
#include "perf_test/suites/solver_case.hpp"

namespace {

constexpr int rounds = 5, trials = 5;
constexpr double turn_seconds = 0.005;

const char usage[] =
    R"(usage: weft-solver-bench [--peers=FOLDER | --alone] [suite or case]...

Times batches of small column-major matrices on one core, or on a GPU. The inputs are restored off
the clock, so a peer may work in place. Each peer takes the quickest of its ways.
  suites  lu, solve, inverse, cholesky, qr, r (QR without Q), eigh, svd:
                      f32 and f64 at orders 2 to 32; the default is all of these
          large       the same routines at orders 33 to 256
          trsm        orders 5 to 11, with 1 to 4 right-hand sides
          gpu
  a case  lu:f64:8    a routine, f32 or f64, and an order; then any of :k=4 for the right-hand
                      sides, :batch=100 and :gpu, in that order
It also takes Google Benchmark's flags.)";

bool has_peers = true;

std::vector<solver_run> by_weft(const solver_operands &in) {
  const routine of = in.shape.of;
  const auto call = [&in, of] {
    switch (of) {
      case routine::lu:
        return weft_lu(in.space, in.a, in.pivots, in.info);
      case routine::solve:
        return weft_solve(in.space, in.a, in.b, in.x, in.info);
      case routine::inverse:
        return weft_inverse(in.space, in.a, in.left, in.info);
      case routine::cholesky:
        return weft_cholesky(in.space, WEFT_LOWER, in.a, in.info);
      case routine::qr:
        return weft_qr(in.space, in.a, in.left, in.right, in.info);
      case routine::r:
        return weft_qr(in.space, in.a, weft_none(), in.right, in.info);
      case routine::eigh:
        return weft_eigh(in.space, WEFT_LOWER, in.a, in.values, in.left, in.info);
      case routine::svd:
        return weft_svd(in.space, in.a, in.left, in.values, in.right, in.info);
      default:
        return weft_trsm(in.space, WEFT_LEFT, WEFT_LOWER, WEFT_NON_UNIT, weft_real(1), in.a, in.b);
    }
  };
  const weft_view results[] = {in.a,     in.x,      in.left,   in.a, in.left,
                               in.right, in.values, in.values, in.b};
  return {{[call] { require(call()); }, results[static_cast<int>(of)]}};
}

std::vector<solver_run> by_eigen(const solver_operands &in) {
  if (in.shape.n > largest_eigen_order || !solver_by_eigen[in.shape.n]) return {};
  return solver_by_eigen[in.shape.n](in);
}

using entrant = std::pair<const char *, solver_contestant *>;

std::vector<entrant> entrants_on(bool is_gpu) {
  if (!is_gpu)
    return {{"weft", by_weft},
            {"mkl", solver_by_mkl},
            {"eigen", by_eigen},
            {"by-hand", solver_by_hand}};
#if WEFT_HAS_CUSOLVER
  return {{"weft", by_weft}, {"nvidia", solver_by_nvidia}};
#else
  return {{"weft", by_weft}};
#endif
}

double seconds_of(const solver_operands &in, const std::function<void()> &run) {
  in.restore();
  const auto before = std::chrono::steady_clock::now();
  run();
  if (in.shape.is_gpu) require(weft_fence(in.space));
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - before).count();
}

// A few random matrices are ill-conditioned, so one element in a hundred may differ.
bool agree(const std::vector<double> &x, const std::vector<double> &y, weft_dtype dtype) {
  size_t others = 0;
  for (size_t e = 0; e < x.size(); e++)
    others += !(std::abs(x[e] - y[e]) <= (dtype == WEFT_F32 ? 1e-2 : 1e-8) * (y[e] + 1e-2));
  return others <= x.size() / 100;
}

// A case's operands are made at its first turn, and last until the next case's.
struct race {
  explicit race(const solver_case &shape) : in(shape) {
    std::vector<double> ours;
    for (const auto &[who, prepare] : entrants_on(shape.is_gpu)) {
      double best = 1e9;
      if (!has_peers && prepare != by_weft) continue;
      for (const solver_run &way : prepare(in)) {
        for (const weft_view &v : {in.x, in.left, in.right, in.values})
          require(weft_fill(in.space, weft_real(NAN), v));
        for (int trial = 0; trial < trials; trial++) {
          const double seconds = seconds_of(in, way.run);
          if (seconds < best) best = seconds, contestants[who] = way.run;
        }
        if (prepare == by_weft) ours = in.moduli(way.result);
        if (!agree(in.moduli(way.result), ours, shape.dtype))
          throw std::runtime_error(shape.name + ": the result of " + who +
                                   " is not Weft's, or is NaN");
      }
    }
  }

  solver_operands in;
  std::map<std::string, std::function<void()>> contestants;
};

std::unique_ptr<race> current;

void take_turn(benchmark::State &state, const solver_case &shape, const char *who) {
  if (!current || current->in.shape.name != shape.name) {
    current.reset();
    current = std::make_unique<race>(shape);
  }
  const std::function<void()> &run = current->contestants[who];
  if (!run) return state.SkipWithError("absent");
  seconds_of(current->in, run);
  while (state.KeepRunning()) state.SetIterationTime(seconds_of(current->in, run));
  state.counters["FLOP/s"] = {current->in.flops(), benchmark::Counter::kIsIterationInvariantRate};
}

std::vector<std::string> all_routines() {
  return {"lu", "solve", "inverse", "cholesky", "qr", "r", "eigh", "svd"};
}

void add_cases(const std::vector<std::string> &of, const std::vector<int> &orders,
               const std::string &rest, std::vector<solver_case> &cases) {
  for (const std::string &name : of) {
    for (const char *type : {":f32:", ":f64:"}) {
      for (const int n : orders) cases.emplace_back((name + type + std::to_string(n)).append(rest));
    }
  }
}

void add_suite_or_case(const std::string &word, std::vector<solver_case> &cases) {
  const std::vector<std::string> routines = all_routines();
  if (word == "large") return add_cases(routines, {33, 48, 64, 65, 128, 256}, "", cases);
  if (word == "gpu")
    return add_cases({"lu", "solve", "inverse", "cholesky", "r", "eigh", "svd"}, {3, 8, 32}, ":gpu",
                     cases);
  if (word == "trsm") {
    for (const char *sides : {":k=1", ":k=2", ":k=4"}) add_cases({word}, {5, 8, 11}, sides, cases);
  } else if (std::count(routines.begin(), routines.end(), word)) {
    add_cases({word}, {2, 3, 4, 5, 6, 8, 12, 16, 24, 32}, "", cases);
  } else {
    cases.emplace_back(word);
  }
}

int run(const std::vector<std::string> &words) {
  std::vector<solver_case> cases;
  std::string folder;
  for (const std::string &word : words) {
    if (word.rfind("--peers=", 0) == 0) {
      folder = word.substr(word.find('=') + 1);
    } else if (word == "--alone") {
      has_peers = false;
    } else {
      add_suite_or_case(word, cases);
    }
  }
  for (const std::string &name : cases.empty() ? all_routines() : std::vector<std::string>())
    add_suite_or_case(name, cases);
  const bool is_gpu = cases[0].is_gpu;
  if (is_gpu && lacks_gpu()) return no_gpu;
  if (!is_gpu) solver_mkl = load_peer_libraries(folder).mkl;
  std::vector<std::string> names;
  for (const entrant &who : entrants_on(is_gpu)) names.emplace_back(who.first);
  race_report report(names, race_report::unit::gigaflops);
  for (const solver_case &shape : cases) {
    if (shape.is_gpu != is_gpu)
      throw std::runtime_error("cases for the GPU and for the host need separate runs");
    for (size_t turn = 0; turn < rounds * names.size(); turn++) {
      const char *who = entrants_on(is_gpu)[turn % names.size()].first;
      benchmark::RegisterBenchmark((shape.name + "/" + who).c_str(), take_turn, shape, who)
          ->UseManualTime()
          ->MinTime(turn_seconds);
    }
  }
  benchmark::RunSpecifiedBenchmarks(&report);
  return 0;
}

}  // namespace

int main(int argc, char **argv) {
  return run_race("weft-solver-bench", usage, argc, argv, run, current);
}
