/* One batch of f32 products under every precision policy: the time, against the error.

   usage: precision_policies [side of a matrix] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/weft.h>

enum { USUAL_SIDE = 32, MOST_SIDE = 512, ELEMENTS = 1 << 18, TRIALS = 7 };

static void require(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "precision_policies: %s\n", weft_last_error());
  exit(EXIT_FAILURE);
}

static double seconds_now(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct {
  weft_view a, b, c;
  weft_view exact, magnitude; /* A B and |A| |B|, in f64 */
  int64_t elements;
} problem;

static weft_view allocate(weft_space *space, const char *label, weft_dtype dtype, int64_t side) {
  const int64_t extents[] = {ELEMENTS / side / side, side, side};
  weft_view v;
  require(weft_view_allocate(space, label, dtype, WEFT_HOST, WEFT_ROW_MAJOR, 3, extents, &v));
  return v;
}

static problem make_problem(weft_space *space, int64_t side) {
  const problem p = {
      allocate(space, "A", WEFT_F32, side),       allocate(space, "B", WEFT_F32, side),
      allocate(space, "C", WEFT_F32, side),       allocate(space, "A B", WEFT_F64, side),
      allocate(space, "|A| |B|", WEFT_F64, side), ELEMENTS / side / side * side * side};
  for (int64_t i = 0; i < p.elements; i++) {
    ((float *)p.a.data)[i] = (float)sin((double)i * 1.7 + 1);
    ((float *)p.b.data)[i] = (float)cos((double)i * (double)i * 0.3);
  }
  /* No policy narrows f64. */
  const weft_view a = allocate(space, "A in f64", WEFT_F64, side),
                  b = allocate(space, "B in f64", WEFT_F64, side);
  require(weft_deep_copy(space, a, p.a));
  require(weft_deep_copy(space, b, p.b));
  require(weft_gemm(space, weft_real(1), a, b, weft_real(0), p.exact));
  for (double *x = a.data, *y = b.data; x < (double *)a.data + p.elements; x++, y++)
    *x = fabs(*x), *y = fabs(*y);
  require(weft_gemm(space, weft_real(1), a, b, weft_real(0), p.magnitude));
  require(weft_view_free(space, a));
  require(weft_view_free(space, b));
  return p;
}

/* Prints a line, and returns whether the error is within the plan's bound. */
static int show(weft_space *parent, const char *policy, const problem *p) {
  weft_space *space = NULL;
  weft_gemm_plan *plan = NULL;
  if (weft_space_derive(parent, policy, &space) != WEFT_OK ||
      weft_gemm_plan_create(space, p->a, p->b, p->c, &plan) != WEFT_OK) {
    printf("%-30s %s\n", policy, weft_last_error());
    weft_space_destroy(space);
    return 1;
  }
  double best = INFINITY, error = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    const double start = seconds_now();
    require(weft_gemm_plan_run(plan, weft_real(1), p->a.data, p->b.data, weft_real(0), p->c.data));
    best = fmin(best, seconds_now() - start);
  }
  for (int64_t i = 0; i < p->elements; i++) {
    const double off = fabs(((float *)p->c.data)[i] - ((double *)p->exact.data)[i]);
    error = fmax(error, off / ((double *)p->magnitude.data)[i]);
  }
  weft_gemm_info info;
  require(weft_gemm_plan_info(plan, 0, &info));
  printf("%-30s %-9s %-11s %8.3f %9.1e %9.1e\n", policy, info.operand_format, info.unit, 1e3 * best,
         error, info.relative_error);
  weft_gemm_plan_destroy(plan);
  weft_space_destroy(space);
  return error <= info.relative_error;
}

int main(int argc, char **argv) {
  static const char *const precisions[] = {"full", "tf32", "bf16", "f16"};
  static const char *const others[] = {"math=auto", "math=float", "reproducible=1", "math=h100",
                                       "math=a100"};
  char *end = NULL;
  const long side = argc > 1 ? strtol(argv[1], &end, 10) : USUAL_SIDE;
  if (argc > 2 || (end && *end) || side < 4 || side > MOST_SIDE) {
    fprintf(stderr, "usage: precision_policies [side of a matrix, from 4 to %d]\n", MOST_SIDE);
    return EXIT_FAILURE;
  }
  weft_space *space = NULL;
  require(weft_space_create("host,precision=full,math=auto,reproducible=0", &space));
  const problem p = make_problem(space, side);
  printf("%lld products of %ld x %ld. The error and its bound are relative to |A| |B|.\n\n",
         (long long)p.a.extents[0], side, side);
  printf("%-30s %-9s %-11s %8s %9s %9s\n", "policy", "operands", "unit", "ms", "error", "bound");
  int within = 1;
  for (int i = 0; i < 4 * 5; i++) {
    char policy[64];
    snprintf(policy, sizeof policy, "precision=%s,%s", precisions[i / 5], others[i % 5]);
    within &= show(space, policy, &p);
  }
  show(space, "precision=f16,math=tensor", &p);

  const weft_view views[] = {p.a, p.b, p.c, p.exact, p.magnitude};
  for (size_t i = 0; i < sizeof views / sizeof views[0]; i++)
    require(weft_view_free(space, views[i]));
  weft_space_destroy(space);
  return within ? EXIT_SUCCESS : EXIT_FAILURE;
}
