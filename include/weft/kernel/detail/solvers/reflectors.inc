/* Householder's reflectors, H = I - tau v v^H, where v is a column whose first element is 1. */

/* A sum of squares under the first may have lost bits. Multiplying by the second cures that. */
WEFT_FN REAL OWN(tiny_sum)(void) { return CONSTANT(sizeof(PART) == 4 ? 0x1p-70 : 0x1p-900); }
WEFT_FN REAL OWN(lift)(void) { return CONSTANT(sizeof(PART) == 4 ? 0x1p90 : 0x1p600); }

WEFT_FN REAL OWN(squares_below)(MATRIX x, SIZE count) {
  REAL sum = CONSTANT(0);
  for (SIZE i = 1; i < count; i++) sum = OWN(plus_square)(AT(x, i, 0), sum);
  return sum;
}

/* Replaces the column x by v, so that H^H x is a real beta above zeros. The first member stores
   beta, and every member gets tau. */
ROUTINE NUMBER OWN(make_reflector)(MATRIX x, SIZE count, REAL *stored_beta) {
  NUMBER top = AT(x, 0, 0), tau = OWN(zero)(); /* NOLINT(*DeadStores): only for complex numbers */
  REAL beta = RE(top);
  if (PARTS == 2 || count > 1) {
    REAL below = OWN(squares_below)(x, count), unlift = CONSTANT(1);
    const WHOLE is_tiny = OWN(plus_square)(top, below) < OWN(tiny_sum)();
    if (ANY(is_tiny)) {
      const REAL lift = PICK(is_tiny, OWN(lift)(), CONSTANT(1));
      SYNC();
      EACH(i, 0, count) AT(x, i, 0) = OWN(times_real)(AT(x, i, 0), lift);
      SYNC();
      top = AT(x, 0, 0), below = OWN(squares_below)(x, count), unlift = 1 / lift;
    }
    const WHOLE is_done = (below == 0) & (IM(top) == 0);
    const REAL norm = ROOT(OWN(plus_square)(top, below));
    const REAL found = PICK(RE(top) < 0, norm, -norm);
    const NUMBER gap = OF_PARTS(RE(top) - found, IM(top));
    const NUMBER factor = OWN(pick)(is_done, OWN(zero)(), OWN(reciprocal)(gap));
    tau = OWN(pick)(is_done, OWN(zero)(), OF_PARTS(-RE(gap) / found, -IM(gap) / found));
    beta = PICK(is_done, RE(top), found) * unlift;
    SYNC();
    EACH(i, 1, count) AT(x, i, 0) = OWN(times)(AT(x, i, 0), factor);
  }
  SYNC();
  ONCE AT(x, 0, 0) = OWN(one)(), *stored_beta = beta;
  SYNC();
  return tau;
}

WEFT_FN void OWN(reflect_strip)(const int pieces, MATRIX v, NUMBER tau, MATRIX c, SIZE rows,
                                SIZE columns) {
  PIECE sums[TILE_PIECES];
  UNROLL
  for (int p = 0; p < pieces; p++) sums[p] = OWN(load_in_strip)(c, 0, p, pieces, columns);
  for (SIZE i = 1; i < rows; i++) {
    const NUMBER factor = OWN(conj_if)(true, AT(v, i, 0));
    UNROLL
    for (int p = 0; p < pieces; p++)
      sums[p] = OWN(piece_mul_add)(OWN(load_in_strip)(c, i, p, pieces, columns), factor, sums[p]);
  }
  UNROLL
  for (int p = 0; p < pieces; p++) sums[p] = OWN(piece_times)(sums[p], OWN(negated)(tau));
  for (SIZE i = 0; i < rows; i++) {
    const NUMBER factor = AT(v, i, 0);
    UNROLL
    for (int p = 0; p < pieces; p++) {
      const PIECE x = OWN(load_in_strip)(c, i, p, pieces, columns);
      OWN(store_in_strip)(c, i, p, pieces, columns, OWN(piece_mul_add)(sums[p], factor, x));
    }
  }
}

/* C = H C */
ROUTINE void OWN(reflect)(MATRIX v, NUMBER tau, MATRIX c, SIZE rows, SIZE columns) {
  for (SIZE j = MEMBER; j < columns; j += (SIZE)MEMBERS * TILE_PIECES * PIECE_LENGTH)
    WITH_PIECES(columns - j, OWN(reflect_strip), v, tau, OWN(from)(c, 0, j), rows, columns - j);
  SYNC();
}

/* Makes Q the first columns of the product of `count` reflectors. Reflector k lies in column k of
   `v` from its diagonal down, and its tau in column k of `taus`. It may lie in Q's own column k, or
   in Q's row k - 1. */
ROUTINE void OWN(form_q)(MATRIX q, SIZE rows, SIZE columns, MATRIX v, MATRIX taus, SIZE count) {
  for (SIZE i = count; i < rows; i++)
    EACH(j, count, columns) AT(q, i, j) = OF_REAL(CONSTANT(i == j));
  for (SIZE k = count - 1; k >= 0; k--) {
    const NUMBER tau = AT(taus, 0, k);
    const MATRIX right = OWN(from)(q, k, k + 1);
    OWN(fill)(right, 1, columns - k - 1, OWN(zero)());
    OWN(reflect)(OWN(from)(v, k, k), tau, right, rows - k, columns - k - 1);
    EACH(i, k, rows)
      AT(q, i, k) = OWN(mul_add)(AT(v, i, k), OWN(negated)(tau), OF_REAL(CONSTANT(i == k)));
    SYNC();
  }
}

/* Replaces n - 1 reflectors, which lie right of A's diagonal in its rows, by the transpose of their
   product. */
WEFT_FN void OWN(form_turned_q)(MATRIX q, SIZE n, MATRIX a, MATRIX taus) {
  if (n > 1)
    OWN(form_q)(OWN(from)(q, 1, 1), n - 1, n - 1, OWN(transposed)(OWN(from)(a, 0, 1)), taus, n - 1);
  EACH(j, 0, n) AT(q, 0, j) = AT(q, j, 0) = OF_REAL(CONSTANT(j == 0));
  for (SIZE i = 2; i < n; i++) {
    EACH(j, 1, i) {
      const NUMBER x = AT(q, i, j);
      AT(q, i, j) = AT(q, j, i), AT(q, j, i) = x;
    }
  }
  SYNC();
}
