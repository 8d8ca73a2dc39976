/* The reductions in AVX2, with a form for each width of short vector. */

ENTRY(iamax_along, search_blocks, false)
ENTRY(dot_along, sum_blocks, WEFT_DOT, ALONG)
ENTRY(dot_across, sum_blocks, WEFT_DOT, ACROSS)
ENTRY(dot_across_sharing_y, sum_blocks, WEFT_DOT, ACROSS_SHARING_Y)
ENTRY(total_along, sum_blocks, WEFT_SUM, ALONG)
ENTRY(total_across, sum_blocks, WEFT_SUM, ACROSS_SHARING_Y)
ENTRY(asum_along, sum_blocks, WEFT_ASUM, ALONG)
ENTRY(asum_across, sum_blocks, WEFT_ASUM, ACROSS_SHARING_Y)
ENTRY(nrm2_along, sum_blocks, WEFT_NRM2, ALONG)
ENTRY(nrm2_across, sum_blocks, WEFT_NRM2, ACROSS_SHARING_Y)

static weft_host_entry find_fold(const weft_fold *f) {
  if (f->is_above)
    return f->op == WEFT_ASUM                       ? asum_along
           : f->op == WEFT_DOT || f->op == WEFT_SUM ? total_along
                                                    : NULL;
  const direction way = direction_of(f);
  if (way == NEITHER) return NULL;
  const weft_host_entry of_chunks = way == ALONG ? find_chunks(f) : NULL;
  if (of_chunks) return of_chunks;
  if (f->op == WEFT_DOT)
    return way == ALONG ? dot_along : way == ACROSS ? dot_across : dot_across_sharing_y;
  if (f->op == WEFT_SUM) return way == ALONG ? total_along : total_across;
  if (f->op == WEFT_ASUM) return way == ALONG ? asum_along : asum_across;
  if (f->op == WEFT_NRM2) return way == ALONG ? nrm2_along : nrm2_across;
  return f->op == WEFT_IAMAX ? iamax_along : NULL;
}
