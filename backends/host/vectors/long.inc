/* The reductions that AVX-512 takes over: those of long, dense vectors, and gemv. */

enum { SHORTEST_SEARCH_BYTES = 2048 };

ENTRY(dot_chunks, sum_chunks, WEFT_DOT)
ENTRY(total_chunks, sum_chunks, WEFT_SUM)
ENTRY(asum_chunks, sum_chunks, WEFT_ASUM)
ENTRY(nrm2_chunks, sum_chunks, WEFT_NRM2)

static void iamax_long(const void *f, const weft_pass *pass, WEFT_UNUSED const weft_team *member) {
  EACH_BLOCK(b, pass) find_largest(0, f, b);
}

/* For one chunk of more than half a warp's width. */
WEFT_INLINE void dots(const direction way, const weft_fold *f, const weft_pass *pass) {
  EACH_BLOCK(b, pass) {
    weft_chunk c;
    weft_find_chunk(f, b.i, b.j, b.k, &c);
    if (c.count > WEFT_WARP_SIZE) {
      sum_block(WEFT_DOT, way, 0, f, b, &c);
    } else {
      sum_block(WEFT_DOT, way, WEFT_WARP_SIZE, f, b, &c);
    }
  }
}

ENTRY(dots_along, dots, ALONG)
ENTRY(dots_across, dots, ACROSS_SHARING_Y)

static weft_host_entry find_fold(const weft_fold *f) {
  const direction way = f->is_above ? NEITHER : direction_of(f);
  if (f->op == WEFT_DOT && f->chunks == 1 && f->length > WEFT_WARP_SIZE / 2 &&
      f->loops.extents[0] >= LANES)
    return way == ALONG ? dots_along : way == ACROSS_SHARING_Y ? dots_across : NULL;
  if (way != ALONG) return NULL;
  if (f->op == WEFT_IAMAX)
    return f->length >= SHORTEST_SEARCH_BYTES / ELEMENT_BYTES ? iamax_long : NULL;
  if (!is_one_long_vector(f)) return NULL;
  if (f->op == WEFT_DOT) return dot_chunks;
  if (f->op == WEFT_SUM) return total_chunks;
  return f->op == WEFT_ASUM ? asum_chunks : f->op == WEFT_NRM2 ? nrm2_chunks : NULL;
}
