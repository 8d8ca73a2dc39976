/* trsv and trsm, for every side, triangle, diagonal, type and space. */
#include <float.h>
#include <math.h>

#include "support/steps.h"

typedef struct {
  weft_dtype dtype;
  weft_side side;
  weft_triangle triangle;
  weft_diagonal diagonal;
  int64_t order, columns;
} problem;

/* Well conditioned, with NaN wherever it must not be read. */
static void make_triangular(const problem *p, weft_view a) {
  number *values = read_values(a);
  for (int64_t e = 0; e < element_count(a); e++) {
    const int64_t i = e / p->order % p->order, j = e % p->order;
    number *x = &values[e];
    if (i != j) *x = (number){x->re / (double)p->order, x->im / (double)p->order};
    if (i == j) *x = (number){copysign(1, x->re) + 2 * x->re, random_between(0, 3) ? 3 * x->im : 0};
    if (i == j ? p->diagonal == WEFT_UNIT : (i < j) == (p->triangle == WEFT_LOWER))
      *x = (number){NAN, NAN};
  }
  write_values(a, values);
  free(values);
}

/* Multiplies the solution back, and compares with alpha B. */
static void assert_solves(const problem *p, const number *a, number alpha, const number *b,
                          const number *x) {
  const bool left = p->side == WEFT_LEFT;
  const int64_t width = left ? p->columns : p->order;
  for (int64_t e = 0; e < p->order * p->columns; e++) {
    const int64_t i = e / width, j = e % width;
    long double re = (long double)alpha.re * b[e].re - (long double)alpha.im * b[e].im;
    long double im = (long double)alpha.re * b[e].im + (long double)alpha.im * b[e].re,
                sizes = fabsl(re) + fabsl(im);
    for (int64_t k = 0; k < p->order; k++) {
      const int64_t row = left ? i : k, column = left ? k : j;
      if (row != column && (row < column) == (p->triangle == WEFT_LOWER)) continue;
      const number u =
          row == column && p->diagonal == WEFT_UNIT ? (number){1, 0} : a[row * p->order + column];
      const number v = left ? x[k * width + j] : x[i * width + k];
      re -= (long double)u.re * v.re - (long double)u.im * v.im,
          im -= (long double)u.re * v.im + (long double)u.im * v.re;
      sizes += (fabs(u.re) + fabs(u.im)) * (fabs(v.re) + fabs(v.im));
    }
    assert_true(fabsl(re) + fabsl(im) <=
                (p->order + 4) * (is_single(p->dtype) ? FLT_EPSILON : DBL_EPSILON) * sizes);
  }
}

static weft_space *reference;

/* The bits must be those of the portable kernel on dense copies, one column at a time. */
static number *solved_plainly(const problem *p, const factor *alpha, weft_view a, weft_view b) {
  weft_view dense_a, dense_b;
  assert_ok(weft_view_allocate(reference, "a", p->dtype, WEFT_HOST, WEFT_ROW_MAJOR, a.rank,
                               a.extents, &dense_a));
  assert_ok(weft_view_allocate(reference, "b", p->dtype, WEFT_HOST, WEFT_ROW_MAJOR, b.rank,
                               b.extents, &dense_b));
  assert_ok(weft_deep_copy(reference, dense_a, a));
  assert_ok(weft_deep_copy(reference, dense_b, b));
  assert_ok(
      weft_trsm(reference, p->side, p->triangle, p->diagonal, alpha->scalar, dense_a, dense_b));
  number *values = read_values(dense_b);
  assert_ok(weft_view_free(reference, dense_a));
  assert_ok(weft_view_free(reference, dense_b));
  return values;
}

static void check_problem(weft_space *space, const problem *p, int64_t most) {
  const shape batch = random_batch(most), matrices = with(with(batch, p->order), p->order);
  const bool left = p->side == WEFT_LEFT, by_trsv = left && p->columns == 1;
  const weft_view a = random_input(SLOT_A, p->dtype, matrices, 2);
  const weft_view b =
      random_output(SLOT_B, p->dtype,
                    with(with(batch, left ? p->order : p->columns), left ? p->columns : p->order));
  factor alpha;
  random_factor(SLOT_C, p->dtype, batch, &alpha);
  if (by_trsv) alpha.scalar = weft_real(1);
  make_triangular(p, a);
  number *u = values_over(a, matrices), *before = read_values(b),
         *expected = solved_plainly(p, &alpha, a, b);
  for (int64_t e = 0, size = p->order * p->columns; e * size < element_count(b); e++) {
    assert_solves(p, u + e * p->order * p->order, by_trsv ? (number){1, 0} : alpha.values[e],
                  before + e * size, expected + e * size);
  }
  assert_done(space,
              by_trsv ? weft_trsv(space, p->triangle, p->diagonal, a, weft_select(b, b.rank - 1, 0))
                      : weft_trsm(space, p->side, p->triangle, p->diagonal, alpha.scalar, a, b));
  assert_holds("a solve", space, SLOT_B, b, expected);
  free(u), free(before), free(alpha.values);
}

static void check_table(weft_space *space, weft_dtype dtype) {
  for (int form = 0; form < 8; form++) {
    problem p = {dtype,
                 form & 1 ? WEFT_RIGHT : WEFT_LEFT,
                 form & 2 ? WEFT_UPPER : WEFT_LOWER,
                 form & 4 ? WEFT_UNIT : WEFT_NON_UNIT,
                 0,
                 0};
    for (int turn = 0; turn < 8; turn++) {
      p.order = random_between(0, 18), p.columns = turn < 2 ? 1 : random_between(0, 19);
      check_problem(space, &p, 3);
    }
    p.order = random_between(1, 12), p.columns = form % 4 + 1;
    check_problem(space, &p, 40);
    p.order = random_between(32, 40), p.columns = 1;
    check_problem(space, &p, 2);
    p.order = form == 7 ? 70 : random_between(3, 12), p.columns = random_between(17, 50);
    check_problem(space, &p, 1);
    p.order = form == (int)dtype % 4 ? 261 : p.order, p.columns = 2;
    check_problem(space, &p, 1);
  }
}

TEST(every_form_is_solved_with_the_same_bits_in_any_layout) {
  reference = open_space("serial,isa=generic");
  for_each_target("", check_table);
  weft_space_destroy(reference);
}

/* B has several columns, each `b`, so that every kernel has a turn. */
static void assert_quotient(weft_space *space, weft_dtype dtype, number alpha, number a, number b,
                            number expected) {
  for (int64_t columns = 1; columns < 6; columns += 4) {
    const weft_view x = vector_of(SLOT_B, dtype, columns, NULL);
    fill_values(x, b);
    assert_done(space, weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_NON_UNIT,
                                 weft_complex(alpha.re, alpha.im),
                                 weft_reshape(vector_of(SLOT_A, dtype, 1, &a), 2, LIST(1, 1)),
                                 weft_reshape(x, 2, LIST(1, columns))));
    const number found = only_value(weft_select(x, 0, columns - 1));
    assert_true(found.re == expected.re && (found.im == expected.im || isinf(expected.re)));
  }
}

static void check_diagonals(weft_space *space, weft_dtype dtype) {
  const number one = {1, 0};
  const double tiny = is_single(dtype) ? 0x1p-140 : 0x1p-1060,
               huge = is_single(dtype) ? 0x1p127 : 0x1p1023;
  assert_quotient(space, dtype, one, (number){49, 0}, (number){49, 0}, one);
  assert_quotient(space, dtype, one, (number){tiny, 0}, (number){3 * tiny, 0}, (number){3, 0});
  assert_quotient(space, dtype, one, (number){0, 0}, one, (number){INFINITY, 0});
  assert_quotient(space, dtype, (number){0, 0}, (number){NAN, 0}, (number){NAN, 0}, (number){0, 0});
  if (!is_complex(dtype)) return;
  assert_quotient(space, dtype, one, (number){0, 49}, (number){49, 0}, (number){0, -1});
  assert_quotient(space, dtype, one, (number){huge, huge}, (number){huge, -huge}, (number){0, -1});
  assert_quotient(space, dtype, one, (number){1, 1}, (number){huge, huge}, (number){huge, 0});
  assert_quotient(space, dtype, one, (number){tiny, -tiny}, (number){tiny, tiny}, (number){0, 1});
  const double t = is_single(dtype) ? FLT_TRUE_MIN : DBL_TRUE_MIN;
  assert_quotient(space, dtype, one, (number){1, 1}, (number){t, t}, (number){t, 0});
  assert_quotient(space, dtype, one, (number){0.5, 0.5}, (number){t, t}, (number){2 * t, 0});
  assert_quotient(space, dtype, one, (number){0.125, 0.0625}, (number){t, t},
                  (number){10 * t, 3 * t});
}

TEST(the_diagonal_divides_over_the_whole_range_and_alpha_zero_clears) {
  for_each_target("", check_diagonals);
}

/* Gaussian integers times powers of two, so that the quotient's parts are known. */
static void check_small_complex_quotients(weft_space *space, weft_dtype dtype) {
  const int least = is_single(dtype) ? -149 : -1074, most = is_single(dtype) ? 120 : 1016;
  const int exponents[] = {least, least + 1, least + 20, least + 60, least / 2, -5, -2, 0, most};
  const double epsilon = is_single(dtype) ? FLT_EPSILON : DBL_EPSILON;
  for (int turn = 0; is_complex(dtype) && turn < 81 * 2; turn++) {
    const int of_b = exponents[turn % 9], of_a = exponents[turn / 9 % 9];
    if (of_b - of_a < least + 60 || of_b - of_a > most) continue;
    const number a = turn < 81 ? (number){2, 1} : (number){-3, 7}, b = {1, 1};
    const int64_t columns = 1 + turn % 2 * 4;
    const weft_view x = vector_of(SLOT_B, dtype, columns, NULL),
                    diagonal = vector_of(SLOT_A, dtype, 1,
                                         &(number){ldexp(a.re, of_a), ldexp(a.im, of_a)});
    fill_values(x, (number){ldexp(b.re, of_b), ldexp(b.im, of_b)});
    assert_done(space, weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_NON_UNIT, weft_real(1),
                                 weft_reshape(diagonal, 2, LIST(1, 1)),
                                 weft_reshape(x, 2, LIST(1, columns))));
    const number found = only_value(weft_select(x, 0, columns - 1));
    const long double square = a.re * a.re + a.im * a.im, re = (b.re * a.re + b.im * a.im) / square,
                      im = (b.im * a.re - b.re * a.im) / square;
    assert_true(hypotl(ldexp(found.re, of_a - of_b) - re, ldexp(found.im, of_a - of_b) - im) <=
                2 * epsilon * hypotl(re, im));
  }
}

TEST(a_complex_quotient_keeps_its_bits_however_small_its_operands) {
  for_each_target("", check_small_complex_quotients);
}

static void check_refusals(weft_space *space) {
  const weft_view a = make_operand(SLOT_A, WEFT_F64, 2, LIST(3, 3), &(layout){.speed = {0}}),
                  half = make_operand(SLOT_C, WEFT_F16, 2, LIST(1, 1), &(layout){.speed = {0}});
  const weft_view b = make_operand(SLOT_B, WEFT_F64, 2, LIST(3, 2), &(layout){.speed = {0}});
  const weft_scalar one = weft_real(1);
  number *before = read_values(b);
  assert_refused(weft_trsm(space, WEFT_RIGHT, WEFT_LOWER, WEFT_UNIT, one, a, b),
                 "a is 3 x 3 and b is 3 x 2; a's matrix must be 2 x 2");
  assert_refused(weft_trsm(space, (weft_side)WEFT_LOWER, WEFT_LOWER, WEFT_UNIT, one, a, b),
                 "side is 122");
  assert_refused(weft_trsv(space, (weft_triangle)WEFT_UNIT, WEFT_UNIT, a, b), "triangle is 132");
  assert_refused(weft_trsv(space, WEFT_UPPER, (weft_diagonal)0, a, b), "diagonal is 0");
  assert_refused(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_UNIT, one, a, a), "b overlaps a");
  assert_refused(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_UNIT, one,
                           weft_broadcast(a, 3, LIST(2, 3, 3)), b),
                 "the batch of a (2) cannot");
  assert_refused(weft_trsv(space, WEFT_UPPER, WEFT_UNIT, half, b), "a is f16 and x is f64");
  assert_fails(weft_trsv(space, WEFT_UPPER, WEFT_UNIT, half, half), WEFT_ERROR_UNSUPPORTED,
               "takes only f32");
  assert_ok(weft_fence(space));
  assert_holds("a refused solve", space, SLOT_B, b, before);
}

TEST(mismatches_and_overlaps_are_refused_with_the_output_unchanged) {
  for_each_blas_space("", check_refusals);
}

RUN_SPACE_TESTS(cmocka_unit_test(every_form_is_solved_with_the_same_bits_in_any_layout),
                cmocka_unit_test(the_diagonal_divides_over_the_whole_range_and_alpha_zero_clears),
                cmocka_unit_test(a_complex_quotient_keeps_its_bits_however_small_its_operands),
                cmocka_unit_test(mismatches_and_overlaps_are_refused_with_the_output_unchanged))
