/* LU with partial pivoting, and what is solved with it. */

/* The first of the rows from k on whose element in column k has the greatest size. */
WEFT_FN WHOLE OWN(find_pivot)(MATRIX a, SIZE k, SIZE rows) {
  WHOLE largest = OWN(size)(IN_LINE(a, k, k)), row = OWN(whole)(k);
  EACH(i, k + 1, rows) {
    const WHOLE size = OWN(size)(IN_LINE(a, i, k));
    row = PICK_WHOLE(size > largest, OWN(whole)(i), row);
    largest = OWN(greater)(size, largest);
  }
  OWN(agree)(&largest, &row);
  return row;
}

WEFT_FN void OWN(eliminate_strip)(const int pieces, MATRIX a, SIZE rows, SIZE columns, DIVISOR by) {
  const MATRIX right = OWN(from)(a, 0, 1);
  PIECE top[TILE_PIECES];
  UNROLL
  for (int p = 0; p < pieces; p++) top[p] = OWN(load_in_strip)(right, 0, p, pieces, columns);
  EACH(i, 1, rows) {
    const NUMBER multiplier = IN_LINE(a, i, 0) = OWN(quotient)(IN_LINE(a, i, 0), by);
    UNROLL
    for (int p = 0; p < pieces; p++) {
      const PIECE x = OWN(load_in_strip)(right, i, p, pieces, columns);
      OWN(store_in_strip)
      (right, i, p, pieces, columns, OWN(piece_mul_add)(top[p], OWN(negated)(multiplier), x));
    }
  }
}

/* Clears column k below the diagonal, and updates the columns up to `end`. Under a pivot of zero
   the column is clear already. */
WEFT_FN void OWN(eliminate)(MATRIX a, SIZE k, SIZE rows, SIZE end) {
  if (k + 1 == rows) return;
  const NUMBER pivot = IN_LINE(a, k, k);
  const DIVISOR by = OWN(divisor_of)(OWN(pick)(OWN(size)(pivot) == 0, OWN(one)(), pivot));
  const SIZE columns = end - k - 1;
  const bool is_one_strip = columns > 0 && columns <= TILE_PIECES * PIECE_LENGTH && TILE_PIECES > 1;
  if (is_one_strip)
    WITH_PIECES(columns, OWN(eliminate_strip), OWN(from)(a, k, k), rows - k, columns, by);
  EACH(i, is_one_strip ? rows : k + 1, rows) {
    const NUMBER multiplier = OWN(quotient)(IN_LINE(a, i, k), by);
    IN_LINE(a, i, k) = multiplier;
    for (SIZE j = k + 1; j < end; j += PIECE_LENGTH) {
      NUMBER *const to = &IN_LINE(a, i, j);
      OWN(store_piece)
      (to, end - j,
       OWN(piece_mul_add)(OWN(load_piece)(&IN_LINE(a, k, j), end - j), OWN(negated)(multiplier),
                          OWN(load_piece)(to, end - j)));
    }
  }
  SYNC();
}

/* Factors n columns of at least as many rows, in Crout's order, and swaps B's rows with A's.
   `pivots` may be NULL. */
ROUTINE WHOLE OWN(factor_lu)(MATRIX a, SIZE rows, SIZE n, PIVOT *pivots, MATRIX b, SIZE b_columns) {
  WHOLE info = OWN(whole)(0);
  for (SIZE first = 0, end; first < n; first = end) {
    end = OWN(end_of_block)(first, n);
    const MATRIX left = OWN(from)(a, first, 0), corner = OWN(from)(a, first, first);
    OWN(update_block)
    (n, corner, left, OWN(from)(a, 0, first), rows - first, end - first, first, false);
    for (SIZE k = first; k < end; k++) {
      const WHOLE row = OWN(find_pivot)(a, k, rows);
      if (pivots && MEMBER == 0) pivots[k] = (PIVOT)row;
      OWN(swap)(a, k, row, rows, n);
      if (b_columns > 0) OWN(swap)(b, k, row, rows, b_columns);
      info = OWN(noting)(info, OWN(is_bad_pivot)(IN_LINE(a, k, k)), k + 1);
      OWN(eliminate)(a, k, rows, end);
    }
    if (end == n) break;
    const MATRIX right = OWN(from)(a, first, end);
    OWN(update_block)(n, right, left, OWN(from)(a, 0, end), end - first, n - end, first, false);
    OWN(substitute_rows)(corner, right, end - first, n - end, WEFT_OF_ONES, false);
  }
  return info;
}

/* B = A^-1 B, or with `inverts` B = A^-1. A is overwritten. */
WEFT_FN WHOLE OWN(solve)(MATRIX a, SIZE n, MATRIX b, SIZE columns, bool inverts, PIVOT *shifts) {
  if (inverts) OWN(make_identity)(b, n, n);
  const bool is_fitted = OWN(fit_equations)(a, n, n, b, columns, inverts, shifts);
  const WHOLE info = OWN(factor_lu)(a, n, n, NULL, b, columns);
  OWN(substitute)(a, b, n, columns, WEFT_OF_ONES, false);
  OWN(substitute_back)(a, b, n, columns, WEFT_BY_QUOTIENT, false);
  return OWN(finish_solving)(b, n, columns, is_fitted, shifts, info);
}

/* A pivot that no factorisation could have given is a failure, and is not followed. */
WEFT_FN WHOLE OWN(follow_pivots)(const PIVOT *pivots, MATRIX b, SIZE n, SIZE columns,
                                 bool is_backwards) {
  WHOLE info = OWN(whole)(0);
  for (SIZE step = 0; step < n; step++) {
    const SIZE k = is_backwards ? n - 1 - step : step;
    const WHOLE row = pivots[k], is_bad = (row < (INTEGER)k) | (row >= (INTEGER)n);
    info = OWN(noting)(info, is_bad, k + 1);
    OWN(swap)(b, k, PICK_WHOLE(is_bad, OWN(whole)(k), row), n, columns);
  }
  return info;
}

WEFT_FN WHOLE OWN(solve_with_lu)(MATRIX lu, SIZE n, const PIVOT *pivots, MATRIX b, SIZE columns,
                                 bool transposes, PIVOT *shifts) {
  const bool is_fitted = OWN(fit_equations)(b, n, 0, b, columns, false, shifts);
  WHOLE info = OWN(whole)(0);
  if (transposes) {
    OWN(substitute)(OWN(transposed)(lu), b, n, columns, WEFT_BY_QUOTIENT, false);
    OWN(substitute_back)(OWN(transposed)(lu), b, n, columns, WEFT_OF_ONES, false);
  }
  info = OWN(follow_pivots)(pivots, b, n, columns, transposes);
  if (!transposes) {
    OWN(substitute)(lu, b, n, columns, WEFT_OF_ONES, false);
    OWN(substitute_back)(lu, b, n, columns, WEFT_BY_QUOTIENT, false);
  }
  return OWN(finish_solving)(b, n, columns, is_fitted, shifts, OWN(check_diagonal)(lu, n, info));
}
