// Times batched GEMM, alone or in a race against the peers. It exits with 77 if its cases need a
// GPU and there is none.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <sstream>
#include <stdexcept>

#include "perf_test/reporting/race_report.hpp"
#include "perf_test/suites/gemm_by_weft.hpp"

namespace {

// Short turns in many rounds share the machine's changing speed fairly among the contestants.
constexpr int race_rounds = 9;
constexpr double turn_seconds = 0.02;
constexpr int long_rounds = 5, gpu_calls_per_wait = 2;
const char *const yardstick = "copy", *const own_f32 = "weft-f32";

// Whether one call is so long that its time is steady.
bool is_long(const gemm_case &shape) { return shape.on_gpu || shape.flops() > 2e9; }

// The case in hand. Only one has its operands in memory at a time.
struct arena {
  const gemm_case *shape;
  space_handle space;
  gemm_operands data;
  weft_gemm_info info{};

  explicit arena(const gemm_case &s)
      : shape(&s),
        space(open_space((s.on_gpu ? "cuda" : "num_threads=" + std::to_string(s.threads)) +
                         s.settings)),
        data(space.get(), s) {
    require(describe_product(space.get(), s, data, &info));
  }
};
std::unique_ptr<arena> current;
bool all_right = true;

product prepare_weft(const gemm_case &shape, const gemm_operands &data) {
  return product_by_weft(data.space(), shape, data);
}

void take_turn(benchmark::State &state, const gemm_case *shape, const contestant *who) {
  if (!current || current->shape != shape) {
    current.reset();
    current = std::make_unique<arena>(*shape);
  }
  const product multiply = who->prepare(*shape, current->data);
  if (!multiply) {
    state.SkipWithError("not supported");
    return;
  }
  current->data.predict(current->info);
  multiply();
  if (who->name != yardstick && who->name != own_f32 && !current->data.as_predicted()) {
    std::fprintf(stderr, "%s got %s wrong\n", who->name.c_str(), shape->name.c_str());
    all_right = false;
    state.SkipWithError("wrong result");
    return;
  }
  const int calls = shape->on_gpu ? gpu_calls_per_wait : 1;
  if (shape->on_gpu || !is_long(*shape)) multiply();  // checking has disturbed the caches
  require(weft_fence(current->space.get()));
  for (auto _ : state) {  // NOLINT(*DeadStores)
    for (int call = 0; call < calls; call++) multiply();
    if (shape->on_gpu) require(weft_fence(current->space.get()));
  }
  state.counters["FLOP/s"] = {shape->flops() * calls,
                              benchmark::Counter::kIsIterationInvariantRate};
}

void print_usage() {
  std::printf(
      "usage: weft-gemm-bench [--race] [--peers=FOLDER] [--only=PEER,...] [SUITE | CASE]...\n"
      "  --race          take turns with the peers, and print ratios\n"
      "  --peers=FOLDER  where libmkl_rt, libdnnl, libopenblas and libblis are\n"
      "  --only=PEER,... race these peers alone, or none; weft-f32 is Weft on f32 operands\n"
      "%sGoogle Benchmark's --benchmark_* flags and the WEFT_ variables apply.\n",
      case_syntax);
}

struct options {
  bool race = false;
  std::string peers, only;
  std::vector<gemm_case> cases;
};

options parse_options(int argc, char **argv) {
  const int all_threads = weft_space_num_threads(open_space("").get());
  options parsed;
  for (int i = 1; i < argc; i++) {
    const std::string word = argv[i];
    if (word == "--race") {
      parsed.race = true;
    } else if (word.rfind("--peers=", 0) == 0 || word.rfind("--only=", 0) == 0) {
      (word[2] == 'p' ? parsed.peers : parsed.only) = word.substr(word.find('=') + 1);
    } else {
      for (const gemm_case &shape : parse_cases(word, all_threads)) parsed.cases.push_back(shape);
    }
  }
  if (parsed.cases.empty()) parsed.cases = parse_cases("cache", all_threads);
  for (const gemm_case &shape : parsed.cases) {
    if (shape.on_gpu == parsed.cases.front().on_gpu) continue;
    throw std::invalid_argument(
        "gpu cases have peers of their own, so give them a run of their own");
  }
  return parsed;
}

// A peer that was asked for and is missing would flatter the ratio, so it is an error.
std::vector<contestant> named_peers(const std::vector<contestant> &found, const std::string &list) {
  std::vector<contestant> named;
  std::istringstream names(list);
  for (std::string name; std::getline(names >> std::ws, name, ',');) {
    const auto peer = std::find_if(found.begin(), found.end(),
                                   [&](const contestant &each) { return each.name == name; });
    if (peer != found.end()) {
      named.push_back(*peer);
    } else if (name != "none") {
      std::string message = "--only: found no peer called \"" + name + "\"; give none";
      for (const contestant &each : found) message += ", " + each.name;
      throw std::invalid_argument(message);
    }
  }
  return named;
}

std::vector<contestant> gather_contestants(const options &chosen) {
  std::vector<contestant> contestants = {{"weft", prepare_weft}};
  if (!chosen.race) return contestants;
  const bool on_gpu = chosen.cases.front().on_gpu;
  std::vector<contestant> peers;
  if (on_gpu) {
#ifdef WEFT_HAS_CUBLAS
    peers = load_gpu_peers();
#endif
  } else {
    peers = linked_peers();
    for (const contestant &peer : load_blas_peers(chosen.peers)) peers.push_back(peer);
  }
  if (!chosen.only.empty() && !on_gpu) peers.push_back({own_f32, product_in_f32});
  if (!chosen.only.empty()) peers = named_peers(peers, chosen.only);
  contestants.insert(contestants.end(), peers.begin(), peers.end());
  if (on_gpu) contestants.push_back({yardstick, copy_of_as_many_bytes});
  return contestants;
}

void run(const options &chosen) {
  const std::vector<contestant> contestants = gather_contestants(chosen);
  for (const gemm_case &shape : chosen.cases) {
    const int rounds = !chosen.race ? 1 : is_long(shape) ? long_rounds : race_rounds;
    for (int round = 0; round < rounds; round++) {
      for (const contestant &who : contestants) {
        const bool is_peer = &who != &contestants.front() && who.name != yardstick;
        if (is_peer && who.is_for_interleaved != shape.interleaved) continue;
        auto *turn = benchmark::RegisterBenchmark((shape.name + "/" + who.name).c_str(), take_turn,
                                                  &shape, &who);
        turn->UseRealTime();
        if (chosen.race) turn->MinTime(turn_seconds);
      }
    }
  }
  std::vector<std::string> names;
  names.reserve(contestants.size());
  for (const contestant &who : contestants) names.push_back(who.name);
  race_report report(names, race_report::unit::gigaflops, names.back() == yardstick);
  for (const gemm_case &shape : chosen.cases) report.make_room_for(shape.name);
  chosen.race ? benchmark::RunSpecifiedBenchmarks(&report) : benchmark::RunSpecifiedBenchmarks();
  current.reset();
}

}  // namespace

int main(int argc, char **argv) {
  if (argc > 1 && (argv[1] == std::string("--help") || argv[1] == std::string("-h"))) {
    print_usage();
    return 0;
  }
  benchmark::Initialize(&argc, argv);
  try {
    const options chosen = parse_options(argc, argv);
    if (chosen.cases.front().on_gpu && lacks_gpu()) return no_gpu;
    run(chosen);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "weft-gemm-bench: %s; see --help\n", error.what());
    return 2;
  }
  return all_right ? 0 : 1;
}
