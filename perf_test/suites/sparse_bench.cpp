// Races weft_spmv against its peers. --help has the usage.
#include <benchmark/benchmark.h>

#include <chrono>
#include <map>
#include <stdexcept>

#include "perf_test/peers/libraries.hpp"
#include "perf_test/reporting/race_report.hpp"
#include "perf_test/suites/race_main.hpp"
#include "perf_test/suites/sparse_case.hpp"

namespace {

constexpr int rounds = 5;
constexpr double turn_seconds = 0.02, trial_seconds = 0.03;
constexpr double racing_seconds = 0.25;  // that Weft has in each layout to race its variants

const char usage[] =
    R"(usage: weft-sparse-bench [--peers=FOLDER | --alone] [--layout=rows|columns] [suite or case]...

Times y += A x. Each contestant takes the layout that suits it best, unless one is named.
  suites  one, several      in cache, with 1 vector or with 3, 8 and 16; the default is both
          one-streamed, several-streamed, gpu
          setup             alone: the time and memory that making a sparsity takes
  a case  f64:5:stencil     a type (f16, bf16, f32, f64), a block size, and a pattern (stencil,
                            stencil27, irregular); and any of :n=8 for the vectors, :streamed,
                            :gpu, :KiB=1000, :math=tensor and :precision=tf32
It also takes Google Benchmark's flags.)";

std::vector<weft_layout> layouts;
bool has_peers = true;

std::function<void()> by_weft(const sparse_operands &in, weft_layout layout) {
  weft_sparsity *made = nullptr;
  require(weft_sparsity_create(
      in.space, weft_vector(in.starts.data(), WEFT_I32, WEFT_HOST, in.rows + 1), weft_none(),
      weft_vector(in.indices.data(), WEFT_I32, WEFT_HOST, in.starts.back()), &made));
  return [&in, sparsity = std::shared_ptr<weft_sparsity>(made, weft_sparsity_destroy),
          blocks = in.blocks(layout), x = in.vectors(in.x, layout), y = in.vectors(in.y, layout)] {
    require(weft_spmv(in.space, sparsity.get(), weft_real(1), blocks, x, weft_real(1), y));
  };
}

// It reads and writes as many bytes in all as a product must.
std::function<void()> by_device_copy(const sparse_operands &in, weft_layout /*layout*/) {
  int64_t bytes = 4 * (int64_t{in.starts.back()} + in.rows);
  for (const weft_view *v : {&in.values, &in.x, &in.y, &in.y})
    bytes += v->extents[0] * static_cast<int64_t>(weft_dtype_size(v->dtype));
  const int64_t extents[] = {2, bytes / 2};
  const std::shared_ptr<weft_view> both(new weft_view, [&in](weft_view *v) {
    weft_view_free(in.space, *v);
    delete v;
  });
  require(weft_view_allocate(in.space, "a copy", WEFT_U8, WEFT_DEVICE, WEFT_ROW_MAJOR, 2, extents,
                             both.get()));
  return [&in, both] {
    require(weft_deep_copy(in.space, weft_select(*both, 0, 1), weft_select(*both, 0, 0)));
  };
}

struct entrant {
  const char *name;
  sparse_contestant *prepare;
};

// The last is a ceiling.
std::vector<entrant> entrants_on(bool is_gpu) {
  if (!is_gpu) {
    return {{"weft", by_weft},
            {"mkl", sparse_by_mkl},
            {"libxsmm", sparse_by_libxsmm},
            {"by-hand", sparse_by_hand},
            {"memory", sparse_memory_ceiling}};
  }
#if WEFT_HAS_CUSPARSE
  return {{"weft", by_weft}, {"cusparse", sparse_by_cusparse}, {"copy", by_device_copy}};
#else
  return {{"weft", by_weft}, {"copy", by_device_copy}};
#endif
}

// The least time of a call.
double trial(const sparse_operands &in, const std::function<void()> &multiply, double seconds) {
  const auto now = [] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  };
  double least = 1e9;
  const double end = now() + seconds;
  do {
    const double before = now();
    multiply();
    require(weft_fence(in.space));
    least = std::min(least, now() - before);
  } while (now() < end);
  return least;
}

// A case's operands are made at its first turn, and last until the next case's.
struct race {
  explicit race(const sparse_case &shape) : in(shape) {
    const bool is_gpu = shape.where == sparse_case::place::gpu;
    const std::vector<entrant> entrants = entrants_on(is_gpu);
    for (const entrant &who : entrants) {
      if (&who != &entrants.back()) {
        if (has_peers || who.prepare == by_weft)
          enter(who, who.prepare == by_weft && !is_gpu ? racing_seconds : trial_seconds);
      } else if (is_gpu || (shape.where == sparse_case::place::streamed && shape.columns == 1)) {
        contestants[who.name] = who.prepare(in, layouts[0]);
      }
    }
  }

  void enter(const entrant &who, double seconds) {
    double best = 1e9;
    for (const weft_layout layout : layouts) {
      const std::function<void()> multiply = who.prepare(in, layout);
      if (!multiply) continue;
      const double time = trial(in, multiply, seconds);
      if (!in.is_right(multiply, layout))
        throw std::runtime_error(in.shape.name + ": the result of " + who.name + " is wrong");
      if (time < best) best = time, contestants[who.name] = multiply;
    }
  }

  sparse_operands in;
  std::map<std::string, std::function<void()>> contestants;
};

std::unique_ptr<race> current;

void take_turn(benchmark::State &state, const sparse_case &shape, const char *who) {
  if (!current || current->in.shape.name != shape.name) {
    current.reset();
    current = std::make_unique<race>(shape);
  }
  const std::function<void()> &multiply = current->contestants[who];
  if (!multiply) return state.SkipWithError("absent");
  trial(current->in, multiply, 1e-6);
  while (state.KeepRunning()) {
    multiply();
    if (shape.where == sparse_case::place::gpu) require(weft_fence(current->in.space));
  }
  state.counters["FLOP/s"] = {current->in.flops(), benchmark::Counter::kIsIterationInvariantRate};
}

void add_cases(const std::vector<std::string> &types, const std::vector<int> &sides,
               const std::vector<int> &widths, const std::string &rest,
               std::vector<sparse_case> &cases) {
  for (const char *pattern : {":stencil", ":irregular"}) {
    for (const std::string &type : types) {
      for (const int columns : widths) {
        for (const int side : sides) {
          std::string name = type + ":" + std::to_string(side) + pattern;
          if (columns > 1) name += ":n=" + std::to_string(columns);
          cases.emplace_back(name + rest);
        }
      }
    }
  }
}

void add_suite_or_case(const std::string &word, std::vector<sparse_case> &cases) {
  const std::vector<int> sides = {3, 4, 5, 8, 12, 16};
  const std::string rest = word.find("-streamed") != std::string::npos ? ":streamed" : "";
  if (word == "one" || word == "one-streamed")
    return add_cases({"f32", "f64"}, sides, {1}, rest, cases);
  if (word == "several" || word == "several-streamed")
    return add_cases({"f32", "f64"}, sides, {3, 8, 16}, rest, cases);
  if (word != "gpu") return cases.push_back(sparse_case(word));
  add_cases({"f64"}, {3, 5, 16}, {1, 8}, ":gpu", cases);
  add_cases({"f32", "f16", "f32:precision=tf32", "f64:math=tensor"}, {16}, {16}, ":gpu", cases);
}

int run(const std::vector<std::string> &words) {
  std::vector<sparse_case> cases;
  std::string folder;
  layouts = {WEFT_COLUMN_MAJOR, WEFT_ROW_MAJOR};
  for (const std::string &word : words) {
    if (word.rfind("--peers=", 0) == 0) {
      folder = word.substr(word.find('=') + 1);
    } else if (word == "--layout=rows" || word == "--layout=columns") {
      layouts = {word == "--layout=rows" ? WEFT_ROW_MAJOR : WEFT_COLUMN_MAJOR};
    } else if (word == "--alone") {
      has_peers = false;
    } else if (word == "setup") {
      return time_sparsities(), 0;
    } else {
      add_suite_or_case(word, cases);
    }
  }
  if (cases.empty()) add_suite_or_case("one", cases), add_suite_or_case("several", cases);
  const bool is_gpu = cases[0].where == sparse_case::place::gpu;
  if (is_gpu && lacks_gpu()) return no_gpu;
  if (!is_gpu) sparse_mkl = load_peer_libraries(folder).mkl;
  std::vector<std::string> names;
  for (const entrant &who : entrants_on(is_gpu)) names.emplace_back(who.name);
  race_report report(names, race_report::unit::gigaflops, true);
  for (const sparse_case &shape : cases) {
    if ((shape.where == sparse_case::place::gpu) != is_gpu)
      throw std::runtime_error("cases for the GPU and for the host need separate runs");
    report.make_room_for(shape.name);
    for (size_t turn = 0; turn < rounds * names.size(); turn++) {
      const char *who = entrants_on(is_gpu)[turn % names.size()].name;
      benchmark::RegisterBenchmark((shape.name + "/" + who).c_str(), take_turn, shape, who)
          ->UseRealTime()
          ->MinTime(turn_seconds);
    }
  }
  benchmark::RunSpecifiedBenchmarks(&report);
  return 0;
}

}  // namespace

int main(int argc, char **argv) {
  return run_race("weft-sparse-bench", usage, argc, argv, run, current);
}
