/* Cholesky's factorisation A = U^H U, in the upper triangle. The lower triangle of A is the upper
   triangle of its transpose, whose U is the transpose of A's L. */

/* Finishes row k, given that the rows before `first` have been subtracted from it. The diagonal's
   imaginary part is ignored. */
WEFT_FN WHOLE OWN(finish_cholesky_row)(MATRIX a, SIZE n, SIZE first, SIZE k, WHOLE info) {
  REAL square = RE(IN_LINE(a, k, k));
  for (SIZE i = first; i < k; i++) {
    const NUMBER x = IN_LINE(a, i, k);
    square = RE(OWN(mul_add)(x, OF_PARTS(-RE(x), IM(x)), OF_REAL(square)));
  }
  const WHOLE is_good = (square > 0) & (square < CONSTANT(INFINITY));
  const REAL root = ROOT(OWN(magnitude)(square)), reciprocal = 1 / root;
  for (SIZE j = k + 1 + MEMBER; j < n; j += (SIZE)MEMBERS * PIECE_LENGTH) {
    PIECE x = OWN(load_piece)(&IN_LINE(a, k, j), n - j);
    for (SIZE i = first; i < k; i++) {
      x = OWN(piece_mul_add)(OWN(load_piece)(&IN_LINE(a, i, j), n - j),
                             OWN(negated)(OWN(conj_if)(true, IN_LINE(a, i, k))), x);
    }
    /* The correction of OWN(quotient). A root is never so huge or tiny as to need normalising. */
    const PIECE q = OWN(piece_times_real)(x, reciprocal);
    OWN(store_piece)
    (&IN_LINE(a, k, j), n - j,
     OWN(piece_plus_times_real)(OWN(piece_plus_times_real)(q, -root, x), reciprocal, q));
  }
  SYNC();
  ONCE IN_LINE(a, k, k) = OF_REAL(root);
  return OWN(noting)(info, is_good == 0, k + 1);
}

RARE void OWN(spoil_upper)(MATRIX a, SIZE n, WHOLE info) {
  for (SIZE k = 0; k < n; k++) OWN(spoil_lanes)(OWN(from)(a, k, k), 1, n - k, info);
}

/* With `keeps_lower`, nothing below the diagonal is touched. Otherwise what lies there is lost, and
   must not be a subnormal, which would be slow. */
WEFT_FN WHOLE OWN(factor_cholesky)(MATRIX a, SIZE n, bool keeps_lower) {
  WHOLE largest = OWN(whole)(0), info = OWN(whole)(0), half_shift = OWN(whole)(0);
  for (SIZE k = 0; k < n; k++) largest = OWN(greater)(largest, OWN(real_size)(RE(AT(a, k, k))));
  const bool is_extreme = ANY(OWN(is_outside)(largest, OWN(range)()));
  if (is_extreme) { /* No element of U can overflow, so only a tiny matrix is shifted. */
    half_shift = OWN(greater)(OWN(shift_into)(largest, OWN(range)()), OWN(whole)(0)) >> 1;
    OWN(shift_all)(a, n, n, true, half_shift + half_shift);
  }
  for (SIZE first = 0, end; first < n; first = end) {
    end = OWN(end_of_block)(first, n);
    const SIZE together = keeps_lower ? 1 : end - first;
    for (SIZE i = first; i < end; i += together) {
      const MATRIX above = OWN(from)(a, 0, i);
      OWN(update_block)
      (n, OWN(from)(a, i, i), OWN(transposed)(above), above, together, n - i, first, true);
    }
    for (SIZE k = first; k < end; k++) info = OWN(finish_cholesky_row)(a, n, first, k, info);
  }
  SYNC();
  if (is_extreme) OWN(shift_all)(a, n, n, true, -half_shift);
  if (ANY(info != 0)) OWN(spoil_upper)(a, n, info);
  return info;
}

/* B = A^-1 B, where A = U^H U; or with `conjugates`, its conjugate. */
WEFT_FN WHOLE OWN(solve_with_cholesky)(MATRIX u, SIZE n, MATRIX b, SIZE columns, bool conjugates,
                                       PIVOT *shifts) {
  const bool is_fitted = OWN(fit_equations)(b, n, 0, b, columns, false, shifts);
  OWN(substitute)(OWN(transposed)(u), b, n, columns, WEFT_BY_QUOTIENT, !conjugates);
  OWN(substitute_back)(u, b, n, columns, WEFT_BY_QUOTIENT, conjugates);
  return OWN(finish_solving)(b, n, columns, is_fitted, shifts,
                             OWN(check_diagonal)(u, n, OWN(whole)(0)));
}
