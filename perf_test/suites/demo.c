/* Batched GEMM on every space of this build: its speed, its share of the ceiling, and its error. */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#include "perf_test/suites/ceiling.h"

enum { BYTES_PER_THREAD = 384 << 10, TRIALS = 9, CHECKED_ELEMENTS = 2000 };
static const double TRIAL_SECONDS = 0.01;

static void require(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "weft-demo: %s\n", weft_last_error());
  exit(EXIT_FAILURE);
}

static int is_single(weft_dtype dtype) { return dtype == WEFT_F32 || dtype == WEFT_CF32; }
static int64_t parts_of(weft_dtype dtype) {
  return dtype == WEFT_CF32 || dtype == WEFT_CF64 ? 2 : 1;
}

static weft_view random_batch(weft_space *space, weft_dtype dtype, int64_t count, int64_t n) {
  weft_view v;
  require(weft_view_allocate(space, "batch", dtype, WEFT_HOST, WEFT_ROW_MAJOR, 3,
                             (int64_t[]){count, n, n}, &v));
  for (int64_t i = 0; i < count * n * n * parts_of(dtype); i++) {
    const double x = 2 * drand48() - 1;
    if (is_single(dtype)) {
      ((float *)v.data)[i] = (float)x;
    } else {
      ((double *)v.data)[i] = x;
    }
  }
  return v;
}

static long double complex element(weft_view v, int64_t index) {
  long double parts[2] = {0, 0};
  for (int64_t p = 0, at = index * parts_of(v.dtype); p < parts_of(v.dtype); p++, at++) {
    parts[p] = is_single(v.dtype) ? ((float *)v.data)[at] : ((double *)v.data)[at];
  }
  return parts[0] + parts[1] * I;
}

/* The largest |C - A B| / (|A| |B|) in a random sample of C, against long double. */
static double largest_error(weft_view a, weft_view b, weft_view c) {
  const int64_t n = c.extents[1];
  double largest = 0;
  for (int s = 0; s < CHECKED_ELEMENTS; s++) {
    const int64_t matrix = lrand48() % c.extents[0] * n * n, i = lrand48() % n, j = lrand48() % n;
    long double complex sum = 0;
    long double magnitude = 0;
    for (int64_t l = 0; l < n; l++) {
      const long double complex term =
          element(a, matrix + i * n + l) * element(b, matrix + l * n + j);
      sum += term;
      magnitude += cabsl(term);
    }
    const double error = (double)(cabsl(element(c, matrix + i * n + j) - sum) / magnitude);
    if (!(error <= largest)) largest = error;
  }
  return largest;
}

static double best_seconds(weft_gemm_plan *plan, weft_view a, weft_view b, weft_view c) {
  double best = INFINITY;
  for (int trial = 0; trial < TRIALS; trial++) {
    const double start = seconds_now();
    int runs = 0;
    do {
      require(weft_gemm_plan_run(plan, weft_real(1), a.data, b.data, weft_real(0), c.data));
      runs++;
    } while (seconds_now() - start < TRIAL_SECONDS);
    best = fmin(best, (seconds_now() - start) / runs);
  }
  return best;
}

static void show(weft_space *space, weft_dtype dtype, int64_t n) {
  const int64_t matrices = BYTES_PER_THREAD / (3 * n * n * (int64_t)weft_dtype_size(dtype));
  const int64_t count = matrices > 0 ? matrices * weft_space_num_threads(space) : 1;
  const weft_view a = random_batch(space, dtype, count, n),
                  b = random_batch(space, dtype, count, n);
  const weft_view c = random_batch(space, dtype, count, n);
  weft_gemm_plan *plan = NULL;
  weft_gemm_info info;
  require(weft_gemm_plan_create(space, a, b, c, &plan));
  require(weft_gemm_plan_info(plan, 0, &info));

  const double flops = (parts_of(dtype) == 2 ? 8.0 : 2.0) * (double)(count * n * n * n);
  const double speed = flops / best_seconds(plan, a, b, c);
  const double ceiling = measure_ceiling(info.isa) * info.threads * (is_single(dtype) ? 2 : 1);
  printf("%-7s %7d  %-5s %4d %6d  %-7s %-10s %8.1f %7.0f%% %9.1e\n", weft_space_name(space),
         info.threads, weft_dtype_name(dtype), (int)n, (int)count, info.isa, info.path,
         speed * 1e-9, 100 * speed / ceiling, largest_error(a, b, c));

  weft_gemm_plan_destroy(plan);
  require(weft_view_free(space, a));
  require(weft_view_free(space, b));
  require(weft_view_free(space, c));
}

int main(void) {
  static const struct {
    weft_dtype dtype;
    int64_t n;
  } cases[] = {{WEFT_F32, 2},   {WEFT_F32, 16},  {WEFT_F64, 8},  {WEFT_F64, 32},
               {WEFT_CF32, 12}, {WEFT_CF64, 23}, {WEFT_F64, 512}};
  printf("Weft %s: C = A B on batches of n x n matrices\n\n", weft_version());
  printf("%-7s %7s  %-5s %4s %6s  %-7s %-10s %8s %8s %9s\n", "space", "threads", "type", "n",
         "batch", "isa", "path", "GFLOP/s", "ceiling", "error");
  for (int s = 0; weft_built_space(s); s++) {
    if (strcmp(weft_built_space(s), "cuda") == 0) continue; /* the ceiling is a CPU's */
    weft_space *space = NULL;
    require(weft_space_create(weft_built_space(s), &space));
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++)
      show(space, cases[i].dtype, cases[i].n);
    weft_space_destroy(space);
  }
  printf(
      "\nceiling: share of one core's measured multiply-add rate, times the threads.\n"
      "error:   largest |C - AB| / |A||B| in a sample of C, against long double.\n");
  return 0;
}
