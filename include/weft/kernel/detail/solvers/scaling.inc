/* Scaling by powers of two, which keeps the work on a huge or tiny matrix within the type's range.
   A *shift* is the exponent of such a power. Ordinary matrices are only looked at. */

/* Within 2^-range to 2^range, squares and their sums are safe. */
WEFT_FN int OWN(range)(void) { return (BIAS + 1) / 4; }

/* Right-hand sides are never squared, so they need only keep clear of the ends. */
WEFT_FN int OWN(wide_range)(void) { return BIAS - 2 * FRACTION_BITS; }

WEFT_FN WHOLE OWN(is_outside)(WHOLE size, int range) {
  const WHOLE huge = OWN(size_of_power)(OWN(whole)(range + 1)),
              least = OWN(size_of_power)(OWN(whole)(-range));
  return (size >= huge) | ((size < least) & (size != 0));
}

/* The least shift that brings a number of this size within the range. */
WEFT_FN WHOLE OWN(shift_into)(WHOLE size, int range) {
  const WHOLE exponent = OWN(exponent)(size);
  const WHOLE inside = OWN(greater)(OWN(lesser)(exponent, OWN(whole)(range)), OWN(whole)(-range));
  return PICK_WHOLE(size == 0, OWN(whole)(0), inside - exponent);
}

/* The shift may be up to twice the largest exponent. */
WEFT_FN NUMBER OWN(shifted)(NUMBER x, WHOLE shift) {
  const WHOLE half = shift >> 1;
  return OWN(times_real)(OWN(times_real)(x, OWN(power_of_two)(half)),
                         OWN(power_of_two)(shift - half));
}

/* This one and the next are for a thread on its own. */
WEFT_FN WHOLE OWN(largest_in_row)(MATRIX m, SIZE i, SIZE begin, SIZE end) {
  WHOLE largest = OWN(whole)(0);
  for (SIZE j = begin; j < end; j++) largest = OWN(greater)(largest, OWN(size)(IN_LINE(m, i, j)));
  return largest;
}

/* Cuts a shift down so that it leaves every element clear of underflow. */
WEFT_FN WHOLE OWN(without_loss)(WHOLE shift, MATRIX m, SIZE rows, SIZE columns) {
  for (SIZE i = 0; i < rows; i++) {
    for (SIZE j = 0; j < columns; j++) {
      const WHOLE size = OWN(size)(AT(m, i, j));
      const WHOLE least = OWN(lesser)(-OWN(wide_range)() - OWN(exponent)(size), OWN(whole)(0));
      shift = PICK_WHOLE(size == 0, shift, OWN(greater)(shift, least));
    }
  }
  return shift;
}

WEFT_FN WHOLE OWN(largest)(MATRIX m, SIZE rows, SIZE columns) {
  WHOLE largest = OWN(whole)(0);
  EACH(i, 0, rows) largest = OWN(greater)(largest, OWN(largest_in_row)(m, i, 0, columns));
  return OWN(greatest_in_team)(largest);
}

/* Shifts all of a matrix, or with `is_upper` its upper triangle. */
RARE void OWN(shift_all)(MATRIX m, SIZE rows, SIZE columns, bool is_upper, WHOLE shift) {
  SYNC();
  for (SIZE i = 0; i < rows; i++)
    EACH(j, is_upper ? i : 0, columns) AT(m, i, j) = OWN(shifted)(AT(m, i, j), shift);
  SYNC();
}

WEFT_FN void OWN(shift)(MATRIX m, SIZE rows, SIZE columns, WHOLE shift) {
  if (ANY(shift != 0)) OWN(shift_all)(m, rows, columns, false, shift);
}

RARE WHOLE OWN(shift_right_sides)(MATRIX b, SIZE rows, SIZE columns, WHOLE largest) {
  const WHOLE shift =
      OWN(without_loss)(OWN(shift_into)(largest, OWN(wide_range)()), b, rows, columns);
  OWN(shift)(b, rows, columns, shift);
  return shift;
}

/* Brings right-hand sides away from the ends of the range, and returns the shift. */
WEFT_FN WHOLE OWN(fit_right_sides)(MATRIX b, SIZE rows, SIZE columns) {
  const WHOLE largest = OWN(largest)(b, rows, columns);
  if (!ANY(OWN(is_outside)(largest, OWN(wide_range)()))) return OWN(whole)(0);
  return OWN(shift_right_sides)(b, rows, columns, largest);
}

RARE WHOLE OWN(shift_rows)(MATRIX a, SIZE rows, SIZE columns, MATRIX b, SIZE b_columns,
                           WHOLE is_wanted) {
  WHOLE total = OWN(whole)(0);
  for (SIZE i = 0; i < rows; i++) {
    const WHOLE largest = OWN(largest_in_row)(a, i, 0, columns);
    WHOLE shift =
        PICK_WHOLE(is_wanted & (largest != 0), -2 - OWN(exponent)(largest), OWN(whole)(0));
    shift = OWN(without_loss)(shift, OWN(from)(a, i, 0), 1, columns);
    shift = OWN(without_loss)(shift, OWN(from)(b, i, 0), 1, b_columns);
    OWN(shift_all)(OWN(from)(a, i, 0), 1, columns, false, shift);
    OWN(shift_all)(OWN(from)(b, i, 0), 1, b_columns, false, shift);
    total += shift;
  }
  return total;
}

/* If any equation of A X = B is huge or tiny, brings them all near 1. Returns the sum of the
   shifts. */
WEFT_FN WHOLE OWN(fit_equations)(MATRIX a, SIZE rows, SIZE columns, MATRIX b, SIZE b_columns) {
  WHOLE is_wanted = OWN(whole)(0);
  EACH(i, 0, rows)
  is_wanted |= OWN(is_outside)(OWN(largest_in_row)(a, i, 0, columns), OWN(range)());
  is_wanted = OWN(greatest_in_team)(is_wanted);
  return ANY(is_wanted) ? OWN(shift_rows)(a, rows, columns, b, b_columns, is_wanted)
                        : OWN(whole)(0);
}
