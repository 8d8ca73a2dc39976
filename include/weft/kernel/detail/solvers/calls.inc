/* The functions of <weft/kernel/solvers.h>, for one type. */
#include <weft/kernel/detail/solvers/shared.inc>

#define WEFT_CALL(name) WEFT_PASTE(WEFT_PASTE(weft_, TYPE), _##name)

/* The view whose upper triangle is this one. */
WEFT_FN MATRIX OWN(as_upper)(weft_triangle triangle, const NUMBER *a, SIZE row, SIZE column) {
  return triangle == WEFT_UPPER ? OWN(matrix_of)(a, row, column) : OWN(matrix_of)(a, column, row);
}

WEFT_FN int WEFT_CALL(lu)(SIZE n, NUMBER *a, SIZE a_row, SIZE a_column, int32_t *pivots) {
  const MATRIX m = OWN(matrix_of)(a, a_row, a_column);
  return (int)OWN(factor_lu)(m, n, n, pivots, m, 0);
}

/* This and cholesky_solve take a column at a time, and so need no room for shifts. */
WEFT_FN int WEFT_CALL(lu_solve)(weft_system system, SIZE n, SIZE columns, const NUMBER *lu,
                                SIZE lu_row, SIZE lu_column, const int32_t *pivots, NUMBER *b,
                                SIZE b_row, SIZE b_column) {
  int32_t info = 0, shifts[2] = {0, 0};
  for (SIZE j = 0; j < columns; j++) {
    info = (int32_t)OWN(solve_with_lu)(OWN(matrix_of)(lu, lu_row, lu_column), n, pivots,
                                       OWN(matrix_of)(b + j * b_column, b_row, 0), 1,
                                       system == WEFT_TRANSPOSED, shifts);
  }
  return info;
}

WEFT_FN int WEFT_CALL(solve)(SIZE n, NUMBER *a, SIZE a_row, SIZE a_column, NUMBER *b, SIZE b_row) {
  int32_t shifts[2] = {0, 0};
  return (int)OWN(solve)(OWN(matrix_of)(a, a_row, a_column), n, OWN(matrix_of)(b, b_row, 0), 1,
                         false, shifts);
}

WEFT_FN int WEFT_CALL(inverse)(SIZE n, NUMBER *a, SIZE a_row, SIZE a_column, NUMBER *out,
                               SIZE out_row, SIZE out_column, int32_t *wholes) {
  return (int)OWN(solve)(OWN(matrix_of)(a, a_row, a_column), n,
                         OWN(matrix_of)(out, out_row, out_column), n, true, wholes);
}

WEFT_FN int WEFT_CALL(cholesky)(weft_triangle triangle, SIZE n, NUMBER *a, SIZE a_row,
                                SIZE a_column) {
  return (int)OWN(factor_cholesky)(OWN(as_upper)(triangle, a, a_row, a_column), n, true);
}

WEFT_FN int WEFT_CALL(cholesky_solve)(weft_triangle triangle, SIZE n, SIZE columns,
                                      const NUMBER *factor, SIZE f_row, SIZE f_column, NUMBER *b,
                                      SIZE b_row, SIZE b_column) {
  int32_t info = 0, shifts[2] = {0, 0};
  for (SIZE j = 0; j < columns; j++) {
    info = (int32_t)OWN(solve_with_cholesky)(OWN(as_upper)(triangle, factor, f_row, f_column), n,
                                             OWN(matrix_of)(b + j * b_column, b_row, 0), 1,
                                             triangle == WEFT_LOWER, shifts);
  }
  return info;
}

WEFT_FN int WEFT_CALL(eigh)(weft_triangle triangle, SIZE n, NUMBER *a, SIZE a_row, SIZE a_column,
                            PART *values, bool wants_vectors, NUMBER *work) {
  const MATRIX turned = OWN(matrix_of)(a, a_column, a_row);
  for (SIZE i = 0; triangle == WEFT_UPPER && i < n; i++) {
    for (SIZE j = i + 1; j < n; j++) AT(turned, i, j) = OWN(conj_if)(true, AT(turned, j, i));
  }
  return (int)OWN(eigh)(turned, n, values, wants_vectors, (PART *)(work + 3 * n),
                        OWN(matrix_of)(work, n, 1));
}

#undef WEFT_CALL
