/* What the QR iterations for eigenvalues and for singular values share. They work on a diagonal d
   and the line e beside it, and finish from the bottom up. A lane that has nothing to do at some
   step gets the rotation (1, 0), which changes at most the sign of a zero. */

typedef struct {
  REAL c, s, length;
} ROTATION;

/* The rotation that takes (x, y) to (length, 0) where `is_active`. */
WEFT_FN ROTATION OWN(rotation_of)(WHOLE is_active, REAL x, REAL y) {
  x = PICK(is_active, x, CONSTANT(1)), y = PICK(is_active, y, CONSTANT(0));
  const REAL sum = FUSED(x, x, y * y);
  const WHOLE is_tiny = sum < OWN(tiny_sum)();
  if (!ANY(is_tiny)) {
    const REAL length = ROOT(sum);
    const ROTATION r = {x / length, y / length, length};
    return r;
  }
  const REAL lift = PICK(is_tiny, OWN(lift)(), CONSTANT(1));
  x *= lift, y *= lift;
  const REAL length = ROOT(FUSED(x, x, y * y));
  const ROTATION r = {PICK(length == 0, CONSTANT(1), x / length),
                      PICK(length == 0, CONSTANT(0), y / length), length / lift};
  return r;
}

/* Few values need five sweeps, so a lane that reaches this is given up. */
WEFT_FN int OWN(most_sweeps)(void) { return 60; }

/* The greatest size in d and e. */
WEFT_FN WHOLE OWN(size_of_band)(const REAL *d, const REAL *e, SIZE n) {
  WHOLE size = OWN(whole)(0);
  for (SIZE i = 0; i < n; i++) size = OWN(greater)(size, OWN(real_size)(d[i]));
  for (SIZE i = 0; i + 1 < n; i++) size = OWN(greater)(size, OWN(real_size)(e[i]));
  return size;
}

/* An element of up to this magnitude counts as zero. */
WEFT_FN REAL OWN(negligible)(WHOLE size) {
  return OWN(from_bits)(size) * OWN(power_of_two)(OWN(whole)(-1 - FRACTION_BITS));
}

/* Where the block that ends at k begins. It is k if d[k] stands alone. */
WEFT_FN WHOLE OWN(start_of_block)(const REAL *e, SIZE k, REAL negligible) {
  WHOLE first = OWN(whole)(0);
  for (SIZE i = 0; i < k; i++)
    first = PICK_WHOLE(OWN(magnitude)(e[i]) > negligible, first, OWN(whole)(i + 1));
  return first;
}

/* Wilkinson's shift: the eigenvalue of [a b; b c] that is nearer to c. The arguments are about 1 or
   less, and b is not tiny. */
WEFT_FN REAL OWN(nearer_eigenvalue)(REAL a, REAL b, REAL c) {
  const REAL half_gap = (a - c) * CONSTANT(0.5), square = b * b;
  const REAL root = ROOT(FUSED(half_gap, half_gap, square));
  return c - square / (half_gap + PICK(half_gap < 0, -root, root));
}

/* Sorts d, and with it the rows of two matrices. A lane with a NaN comes out in any order. */
ROUTINE void OWN(sort_values)(REAL *d, SIZE n, bool descends, MATRIX first, SIZE first_columns,
                              MATRIX second, SIZE second_columns) {
  for (SIZE k = 0; k + 1 < n; k++) {
    const REAL own = d[k];
    REAL best = own;
    WHOLE place = OWN(whole)(k);
    for (SIZE i = k + 1; i < n; i++) {
      const WHOLE is_better = descends ? d[i] > best : d[i] < best;
      best = PICK(is_better, d[i], best), place = PICK_WHOLE(is_better, OWN(whole)(i), place);
    }
    SYNC();
    EACH(i, k, n) d[i] = i == k ? best : PICK(place == (INTEGER)i, own, d[i]);
    OWN(swap)(first, k, place, n, first_columns);
    if (second_columns > 0) OWN(swap)(second, k, place, n, second_columns);
  }
}

/* These two make each zero +0, whatever sign the idle rotations left it. */
WEFT_FN void OWN(finish_values)(REAL *d, SIZE n, WHOLE shift, WHOLE info) {
  SYNC();
  EACH(i, 0, n) {
    const REAL x = ANY(shift != 0) ? RE(OWN(shifted)(OF_REAL(d[i]), -shift)) : d[i];
    d[i] = PICK(info != 0, CONSTANT(NAN), x + 0);
  }
}

WEFT_FN void OWN(finish_vectors)(MATRIX m, SIZE rows, SIZE columns, WHOLE info) {
  for (SIZE i = 0; i < rows; i++) {
    EACH(j, 0, columns)
      IN_LINE(m, i, j) = OF_PARTS(RE(IN_LINE(m, i, j)) + 0, IM(IN_LINE(m, i, j)) + 0);
  }
  OWN(spoil)(m, rows, columns, info);
}
