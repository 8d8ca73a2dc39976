/* The SIMD kernels for reductions of dense vectors of 8-bit and 16-bit types. This file is compiled
   only for f32. The compiler vectorises its loops over integers. */
#include "backends/host/simd/blocks.h"
#include "backends/host/simd/halves.h"
#include "backends/host/vector/results.h"

enum { ROW_BYTES = 2 * WEFT_WARP_SIZE, ROW_VECTORS = WEFT_WARP_SIZE / HALVES };

/* sums[0] and sums[1] take the two vectors of each load_halves(). */
WEFT_INLINE void add_half_row(const int op, const bool is_f16, const char *x, const char *y,
                              vec sums[2][ROW_VECTORS]) {
  UNROLLED
  for (int64_t v = 0; v < ROW_VECTORS; v++) {
    vec u[2], w[2];
    load_halves(is_f16, x + v * VEC_BYTES, u);
    load_halves(is_f16, (op == WEFT_DOT ? y : x) + v * VEC_BYTES, w);
    sums[0][v] = plus_term(op, sums[0][v], u[0], (multiplier){w[0], w[0]});
    sums[1][v] = plus_term(op, sums[1][v], u[1], (multiplier){w[1], w[1]});
  }
}

WEFT_INLINE float sum_of_halves(const int op, const bool is_f16, const char *x, const char *y,
                                int count) {
  vec sums[2][ROW_VECTORS];
  UNROLLED
  for (int v = 0; v < ROW_VECTORS; v++) sums[0][v] = sums[1][v] = vec_zero();
  for (; count >= WEFT_WARP_SIZE; count -= WEFT_WARP_SIZE, x += ROW_BYTES, y += ROW_BYTES)
    add_half_row(op, is_f16, x, y, sums);
  if (count > 0) {
    char last[2][ROW_BYTES] = {{0}};
    memcpy(last[0], x, 2 * (size_t)count);
    if (op == WEFT_DOT) memcpy(last[1], y, 2 * (size_t)count);
    add_half_row(op, is_f16, last[0], last[1], sums);
  }
  /* The tree joins lanes that are far apart first, and so joins even and odd lanes last. */
  const vec first = folded(sums[0], ROW_VECTORS), second = folded(sums[1], ROW_VECTORS);
  return is_f16 ? fold_one(first + second)[0] : fold_one(first)[0] + fold_one(second)[0];
}

WEFT_INLINE uint16_t word_at(const char *x, int64_t i) {
  uint16_t word;
  memcpy(&word, x + 2 * i, sizeof word);
  return word;
}

/* weft_min() and weft_max() widen their arguments, which keeps gcc from vectorising. */
WEFT_INLINE int16_t lesser(int16_t x, int16_t y) { return (int16_t)(x < y ? x : y); }
WEFT_INLINE int16_t greater(int16_t x, int16_t y) { return (int16_t)(x > y ? x : y); }

static uint16_t greatest_size(const char *x, int count) {
  int16_t most = 0;
  for (int i = 0; i < count; i++) most = greater(most, (int16_t)(word_at(x, i) & INT16_MAX));
  return (uint16_t)most;
}

/* The word is there. */
static int place_of_word(const char *x, int count, uint16_t mask, uint16_t word) {
  enum { STRETCH = 128 };
  int first = 0;
  for (; first + STRETCH < count; first += STRETCH) {
    uint16_t found = 0;
    for (int i = 0; i < STRETCH; i++) found |= (uint16_t)((word_at(x, first + i) & mask) == word);
    if (found) break;
  }
  while ((word_at(x, first) & mask) != word) first++;
  return first;
}

/* Each function from here on delivers one chunk, or returns false if the portable kernel must. */

WEFT_INLINE bool sum_halves(const int op, const weft_fold *f, const weft_chunk *c) {
  const char *x = c->at[WEFT_X], *y = c->at[WEFT_Y];
  const float sum = f->loops.slots[WEFT_X].stored == WEFT_F16
                        ? sum_of_halves(op, true, x, y, c->count)
                        : sum_of_halves(op, false, x, y, c->count);
  const bool stands = op != WEFT_NRM2 || weft_squares_stand(sum, true);
  if (!stands && greatest_size(x, c->count) != 0) return false;
  weft_deliver_f32(f, c->at, sum, stands ? 0 : WEFT_EXPONENT_OF_ZERO);
  return true;
}

/* Turns the bits of a 16-bit real into an integer of the same order, and back. */
WEFT_INLINE int16_t ordered(uint16_t bits) {
  return (int16_t)(bits ^ ((int16_t)bits >> 15 & INT16_MAX));
}

WEFT_INLINE bool flushes_subnormals(void) {
  const volatile float tiny = 0x1p-140F;
  return tiny == 0;
}

static bool search_halves(const weft_fold *f, const weft_chunk *c) {
  const char *x = c->at[WEFT_X];
  const bool is_f16 = f->loops.slots[WEFT_X].stored == WEFT_F16;
  const uint16_t infinity = is_f16 ? 0x7C00 : 0x7F80;
  int16_t least = INT16_MAX, most = INT16_MIN;
  if (f->op == WEFT_IAMAX) least = most = (int16_t)greatest_size(x, c->count);
  for (int i = 0; i < (f->op == WEFT_IAMAX ? 0 : c->count); i++) {
    const int16_t key = ordered(word_at(x, i));
    least = lesser(least, key), most = greater(most, key);
  }
  const int16_t size = greater(most, (int16_t)~least);
  const uint16_t bits =
      (uint16_t)ordered((uint16_t)(f->op == WEFT_MIN || f->op == WEFT_ARGMIN ? least : most));
  if (size > infinity || (!(bits & infinity) && flushes_subnormals())) return false;
  const uint16_t mask = f->op == WEFT_IAMAX || !(bits & INT16_MAX) ? INT16_MAX : UINT16_MAX;
  const int64_t tag =
      weft_gives_place(f->op) ? c->first + place_of_word(x, c->count, mask, bits & mask) : 0;
  weft_deliver_f32(
      f, c->at,
      is_f16 ? weft_f32_from_f16((weft_f16){bits}) : weft_f32_from_bf16((weft_bf16){bits}), tag);
  return true;
}

/* Flipping the bits of `bias` makes an element into an unsigned number that is `bias` greater. */
WEFT_INLINE int bias_of(const weft_slot *x) {
  return dtype_is_signed((weft_dtype)x->stored) ? 1 << (8 * x->size - 1) : 0;
}

static bool sum_integers(const weft_fold *f, const weft_chunk *c) {
  const weft_slot *slot = &f->loops.slots[WEFT_X];
  const char *x = c->at[WEFT_X];
  const int bias = bias_of(slot), count = c->count;
  int sum = -bias * count;
  if (slot->size == 1) {
    for (int i = 0; i < count; i++) sum += (uint8_t)(x[i] ^ (uint8_t)bias);
  } else {
    for (int i = 0; i < count; i++) sum += (uint16_t)(word_at(x, i) ^ (uint16_t)bias);
  }
  weft_deliver_integer(f, c->at, sum, 0);
  return true;
}

static bool search_integers(const weft_fold *f, const weft_chunk *c) {
  const weft_slot *slot = &f->loops.slots[WEFT_X];
  const char *x = c->at[WEFT_X];
  const int bias = bias_of(slot), count = c->count, all = (1 << 8 * slot->size) - 1;
  const int flip = bias ^ (f->op == WEFT_MAX || f->op == WEFT_ARGMAX ? all : 0);
  int bits = 0;
  int64_t place = 0;
  if (slot->size == 1) {
    uint8_t least = UINT8_MAX;
    for (int i = 0; i < count; i++) {
      const uint8_t key = (uint8_t)(x[i] ^ flip);
      least = key < least ? key : least;
    }
    bits = least ^ flip;
    if (weft_gives_place(f->op)) place = (const char *)memchr(x, bits, (size_t)count) - x;
  } else {
    uint16_t least = UINT16_MAX;
    for (int i = 0; i < count; i++) {
      const uint16_t key = (uint16_t)(word_at(x, i) ^ flip);
      least = key < least ? key : least;
    }
    bits = least ^ flip;
    if (weft_gives_place(f->op)) place = place_of_word(x, count, UINT16_MAX, (uint16_t)bits);
  }
  weft_deliver_integer(f, c->at, (bits ^ bias) - bias, c->first + place);
  return true;
}

static bool fold_chunk(const weft_fold *f, const weft_chunk *c) {
  if (dtype_is_integer((weft_dtype)f->loops.slots[WEFT_X].stored))
    return f->op == WEFT_SUM ? sum_integers(f, c) : search_integers(f, c);
  if (f->op == WEFT_DOT) return sum_halves(WEFT_DOT, f, c);
  if (f->op == WEFT_SUM) return sum_halves(WEFT_SUM, f, c);
  if (f->op == WEFT_ASUM) return sum_halves(WEFT_ASUM, f, c);
  return f->op == WEFT_NRM2 ? sum_halves(WEFT_NRM2, f, c) : search_halves(f, c);
}

ENTRY(fold_narrow) {
  EACH_BLOCK(b, pass) {
    for (int64_t j = b.j; j < b.j + b.rows; j++) {
      for (int64_t k = b.k; k < b.k + b.length; k++) {
        weft_chunk c;
        weft_find_chunk(arguments, b.i, j, k, &c);
        if (!fold_chunk(arguments, &c)) fold_portably(arguments, b.i, j, k);
      }
    }
  }
}

weft_host_entry FINDER(weft_narrow_folds)(const weft_fold *f) {
  const weft_slot *x = &f->loops.slots[WEFT_X];
  const bool suits = f->length > 0 && f->op != WEFT_PRODUCT && f->along[WEFT_X] == x->size &&
                     is_dense_like(&f->loops.slots[WEFT_Y], f->along[WEFT_Y], x);
  return suits ? fold_narrow : NULL;
}
