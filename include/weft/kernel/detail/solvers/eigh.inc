/* Eigenvalues and vectors of a Hermitian matrix: reflectors make it a real tridiagonal one, and
   implicit QR steps make that diagonal. */

/* Copies the upper triangle to the lower, and returns the greatest size. */
WEFT_FN WHOLE OWN(make_hermitian)(MATRIX a, SIZE n) {
  WHOLE largest = OWN(whole)(0);
  EACH(i, 0, n) {
    AT(a, i, i) = OF_REAL(RE(AT(a, i, i)));
    for (SIZE j = i + 1; j < n; j++) AT(a, j, i) = OWN(conj_if)(true, AT(a, i, j));
    largest = OWN(greater)(largest, OWN(largest_in_row)(a, i, i, n));
  }
  return OWN(greatest_in_team)(largest);
}

/* Applies the reflector (u, tau) of a row to both sides of A. `lines` is two rows of room. */
WEFT_FN void OWN(reflect_both_sides)(MATRIX a, SIZE n, MATRIX u, NUMBER tau, MATRIX lines) {
  const MATRIX z = OWN(from)(lines, 1, 0);
  EACH(j, 0, n) IN_LINE(lines, 0, j) = IN_LINE(u, 0, j), IN_LINE(z, 0, j) = OWN(zero)();
  SYNC();
  OWN(update)(z, u, a, 1, n, n, false);
  REAL form = CONSTANT(0); /* -u A u^H, which is real */
  for (SIZE j = 0; j < n; j++)
    form = RE(OWN(mul_add)(OWN(conj_if)(true, IN_LINE(z, 0, j)), IN_LINE(u, 0, j), OF_REAL(form)));
  const REAL share = OWN(plus_square)(tau, CONSTANT(0)) * CONSTANT(0.5) * form;
  SYNC();
  EACH(j, 0, n) {
    IN_LINE(z, 0, j) = OWN(plus_times_real)(IN_LINE(u, 0, j), share,
                                            OWN(times)(IN_LINE(z, 0, j), OWN(negated)(tau)));
  }
  SYNC();
  OWN(update)(a, OWN(transposed)(lines), OWN(upside_down)(lines, 2), n, n, 2, true);
}

/* Leaves the reflectors in A's rows, and their taus in the first row of `work`. */
WEFT_FN void OWN(make_tridiagonal)(MATRIX a, SIZE n, REAL *d, REAL *e, MATRIX work) {
  for (SIZE k = 0; k + 1 < n; k++) {
    const MATRIX u = OWN(from)(a, k, k + 1);
    const NUMBER tau = OWN(make_reflector)(OWN(transposed)(u), n - k - 1, &e[k]);
    ONCE AT(work, 0, k) = tau;
    if (k + 2 < n) /* else it only turns the phase of one row and column, which cancels */
      OWN(reflect_both_sides)(OWN(from)(a, k + 1, k + 1), n - k - 1, u, tau, OWN(from)(work, 1, 0));
  }
  EACH(k, 0, n) d[k] = RE(AT(a, k, k));
  SYNC();
}

/* One step on the block from `first` to k. It chases a bulge from the top. */
WEFT_FN void OWN(sweep_tridiagonal)(REAL *d, REAL *e, WHOLE first, SIZE k, REAL shift,
                                    MATRIX vectors, SIZE columns) {
  REAL x = CONSTANT(0), bulge = CONSTANT(0);
  for (SIZE i = 0; i < k; i++) {
    if (!ANY(first <= (INTEGER)i)) continue;
    const REAL top = d[i], side = e[i], bottom = d[i + 1], next = e[i + 1 < k ? i + 1 : i];
    const WHOLE starts = first == (INTEGER)i;
    const ROTATION r = OWN(rotation_of)(first <= (INTEGER)i, PICK(starts, top - shift, x),
                                        PICK(starts, side, bulge));
    const REAL t = FUSED(r.s, bottom - top, r.c * (side + side)), moved = r.s * t;
    x = FUSED(r.c, t, -side), bulge = r.s * next;
    SYNC();
    ONCE {
      if (i > 0) e[i - 1] = PICK(first < (INTEGER)i, r.length, e[i - 1]);
      if (i + 1 < k) e[i + 1] = r.c * next;
      d[i] = top + WEFT_UNFUSED(moved), d[i + 1] = bottom - WEFT_UNFUSED(moved), e[i] = x;
    }
    OWN(rotate)(vectors, i, i + 1, columns, r.c, r.s);
    SYNC();
  }
}

/* Returns the lanes that have not converged. */
WEFT_FN WHOLE OWN(make_diagonal)(REAL *d, REAL *e, SIZE n, MATRIX vectors, SIZE columns) {
  const WHOLE size = OWN(size_of_band)(d, e, n);
  const REAL negligible = OWN(negligible)(size), down = OWN(normaliser)(size), up = 1 / down;
  WHOLE fails = OWN(whole)(0);
  for (SIZE k = n - 1; k > 0; k--) {
    for (int sweeps = 0; ANY(OWN(magnitude)(e[k - 1]) > negligible); sweeps++) {
      const WHOLE first = OWN(start_of_block)(e, k, negligible);
      if (sweeps == OWN(most_sweeps)()) {
        fails |= first < (INTEGER)k;
        break;
      }
      const REAL shift = OWN(nearer_eigenvalue)(d[k - 1] * down, e[k - 1] * down, d[k] * down);
      OWN(sweep_tridiagonal)(d, e, first, k, WEFT_UNFUSED(shift * up), vectors, columns);
    }
  }
  return fails;
}

/* Reads A's upper triangle. If `wants_vectors`, row i of A becomes an eigenvector of A's transpose.
   e has room for n reals, and `work` for three rows. */
WEFT_FN WHOLE OWN(eigh)(MATRIX a, SIZE n, REAL *values, bool wants_vectors, REAL *e, MATRIX work) {
  const SIZE columns = wants_vectors ? n : 0;
  const WHOLE largest = OWN(make_hermitian)(a, n), shift = OWN(shift_into)(largest, OWN(range)());
  WHOLE info = OWN(noting)(OWN(whole)(0), OWN(is_not_finite)(largest), 1);
  OWN(shift)(a, n, n, shift);
  OWN(make_tridiagonal)(a, n, values, e, work);
  if (wants_vectors) OWN(form_turned_q)(a, n, a, work);
  info = OWN(noting)(info, OWN(make_diagonal)(values, e, n, a, columns), 2);
  OWN(sort_values)(values, n, false, a, columns, a, 0);
  OWN(finish_values)(values, n, shift, info);
  OWN(finish_vectors)(a, n, columns, info);
  return info;
}
