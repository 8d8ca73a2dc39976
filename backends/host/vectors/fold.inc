/* One block of dots or sums, or of the first pass of norms and iamax. */

typedef enum { ALONG, ACROSS, ACROSS_SHARING_Y, NEITHER } direction;

/* Bytes of a row that may be read in several passes. A longer one is likely to come from memory. */
enum { LONGEST_REVISITED = 8192 };

static direction direction_of(const weft_fold *f) {
  const weft_slot *x = &f->loops.slots[WEFT_X], *y = &f->loops.slots[WEFT_Y];
  if (f->length == 0 || x->access != WEFT_STRIDED || y->access == WEFT_CONVERTED) return NEITHER;
  if (f->length == 1 ||
      (f->along[WEFT_X] == ELEMENT_BYTES && (!y->access || f->along[WEFT_Y] == ELEMENT_BYTES)))
    return ALONG;
  if (x->steps[0] != ELEMENT_BYTES || f->op == WEFT_IAMAX) return NEITHER;
  return y->steps[0] == 0 ? ACROSS_SHARING_Y : y->steps[0] == ELEMENT_BYTES ? ACROSS : NEITHER;
}

/* The sums of `count` neighbouring vectors. */
WEFT_INLINE void find_sums(const int op, const direction way, const int width, const weft_fold *f,
                           terms t, int64_t count, vec *sums) {
  const bool shares_y = way == ACROSS_SHARING_Y;
  if (way == ALONG) {
    const int64_t x_step = f->loops.slots[WEFT_X].steps[0],
                  y_step = f->loops.slots[WEFT_Y].steps[0];
    vec *const rows = sums + ACROSS_VECTORS;
    int64_t r = 0;
    if (op == WEFT_DOT && width == 0 && y_step == 0 &&
        (WEFT_WARP_SIZE <= 4 * LANES || t.count * ELEMENT_BYTES <= LONGEST_REVISITED)) {
      for (; r + 2 <= count; r += 2, t.x += 2 * x_step) two_dots_along(t, x_step, rows + r);
    }
    for (; r < count; r++, t.x += x_step, t.y += y_step) rows[r] = sum_along(op, width, t);
    for (; r % LANES != 0; r++) rows[r] = vec_zero();
    for (int64_t v = 0; v * LANES < count; v++) sums[v] = fold_each(rows + v * LANES);
  } else if (width == 0) {
    long_sum_across(op, shares_y, t, count, sums);
  } else {
    vec *results = sums;
    for (; count > LANES; count -= 2 * (int64_t)LANES, results += 2,
                          t.x += 2 * (ptrdiff_t)VEC_BYTES, t.y += shares_y ? 0 : 2 * VEC_BYTES) {
      short_sum_across(op, shares_y, 2, width, t, edge_of(min_i64(count - LANES, LANES)), results);
    }
    if (count > 0) short_sum_across(op, shares_y, 1, width, t, edge_of(count), results);
  }
}

WEFT_INLINE void sum_block(const int op, const direction way, const int width, const weft_fold *f,
                           block b, const weft_chunk *c) {
  const weft_slot *slots = f->loops.slots;
  const int64_t at_once = way == ALONG ? ACROSS_VECTORS : ACROSS_LANES;
  const bool factors_vary = slots[WEFT_P].steps[1] != 0 || slots[WEFT_Q].steps[1] != 0;
  terms t = {
      NULL, NULL, c->count, f->along[WEFT_X], f->along[WEFT_Y], turning_signs(f->conjugates_y)};
  outlet o = outlet_of(f, c->at);
  char *at[WEFT_SLOTS];
  memcpy(at, c->at, sizeof at);
  vec sums[6 * ACROSS_VECTORS];
  for (int64_t j = b.j; j < b.j + b.rows; j++, step_to_next_row(&f->loops, at)) {
    if (WEFT_UNLIKELY(factors_vary)) take_factors(f, at, &o);
    for (int64_t first = 0; first < b.length; first += at_once) {
      const int64_t count = min_i64(b.length - first, at_once);
      t.x = at[WEFT_X] + first * slots[WEFT_X].steps[0],
      t.y = at[WEFT_Y] + first * slots[WEFT_Y].steps[0];
      find_sums(op, way, width, f, t, count, sums);
      int64_t k = 0;
      for (const vec *sum = sums; k < count; k += LANES, sum++) {
        if (k + LANES <= count ? deliver(op, &o, at[WEFT_OUT], first + k, *sum, edge_of(LANES))
                               : deliver(op, &o, at[WEFT_OUT], first + k, *sum, edge_of(count - k)))
          continue;
        deliver_one_by_one(f, b.i, j, b.k + first + k, *sum, (int)min_i64(count - k, LANES));
      }
    }
  }
}

WEFT_INLINE void fold_block(const int op, const direction way, const int width, const weft_fold *f,
                            block b, const weft_chunk *c) {
  if (op == WEFT_IAMAX) {
    find_largest(width, f, b);
  } else {
    sum_block(op, way, width, f, b, c);
  }
}
