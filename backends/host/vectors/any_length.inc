/* The reductions in AVX2, with a form for each width of short vector. */

WEFT_INLINE void fold(const int op, const direction way, const weft_fold *f,
                      const weft_pass *pass) {
  const int least = way == ALONG ? LANES : 4;
  if (way == ALONG && op != WEFT_IAMAX && is_one_long_vector(f)) {
    sum_chunks(op, f, pass);
    return;
  }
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
  if (f->is_above)
    return f->op == WEFT_ASUM                       ? asum_along
           : f->op == WEFT_DOT || f->op == WEFT_SUM ? total_along
                                                    : NULL;
  const direction way = direction_of(f);
  if (way == NEITHER) return NULL;
  if (f->op == WEFT_DOT)
    return way == ALONG ? dot_along : way == ACROSS ? dot_across : dot_across_sharing_y;
  if (f->op == WEFT_SUM) return way == ALONG ? total_along : total_across;
  if (f->op == WEFT_ASUM) return way == ALONG ? asum_along : asum_across;
  if (f->op == WEFT_NRM2) return way == ALONG ? nrm2_along : nrm2_across;
  return f->op == WEFT_IAMAX ? iamax_along : NULL;
}
