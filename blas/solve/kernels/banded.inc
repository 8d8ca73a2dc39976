/* Tridiagonal systems, of numbers and of blocks. An equation's row of `a` starts as its lower,
   diagonal and upper parts. Elimination leaves there its part of U: the pivot, the next element,
   and the one beyond that, which a swap may have filled. */

WEFT_FN void OWN(clear_corners)(MATRIX a, SIZE rows, SIZE side) {
  OWN(fill)(a, side, side, OWN(zero)());
  OWN(fill)(OWN(from)(a, rows - side, 2 * side), side, side, OWN(zero)());
}

WEFT_FN WHOLE OWN(eliminate_band)(MATRIX a, SIZE n, MATRIX b, SIZE columns) {
  WHOLE info = OWN(whole)(0);
  NUMBER own = IN_LINE(a, 0, 1), next = IN_LINE(a, 0, 2);
  for (SIZE i = 0; i + 1 < n; i++) {
    const NUMBER lower = IN_LINE(a, i + 1, 0), diagonal = IN_LINE(a, i + 1, 1),
                 upper = IN_LINE(a, i + 1, 2);
    const WHOLE swaps = OWN(size)(lower) > OWN(size)(own);
    const NUMBER pivot = OWN(pick)(swaps, lower, own), second = OWN(pick)(swaps, diagonal, next),
                 third = OWN(pick)(swaps, upper, OWN(zero)());
    const NUMBER factor = OWN(negated)(OWN(divided)(OWN(pick)(swaps, own, lower), pivot));
    info = OWN(noting)(info, OWN(is_bad_pivot)(pivot), i + 1);
    own = OWN(mul_add)(second, factor, OWN(pick)(swaps, next, diagonal));
    next = OWN(mul_add)(third, factor, OWN(pick)(swaps, OWN(zero)(), upper));
    SYNC();
    ONCE IN_LINE(a, i, 0) = pivot, IN_LINE(a, i, 1) = second, IN_LINE(a, i, 2) = third;
    EACH(j, 0, columns) {
      const NUMBER x = IN_LINE(b, i, j), y = IN_LINE(b, i + 1, j), top = OWN(pick)(swaps, y, x);
      IN_LINE(b, i, j) = top;
      IN_LINE(b, i + 1, j) = OWN(mul_add)(top, factor, OWN(pick)(swaps, x, y));
    }
  }
  SYNC();
  ONCE IN_LINE(a, n - 1, 0) = own;
  SYNC();
  return OWN(noting)(info, OWN(is_bad_pivot)(own), n);
}

WEFT_FN WHOLE OWN(solve_tridiagonal)(MATRIX a, SIZE n, MATRIX b, SIZE columns, WHOLE *shifts) {
  if (n == 0) return OWN(whole)(0);
  OWN(clear_corners)(a, n, 1);
  const bool is_fitted = OWN(fit_equations)(a, n, 3, b, columns, false, shifts);
  const WHOLE info = OWN(eliminate_band)(a, n, b, columns);
  for (SIZE i = n - 1; i >= 0; i--) {
    EACH(j, 0, columns) {
      NUMBER x = IN_LINE(b, i, j);
      if (i + 2 < n) x = OWN(mul_add)(IN_LINE(b, i + 2, j), OWN(negated)(IN_LINE(a, i, 2)), x);
      if (i + 1 < n) x = OWN(mul_add)(IN_LINE(b, i + 1, j), OWN(negated)(IN_LINE(a, i, 1)), x);
      IN_LINE(b, i, j) = OWN(divided)(x, IN_LINE(a, i, 0));
    }
  }
  return OWN(finish_solving)(b, n, columns, is_fitted, shifts, info);
}

/* Moves a row of blocks one place left, so that its columns line up with those of the next. */
WEFT_FN void OWN(move_blocks_left)(MATRIX a, SIZE side) {
  EACH(i, 0, side) {
    for (SIZE j = 0; j < 2 * side; j++) IN_LINE(a, i, j) = IN_LINE(a, i, j + side);
    for (SIZE j = 2 * side; j < 3 * side; j++) IN_LINE(a, i, j) = OWN(zero)();
  }
  SYNC();
}

/* The right-hand sides follow the three blocks in each row of `a`. */
WEFT_FN WHOLE OWN(solve_block_tridiagonal)(MATRIX a, SIZE rows, SIZE side, SIZE columns,
                                           WHOLE *shifts) {
  WHOLE info = OWN(whole)(0);
  if (rows == 0) return info;
  const MATRIX b = OWN(from)(a, 0, 3 * side);
  OWN(clear_corners)(a, rows, side);
  const bool is_fitted = OWN(fit_equations)(a, rows, 3 * side, b, columns, false, shifts);
  for (SIZE first = 0; first < rows; first += side) {
    const SIZE below = first + side < rows ? side : 0, rest = 2 * side + columns;
    const MATRIX own = OWN(from)(a, first, 0), right = OWN(from)(own, 0, side);
    OWN(move_blocks_left)(own, side);
    const WHOLE found = OWN(factor_lu)(own, side + below, side, NULL, right, rest);
    info = PICK_WHOLE((info == 0) & (found != 0), found + (INTEGER)first, info);
    OWN(substitute)(own, right, side, rest, WEFT_OF_ONES, false);
    OWN(update)
    (OWN(from)(right, below, 0), OWN(from)(own, below, 0), right, below, rest, side, false);
  }
  for (SIZE first = rows - side; first >= 0; first -= side) {
    const SIZE after = rows - first - side, solved = after < 2 * side ? after : 2 * side;
    const MATRIX x = OWN(from)(b, first, 0);
    if (solved > 0) OWN(update)
    (x, OWN(from)(a, first, side), OWN(from)(x, side, 0), side, columns, solved, false);
    OWN(substitute_back)(OWN(from)(a, first, 0), x, side, columns, WEFT_BY_QUOTIENT, false);
  }
  return OWN(finish_solving)(b, rows, columns, is_fitted, shifts, info);
}
