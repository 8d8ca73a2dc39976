/* The SIMD kernels for reductions of vectors, and the choice among them. */
#include "backends/host/vector/largest.h"
#include "backends/host/vector/sums.h"

static direction direction_of(const weft_fold *f) {
  const weft_slot *x = &f->loops.slots[WEFT_X], *y = &f->loops.slots[WEFT_Y];
  if (f->length == 0 || x->access != WEFT_STRIDED || y->access == WEFT_CONVERTED) return NEITHER;
  if (f->length == 1 ||
      (f->along[WEFT_X] == ELEMENT_BYTES && (!y->access || f->along[WEFT_Y] == ELEMENT_BYTES)))
    return ALONG;
  if (x->steps[0] != ELEMENT_BYTES || f->op == WEFT_IAMAX) return NEITHER;
  const int64_t row = f->loops.extents[0] * ELEMENT_BYTES;
  if (row <= LONGEST_INTERLEAVED && f->length > WEFT_WARP_SIZE && f->along[WEFT_X] == row &&
      (!y->access || (y->steps[0] == ELEMENT_BYTES && f->along[WEFT_Y] == row)))
    return INTERLEAVED;
  return y->steps[0] == 0 ? ACROSS_SHARING_Y : y->steps[0] == ELEMENT_BYTES ? ACROSS : NEITHER;
}

WEFT_INLINE void search_row(const int width, const weft_fold *f, block b, int64_t j) {
  const weft_slot *slots = f->loops.slots;
  const int64_t x_step = slots[WEFT_X].steps[0], out_step = slots[WEFT_OUT].steps[0];
  const bool is_plain = f->chunks == 1 && slots[WEFT_OUT].access == WEFT_STRIDED;
  weft_chunk c;
  weft_find_chunk(f, b.i, j, b.k, &c);
  const char *x = c.at[WEFT_X];
  char *out = c.at[WEFT_OUT];
  for (int64_t k = b.k; k < b.k + b.length; k++, x += x_step, out += out_step) {
    real greatest[2] = {0, 0};
    const int64_t place = find_largest(width, x, c.count, greatest);
    if (WEFT_UNLIKELY(place < 0)) {
      fold_portably(f, b.i, j, k);
    } else if (is_plain) {
      *(int64_t *)out = place;
    } else {
      weft_chunk own;
      weft_find_chunk(f, b.i, j, k, &own);
      FOR_TYPE(weft_deliver)(f, own.at, load_element(greatest), own.first + place);
    }
  }
}

ENTRY(iamax_along) {
  const weft_fold *f = arguments;
  EACH_BLOCK(b, pass) {
    for (int64_t j = b.j; j < b.j + b.rows; j++)
      WITH_WIDTH(f->length, LANES, search_row(width, f, b, j));
  }
}

ENTRY(dot_interleaved) { sum_blocks(WEFT_DOT, INTERLEAVED, arguments, pass); }
ENTRY(dot_chunks) { sum_chunks(WEFT_DOT, arguments, pass); }
ENTRY(total_chunks) { sum_chunks(WEFT_SUM, arguments, pass); }
ENTRY(asum_chunks) { sum_chunks(WEFT_ASUM, arguments, pass); }
ENTRY(nrm2_chunks) { sum_chunks(WEFT_NRM2, arguments, pass); }

/* Returns the kernel for the lowest level of a single dense vector of several chunks, or NULL for
   any other fold. */
static weft_host_entry find_chunks(const weft_fold *f) {
  if (f->chunks == 1 || f->count != f->chunks) return NULL;
  if (f->op == WEFT_DOT) return dot_chunks;
  if (f->op == WEFT_SUM) return total_chunks;
  return f->op == WEFT_ASUM ? asum_chunks : f->op == WEFT_NRM2 ? nrm2_chunks : NULL;
}

#if VEC_TAKES_SHORT_ROWS
#include "backends/host/vector/tiny_gemv.h"

ENTRY(dot_along) { sum_blocks(WEFT_DOT, ALONG, arguments, pass); }
ENTRY(dot_across) { sum_blocks(WEFT_DOT, ACROSS, arguments, pass); }
ENTRY(dot_across_sharing_y) { sum_blocks(WEFT_DOT, ACROSS_SHARING_Y, arguments, pass); }
ENTRY(total_interleaved) { sum_blocks(WEFT_SUM, INTERLEAVED, arguments, pass); }
ENTRY(asum_interleaved) { sum_blocks(WEFT_ASUM, INTERLEAVED, arguments, pass); }
ENTRY(nrm2_interleaved) { sum_blocks(WEFT_NRM2, INTERLEAVED, arguments, pass); }
ENTRY(total_along) { sum_blocks(WEFT_SUM, ALONG, arguments, pass); }
ENTRY(total_across) { sum_blocks(WEFT_SUM, ACROSS_SHARING_Y, arguments, pass); }
ENTRY(asum_along) { sum_blocks(WEFT_ASUM, ALONG, arguments, pass); }
ENTRY(asum_across) { sum_blocks(WEFT_ASUM, ACROSS_SHARING_Y, arguments, pass); }
ENTRY(nrm2_along) { sum_blocks(WEFT_NRM2, ALONG, arguments, pass); }
ENTRY(nrm2_across) { sum_blocks(WEFT_NRM2, ACROSS_SHARING_Y, arguments, pass); }

weft_host_entry FINDER(weft_folds)(const weft_fold *f) {
  if (f->is_above)
    return f->op == WEFT_ASUM                       ? asum_along
           : f->op == WEFT_DOT || f->op == WEFT_SUM ? total_along
                                                    : NULL;
  if (is_tiny_gemv(f)) return tiny_gemv;
  const direction way = direction_of(f);
  if (way == NEITHER) return NULL;
  if (way == INTERLEAVED) {
    return f->op == WEFT_DOT    ? dot_interleaved
           : f->op == WEFT_SUM  ? total_interleaved
           : f->op == WEFT_ASUM ? asum_interleaved
           : f->op == WEFT_NRM2 ? nrm2_interleaved
                                : NULL;
  }
  const weft_host_entry of_chunks = way == ALONG ? find_chunks(f) : NULL;
  if (of_chunks) return of_chunks;
  if (f->op == WEFT_DOT)
    return way == ALONG ? dot_along : way == ACROSS ? dot_across : dot_across_sharing_y;
  if (f->op == WEFT_SUM) return way == ALONG ? total_along : total_across;
  if (f->op == WEFT_ASUM) return way == ALONG ? asum_along : asum_across;
  if (f->op == WEFT_NRM2) return way == ALONG ? nrm2_along : nrm2_across;
  return f->op == WEFT_IAMAX ? iamax_along : NULL;
}
#else
/* An instruction set with long SIMD vectors takes only the reductions of long, dense rows, and
   gemv. */
ENTRY(dots_along) { sum_blocks(WEFT_DOT, ALONG, arguments, pass); }
ENTRY(dots_across) { sum_blocks(WEFT_DOT, ACROSS_SHARING_Y, arguments, pass); }

weft_host_entry FINDER(weft_folds)(const weft_fold *f) {
  const direction way = f->is_above ? NEITHER : direction_of(f);
  if (f->op == WEFT_DOT && way == INTERLEAVED) return dot_interleaved;
  if (f->op == WEFT_DOT && f->chunks == 1 && f->length > WEFT_WARP_SIZE / 2 &&
      f->loops.extents[0] >= LANES)
    return way == ALONG ? dots_along : way == ACROSS_SHARING_Y ? dots_across : NULL;
  if (way != ALONG) return NULL;
  if (f->op == WEFT_IAMAX) return f->length > WEFT_WARP_SIZE ? iamax_along : NULL;
  return find_chunks(f);
}
#endif
