// The kernel language, elementwise operations and levels 1 and 2 on a GPU, beside CUB and a plain
// copy. It exits with 77 if there is no GPU. usage: weft-gpu-bench [MiB in each array]
// [--benchmark_* flags]
#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "perf_test/reporting/race_report.hpp"
#include "perf_test/suites/kernel_operands.h"

namespace {

#ifdef WEFT_HAS_CUB
constexpr int rounds = 7, calls_per_wait = 10;
#else  // on the simulator, which shows only that the results are right
constexpr int rounds = 1, calls_per_wait = 1;
#endif
constexpr double turn_seconds = 0.05;
constexpr int64_t usual_mebibytes = 1024, most_mebibytes = 4096, width = 1024;

weft_space *space;
weft_view x, y, z, out;
int64_t bytes;

void require(bool good, const char *what) {
  if (good) return;
  std::fprintf(stderr, "weft-gpu-bench: %s\n", what);
  std::exit(1);
}

void require(weft_status status) { require(status == WEFT_OK, weft_last_error()); }

weft_status by_copy(weft_space *on, const kernel_operands * /*a*/) {
  return weft_deep_copy(on, y, x);
}

weft_status by_transposing(weft_space *on, const kernel_operands *a) {
  return weft_deep_copy(
      on, weft_matrix(a->y, WEFT_F64, WEFT_DEVICE, WEFT_COLUMN_MAJOR, a->count / width, width),
      weft_matrix(a->x, WEFT_F64, WEFT_DEVICE, WEFT_ROW_MAJOR, a->count / width, width));
}

weft_view as(weft_view v, weft_dtype dtype) {
  return weft_vector(v.data, dtype, WEFT_DEVICE,
                     v.extents[0] / static_cast<int64_t>(weft_dtype_size(dtype)));
}

// As complex numbers, x is 1 + i and y is 3 + 3i.
template <weft_dtype Dtype>
weft_status by_reciprocal(weft_space *on, const kernel_operands * /*a*/) {
  return weft_unary(on, WEFT_RECIPROCAL, as(x, Dtype), as(y, Dtype));
}

template <weft_binary_op Op, weft_dtype Dtype>
weft_status by_binary(weft_space *on, const kernel_operands * /*a*/) {
  return weft_binary(on, Op, as(y, Dtype), as(x, Dtype), as(z, Dtype));
}

template <weft_dtype Dtype>
weft_status by_blas_axpy(weft_space *on, const kernel_operands * /*a*/) {
  return weft_axpy(on, weft_real(2), as(x, Dtype), as(y, Dtype));
}

weft_status by_scal(weft_space *on, const kernel_operands * /*a*/) {
  return weft_scal(on, weft_real(-1), as(y, WEFT_F64));
}

template <weft_status (*Call)(weft_space *, weft_view, weft_view)>
weft_status by_reducing(weft_space *on, const kernel_operands * /*a*/) {
  return Call(on, as(x, WEFT_F64), weft_select(as(z, WEFT_F64), 0, 0));
}

// Of the whole arrays, if Length is 0.
template <int64_t Length, weft_dtype Dtype = WEFT_F64>
weft_status by_dots(weft_space *on, const kernel_operands *a) {
  const int64_t length = Length ? Length : a->count, count = a->count / length;
  const auto rows = [&](const double *data) {
    return weft_matrix(data, Dtype, WEFT_DEVICE, WEFT_ROW_MAJOR, count, length);
  };
  return weft_dot(on, rows(a->x), rows(a->y), weft_vector(z.data, Dtype, WEFT_DEVICE, count));
}

// The matrix has `width` columns, if Rows is 0.
template <weft_layout Layout, int64_t Rows = 0>
weft_status by_gemv(weft_space *on, const kernel_operands *a) {
  const int64_t rows = Rows ? Rows : a->count / width, columns = a->count / rows;
  return weft_gemv(on, weft_real(1),
                   weft_matrix(a->x, WEFT_F64, WEFT_DEVICE, Layout, rows, columns),
                   weft_vector(a->y, WEFT_F64, WEFT_DEVICE, columns), weft_real(0),
                   weft_vector(z.data, WEFT_F64, WEFT_DEVICE, rows));
}

// With x all 1 and y all 3, `answer` is then at `index` of `where`.
struct turn {
  std::string name;
  kernel_contestant *contestant;
  weft_dtype dtype;
  int arrays_moved;
  const weft_view *where;
  int64_t index;
  double answer;
};

template <class T>
void check(const turn &t, const kernel_operands &operands) {
  T one = 1, three = 3, found = 0;
  const auto on_host = [&](T *value) {
    return weft_view_wrap(value, t.dtype, WEFT_HOST, 0, nullptr, nullptr);
  };
  require(weft_deep_copy(space, as(x, t.dtype), on_host(&one)));
  require(weft_deep_copy(space, as(y, t.dtype), on_host(&three)));
  for (const weft_view &v : {z, out})
    require(weft_deep_copy(space, as(v, t.dtype), on_host(&found)));
  require(t.contestant(space, &operands) == WEFT_OK,
          (t.name + " failed: " + weft_last_error()).c_str());
  require(weft_deep_copy(space, on_host(&found), weft_select(as(*t.where, t.dtype), 0, t.index)));
  require(found == static_cast<T>(t.answer), (t.name + " is wrong").c_str());
}

void take_turn(benchmark::State &state, const turn &t) {
  const kernel_operands operands = {2,
                                    static_cast<double *>(x.data),
                                    static_cast<double *>(y.data),
                                    static_cast<double *>(out.data),
                                    as(x, t.dtype).extents[0],
                                    width};
  (t.dtype == WEFT_F32 ? check<float> : check<double>)(t, operands);
  for (auto _ : state) {  // NOLINT(*DeadStores)
    for (int call = 0; call < calls_per_wait; call++) t.contestant(space, &operands);
    require(weft_fence(space));
  }
  state.counters["rate"] = {static_cast<double>(bytes) * t.arrays_moved * calls_per_wait,
                            benchmark::Counter::kIsIterationInvariantRate};
}

void race(const std::string &name, turn weft, kernel_contestant *cub) {
  std::vector<turn> turns = {weft, {"copy", by_copy, WEFT_F64, 2, &y, 0, 1}};
  weft.name = "cub";
  weft.contestant = cub;
  if (cub) turns.push_back(weft);
  for (int round = 0; round < rounds; round++) {
    for (turn t : turns) {
      t.name = name + "/" + t.name;
      benchmark::RegisterBenchmark(t.name.c_str(), take_turn, t)
          ->UseRealTime()
          ->MinTime(turn_seconds);
    }
  }
}

weft_view allocate(const char *label, int64_t size) {
  weft_view v;
  require(weft_view_allocate(space, label, WEFT_U8, WEFT_DEVICE, WEFT_ROW_MAJOR, 1, &size, &v));
  return v;
}

}  // namespace

int main(int argc, char **argv) {
  benchmark::Initialize(&argc, argv);
  char *end = nullptr;
  const int64_t mebibytes = argc > 1 ? std::strtoll(argv[1], &end, 10) : usual_mebibytes;
  require(argc <= 2 && (!end || !*end) && mebibytes >= 1 && mebibytes <= most_mebibytes,
          "give the MiB in each array, from 1 to 4096");
  const weft_status opened = weft_space_create("cuda,device_id=0", &space);
  if (opened == WEFT_ERROR_UNSUPPORTED && std::strstr(weft_last_error(), "no GPU")) {
    std::printf("skipped: %s\n", weft_last_error());
    return 77;
  }
  require(opened);
  bytes = mebibytes << 20;
  x = allocate("x", bytes), y = allocate("y", bytes), z = allocate("z", bytes),
  out = allocate("out", bytes / 32);
  const int64_t count = bytes / 8;
  const auto total = static_cast<double>(count);

#ifdef WEFT_HAS_CUB
  kernel_contestant *const cub[] = {by_cub_sum_f64, by_cub_sum_f32};
#else
  kernel_contestant *const cub[] = {nullptr, nullptr};
#endif
  race("sum:f64", {"weft", by_weft_sum_f64, WEFT_F64, 1, &out, 0, total}, cub[0]);
  race("sum:f32", {"weft", by_weft_sum_f32, WEFT_F32, 1, &out, 0, 2 * total}, cub[1]);
  race("axpy", {"weft", by_weft_axpy, WEFT_F64, 3, &y, count - 1, 5}, nullptr);
  race("stencil", {"weft", by_weft_stencil, WEFT_F64, 2, &y, width + 1, 0}, nullptr);
  race("scan", {"weft", by_weft_running_sum, WEFT_F64, 2, &y, count - 1, total}, nullptr);
  race("team-dots-of-1024", {"weft", by_weft_row_dots, WEFT_F64, 1, &out, 1, 3 * width}, nullptr);
  race("transposing-copy", {"weft", by_transposing, WEFT_F64, 2, &y, count - 1, 1}, nullptr);
  race("reciprocal:cf32", {"weft", by_reciprocal<WEFT_CF32>, WEFT_F32, 2, &y, 1, -0.5}, nullptr);
  race("reciprocal:cf64", {"weft", by_reciprocal<WEFT_CF64>, WEFT_F64, 2, &y, 1, -0.5}, nullptr);
  race("add:f32", {"weft", by_binary<WEFT_ADD, WEFT_F32>, WEFT_F32, 3, &z, 0, 4}, nullptr);
  race("mul:cf32", {"weft", by_binary<WEFT_MUL, WEFT_CF32>, WEFT_F32, 3, &z, 1, 6}, nullptr);
  race("div:cf32", {"weft", by_binary<WEFT_DIV, WEFT_CF32>, WEFT_F32, 3, &z, 0, 3}, nullptr);
  race("div:cf64", {"weft", by_binary<WEFT_DIV, WEFT_CF64>, WEFT_F64, 3, &z, 0, 3}, nullptr);
  race("weft_axpy", {"weft", by_blas_axpy<WEFT_F64>, WEFT_F64, 3, &y, count - 1, 5}, nullptr);
  race("weft_axpy:f32", {"weft", by_blas_axpy<WEFT_F32>, WEFT_F32, 3, &y, count, 5}, nullptr);
  race("weft_scal", {"weft", by_scal, WEFT_F64, 2, &y, count - 1, -3}, nullptr);
  race("weft_asum", {"weft", by_reducing<weft_asum>, WEFT_F64, 1, &z, 0, total}, nullptr);
  race("weft_nrm2", {"weft", by_reducing<weft_nrm2>, WEFT_F64, 1, &z, 0, std::sqrt(total)},
       nullptr);
  race("weft_dot:f32:4096", {"weft", by_dots<4096, WEFT_F32>, WEFT_F32, 2, &z, 1, 3 * 4096},
       nullptr);
  race("weft_dot", {"weft", by_dots<0>, WEFT_F64, 2, &z, 0, 3 * total}, nullptr);
  race("weft_dot:8", {"weft", by_dots<8>, WEFT_F64, 2, &z, 1, 24}, nullptr);
  race("weft_dot:32", {"weft", by_dots<32>, WEFT_F64, 2, &z, 1, 96}, nullptr);
  race("weft_gemv:rows", {"weft", by_gemv<WEFT_ROW_MAJOR>, WEFT_F64, 1, &z, 1, 3 * width}, nullptr);
  race("weft_gemv:columns", {"weft", by_gemv<WEFT_COLUMN_MAJOR>, WEFT_F64, 1, &z, 1, 3 * width},
       nullptr);
  race("weft_gemv:4096-rows",
       {"weft", by_gemv<WEFT_COLUMN_MAJOR, 4096>, WEFT_F64, 1, &z, 1, 3 * total / 4096}, nullptr);
  race_report report({"weft", "copy", "cub"}, race_report::unit::gigabytes);
  benchmark::RunSpecifiedBenchmarks(&report);

  for (const weft_view &v : {x, y, z, out}) require(weft_view_free(space, v));
  weft_space_destroy(space);
  return 0;
}
