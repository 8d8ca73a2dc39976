/* Scaling a system A X = B. If any row of A is huge or tiny, every row is shifted to one *level*,
   so that none outweighs another in the search for a pivot. That depends on A alone. Each column of
   B then gets a shift of its own, which is undone in X. */

/* Numbers that are never squared need only keep clear of the ends of the range. */
WEFT_FN int OWN(wide_range)(void) { return BIAS - 2 * FRACTION_BITS; }

/* Beyond any exponent, however it has been shifted. */
WEFT_FN WHOLE OWN(beyond)(void) { return OWN(whole)((int64_t)16 * BIAS); }

WEFT_FN WHOLE OWN(has_extreme_row)(MATRIX a, SIZE rows, SIZE columns) {
  WHOLE found = OWN(whole)(0);
  EACH(i, 0, rows) {
    found |= OWN(is_outside)(OWN(largest_in_row)(a, i, 0, columns), OWN(range)());
  }
  return OWN(greatest_in_team)(found);
}

WEFT_FN WHOLE OWN(has_extreme_column)(MATRIX b, SIZE rows, SIZE columns) {
  WHOLE found = OWN(whole)(0);
  EACH(j, 0, columns) {
    found |= OWN(is_outside)(OWN(largest_in_column)(b, j, rows), OWN(wide_range)());
  }
  return OWN(greatest_in_team)(found);
}

/* The exponent is 0, unless a row's least element needs it higher to stay clear of underflow. At
   its highest, it still lets the elements grow 128 times. */
WEFT_FN WHOLE OWN(level_for)(MATRIX a, SIZE rows, SIZE columns) {
  WHOLE level = OWN(whole)(0);
  EACH(i, 0, rows) {
    const WHOLE top = OWN(exponent)(OWN(largest_in_row)(a, i, 0, columns));
    for (SIZE j = 0; j < columns; j++) {
      const WHOLE size = OWN(size)(IN_LINE(a, i, j));
      level = PICK_WHOLE(size == 0, level,
                         OWN(greater)(level, top - OWN(exponent)(size) - OWN(wide_range)()));
    }
  }
  return OWN(lesser)(OWN(greatest_in_team)(level), OWN(whole)(BIAS - 8));
}

WEFT_FN WHOLE OWN(row_shift)(MATRIX a, SIZE i, SIZE columns, WHOLE is_levelled, WHOLE level) {
  const WHOLE largest = OWN(largest_in_row)(a, i, 0, columns);
  return PICK_WHOLE(is_levelled & (largest != 0), level - OWN(exponent)(largest), OWN(whole)(0));
}

/* For a column whose exponents would be from `least` to `most`. It goes down only as far as keeps
   its least element normal, unless its greatest would overflow. */
WEFT_FN WHOLE OWN(column_shift)(WHOLE least, WHOLE most) {
  const WHOLE wanted = OWN(clamped)(most, OWN(whole)(OWN(wide_range)())) - most;
  const WHOLE harmless = OWN(lesser)(1 - BIAS - least, OWN(whole)(0));
  return PICK_WHOLE(least > most, OWN(whole)(0),
                    OWN(lesser)(OWN(greater)(wanted, harmless), BIAS - most));
}

/* Leaves the columns' shifts in `shifts`, which has room for twice as many. Returns the sum of the
   rows' shifts. */
RARE WHOLE OWN(shift_equations)(MATRIX a, SIZE rows, SIZE columns, WHOLE is_levelled, MATRIX b,
                                SIZE b_columns, PIVOT *shifts) {
  const WHOLE level = OWN(level_for)(a, rows, columns);
  PIVOT *const least = shifts + b_columns, *const most = shifts;
  WHOLE total = OWN(whole)(0);
  EACH(j, 0, b_columns) least[j] = (PIVOT)OWN(beyond)(), most[j] = (PIVOT)-OWN(beyond)();
  for (SIZE i = 0; i < rows; i++) {
    const WHOLE shift = OWN(row_shift)(a, i, columns, is_levelled, level);
    EACH(j, 0, b_columns) {
      const WHOLE size = OWN(size)(IN_LINE(b, i, j)), exponent = OWN(exponent)(size) + shift;
      least[j] = (PIVOT)PICK_WHOLE(size == 0, least[j], OWN(lesser)(least[j], exponent));
      most[j] = (PIVOT)PICK_WHOLE(size == 0, most[j], OWN(greater)(most[j], exponent));
    }
  }
  EACH(j, 0, b_columns) shifts[j] = (PIVOT)OWN(column_shift)(least[j], most[j]);
  for (SIZE i = 0; i < rows; i++) {
    const WHOLE shift = OWN(row_shift)(a, i, columns, is_levelled, level);
    OWN(shift_all)(OWN(from)(a, i, 0), 1, columns, false, shift);
    EACH(j, 0, b_columns) IN_LINE(b, i, j) = OWN(shifted)(IN_LINE(b, i, j), shift + shifts[j]);
    total += shift;
  }
  SYNC();
  return total;
}

/* Returns whether anything was shifted. With no columns of A, it fits B alone. */
WEFT_FN bool OWN(fit_equations)(MATRIX a, SIZE rows, SIZE columns, MATRIX b, SIZE b_columns,
                                bool is_identity, PIVOT *shifts) {
  const WHOLE is_levelled = OWN(has_extreme_row)(a, columns > 0 ? rows : 0, columns);
  if (!ANY(is_levelled | OWN(has_extreme_column)(b, rows, is_identity ? 0 : b_columns)))
    return false;
  OWN(shift_equations)(a, rows, columns, is_levelled, b, b_columns, shifts);
  return true;
}

/* Undoes the columns' shifts if `is_fitted`, and shifts all of X by `more`. */
RARE void OWN(shift_solutions)(MATRIX x, SIZE rows, SIZE columns, bool is_fitted,
                               const PIVOT *shifts, WHOLE more) {
  SYNC();
  for (SIZE i = 0; i < rows; i++) {
    EACH(j, 0, columns) {
      WHOLE shift = more;
      if (is_fitted) shift -= shifts[j];
      IN_LINE(x, i, j) = OWN(shifted)(IN_LINE(x, i, j), shift);
    }
  }
  SYNC();
}

/* That, and NaN for a failure. */
WEFT_FN WHOLE OWN(finish_solving)(MATRIX x, SIZE rows, SIZE columns, bool is_fitted,
                                  const PIVOT *shifts, WHOLE info) {
  if (is_fitted) OWN(shift_solutions)(x, rows, columns, true, shifts, OWN(whole)(0));
  OWN(spoil)(x, rows, columns, info);
  return info;
}
