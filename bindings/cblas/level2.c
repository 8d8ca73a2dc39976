/* The standard's level 2, and trsm. */
#include "bindings/cblas/arguments.h"

static weft_complaint rule_of_increment(int position, const char *name, weft_cblas_vector x) {
  return weft_rule(x.increment != 0, position, name, 0, ", which it must not be");
}

static weft_complaint rule_of_triangle(int position, int uplo) {
  return weft_rule(uplo == CblasUpper || uplo == CblasLower, position, "uplo", uplo,
                   "; use CblasUpper or CblasLower");
}

static weft_complaint rule_of_diagonal(int position, int diag) {
  return weft_rule(diag == CblasNonUnit || diag == CblasUnit, position, "diag", diag,
                   "; use CblasNonUnit or CblasUnit");
}

static weft_complaint rule_of_leading(int position, const char *name, const weft_cblas_matrix *a) {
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

void weft_cblas_gemv(const char *routine, weft_cblas_matrix a, const void *alpha,
                     weft_cblas_vector x, const void *beta, weft_cblas_vector y) {
  const weft_complaint rules[] = {
      weft_rule_of_layout(a.layout),   weft_rule_of_operation(2, "trans", a.trans),
      weft_at_least(3, "m", a.m, 0),   weft_at_least(4, "n", a.n, 0),
      rule_of_leading(7, "lda", &a),   rule_of_increment(9, "incx", x),
      rule_of_increment(12, "incy", y)};
  if (!obeys(routine, rules, WEFT_COUNT_OF(rules), (int[4]){3, 4}) || a.m == 0 || a.n == 0) return;
  const weft_scalar p = weft_cblas_scalar(a.dtype, alpha), q = weft_cblas_scalar(a.dtype, beta);
  if (weft_is_number(p, 0) && weft_is_number(q, 1)) return;
  weft_view matrix = view_of(&a);
  if (weft_is_number(p, 0)) matrix.extents[1] = 0; /* A and x may then be anything */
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

void weft_cblas_ger(const char *routine, weft_cblas_matrix a, bool conjugates, const void *alpha,
                    weft_cblas_vector x, weft_cblas_vector y) {
  const weft_complaint rules[] = {weft_rule_of_layout(a.layout),   weft_at_least(2, "m", a.m, 0),
                                  weft_at_least(3, "n", a.n, 0),   rule_of_increment(6, "incx", x),
                                  rule_of_increment(8, "incy", y), rule_of_leading(10, "lda", &a)};
  if (!obeys(routine, rules, WEFT_COUNT_OF(rules), (int[4]){2, 3, 6, 8}) || a.m == 0 || a.n == 0)
    return;
  const weft_scalar p = weft_cblas_scalar(a.dtype, alpha);
  if (weft_is_number(p, 0)) return;
  weft_view row = weft_view_of_vector(a.dtype, a.n, y);
  row.conjugated = conjugates;
  weft_cblas_check(routine, weft_ger(weft_cblas_space(), p, weft_view_of_vector(a.dtype, a.m, x),
                                     row, view_of(&a)));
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
  if (!obeys(routine, rules, WEFT_COUNT_OF(rules), (int[4]){0})) return;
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
  const weft_scalar p = weft_cblas_scalar(a.dtype, alpha);
  weft_space *space = weft_cblas_space();
  weft_cblas_check(routine, weft_is_number(p, 0)
                                ? weft_fill(space, p, view_of(&sides)) /* A may be anything */
                                : weft_trsm(space, (weft_side)side, triangle_of(&a, uplo),
                                            (weft_diagonal)diag, p, view_of(&a), view_of(&sides)));
}
