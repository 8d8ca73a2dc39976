/* The singular value decomposition of a matrix with no more columns than rows. Reflectors make it a
   real bidiagonal one, and Golub and Kahan's implicit QR steps make that diagonal. */

/* The singular vectors, as the rows of U^T and of V^H. One that is not wanted has no columns. */
typedef struct {
  MATRIX left, right;
  SIZE left_columns, right_columns;
} OWN(bases);

/* A = A conj(H) for the reflector (u, tau) of a row. `y` is room for a column. */
WEFT_FN void OWN(reflect_rows)(MATRIX a, SIZE rows, SIZE columns, MATRIX u, NUMBER tau, MATRIX y) {
  EACH(i, 0, rows) AT(y, i, 0) = OWN(zero)();
  SYNC();
  OWN(update)(y, a, OWN(matrix_of)(u.at, 1, 1), rows, 1, columns, true);
  EACH(i, 0, rows) AT(y, i, 0) = OWN(times)(AT(y, i, 0), OWN(negated)(tau));
  SYNC();
  OWN(update)(a, y, u, rows, columns, 1, true);
}

/* Leaves the reflectors in A. `work` has three rows: their taus, and room for a column of A. */
WEFT_FN void OWN(make_bidiagonal)(MATRIX a, SIZE m, SIZE n, REAL *d, REAL *e, MATRIX work) {
  for (SIZE k = 0; k < n; k++) {
    const MATRIX v = OWN(from)(a, k, k), u = OWN(from)(a, k, k + 1);
    NUMBER tau = OWN(make_reflector)(v, m - k, &d[k]);
    ONCE AT(work, 0, k) = tau;
    if (k + 1 == n) break;
    OWN(reflect)(v, OWN(conj_if)(true, tau), u, m - k, n - k - 1);
    tau = OWN(make_reflector)(OWN(transposed)(u), n - k - 1, &e[k]);
    ONCE AT(work, 1, k) = tau;
    if (PARTS == 2 || k + 2 < n) {
      OWN(reflect_rows)
      (OWN(from)(u, 1, 0), m - k - 1, n - k - 1, u, tau, OWN(matrix_of)(&AT(work, 2, 0), 1, 1));
    }
  }
  SYNC();
}

/* A QR step cannot pass a zero on the diagonal. So this rotates away the rest of row z, where
   `is_zero`, against the rows down to k. */
RARE void OWN(clear_row)(REAL *d, REAL *e, SIZE z, SIZE k, WHOLE is_zero, MATRIX left,
                         SIZE columns) {
  REAL stray = e[z];
  SYNC();
  ONCE d[z] = PICK(is_zero, CONSTANT(0), d[z]), e[z] = PICK(is_zero, CONSTANT(0), stray);
  for (SIZE i = z + 1; i <= k; i++) {
    const REAL side = i < k ? e[i] : CONSTANT(0);
    const ROTATION r = OWN(rotation_of)(is_zero, d[i], stray);
    stray = -r.s * side;
    SYNC();
    ONCE {
      d[i] = PICK(is_zero, r.length, d[i]);
      if (i < k) e[i] = r.c * side;
    }
    OWN(rotate)(left, i, z, columns, r.c, r.s);
  }
  SYNC();
}

WEFT_FN void OWN(clear_rows)(REAL *d, REAL *e, SIZE k, REAL negligible, OWN(bases) to) {
  for (SIZE z = 0; z < k; z++) {
    const WHOLE is_small = OWN(magnitude)(d[z]) <= negligible;
    if (!ANY(is_small)) continue;
    const WHOLE is_zero =
        is_small & (OWN(magnitude)(e[z]) > negligible) & (OWN(magnitude)(e[k - 1]) > negligible);
    if (ANY(is_zero)) OWN(clear_row)(d, e, z, k, is_zero, to.left, to.left_columns);
  }
}

/* The shift is of B^T B, where B is the block times `down`. */
WEFT_FN REAL OWN(bidiagonal_shift)(const REAL *d, const REAL *e, WHOLE first, SIZE k, REAL down) {
  const REAL above = PICK(first < (INTEGER)k - 1, e[k > 1 ? k - 2 : 0] * down, CONSTANT(0));
  const REAL top = d[k - 1] * down, side = e[k - 1] * down, bottom = d[k] * down;
  return OWN(nearer_eigenvalue)(FUSED(top, top, above * above), top * side,
                                FUSED(bottom, bottom, side * side));
}

/* One step on the block from `first` to k. A rotation of columns makes a bulge below the diagonal,
   and one of rows moves it on, to the right of e. */
WEFT_FN void OWN(sweep_bidiagonal)(REAL *d, REAL *e, WHOLE first, SIZE k, REAL down,
                                   OWN(bases) to) {
  const REAL shift = OWN(bidiagonal_shift)(d, e, first, k, down);
  REAL x = CONSTANT(0), bulge = CONSTANT(0);
  for (SIZE i = 0; i < k; i++) {
    const WHOLE is_active = first <= (INTEGER)i, starts = first == (INTEGER)i;
    if (!ANY(is_active)) continue;
    const REAL top = d[i], side = e[i], bottom = d[i + 1], next = e[i + 1 < k ? i + 1 : i];
    const REAL lowered = top * down;
    const ROTATION p = OWN(rotation_of)(is_active, PICK(starts, FUSED(lowered, lowered, -shift), x),
                                        PICK(starts, lowered * (side * down), bulge));
    const REAL new_side = FUSED(-p.s, top, p.c * side), new_bottom = p.c * bottom;
    const ROTATION q = OWN(rotation_of)(is_active, FUSED(p.s, side, p.c * top), p.s * bottom);
    x = FUSED(q.s, new_bottom, q.c * new_side), bulge = q.s * next;
    SYNC();
    ONCE {
      if (i > 0) e[i - 1] = PICK(first < (INTEGER)i, p.length, e[i - 1]);
      if (i + 1 < k) e[i + 1] = q.c * next;
      d[i] = PICK(is_active, q.length, top), e[i] = x;
      d[i + 1] = FUSED(-q.s, new_side, q.c * new_bottom);
    }
    OWN(rotate)(to.right, i, i + 1, to.right_columns, p.c, p.s);
    OWN(rotate)(to.left, i, i + 1, to.left_columns, q.c, q.s);
    SYNC();
  }
}

/* Returns the lanes that have not converged. */
WEFT_FN WHOLE OWN(make_singular_values)(REAL *d, REAL *e, SIZE n, OWN(bases) to) {
  const WHOLE size = OWN(size_of_band)(d, e, n);
  const REAL negligible = OWN(negligible)(size), down = OWN(normaliser)(size);
  WHOLE fails = OWN(whole)(0);
  for (SIZE k = n - 1; k > 0; k--) {
    for (int sweeps = 0; ANY(OWN(magnitude)(e[k - 1]) > negligible); sweeps++) {
      OWN(clear_rows)(d, e, k, negligible, to);
      const WHOLE first = OWN(start_of_block)(e, k, negligible);
      if (sweeps == OWN(most_sweeps)()) {
        fails |= first < (INTEGER)k;
        break;
      }
      OWN(sweep_bidiagonal)(d, e, first, k, down, to);
    }
  }
  for (SIZE k = 0; k < n; k++) {
    const REAL sign = PICK(d[k] < 0, CONSTANT(-1), CONSTANT(1));
    SYNC();
    ONCE d[k] *= sign;
    EACH(j, 0, to.right_columns)
      IN_LINE(to.right, k, j) = OWN(times_real)(IN_LINE(to.right, k, j), sign);
  }
  SYNC();
  return fails;
}

/* The values are left times 2^*shift. e has room for n reals. */
WEFT_FN WHOLE OWN(decompose)(MATRIX a, SIZE m, SIZE n, REAL *d, REAL *e, MATRIX work, OWN(bases) to,
                             WHOLE *shift) {
  const WHOLE largest = OWN(largest)(a, m, n);
  WHOLE info = OWN(noting)(OWN(whole)(0), OWN(is_not_finite)(largest), 1);
  *shift = OWN(shift_into)(largest, OWN(range)());
  OWN(shift)(a, m, n, *shift);
  OWN(make_bidiagonal)(a, m, n, d, e, work);
  if (to.right_columns > 0) OWN(form_turned_q)(to.right, n, a, OWN(from)(work, 1, 0));
  if (to.left_columns > 0) OWN(form_q)(a, m, n, a, work, n);
  for (SIZE k = 0; k < n; k++)
    EACH(i, 0, to.left_columns) IN_LINE(to.left, k, i) = IN_LINE(a, i, k);
  info = OWN(noting)(info, OWN(make_singular_values)(d, e, n, to), 2);
  OWN(sort_values)(d, n, true, to.left, to.left_columns, to.right, to.right_columns);
  OWN(finish_vectors)(to.left, n, to.left_columns, info);
  OWN(finish_vectors)(to.right, n, to.right_columns, info);
  SYNC();
  return info;
}

/* x = A^+ b, where A is `from`^T diag(values) `to` with its values times 2^shift. `y` has a row for
   each value. Returns the rank. */
WEFT_FN WHOLE OWN(apply_pseudoinverse)(MATRIX from, SIZE b_rows, const REAL *values, SIZE count,
                                       MATRIX to, SIZE x_rows, WHOLE shift, REAL cutoff, MATRIX b,
                                       MATRIX y, MATRIX x, SIZE columns, WHOLE *shifts) {
  WHOLE rank = OWN(whole)(0);
  const bool is_fitted = OWN(fit_equations)(b, b_rows, 0, b, columns, false, shifts);
  OWN(fill)(y, count, columns, OWN(zero)());
  OWN(update)(y, from, b, count, columns, b_rows, true);
  for (SIZE k = 0; k < count; k++) {
    const WHOLE counts = values[k] > values[0] * cutoff;
    rank = PICK_WHOLE(counts, OWN(whole)(k + 1), rank);
    EACH(j, 0, columns) {
      const NUMBER z = IN_LINE(y, k, j);
      IN_LINE(y, k, j) =
          OWN(pick)(counts, OF_PARTS(RE(z) / values[k], IM(z) / values[k]), OWN(zero)());
    }
  }
  OWN(fill)(x, x_rows, columns, OWN(zero)());
  OWN(update)(x, OWN(transposed)(to), y, x_rows, columns, count, true);
  if (is_fitted || ANY(shift != 0))
    OWN(shift_solutions)(x, x_rows, columns, is_fitted, shifts, shift);
  return rank;
}
