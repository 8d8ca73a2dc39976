/* The standard's level 2, and trsm. */
#include "bindings/cblas/arguments.h"

WEFT_INLINE weft_complaint rule_of_increment(int position, const char *name, weft_cblas_vector x) {
  return weft_rule(x.increment != 0, position, name, 0, ", which it must not be");
}

WEFT_INLINE weft_complaint rule_of_triangle(int position, int uplo) {
  return weft_rule(uplo == CblasUpper || uplo == CblasLower, position, "uplo", uplo,
                   "; use CblasUpper or CblasLower");
}

WEFT_INLINE weft_complaint rule_of_diagonal(int position, int diag) {
  return weft_rule(diag == CblasNonUnit || diag == CblasUnit, position, "diag", diag,
                   "; use CblasNonUnit or CblasUnit");
}

WEFT_INLINE weft_complaint rule_of_leading(int position, const char *name,
                                           const weft_cblas_matrix *a) {
  return weft_at_least(position, name, a->leading,
                       weft_least_leading(a->layout, CblasNoTrans, a->m, a->n));
}

/* op(A), of an A that is m x n. */
static weft_view view_of(const weft_cblas_matrix *a) {
  const bool is_plain = a->trans == CblasNoTrans;
  weft_view v;
  weft_describe_matrix(&v, a->dtype, a->layout, a->trans, is_plain ? a->m : a->n,
                       is_plain ? a->n : a->m, a->leading);
  v.data = (void *)a->data;
  return v;
}

WEFT_INLINE weft_plain_matrix plain_of(const weft_cblas_matrix *a) {
  const bool is_plain = a->trans == CblasNoTrans;
  return weft_plain_matrix_of(a->data, a->layout, a->trans, is_plain ? a->m : a->n,
                              is_plain ? a->n : a->m, a->leading);
}

static weft_triangle triangle_of(const weft_cblas_matrix *a, int uplo) {
  return (uplo == CblasUpper) == (a->trans == CblasNoTrans) ? WEFT_UPPER : WEFT_LOWER;
}

/* Returns whether every rule holds, and otherwise reports the first broken rule. `pairs` holds up
   to two pairs of positions that the reference CBLAS exchanges. */
WEFT_INLINE bool obeys(const char *routine, const weft_complaint *rules, int count,
                       const int pairs[4]) {
  weft_complaint found = weft_first_broken(rules, count);
  if (!found.position) return true;
  for (int p = 0; p < 4; p += 2) weft_exchange_for_reference(&found, pairs[p], pairs[p + 1]);
  weft_complain(routine, found);
  return false;
}

static WEFT_COLD void gemv_by_views(const char *routine, weft_cblas_matrix a, const void *alpha,
                                    weft_cblas_vector x, const void *beta, weft_cblas_vector y) {
  const weft_scalar p = weft_cblas_scalar(a.dtype, alpha), q = weft_cblas_scalar(a.dtype, beta);
  const bool only_scales = weft_cblas_is(a.dtype, alpha, 0);
  if (only_scales && weft_cblas_is(a.dtype, beta, 1)) return;
  weft_view matrix = view_of(&a);
  if (only_scales) matrix.extents[1] = 0; /* A and x may then be anything */
  weft_space *space = weft_cblas_space();
  const int rows = (int)matrix.extents[0];
  const weft_view in = weft_view_of_vector(a.dtype, (int)matrix.extents[1], x),
                  out = weft_view_of_vector(a.dtype, rows, y);
  weft_status status = weft_gemv(space, p, matrix, in, q, out);
  if (status == WEFT_ERROR_MEMORY) { /* one row's workspace always fits the host's reserve */
    status = WEFT_OK;
    for (int i = 0; i < rows && status == WEFT_OK; i++)
      status = weft_gemv(space, p, weft_slice(matrix, 0, i, i + 1, 1), in, q,
                         weft_slice(out, 0, i, i + 1, 1));
  }
  weft_cblas_check(routine, status);
}

void weft_cblas_gemv(const char *routine, weft_cblas_matrix a, const void *alpha,
                     weft_cblas_vector x, const void *beta, weft_cblas_vector y) {
  const weft_complaint rules[] = {
      weft_rule_of_layout(a.layout),   weft_rule_of_operation(2, "trans", a.trans),
      weft_at_least(3, "m", a.m, 0),   weft_at_least(4, "n", a.n, 0),
      rule_of_leading(7, "lda", &a),   rule_of_increment(9, "incx", x),
      rule_of_increment(12, "incy", y)};
  if (!obeys(routine, rules, WEFT_COUNT_OF(rules), (int[4]){3, 4}) || a.m == 0 || a.n == 0) return;
  const weft_plain_matrix plain = plain_of(&a);
  const weft_direct_kernels *kernels = weft_direct_for_gemv(weft_cblas_direct, a.dtype, &plain);
  if (!kernels || !a.data || !x.data || !y.data ||
      !kernels->gemv(&plain, weft_cblas_plain(a.dtype, (int)plain.columns, x),
                     weft_cblas_plain(a.dtype, (int)plain.rows, y), alpha, beta))
    gemv_by_views(routine, a, alpha, x, beta, y);
}

void weft_cblas_ger(const char *routine, weft_cblas_matrix a, bool conjugates, const void *alpha,
                    weft_cblas_vector x, weft_cblas_vector y) {
  const weft_complaint rules[] = {weft_rule_of_layout(a.layout),   weft_at_least(2, "m", a.m, 0),
                                  weft_at_least(3, "n", a.n, 0),   rule_of_increment(6, "incx", x),
                                  rule_of_increment(8, "incy", y), rule_of_leading(10, "lda", &a)};
  if (!obeys(routine, rules, WEFT_COUNT_OF(rules), (int[4]){2, 3, 6, 8}) || a.m == 0 || a.n == 0)
    return;
  if (weft_cblas_is(a.dtype, alpha, 0)) return;
  weft_plain_matrix plain = plain_of(&a);
  plain.conjugated = conjugates;
  const weft_direct_kernels *kernels = weft_direct_for_ger(weft_cblas_direct, a.dtype, &plain);
  if (kernels && a.data && x.data && y.data &&
      kernels->ger(&plain, weft_cblas_plain(a.dtype, a.m, x), weft_cblas_plain(a.dtype, a.n, y),
                   alpha))
    return;
  const weft_scalar p = weft_cblas_scalar(a.dtype, alpha);
  weft_view row = weft_view_of_vector(a.dtype, a.n, y);
  row.conjugated = conjugates;
  weft_cblas_check(routine, weft_ger(weft_cblas_space(), p, weft_view_of_vector(a.dtype, a.m, x),
                                     row, view_of(&a)));
}

/* Returns false, having done nothing, unless the problem is small. */
WEFT_INLINE bool solve_directly(const weft_cblas_matrix *a, bool on_right, int uplo, int diag,
                                const void *alpha, weft_plain_matrix b) {
  const weft_plain_matrix triangle = on_right ? weft_plain_transpose(plain_of(a)) : plain_of(a);
  if (on_right) b = weft_plain_transpose(b);
  const weft_direct_kernels *kernels = weft_direct_for_solve(weft_cblas_direct, a->dtype, &b);
  if (!kernels || !triangle.data || !b.data) return false;
  kernels->solve(&triangle, &b, (triangle_of(a, uplo) == WEFT_LOWER) != on_right, diag == CblasUnit,
                 alpha);
  return true;
}

void weft_cblas_trsv(const char *routine, weft_cblas_matrix a, int uplo, int diag,
                     weft_cblas_vector x) {
  const weft_complaint rules[] = {weft_rule_of_layout(a.layout),
                                  rule_of_triangle(2, uplo),
                                  weft_rule_of_operation(3, "trans", a.trans),
                                  rule_of_diagonal(4, diag),
                                  weft_at_least(5, "n", a.n, 0),
                                  rule_of_leading(7, "lda", &a),
                                  rule_of_increment(9, "incx", x)};
  if (!obeys(routine, rules, WEFT_COUNT_OF(rules), (int[4]){0}) || a.n == 0) return;
  static const float single_one[2] = {1};
  static const double double_one[2] = {1};
  const void *one =
      a.dtype == WEFT_F32 || a.dtype == WEFT_CF32 ? (const void *)single_one : double_one;
  char *const first = x.data ? weft_cblas_plain(a.dtype, a.n, x).data : NULL;
  if (solve_directly(&a, false, uplo, diag, one,
                     (weft_plain_matrix){first, a.n, 1, x.increment, 0, false}))
    return;
  weft_cblas_check(routine,
                   weft_trsv(weft_cblas_space(), triangle_of(&a, uplo), (weft_diagonal)diag,
                             view_of(&a), weft_view_of_vector(a.dtype, a.n, x)));
}

void weft_cblas_trsm(const char *routine, weft_cblas_matrix a, int side, int uplo, int diag,
                     const void *alpha, void *b, int ldb) {
  const weft_cblas_matrix sides = {a.dtype, a.layout, CblasNoTrans, a.m, a.n, b, ldb};
  a.m = a.n = side == CblasLeft ? sides.m : sides.n;
  const weft_complaint rules[] = {weft_rule_of_layout(a.layout),
                                  weft_rule(side == CblasLeft || side == CblasRight, 2, "side",
                                            side, "; use CblasLeft or CblasRight"),
                                  rule_of_triangle(3, uplo),
                                  weft_rule_of_operation(4, "trans", a.trans),
                                  rule_of_diagonal(5, diag),
                                  weft_at_least(6, "m", sides.m, 0),
                                  weft_at_least(7, "n", sides.n, 0),
                                  rule_of_leading(10, "lda", &a),
                                  rule_of_leading(12, "ldb", &sides)};
  if (!obeys(routine, rules, WEFT_COUNT_OF(rules), (int[4]){6, 7}) || sides.m == 0 || sides.n == 0)
    return;
  if (solve_directly(&a, side == CblasRight, uplo, diag, alpha, plain_of(&sides))) return;
  const weft_scalar p = weft_cblas_scalar(a.dtype, alpha);
  weft_space *space = weft_cblas_space();
  weft_cblas_check(
      routine, weft_cblas_is(a.dtype, alpha, 0)
                   ? weft_fill(space, weft_real(0), view_of(&sides)) /* A may be anything */
                   : weft_trsm(space, (weft_side)side, triangle_of(&a, uplo), (weft_diagonal)diag,
                               p, view_of(&a), view_of(&sides)));
}
