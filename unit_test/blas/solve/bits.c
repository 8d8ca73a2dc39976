/* A solver's result has the same bits wherever and however it is computed. The reference is the
   portable kernel on dense operands. */
#include <fenv.h>
#include <math.h>

#include "blas/solve/trials.h"

static trial *current;
static number *expected[MOST_OPERANDS];

static void assert_same(weft_space *space, int64_t first, int64_t count, unsigned left_out) {
  const problem *p = &current->p;
  for (int slot = 0; slot < current->operand_count; slot++) {
    const trial_operand *o = &current->operands[slot];
    for (int64_t e = first * o->size; !(left_out >> slot & 1) && e < (first + count) * o->size;
         e++) {
      const number x = o->found[e], y = expected[slot][e];
      if (is_identical(x.re, y.re) && is_identical(x.im, y.im)) continue;
      FAIL(
          "%s, %s %d x %d, form %d, on %s: operand %d, member %d, element %d is %a%+ai, not %a%+ai",
          routine_names[p->of], weft_dtype_name(p->dtype), (int)p->m, (int)p->n, p->is_other,
          weft_space_name(space), slot, (int)(e / o->size), (int)(e % o->size), x.re, x.im, y.re,
          y.im);
    }
  }
}

/* Some of the results that a caller may do without. */
static unsigned random_left_out(void) {
  const bool has_choice =
      current->p.of == DETERMINANT || (current->p.of >= EIGH && current->p.of <= SVD);
  return has_choice ? (unsigned)random_between(0, (1 << (current->operand_count - 1)) - 1) & ~1U
                    : 0;
}

static void compare_on(weft_space *space) {
  const int64_t count = current->count, alone = random_between(0, count - 1);
  const shape batch =
      count % 3 == 0 && random_between(0, 1) ? (shape){2, {3, count / 3}} : (shape){1, {count}};
  run_trial(space, current, 0, batch, false, 0);
  assert_same(space, 0, count, 0);
  const unsigned left_out = random_left_out();
  run_trial(space, current, alone, (shape){0}, false, left_out);
  assert_same(space, alone, 1, left_out);
}

static void compare(problem p, int64_t count, void (*check)(weft_space *)) {
  kind kinds[KIND_COUNT];
  const int64_t start = random_between(0, KIND_COUNT - 1);
  for (int k = 0; k < KIND_COUNT; k++)
    kinds[k] = p.m > 32 ? (k ? GRADED : RANDOM) : (kind)((start + k) % KIND_COUNT);
  trial t = make_trial(p, count, kinds, KIND_COUNT);
  weft_space *reference = open_space("serial,isa=generic");
  run_densely(reference, &t);
  weft_space_destroy(reference);
  for (int o = 0; o < t.operand_count; o++) {
    expected[o] = t.operands[o].found;
    t.operands[o].found = calloc((size_t)(t.operands[o].size * count) + 1, sizeof(number));
  }
  current = &t;
  for_each_blas_space("", check);
  current = NULL;
  for (int o = 0; o < t.operand_count; o++) free(expected[o]);
  free_trial(&t), forget_matrices();
}

static problem random_problem(routine r, weft_dtype dtype, int64_t order) {
  problem p = {r,
               dtype,
               order,
               random_between(0, 1) ? order : random_between(1, order + 2),
               random_between(1, 5),
               random_between(0, 1)};
  if (r == BLOCK_TRIDIAGONAL) p.m = random_between(1, 4), p.n = (order + 2) / 3;
  return p;
}

static bool is_slow(void) { return getenv("TEST_IS_SLOW"); }

TEST(small_matrices_agree_alone_and_in_any_batch_and_layout) {
  for (routine r = 0; r < ROUTINE_COUNT; r++) {
    for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) {
      for (int64_t order = 0; order <= 4; order++)
        compare(random_problem(r, dtype, order), is_slow() ? KIND_COUNT : 39, compare_on);
      compare(random_problem(r, dtype, random_between(5, 8)), KIND_COUNT, compare_on);
      compare(random_problem(r, dtype, random_between(9, is_slow() ? 10 : 20)), is_slow() ? 2 : 18,
              compare_on);
    }
  }
}

/* Eliminations past an order of 64, and QR past 96, go through GEMM's kernel. */
TEST(large_matrices_agree) {
  for (routine r = 0; r < ROUTINE_COUNT; r++) {
    for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) {
      if (is_slow() && (r >= EIGH || r == INVERSE ? dtype != WEFT_F32 : (r + dtype) % 3)) continue;
      problem p = random_problem(r, dtype, r >= EIGH ? 33 : random_between(65, 70));
      if (r == QR) p.m = random_between(97, 115), p.n = random_between(97, 115);
      compare(p, is_slow() ? 1 : 2, compare_on);
    }
  }
}

TEST(many_right_hand_sides_agree) {
  static const routine solves[] = {LU_SOLVE,          SOLVE,        CHOLESKY_SOLVE, TRIDIAGONAL,
                                   BLOCK_TRIDIAGONAL, LEAST_SQUARES};
  for (int i = 0; i < COUNT_OF(solves); i++) {
    problem p = random_problem(solves[i], WEFT_F32 + i % 4, 3);
    p.columns = 290;
    compare(p, 1, compare_on), compare(p, 6, compare_on);
  }
}

static void compare_in_another_mode(weft_space *space) {
  weft_view views[MOST_OPERANDS] = {{0}};
  for (int slot = 0; slot < current->operand_count; slot++) {
    const trial_operand *o = &current->operands[slot];
    shape s = {1, {current->count}};
    for (int d = 0; d < o->inner.rank; d++) s = with(s, o->inner.extents[d]);
    views[slot] = make_operand(slot, o->dtype, s.rank, s.extents, &(layout){.speed = {0}});
    if (o->is_read) write_values(views[slot], o->given);
  }
  fesetround(FE_UPWARD), feclearexcept(FE_ALL_EXCEPT);
  const weft_status status = call_routine(space, &current->p, views);
  const int raised = fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), mode = fegetround();
  fesetround(FE_TONEAREST);
  assert_ok(status);
  assert_int_equal(raised, 0);
  assert_int_equal(mode, FE_UPWARD);
  for (int slot = 0; slot < current->operand_count; slot++) {
    free(current->operands[slot].found);
    current->operands[slot].found = read_values(views[slot]);
  }
  assert_same(space, 0, current->count, 0);
}

TEST(the_callers_rounding_is_ignored_and_no_exception_is_raised) {
  for (routine r = 0; r < ROUTINE_COUNT && !testing_cuda(); r++)
    compare(random_problem(r, WEFT_F32 + r % 4, 4), 39, compare_in_another_mode);
}

RUN_SPACE_TESTS(cmocka_unit_test(small_matrices_agree_alone_and_in_any_batch_and_layout),
                cmocka_unit_test(large_matrices_agree),
                cmocka_unit_test(many_right_hand_sides_agree),
                cmocka_unit_test(the_callers_rounding_is_ignored_and_no_exception_is_raised))
