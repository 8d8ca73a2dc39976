// The time that making a sparsity takes for each block, which should not grow with their number.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>

#include "perf_test/suites/sparse_case.hpp"

namespace {

constexpr int row_length = 10, trials = 5;

weft_view view_of(const std::vector<int32_t> &list) {
  return weft_vector(list.data(), WEFT_I32, WEFT_HOST, static_cast<int64_t>(list.size()));
}

void print_least_time(int blocks, const std::function<weft_status(weft_sparsity **)> &make) {
  std::chrono::duration<double, std::nano> least = std::chrono::hours(1);
  weft_sparsity_info info{};
  for (int trial = 0; trial < trials; trial++) {
    weft_sparsity *made = nullptr;
    const auto start = std::chrono::steady_clock::now();
    require(make(&made));
    least = std::min<decltype(least)>(least, std::chrono::steady_clock::now() - start);
    require(weft_sparsity_describe(made, &info));
    weft_sparsity_destroy(made);
  }
  std::printf(" %8.1f ns %4.1f B", least.count() / blocks,
              static_cast<double>(info.bytes) / blocks);
}

}  // namespace

// The columns are random, and the pairs come in a random order.
void time_sparsities() {
  weft_space *space = nullptr;
  require(weft_space_create("host", &space));
  std::printf("%9s %18s %18s %18s\n", "blocks", "from starts", "from pairs", "transposed");
  for (int blocks = 100000; blocks <= 10000000; blocks *= 10) {
    const int count = blocks / row_length;
    std::minstd_rand random;  // NOLINT(cert-*): the same in every run
    std::vector<int32_t> starts(count + 1), rows(blocks), columns(blocks);
    for (int i = 0; i <= count; i++) starts[i] = i * row_length;
    for (auto *list : {&rows, &columns})
      for (int32_t &index : *list) index = static_cast<int32_t>(random() % count);
    const auto from_starts = [&](weft_sparsity **made) {
      return weft_sparsity_create(space, view_of(starts), weft_none(), view_of(columns), made);
    };
    weft_sparsity *original = nullptr;
    require(from_starts(&original));
    std::printf("%9d", blocks);
    print_least_time(blocks, from_starts);
    print_least_time(blocks, [&](weft_sparsity **made) {
      return weft_sparsity_create_from_pairs(space, 0, count, view_of(rows), view_of(columns),
                                             made);
    });
    print_least_time(blocks, [&](weft_sparsity **made) {
      return weft_sparsity_create_transposed(space, original, count, made);
    });
    std::printf("\n");
    weft_sparsity_destroy(original);
  }
  weft_space_destroy(space);
}
