/* The reductions that AVX-512 takes over: those of long, dense vectors. */

enum { SHORTEST_SEARCH_BYTES = 2048 };

#define CHUNKS_ENTRY(name, op)                                                                  \
  static void name(const void *f, const weft_pass *pass, WEFT_UNUSED const weft_team *member) { \
    sum_chunks(op, f, pass->as.loop.start[0], pass->as.loop.start[0] + pass->as.loop.count);    \
  }
CHUNKS_ENTRY(dot_chunks, WEFT_DOT)
CHUNKS_ENTRY(total_chunks, WEFT_SUM)
CHUNKS_ENTRY(asum_chunks, WEFT_ASUM)
CHUNKS_ENTRY(nrm2_chunks, WEFT_NRM2)

static void iamax_long(const void *f, const weft_pass *pass, WEFT_UNUSED const weft_team *member) {
  EACH_BLOCK(b, pass) find_largest(0, f, b);
}

static weft_host_entry find_fold(const weft_fold *f) {
  if (f->is_above || !is_read_in_place(f) || !runs_along(f)) return NULL;
  if (f->op == WEFT_IAMAX)
    return f->length >= SHORTEST_SEARCH_BYTES / ELEMENT_BYTES ? iamax_long : NULL;
  if (!is_one_long_vector(f)) return NULL;
  if (f->op == WEFT_DOT) return dot_chunks;
  if (f->op == WEFT_SUM) return total_chunks;
  return f->op == WEFT_ASUM ? asum_chunks : f->op == WEFT_NRM2 ? nrm2_chunks : NULL;
}
