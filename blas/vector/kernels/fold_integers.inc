/* The reductions of integers, all held as int64_t. */

WEFT_FN int64_t weft_integer_of(weft_way way, const weft_fold *f, const weft_chunk *c, int64_t i) {
  const weft_slot *slot = &f->loops.slots[WEFT_X];
  const char *x = c->at[WEFT_X];
  if (way == WEFT_ALONE) return weft_load_i64(slot, x + i * f->along[WEFT_X]);
  if (way == WEFT_BY_WARP) return *(const int64_t *)(x + i * WEFT_PLAIN_STEP(f->along[WEFT_X], 8));
  const int64_t word = *(const int32_t *)(x + i * WEFT_PLAIN_STEP(f->along[WEFT_X], 4));
  return word & (slot->stored == WEFT_I32 ? -1 : (int64_t)UINT32_MAX);
}

#define X weft_integer_of(way, f, c, i)
WEFT_FN void weft_fold_integers(WEFT_FOLD_PARAMETERS) {
  const weft_slot *x = &f->loops.slots[WEFT_X];
  int64_t value = 0, tag = 0;
  WEFT_UNUSED int64_t loaded[2]; /* no kernel folds integers by pieces */
  if (f->op == WEFT_SUM) {
    WEFT_FOLD(int64_t, value, value = weft_join(int64_t, value, X));
  } else if (f->op == WEFT_PRODUCT) {
    WEFT_RARE_FOLD(WEFT_PRODUCT_OF(int64_t), value,
                   value = weft_join(WEFT_PRODUCT_OF(int64_t), value, X));
  } else {
    /* Flipping these bits makes the wanted element the least in signed order. */
    const bool is_signed = dtype_is_signed((weft_dtype)x->stored);
    const int64_t flip =
        (f->op == WEFT_MAX || f->op == WEFT_ARGMAX ? -1 : 0) ^ (is_signed ? 0 : INT64_MIN);
    WEFT_FOLD(WEFT_MIN_OF(int64_t), value, value = weft_min(value, X ^ flip));
    value ^= flip;
    if (c->count == 0) value >>= 64 - 8 * x->size;
    if (weft_gives_place(f->op)) {
      int place;
      WEFT_FOLD(WEFT_MIN_OF(int), place, place = weft_min(place, X == value ? (int)i : INT32_MAX));
      tag = place;
    }
  }
  WEFT_WARP_ONCE(team) {
    WEFT_RECALL_CHUNK(way != WEFT_ALONE)
    weft_deliver_integer(f, c->at, value,
                         weft_gives_place(f->op) ? weft_place_of(f, c, (int)tag) : 0);
  }
}
#undef X

#define ALONE weft_fold_alone_integers
#define BY_WARPS weft_fold_by_warps_integers
#define FOLD weft_fold_integers
#define WIDENS true
#include "blas/vector/kernels/fold_kernels.inc"
