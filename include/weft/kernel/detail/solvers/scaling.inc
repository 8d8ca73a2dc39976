/* Scaling by powers of two, which keeps the work on a huge or tiny matrix within the type's range.
   A *shift* is the exponent of such a power. Ordinary matrices are only looked at. */

/* Within 2^-range to 2^range, squares and their sums are safe. */
WEFT_FN int OWN(range)(void) { return (BIAS + 1) / 32 * 11; }

WEFT_FN WHOLE OWN(is_outside)(WHOLE size, int range) {
  const WHOLE huge = OWN(size_of_power)(OWN(whole)(range + 1)),
              least = OWN(size_of_power)(OWN(whole)(-range));
  return (size >= huge) | ((size < least) & (size != 0));
}

/* The least shift that brings a number of this size within the range. */
WEFT_FN WHOLE OWN(shift_into)(WHOLE size, int range) {
  const WHOLE exponent = OWN(exponent)(size);
  return PICK_WHOLE(size == 0, OWN(whole)(0), OWN(clamped)(exponent, OWN(whole)(range)) - exponent);
}

/* Takes any shift, since three steps cross the whole range. The shortest comes first, so that a
   result that is subnormal is rounded once. */
WEFT_FN NUMBER OWN(shifted)(NUMBER x, WHOLE shift) {
  const WHOLE most = OWN(whole)(BIAS - 1), last = OWN(clamped)(shift, most),
              second = OWN(clamped)(shift - last, most),
              first = OWN(clamped)(shift - last - second, most);
  x = OWN(times_real)(OWN(times_real)(x, OWN(power_of_two)(first)), OWN(power_of_two)(second));
  return OWN(times_real)(x, OWN(power_of_two)(last));
}

/* This one and the next are for a thread on its own. */
WEFT_FN WHOLE OWN(largest_in_row)(MATRIX m, SIZE i, SIZE begin, SIZE end) {
  WHOLE largest = OWN(whole)(0);
  for (SIZE j = begin; j < end; j++) largest = OWN(greater)(largest, OWN(size)(IN_LINE(m, i, j)));
  return largest;
}

WEFT_FN WHOLE OWN(largest_in_column)(MATRIX m, SIZE j, SIZE rows) {
  WHOLE largest = OWN(whole)(0);
  for (SIZE i = 0; i < rows; i++) largest = OWN(greater)(largest, OWN(size)(IN_LINE(m, i, j)));
  return largest;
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
