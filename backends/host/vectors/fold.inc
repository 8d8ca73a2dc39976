/* The first pass of dots, gemv, sums, norms and iamax. */

typedef enum { ALONG, ACROSS, ACROSS_SHARING_Y, NEITHER } direction;

static direction direction_of(const weft_fold *f) {
  const weft_slot *x = &f->loops.slots[WEFT_X], *y = &f->loops.slots[WEFT_Y];
  if (f->is_above || f->length == 0 || x->access != WEFT_STRIDED || y->access == WEFT_CONVERTED)
    return NEITHER;
  if (f->length == 1 ||
      (f->along[WEFT_X] == ELEMENT_BYTES && (!y->access || f->along[WEFT_Y] == ELEMENT_BYTES)))
    return ALONG;
  if (x->steps[0] != ELEMENT_BYTES || f->op == WEFT_IAMAX) return NEITHER;
  return y->steps[0] == 0 ? ACROSS_SHARING_Y : y->steps[0] == ELEMENT_BYTES ? ACROSS : NEITHER;
}

WEFT_INLINE void sum_block(const int op, const direction way, const int width, const weft_fold *f,
                           block b, const weft_chunk *c) {
  const weft_slot *slots = f->loops.slots;
  const int64_t x_step = way == ALONG ? slots[WEFT_X].steps[0] : ELEMENT_BYTES,
                y_step = slots[WEFT_Y].steps[0];
  const bool factors_vary = slots[WEFT_P].steps[1] != 0 || slots[WEFT_Q].steps[1] != 0;
  const vec_edge whole = edge_of(LANES), last = edge_of((b.length - 1) % LANES + 1);
  terms t = {
      NULL, NULL, c->count, f->along[WEFT_X], f->along[WEFT_Y], turning_signs(f->conjugates_y)};
  outlet o = outlet_of(f, c->at);
  char *at[WEFT_SLOTS];
  memcpy(at, c->at, sizeof at);
  vec stack[6][ACROSS_VECTORS], rows[LANES] = {0};
  for (int64_t j = b.j; j < b.j + b.rows; j++, step_to_next_row(&f->loops, at)) {
    if (op == WEFT_DOT && WEFT_UNLIKELY(factors_vary)) take_factors(f, at, &o);
    t.x = at[WEFT_X], t.y = at[WEFT_Y];
    for (int64_t k = 0; k < b.length; k += LANES) {
      const vec_edge edge = k + LANES < b.length ? whole : last;
      const int count = edge.bytes / ELEMENT_BYTES;
      vec sums;
      if (way == ALONG) {
        for (int r = 0; r < count; r++, t.x += x_step, t.y += y_step)
          rows[r] = sum_along(op, width, t);
        sums = fold_each(rows);
      } else {
        if (width == 0 && k % ACROSS_LANES == 0)
          long_sum_across(op, way == ACROSS_SHARING_Y, t, min_i64(b.length - k, ACROSS_LANES),
                          stack);
        sums = width == 0 ? stack[0][k % ACROSS_LANES / LANES]
                          : short_sum_across(op, way == ACROSS_SHARING_Y, width, t, edge);
        t.x += VEC_BYTES, t.y += way == ACROSS ? VEC_BYTES : 0;
      }
      if (WEFT_UNLIKELY(!deliver(op, &o, at[WEFT_OUT], k, sums, edge)))
        deliver_one_by_one(f, b.i, j, b.k + k, sums, count);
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

WEFT_INLINE void fold(const int op, const direction way, const weft_fold *f,
                      const weft_pass *pass) {
  const int least = way == ALONG ? LANES : 2;
  EACH_BLOCK(b, pass) {
    weft_chunk c;
    weft_find_chunk(f, b.i, b.j, b.k, &c);
    if (c.count > 32)
      fold_block(op, way, 0, f, b, &c);
    else if (c.count > 16)
      fold_block(op, way, 32, f, b, &c);
    else if (c.count > 8)
      fold_block(op, way, 16, f, b, &c);
    else if (c.count > 4 || least == 8)
      fold_block(op, way, 8, f, b, &c);
    else if (c.count > 2 || least == 4)
      fold_block(op, way, 4, f, b, &c);
    else
      fold_block(op, way, 2, f, b, &c);
  }
}

#define FOLD_ENTRY(name, op, way)                                                               \
  static void name(const void *f, const weft_pass *pass, WEFT_UNUSED const weft_team *member) { \
    fold(op, way, f, pass);                                                                     \
  }
FOLD_ENTRY(dot_along, WEFT_DOT, ALONG)
FOLD_ENTRY(dot_across, WEFT_DOT, ACROSS)
FOLD_ENTRY(dot_across_sharing_y, WEFT_DOT, ACROSS_SHARING_Y)
FOLD_ENTRY(total_along, WEFT_SUM, ALONG)
FOLD_ENTRY(total_across, WEFT_SUM, ACROSS_SHARING_Y)
FOLD_ENTRY(asum_along, WEFT_ASUM, ALONG)
FOLD_ENTRY(asum_across, WEFT_ASUM, ACROSS_SHARING_Y)
FOLD_ENTRY(nrm2_along, WEFT_NRM2, ALONG)
FOLD_ENTRY(nrm2_across, WEFT_NRM2, ACROSS_SHARING_Y)
FOLD_ENTRY(iamax_along, WEFT_IAMAX, ALONG)

static weft_host_entry find_fold(const weft_fold *f) {
  const direction way = direction_of(f);
  if (way == NEITHER) return NULL;
  if (f->op == WEFT_DOT)
    return way == ALONG ? dot_along : way == ACROSS ? dot_across : dot_across_sharing_y;
  if (f->op == WEFT_SUM) return way == ALONG ? total_along : total_across;
  if (f->op == WEFT_ASUM) return way == ALONG ? asum_along : asum_across;
  if (f->op == WEFT_NRM2) return way == ALONG ? nrm2_along : nrm2_across;
  return f->op == WEFT_IAMAX ? iamax_along : NULL;
}
