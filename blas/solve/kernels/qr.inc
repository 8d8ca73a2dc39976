/* Householder's QR. */

/* Shifting a column of A shifts the same column of R, and changes nothing else. */
RARE void OWN(fit_columns)(MATRIX a, SIZE m, SIZE n, WHOLE is_wanted, WHOLE *shifts) {
  EACH(j, 0, n) {
    const WHOLE largest = OWN(largest_in_column)(a, j, m);
    shifts[j] = PICK_WHOLE(is_wanted, OWN(shift_into)(largest, OWN(range)()), OWN(whole)(0));
    for (SIZE i = 0; i < m; i++) AT(a, i, j) = OWN(shifted)(AT(a, i, j), shifts[j]);
  }
  SYNC();
}

/* Room for a large QR's blocks: m rows of 16, and 16 rows of 16 more than A or Q has columns. */
typedef struct {
  MATRIX panel, dots;
} OWN(blocks);

/* C = H C, where H is the product of `count` reflectors, at most 16, which lie in V as for
   OWN(form_q). With `undoes`, it is that product's adjoint. GEMM finds each reflector's dot
   products with C as it was, and with the other reflectors, which correct those for the steps
   before. */
ROUTINE void OWN(reflect_by_block)(MATRIX v, MATRIX taus, SIZE count, bool undoes, MATRIX c,
                                   SIZE rows, SIZE columns, OWN(blocks) room) {
  const MATRIX panel = room.panel, dots = room.dots;
  const MATRIX gram = OWN(from)(dots, 0, columns), turned = OWN(transposed)(panel);
  for (SIZE i = 0; i < rows; i++) {
    EACH(j, 0, count) {
      const SIZE k = undoes ? j : count - 1 - j;
      IN_LINE(panel, i, j) = i < k ? OWN(zero)() : IN_LINE(v, i, k);
    }
  }
  OWN(fill)(dots, count, columns + count, OWN(zero)());
  OWN(update_by_gemm)(dots, turned, c, count, columns, rows, true);
  OWN(update_by_gemm)(gram, turned, panel, count, count, rows, true);
  for (SIZE j = 0; j < count; j++) {
    const NUMBER tau = OWN(conj_if)(undoes, AT(taus, 0, undoes ? j : count - 1 - j));
    OWN(update)(OWN(from)(dots, j, 0), OWN(from)(gram, j, 0), dots, 1, columns, j, false);
    EACH(i, 0, columns) IN_LINE(dots, j, i) = OWN(times)(IN_LINE(dots, j, i), OWN(negated)(tau));
    SYNC();
  }
  OWN(update_by_gemm)(c, panel, dots, rows, columns, count, false);
}

WEFT_FN void OWN(form_q_by_blocks)(MATRIX q, SIZE m, SIZE columns, MATRIX a, MATRIX taus,
                                   SIZE count, OWN(blocks) room) {
  OWN(make_identity)(q, m, columns);
  for (SIZE first = (count - 1) / 16 * 16; first >= 0; first -= 16) {
    OWN(reflect_by_block)
    (OWN(from)(a, first, first), OWN(from)(taus, 0, first), count - first < 16 ? count - first : 16,
     false, OWN(from)(q, first, first), m - first, columns - first, room);
  }
}

/* A becomes R. `taus` is a row, and `betas` and `shifts` have room for n each. */
WEFT_FN WHOLE OWN(qr)(MATRIX a, SIZE m, SIZE n, MATRIX q, SIZE q_columns, MATRIX taus, REAL *betas,
                      WHOLE *shifts, OWN(blocks) room) {
  const SIZE count = m < n ? m : n;
  const bool has_blocks = WIDTH == 1 && count > WEFT_LARGEST_PLAIN_QR;
  const WHOLE largest = OWN(largest)(a, m, n), is_extreme = OWN(is_outside)(largest, OWN(range)());
  const WHOLE info = OWN(noting)(OWN(whole)(0), OWN(is_not_finite)(largest), 1);
  if (ANY(is_extreme)) OWN(fit_columns)(a, m, n, is_extreme, shifts);
  for (SIZE k = 0; k < count; k++) {
    const SIZE next = k / 16 * 16 + 16;
    SIZE end = next < count ? next : count;
    if (!has_blocks) end = n;
    const MATRIX v = OWN(from)(a, k, k);
    const NUMBER tau = OWN(make_reflector)(v, m - k, &betas[k]);
    ONCE AT(taus, 0, k) = tau;
    if (k + 1 < end)
      OWN(reflect)(v, OWN(conj_if)(true, tau), OWN(from)(v, 0, 1), m - k, end - k - 1);
    if (!has_blocks || k + 1 < end || end == n) continue;
    const SIZE first = next - 16;
    SYNC();
    OWN(reflect_by_block)
    (OWN(from)(a, first, first), OWN(from)(taus, 0, first), end - first, true,
     OWN(from)(a, first, end), m - first, n - end, room);
  }
  SYNC();
  if (q_columns > 0 && has_blocks) OWN(form_q_by_blocks)(q, m, q_columns, a, taus, count, room);
  if (q_columns > 0 && !has_blocks) OWN(form_q)(q, m, q_columns, a, taus, count);
  EACH(k, 0, count) {
    IN_LINE(a, k, k) = OF_REAL(betas[k]);
    for (SIZE i = k + 1; i < m; i++) IN_LINE(a, i, k) = OWN(zero)();
  }
  for (SIZE j = 0; ANY(is_extreme) && j < n; j++)
    OWN(shift_all)(OWN(from)(a, 0, j), m, 1, false, -shifts[j]);
  OWN(spoil)(a, m, n, info);
  OWN(spoil)(q, m, q_columns, info);
  return info;
}
