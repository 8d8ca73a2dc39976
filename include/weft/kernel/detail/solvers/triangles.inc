/* Substitution. */

/* How a triangle's diagonal is used. weft_trsm() promises true divisions, for real numbers. */
#ifndef WEFT_HAS_DIAGONAL_USES
#define WEFT_HAS_DIAGONAL_USES
typedef enum { WEFT_OF_ONES, WEFT_BY_QUOTIENT, WEFT_BY_DIVISION } weft_diagonal_use;
#endif

WEFT_FN void OWN(substitute_strip)(const int pieces, MATRIX a, MATRIX b, SIZE i, SIZE columns,
                                   weft_diagonal_use use, bool conjugates,
                                   WEFT_UNUSED NUMBER diagonal, DIVISOR by) {
  PIECE x[TILE_PIECES];
  UNROLL
  for (int p = 0; p < pieces; p++) x[p] = OWN(load_in_strip)(b, i, p, pieces, columns);
  for (SIZE k = 0; k < i; k++) {
    const NUMBER factor = OWN(negated)(OWN(conj_if)(conjugates, AT(a, i, k)));
    UNROLL
    for (int p = 0; p < pieces; p++)
      x[p] = OWN(piece_mul_add)(OWN(load_in_strip)(b, k, p, pieces, columns), factor, x[p]);
  }
  UNROLL
  for (int p = 0; p < pieces; p++) {
    if (use == WEFT_BY_QUOTIENT) x[p] = OWN(piece_quotient)(x[p], by);
#if PARTS == 1
    if (use == WEFT_BY_DIVISION) x[p] /= diagonal;
#endif
    OWN(store_in_strip)(b, i, p, pieces, columns, x[p]);
  }
}

/* Solves with a lower triangle, or its conjugate, a row at a time. A thread keeps its columns. */
ROUTINE void OWN(substitute_rows)(MATRIX a, MATRIX b, SIZE n, SIZE columns, weft_diagonal_use use,
                                  bool conjugates) {
  for (SIZE i = use == WEFT_OF_ONES; i < n && MEMBER < columns; i++) {
    NUMBER diagonal = OWN(one)();
    DIVISOR by = {diagonal, diagonal, CONSTANT(1)};
    if (use != WEFT_OF_ONES) diagonal = OWN(conj_if)(conjugates, AT(a, i, i));
    if (use == WEFT_BY_QUOTIENT) by = OWN(divisor_of)(diagonal);
    if (PIECE_LENGTH > 1 && columns == 1 &&
        use != WEFT_BY_DIVISION) { /* short pieces are slow to read back */
      NUMBER x = AT(b, i, 0);
      for (SIZE k = 0; k < i; k++)
        x = OWN(mul_add)(AT(b, k, 0), OWN(negated)(OWN(conj_if)(conjugates, AT(a, i, k))), x);
      AT(b, i, 0) = use == WEFT_BY_QUOTIENT ? OWN(quotient)(x, by) : x;
      continue;
    }
    for (SIZE j = MEMBER; j < columns; j += (SIZE)MEMBERS * TILE_PIECES * PIECE_LENGTH) {
      WITH_PIECES(columns - j, OWN(substitute_strip), a, OWN(from)(b, 0, j), i, columns - j, use,
                  conjugates, diagonal, by);
    }
  }
  SYNC();
}

/* B = A^-1 B for a lower triangle. */
ROUTINE void OWN(substitute)(MATRIX a, MATRIX b, SIZE n, SIZE columns, weft_diagonal_use use,
                             bool conjugates) {
  for (SIZE first = 0, end; first < n; first = end) {
    end = OWN(end_of_block)(first, n);
    const MATRIX block = OWN(from)(b, first, 0);
    OWN(update_block)(n, block, OWN(from)(a, first, 0), b, end - first, columns, first, conjugates);
    OWN(substitute_rows)(OWN(from)(a, first, first), block, end - first, columns, use, conjugates);
  }
}

/* The same for an upper triangle, which is a lower one when read from its far corner. */
WEFT_FN void OWN(substitute_back)(MATRIX a, MATRIX b, SIZE n, SIZE columns, weft_diagonal_use use,
                                  bool conjugates) {
  if (n == 0) return;
  const MATRIX turned = OWN(matrix_of)(&AT(a, n - 1, n - 1), -a.down, -a.along);
  OWN(substitute)(turned, OWN(upside_down)(b, n), n, columns, use, conjugates);
}

WEFT_FN WHOLE OWN(check_diagonal)(MATRIX a, SIZE n, WHOLE info) {
  for (SIZE k = 0; k < n; k++) info = OWN(noting)(info, OWN(is_bad_pivot)(AT(a, k, k)), k + 1);
  return info;
}
