/* The solvers' errors against the bounds of docs/solvers.md, measured in long double. bits.c
   carries the result over to every other space. */
#include <float.h>
#include <math.h>

#include "blas/solve/trials.h"

static const trial *current;
static int64_t member;

/* d epsilon, where d is A's longer side. */
static long double unit(void) {
  const matrix a = current->a[member];
  return (a.rows > a.columns ? a.rows : a.columns) * epsilon_of(current->p.dtype);
}

/* What rounding to subnormals may add to a norm. */
static long double underflow(void) {
  const matrix a = current->a[member];
  return (a.rows + a.columns) *
         (long double)(is_single(current->p.dtype) ? FLT_TRUE_MIN : DBL_TRUE_MIN);
}

static void expect(bool holds, const char *what, long double ratio) {
  const problem *p = &current->p;
  if (holds) return;
  FAIL("%s, %s %d x %d, form %d, member %d, info %d: %s (%Lg)", routine_names[p->of],
       weft_dtype_name(p->dtype), (int)p->m, (int)p->n, p->is_other, (int)member,
       info_of(current, member), what, ratio);
}

static void expect_within(const char *what, long double error, long double bound) {
  expect(error <= bound, what, error / bound);
}

static void expect_product(matrix a, matrix left, matrix right) {
  expect_within("the product", norm(difference(a, product(left, right))),
                8 * unit() * norm(a) + underflow());
}

static void expect_orthonormal(matrix q) {
  expect_within("orthogonality", norm(difference(product(adjoint(q), q), identity(q.columns))),
                8 * unit());
}

/* An element that has underflowed is rounded as the least normal number is. */
static matrix sizes_of(matrix a) {
  const matrix sizes = moduli(a);
  for (int64_t e = 0; e < a.rows * a.columns; e++)
    sizes.at[e] = fmaxl(creall(sizes.at[e]), is_single(current->p.dtype) ? FLT_MIN : DBL_MIN);
  return sizes;
}

static void expect_each_element(matrix a, matrix left, matrix right) {
  const matrix errors = moduli(difference(a, product(left, right))),
               sizes = product(sizes_of(left), sizes_of(right));
  for (int64_t e = 0; e < a.rows * a.columns; e++)
    expect_within("an element", creall(errors.at[e]),
                  2 * unit() * creall(sizes.at[e]) + underflow());
}

static matrix triangle_of(matrix a, bool is_upper, bool is_unit) {
  const matrix t = zeros(a.rows, a.columns);
  for (int64_t e = 0; e < a.rows * a.columns; e++) {
    const int64_t i = e / a.columns, j = e % a.columns;
    t.at[e] = i == j && is_unit ? 1 : i == j || (i < j) == is_upper ? a.at[e] : 0;
  }
  return t;
}

static void swap_rows(matrix a, int64_t i, int64_t k) {
  for (int64_t j = 0; j < a.columns; j++) {
    const wide x = AT(a, i, j);
    AT(a, i, j) = AT(a, k, j), AT(a, k, j) = x;
  }
}

static void check_lu(matrix a) {
  const matrix factors = found(current, 0, member), pivots = found(current, 1, member);
  const matrix l = triangle_of(factors, false, true);
  int first_zero = 0;
  for (int64_t k = 0; k < a.rows; k++) {
    assert_in_range((int64_t)creall(pivots.at[k]), k, a.rows - 1);
    swap_rows(a, k, (int64_t)creall(pivots.at[k]));
    if (!first_zero && AT(factors, k, k) == 0) first_zero = (int)k + 1;
    for (int64_t j = 0; j < k; j++)
      expect_within("a multiplier", cabsl(AT(l, k, j)), is_complex(current->p.dtype) ? 1.415 : 1);
  }
  expect(info_of(current, member) == first_zero, "info", first_zero);
  expect_each_element(a, l, triangle_of(factors, true, false));
}

static void check_cholesky(matrix a) {
  const matrix t = triangle_of(found(current, 0, member), current->p.is_other, false);
  const matrix u = current->p.is_other ? t : adjoint(t);
  expect_each_element(a, adjoint(u), u);
}

static matrix transpose(matrix a) {
  const matrix t = adjoint(a);
  for (int64_t e = 0; e < a.rows * a.columns; e++) t.at[e] = conjl(t.at[e]);
  return t;
}

static void check_solution(matrix a, matrix b, matrix x) {
  expect_within("the residual", norm(difference(b, product(a, x))),
                (2 * unit() * norm(a) + underflow()) * norm(x));
}

/* The oracle eliminates with complete disregard for range, which long double allows for a sum of
   logarithms. The error grows with A's condition. */
static void check_determinant(matrix a) {
  wide sign = 1;
  long double logarithm = 0;
  for (int64_t k = 0; k < a.rows; k++) {
    for (int64_t i = k + 1; i < a.rows; i++) {
      if (cabsl(AT(a, i, k)) > cabsl(AT(a, k, k))) swap_rows(a, i, k), sign = -sign;
      const wide multiplier = AT(a, i, k) == 0 ? 0 : AT(a, i, k) / AT(a, k, k);
      for (int64_t j = k; j < a.rows; j++) AT(a, i, j) -= multiplier * AT(a, k, j);
    }
    sign *= AT(a, k, k) / cabsl(AT(a, k, k)), logarithm += logl(cabsl(AT(a, k, k)));
  }
  const long double size = expl(logarithm),
                    error = 8 * unit() + 2 * epsilon_of(current->p.dtype) * fabsl(logarithm);
  const wide determinant = *found(current, 1, member).at;
  expect_within("the sign", cabsl(*found(current, 2, member).at - sign), 8 * unit());
  expect_within("the logarithm", cabsl(*found(current, 3, member).at - logarithm), error);
  if (size > 2 * scale_of(NEAR_OVERFLOW, current->p.dtype))
    return expect(isinf(cabsl(determinant)) || size < 3 * scale_of(NEAR_OVERFLOW, current->p.dtype),
                  "overflow", size);
  expect_within("the determinant", cabsl(determinant - sign * size),
                8 * unit() * size + underflow());
}

/* Returns diag(values) vh. */
static matrix times_values(matrix values, matrix vh, int direction) {
  for (int64_t i = 0; i < vh.rows; i++) {
    expect(i == 0 || direction * creall(values.at[i] - values.at[i - 1]) >= 0, "the order", i);
    expect(direction > 0 || !signbit(creall(values.at[i])), "the sign", i);
    for (int64_t j = 0; j < vh.columns; j++) AT(vh, i, j) *= values.at[i];
  }
  return vh;
}

static void check_decomposition(matrix a) {
  const routine r = current->p.of;
  const matrix left = found(current, r == EIGH ? 2 : 1, member);
  const matrix right = r == EIGH ? adjoint(left) : found(current, r == QR ? 2 : 3, member);
  expect_orthonormal(left);
  if (r == SVD) expect_orthonormal(adjoint(right));
  if (r == QR)
    expect(norm(difference(right, triangle_of(right, true, false))) == 0, "R's zeros", 0);
  expect_product(
      a, left,
      r == QR ? right
              : times_values(found(current, r == EIGH ? 1 : 2, member), right, r == EIGH ? 1 : -1));
}

/* The residual is orthogonal to A's columns, and x has no part in A's null space. A's singular
   values are 0, or from 1/4 to 1 of the largest, so this iteration leaves only that part. */
static void check_least_squares(matrix a, kind k) {
  const matrix b = given(current, 1, member), x = found(current, 2, member), ah = adjoint(a);
  const int64_t full = a.rows < a.columns ? a.rows : a.columns;
  expect(info_of(current, member) == (k == ZERO             ? 0
                                      : k == RANK_DEFICIENT ? full / 2
                                                            : full),
         "the rank", full);
  const long double scale = scale_of(k, current->p.dtype);
  matrix exact = zeros(x.rows, x.columns);
  for (int step = 0; step < 400; step++) {
    const matrix change = product(ah, difference(b, product(a, exact)));
    for (int64_t e = 0; e < x.rows * x.columns; e++)
      exact.at[e] += 1.8L * change.at[e] / scale / scale;
  }
  const long double slack = k == RANK_DEFICIENT ? 400 * epsilon_of(current->p.dtype) : 0;
  expect_within("x", norm(difference(x, exact)), (16 * 8 * unit() + slack) * norm(b) / scale);
}

static bool is_all_nan(int operand) {
  const trial_operand *o = &current->operands[operand];
  for (int64_t e = 0; o->is_written && e < o->size; e++) {
    if (!isnan(o->found[member * o->size + e].re)) return false;
  }
  return true;
}

static void check_member(kind k) {
  const routine r = current->p.of;
  const matrix a = current->a[member];
  const int info = info_of(current, member), last = current->operand_count - 1;
  const bool is_bad = r == LEAST_SQUARES ? info < 0 : info != 0;
  const bool is_finite = isfinite(norm(a)),
             has_sure_values = k >= WELL_CONDITIONED && k <= CLUSTERED;
  if (!is_finite) expect(is_bad, "it is not finite", 0);
  if (is_finite && (r >= EIGH || r == DETERMINANT ||
                    (k < RANK_DEFICIENT && r != TRIDIAGONAL && r != BLOCK_TRIDIAGONAL)))
    expect(!is_bad, "it is good", 0);
  if (r == LU && is_finite) check_lu(a);
  for (int o = 0; r != LU && is_bad && o < last; o++) expect(is_all_nan(o), "it is NaN", o);
  if (r == LU || is_bad) return;
  if (r == CHOLESKY) return check_cholesky(a);
  if (r == INVERSE)
    return k == SUBNORMAL ? (void)0
                          : check_solution(a, identity(a.rows), found(current, 1, member));
  if (r == DETERMINANT) return has_sure_values ? check_determinant(a) : (void)0;
  if (r == LEAST_SQUARES)
    return has_sure_values || k == RANK_DEFICIENT || k == ZERO ? check_least_squares(a, k)
                                                               : (void)0;
  if (r >= EIGH) return check_decomposition(a);
  check_solution(r == LU_SOLVE && current->p.is_other ? transpose(a) : a,
                 given(current, last - 2, member), found(current, last - 1, member));
}

static void check_problem(weft_space *space, problem p, const kind *kinds, int kind_count) {
  trial t = make_trial(p, kind_count, kinds, kind_count);
  run_densely(space, &t);
  current = &t;
  for (member = 0; member < t.count; member++) check_member(kinds[member]);
  current = NULL;
  free_trial(&t), forget_matrices();
}

static void check_routine(weft_space *space, routine r, weft_dtype dtype) {
  kind kinds[KIND_COUNT];
  for (int k = 0; k < KIND_COUNT; k++) kinds[k] = k;
  const int64_t orders[] = {1, 2, 3, 4, 5, 6, 7, 9, 12, 17, 33};
  for (int i = 0; i < COUNT_OF(orders) - 2 * (r == LEAST_SQUARES); i++) {
    for (int is_other = 0; is_other < 2; is_other++) {
      problem p = {r,
                   dtype,
                   orders[i],
                   is_other ? random_between(1, 2 * orders[i]) : orders[i],
                   random_between(1, 3),
                   is_other};
      if (r == BLOCK_TRIDIAGONAL) p.m = i % 6 + 1, p.n = random_between(1, 6);
      check_problem(space, p, kinds, KIND_COUNT);
    }
  }
  if (r == LEAST_SQUARES) return;
  const problem large = {r,
                         dtype,
                         r == BLOCK_TRIDIAGONAL ? 2
                         : r == QR              ? 120
                                                : 83,
                         r == QR ? 101 + 30 * is_complex(dtype) : 67,
                         2,
                         is_single(dtype)};
  check_problem(space, large, (const kind[]){RANDOM, TINY}, 2);
}

TEST(every_routine_keeps_its_bound_on_every_kind_of_matrix) {
  weft_space *space = open_space("serial");
  for (routine r = 0; r < ROUTINE_COUNT; r++) {
    for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) check_routine(space, r, dtype);
  }
  weft_space_destroy(space);
}

RUN_TESTS(cmocka_unit_test(every_routine_keeps_its_bound_on_every_kind_of_matrix))
