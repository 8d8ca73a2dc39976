// The kernel language on the host, beside the same work written by hand.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "perf_test/reporting/race_report.hpp"
#include "perf_test/suites/kernel_operands.h"

namespace {

constexpr int rounds = 21;
constexpr double turn_seconds = 0.02;
constexpr int64_t in_level1 = 1536, in_level2 = 16384, in_memory = int64_t{12} << 20;

struct kernel_case {
  const char *name, *settings;
  kernel_contestant *weft, *hand;
  int64_t count, width;
};

const kernel_case cases[] = {
    {"axpy:L1", "serial", by_weft_axpy, by_hand_axpy, in_level1, 1},
    {"axpy:L2", "serial", by_weft_axpy, by_hand_axpy, in_level2, 1},
    {"axpy:memory", "serial", by_weft_axpy, by_hand_axpy, in_memory, 1},
    {"stencil:L2", "serial", by_weft_stencil, by_hand_stencil, in_level2, 128},
    {"stencil:memory", "serial", by_weft_stencil, by_hand_stencil, in_memory, 3072},
    {"stencil-of-views:L2", "serial", by_weft_view_stencil, by_hand_stencil, in_level2, 128},
    {"dot:L1", "serial", by_weft_dot, by_hand_dot, in_level1, 1},
    {"dot:memory", "serial", by_weft_dot, by_hand_dot, in_memory, 1},
    {"dot:memory:threads", "host", by_weft_dot, by_hand_dot, in_memory, 1},
    {"team-dots-of-100:L2", "serial", by_weft_row_dots, by_hand_row_dots, 16000, 100},
    {"max:L1", "serial", by_weft_largest, by_hand_largest, in_level1, 1},
    {"scan:L2", "serial", by_weft_running_sum, by_hand_running_sum, in_level2, 1},
    {"launch", "serial", by_weft_nothing, by_hand_nothing, 1024, 1},
    {"launch:threads", "host", by_weft_nothing, by_hand_nothing, 1024, 1},
    {"shuffle-sum-of-32", "serial", by_weft_warp_sum, by_hand_warp_sum, 32, 1},
    {"stiffness:4", "serial", by_weft_stiffness, by_hand_stiffness, 2 * in_level2, 5},
    {"stiffness:5", "serial", by_weft_stiffness, by_hand_stiffness, 2 * in_level2, 6},
    {"stiffness:6", "serial", by_weft_stiffness, by_hand_stiffness, 2 * in_level2, 7},
    {"stiffness:7", "serial", by_weft_stiffness, by_hand_stiffness, 2 * in_level2, 8},
    {"stiffness-by-gemm:4", "serial", by_weft_stiffness_by_gemm, by_hand_stiffness, 2 * in_level2,
     5},
    {"stiffness-by-gemm:5", "serial", by_weft_stiffness_by_gemm, by_hand_stiffness, 2 * in_level2,
     6},
    {"stiffness-by-gemm:6", "serial", by_weft_stiffness_by_gemm, by_hand_stiffness, 2 * in_level2,
     7},
    {"stiffness-by-gemm:7", "serial", by_weft_stiffness_by_gemm, by_hand_stiffness, 2 * in_level2,
     8},
    {"gemm:5:constant", "serial", by_weft_constant_products, by_hand_products, in_level2, 5},
    {"gemm:8:constant", "serial", by_weft_constant_products, by_hand_products, in_level2, 8},
    {"gemm:5", "serial", by_weft_products, by_hand_products, in_level2, 5},
    {"gemm:8", "serial", by_weft_products, by_hand_products, in_level2, 8},
    {"gemm:11", "serial", by_weft_products, by_hand_products, in_level2, 11},
    {"gemm:16", "serial", by_weft_products, by_hand_products, in_level2, 16},
    {"complex-3x3:gemm", "serial", by_weft_links_by_gemm, by_hand_links, in_level2, 3},
    {"complex-3x3:mul_add", "serial", by_weft_links_by_mul_add, by_hand_links, in_level2, 3},
    {"complex-3x3:mul_plain", "serial", by_weft_links_by_mul_plain, by_hand_links, in_level2, 3},
    {"complex-3x3:mul", "serial", by_weft_links_by_mul, by_hand_links, in_level2, 3},
    {"call:gemv:complex-3x3", "serial", by_weft_link_vectors, by_hand_link_vectors, 2 * in_level2,
     3},
    {"call:dot:interleaved-4", "serial", by_weft_interleaved_dots, by_hand_interleaved_dots,
     2 * in_level2, 4},
    {"call:dot:interleaved-8", "serial", by_weft_interleaved_dots, by_hand_interleaved_dots,
     2 * in_level2, 8},
    {"call:axpy:interleaved-4", "serial", by_weft_interleaved_axpys, by_hand_interleaved_axpys,
     2 * in_level2, 4},
    {"call:axpy:interleaved-8", "serial", by_weft_interleaved_axpys, by_hand_interleaved_axpys,
     2 * in_level2, 8}};

bool all_right = true;

// Small whole numbers, so that every order of arithmetic gives the same result.
class arena {
 public:
  explicit arena(const kernel_case &c) : shape(&c), size_(c.count) {
    if (weft_space_create(c.settings, &space) != WEFT_OK ||
        weft_view_allocate(space, c.name, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 1,
                           std::vector<int64_t>{3 * size_ + 2 * gap}.data(), &all_) != WEFT_OK) {
      std::fprintf(stderr, "weft-kernel-bench: %s\n", weft_last_error());
      std::exit(2);
    }
    auto *x = static_cast<double *>(all_.data);
    operands = {2, x, x + size_ + gap, x + 2 * (size_ + gap), c.count, c.width};
  }
  arena(const arena &) = delete;
  arena &operator=(const arena &) = delete;
  ~arena() {
    weft_view_free(space, all_);
    weft_space_destroy(space);
  }

  std::vector<double> result_of(kernel_contestant *contestant) {
    auto *all = static_cast<double *>(all_.data);
    std::minstd_rand random;  // NOLINT(cert-msc*): both contestants get the same numbers
    for (int64_t i = 0; i < all_.extents[0]; i++) all[i] = static_cast<double>(random() % 17) - 8;
    all_right &= contestant(space, &operands) == WEFT_OK;
    return {all, all + all_.extents[0]};
  }

  const kernel_case *shape;
  weft_space *space = nullptr;
  kernel_operands operands = {};

 private:
  static constexpr int64_t gap = 136;  // so that x and y are not a whole number of pages apart
  int64_t size_;
  weft_view all_ = {};
};

std::unique_ptr<arena> current;

void take_turn(benchmark::State &state, const kernel_case *c, kernel_contestant *contestant) {
  if (!current || current->shape != c) {
    current.reset();
    current = std::make_unique<arena>(*c);
    if (current->result_of(c->weft) != current->result_of(c->hand)) {
      std::fprintf(stderr, "the results of %s differ\n", c->name);
      all_right = false;
    }
  }
  for (auto _ : state) contestant(current->space, &current->operands);  // NOLINT(*DeadStores)
}

}  // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  for (const kernel_case &c : cases) {
    for (int turn = 0; turn < 2 * rounds; turn++) {
      const std::string name = std::string(c.name) + (turn % 2 ? "/hand" : "/weft");
      benchmark::RegisterBenchmark(name.c_str(), take_turn, &c, turn % 2 ? c.hand : c.weft)
          ->UseRealTime()
          ->MinTime(turn_seconds);
    }
  }
  race_report report({"weft", "hand"}, race_report::unit::nanoseconds);
  benchmark::RunSpecifiedBenchmarks(&report);
  current.reset();
  return all_right ? 0 : 1;
}
