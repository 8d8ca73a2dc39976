// Level 1 on narrow types beside the same call on a 32-bit type, and the exact sum beside
// weft_reduce.
#include <benchmark/benchmark.h>
#include <weft/weft.h>

#include <functional>
#include <random>
#include <string>
#include <vector>

#include "perf_test/reporting/race_report.hpp"
#include "perf_test/suites/require.hpp"

namespace {

constexpr int rounds = 7;
constexpr double turn_seconds = 0.004;
constexpr int64_t in_cache = 48 << 10, in_memory = 12 << 20;  // elements

weft_space *space;
alignas(64) double memory[2][in_memory + 136];

using call = std::function<weft_status(weft_view x, weft_view y)>;

void take_turn(benchmark::State &state, const call &run, weft_dtype dtype, int64_t length) {
  static std::vector<double> values;
  std::mt19937_64 random;  // NOLINT(cert-*): the same operands in every turn
  while (values.size() < in_memory) values.push_back(std::normal_distribution<>()(random));
  static std::vector<int8_t> bytes(values.begin(), values.end());
  const weft_view x = weft_vector(memory[0], dtype, WEFT_HOST, length),
                  y = weft_vector(memory[1], dtype, WEFT_HOST, length);
  const bool is_integer = dtype == WEFT_I8 || dtype == WEFT_I16 || dtype == WEFT_I32;
  for (const weft_view &v : {x, y}) {
    require(weft_deep_copy(space, v,
                           is_integer ? weft_vector(bytes.data(), WEFT_I8, WEFT_HOST, length)
                                      : weft_vector(values.data(), WEFT_F64, WEFT_HOST, length)));
  }
  while (state.KeepRunningBatch(length / 1024)) require(run(x, y));
}

void race(const std::string &name, const call &run, weft_dtype dtype, const call &usual,
          weft_dtype usual_dtype) {
  for (const auto &[place, length] : {std::pair("cache", in_cache), {"memory", in_memory}}) {
    const std::string prefix = name + ":" + weft_dtype_name(dtype) + ":" + place + "/";
    for (int round = 0; round < rounds; round++) {
      benchmark::RegisterBenchmark((prefix + "weft").c_str(), take_turn, run, dtype, length)
          ->UseRealTime()
          ->MinTime(turn_seconds);
      benchmark::RegisterBenchmark((prefix + "usual").c_str(), take_turn, usual, usual_dtype,
                                   length)
          ->UseRealTime()
          ->MinTime(turn_seconds);
    }
  }
}

weft_view result(weft_dtype dtype) {
  static int64_t room;
  return weft_vector(&room, dtype, WEFT_HOST, 1);
}

call reduction(weft_reduce_op op) {
  return [op](weft_view x, weft_view) {
    return weft_reduce(space, op, x, result(op == WEFT_ARGMAX ? WEFT_I64 : x.dtype));
  };
}

}  // namespace

int main(int argc, char **argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  require(weft_space_create("serial", &space));
  const std::pair<const char *, call> of_reals[] = {
      {"scal", [](weft_view x, weft_view) { return weft_scal(space, weft_real(-1), x); }},
      {"axpy", [](weft_view x, weft_view y) { return weft_axpy(space, weft_real(0x1p-10), x, y); }},
      {"rot",
       [](weft_view x, weft_view y) { return weft_rot(space, x, y, weft_real(0), weft_real(1)); }},
      {"dot", [](weft_view x, weft_view y) { return weft_dot(space, x, y, result(WEFT_F32)); }},
      {"nrm2", [](weft_view x, weft_view) { return weft_nrm2(space, x, result(WEFT_F32)); }},
      {"iamax", [](weft_view x, weft_view) { return weft_iamax(space, x, result(WEFT_I64)); }}};
  for (const auto &[name, run] : of_reals) {
    for (const weft_dtype dtype : {WEFT_F16, WEFT_BF16}) race(name, run, dtype, run, WEFT_F32);
  }
  for (const auto &[name, op] :
       {std::pair("sum", WEFT_SUM), {"max", WEFT_MAX}, {"argmax", WEFT_ARGMAX}}) {
    for (const weft_dtype dtype : {WEFT_F16, WEFT_BF16})
      race(name, reduction(op), dtype, reduction(op), WEFT_F32);
    for (const weft_dtype dtype : {WEFT_I8, WEFT_I16})
      race(name, reduction(op), dtype, reduction(op), WEFT_I32);
  }
  const call exactly = [](weft_view x, weft_view) {
    weft_exact_sum sum = {};
    return weft_exact_sum_add(space, x, &sum);
  };
  for (const weft_dtype dtype : {WEFT_F32, WEFT_F64})
    race("exact-sum", exactly, dtype, reduction(WEFT_SUM), dtype);
  race_report report({"weft", "usual"}, race_report::unit::nanoseconds);
  benchmark::RunSpecifiedBenchmarks(&report);
  weft_space_destroy(space);
} catch (const std::exception &error) {
  std::fprintf(stderr, "weft-types-bench: %s\n", error.what());
  return 1;
}
