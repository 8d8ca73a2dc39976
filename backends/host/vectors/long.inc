/* The reductions that AVX-512 takes over: those of long, dense vectors, and gemv. */

enum { SHORTEST_SEARCH_BYTES = 2048 };

ENTRY(iamax_long, search_blocks, true)
ENTRY(dots_along, sum_blocks, WEFT_DOT, ALONG)
ENTRY(dots_across, sum_blocks, WEFT_DOT, ACROSS_SHARING_Y)

static weft_host_entry find_fold(const weft_fold *f) {
  const direction way = f->is_above ? NEITHER : direction_of(f);
  if (f->op == WEFT_DOT && f->chunks == 1 && f->length > WEFT_WARP_SIZE / 2 &&
      f->loops.extents[0] >= LANES)
    return way == ALONG ? dots_along : way == ACROSS_SHARING_Y ? dots_across : NULL;
  if (way != ALONG) return NULL;
  if (f->op == WEFT_IAMAX)
    return f->length >= SHORTEST_SEARCH_BYTES / ELEMENT_BYTES ? iamax_long : NULL;
  return find_chunks(f);
}
