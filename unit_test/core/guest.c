/* Every kind of call, as a guest in someone's process: on a small stack, with odd floating-point
   modes, many times over, and from many threads. It also runs under ThreadSanitizer. */
#include <fenv.h>
#include <malloc.h>
#include <pthread.h>

#include "support/testing.h"

enum { SIDE = 150, CALLERS = 4, SMALL_STACK_BYTES = 64 << 10 };

static weft_space *space;
static weft_gemm_plan *plan;

static weft_view corner(weft_view v) { return weft_slice(weft_slice(v, 0, 0, 8, 1), 1, 0, 8, 1); }

static bool allocate(weft_dtype dtype, weft_view *v) {
  return weft_view_allocate(space, "a guest's", dtype, WEFT_HOST, WEFT_COLUMN_MAJOR, 2,
                            LIST(SIDE, SIDE), v) == WEFT_OK;
}

/* Returns its argument if all went well, and else NULL. */
static void *use_everything(void *token) {
  const weft_scalar one = weft_real(1), zero = weft_real(0);
  weft_view a, b, c, half;
  bool good = allocate(WEFT_CF64, &a) && allocate(WEFT_CF64, &b) && allocate(WEFT_CF64, &c) &&
              allocate(WEFT_F16, &half);
  if (!good) return NULL;
  const weft_view x = weft_select(b, 1, 0), y = weft_select(c, 1, 0),
                  all = weft_reshape(weft_transpose(c), 1, LIST((int64_t)SIDE * SIDE));
  const weft_gemm_group group = {.count = 1, .a = corner(a), .b = corner(b), .c = corner(c)};
  double norm = 0;
  weft_exact_sum sum = {{0}};
  good =
      !weft_region_begin(space, "everything") && !weft_fill(space, one, a) &&
      !weft_deep_copy(space, half, weft_real_part(a)) && !weft_deep_copy(space, b, half) &&
      !weft_gemm(space, one, corner(half), corner(half), zero,
                 weft_slice(weft_slice(half, 0, 8, 16, 1), 1, 0, 8, 1)) &&
      !weft_gemm_plan_run(plan, one, a.data, b.data, zero, c.data) &&
      !weft_gemm_pointers(space, &group, one, (const void *[]){a.data}, (const void *[]){b.data},
                          zero, &c.data) &&
      !weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_NON_UNIT, one, a, weft_slice(c, 1, 0, 9, 1)) &&
      !weft_gemv(space, one, a, x, zero, y) && !weft_unary(space, WEFT_ASIN, y, y) &&
      !weft_binary(space, WEFT_DIV, a, b, c) &&
      !weft_gemm(space, one, a, weft_transpose(b), zero, c) &&
      !weft_nrm2(space, all, weft_vector(&norm, WEFT_F64, WEFT_HOST, 1)) &&
      !weft_exact_sum_add(space, weft_real_part(c), &sum) &&
      weft_copy(space, a, half) == WEFT_ERROR_ARGUMENT && !weft_region_end(space);
  good = good && norm == SIDE * SIDE && weft_exact_sum_value(&sum) == (double)SIDE * SIDE * SIDE;
  const weft_view views[] = {a, b, c, half};
  for (int v = 0; v < COUNT_OF(views); v++)
    good = weft_view_free(space, views[v]) == WEFT_OK && good;
  return good ? token : NULL;
}

static void open_shared(const char *settings) {
  space = open_space("%s", settings);
  const weft_view shape =
      corner(weft_matrix(NULL, WEFT_CF64, WEFT_HOST, WEFT_COLUMN_MAJOR, SIDE, SIDE));
  assert_ok(weft_gemm_plan_create(space, shape, shape, shape, &plan));
}

static void close_shared(void) { weft_space_destroy(space), weft_gemm_plan_destroy(plan); }

/* OpenMP's own waits are hidden from ThreadSanitizer, so the space has no threads. */
static void run_callers(const char *settings, void *(*work)(void *)) {
  pthread_attr_t small;
  pthread_attr_init(&small);
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) /* which need far more */
  pthread_attr_setstacksize(&small, SMALL_STACK_BYTES);
#endif
  open_shared(settings);
  pthread_t callers[CALLERS];
  for (int c = 0; c < CALLERS; c++)
    assert_int_equal(pthread_create(&callers[c], &small, work, &space), 0);
  for (int c = 0; c < CALLERS; c++) {
    void *token = NULL;
    pthread_join(callers[c], &token);
    assert_non_null(token);
  }
  close_shared();
  pthread_attr_destroy(&small);
}

TEST(callers_with_small_stacks_share_a_space_and_a_plan) { run_callers("serial", use_everything); }

TEST(the_rounding_mode_and_raised_flags_are_left_alone) {
  for (int reproducible = 0; reproducible < 2; reproducible++) {
    open_shared(reproducible ? "serial,reproducible=1" : "serial");
    fesetround(FE_UPWARD), feraiseexcept(FE_DIVBYZERO);
    const bool good =
        use_everything(&space) && fegetround() == FE_UPWARD && fetestexcept(FE_DIVBYZERO);
    fesetenv(FE_DFL_ENV);
    assert_true(good);
    close_shared();
  }
}

/* The first rounds fill the allocator's own caches. */
TEST(nothing_is_kept_once_a_space_is_gone) {
  size_t held[12];
  for (int round = 0; round < COUNT_OF(held); round++) {
    open_shared("serial");
    assert_non_null(use_everything(&space));
    close_shared();
    held[round] = mallinfo2().uordblks + mallinfo2().hblkhd;
  }
  assert_true(held[11] <= held[9]);
}

static weft_view batch_of(const double *data, int64_t count, int64_t side) {
  return weft_batch(data, WEFT_F64, WEFT_HOST, WEFT_COLUMN_MAJOR, count, side, side);
}

/* Enough of a few shapes that their kernels are generated, raced and given shortcuts. */
static void *repeat_products(void *token) {
  enum { COUNT = 512, CALLS = 600, LONGEST = 7, ELEMENTS = COUNT * LONGEST * LONGEST };
  double *ones = malloc(ELEMENTS * sizeof *ones), *c = malloc(ELEMENTS * sizeof *c);
  bool good = ones && c;
  for (int e = 0; good && e < ELEMENTS; e++) ones[e] = 1;
  for (int call = 0; good && call < CALLS; call++) {
    const int64_t side = LONGEST - call % 2;
    const weft_view a = batch_of(ones, COUNT, side), all = batch_of(c, COUNT, side);
    good = !weft_gemm(space, weft_real(1), a, a, weft_real(0), all) &&
           !weft_gemm(space, weft_real(1), weft_select(a, 0, 0), weft_select(a, 0, 0), weft_real(1),
                      weft_select(all, 0, 0)) &&
           c[0] == 2 * (double)side && c[COUNT * side * side - 1] == (double)side;
  }
  free(ones), free(c);
  return good ? token : NULL;
}

TEST(callers_with_small_stacks_generate_and_race_the_same_kernels) {
  run_callers("serial,gemm_generate=1", repeat_products);
}

RUN_TESTS(cmocka_unit_test(callers_with_small_stacks_share_a_space_and_a_plan),
          cmocka_unit_test(callers_with_small_stacks_generate_and_race_the_same_kernels),
          cmocka_unit_test(the_rounding_mode_and_raised_flags_are_left_alone),
          cmocka_unit_test(nothing_is_kept_once_a_space_is_gone))
