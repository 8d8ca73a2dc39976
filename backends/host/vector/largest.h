/* iamax of dense vectors. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_LARGEST_H
#define WEFT_BACKENDS_HOST_VECTOR_LARGEST_H

#include "backends/host/simd/blocks.h"
#include "backends/host/vector/results.h"

/* The vectors that are searched at once. A bit for each of their reals fits in 64. */
enum { SEARCH_VECTORS = 256 / VEC_BYTES, SEARCH_LANES = SEARCH_VECTORS * LANES };

WEFT_INLINE vec sizes_of(vec x) {
  x = vec_abs(x);
  if (PARTS == 2) x += vec_swap_pairs(x);
  return x;
}

WEFT_INLINE vec greatest_in_every_lane(vec x) {
  if (VEC_BYTES > 32) x = vec_max(x, vec_exchanged(x, 32));
  if (VEC_BYTES > 16) x = vec_max(x, vec_exchanged(x, 16));
  if (ELEMENT_BYTES <= 8) x = vec_max(x, vec_exchanged(x, 8));
  return ELEMENT_BYTES == 4 ? vec_max(x, vec_swap_pairs(x)) : x;
}

/* Searches `count` elements, which fill at most `vectors` SIMD vectors. Returns the place of the
   first greatest and puts its size in *greatest, or returns -1 if there is a NaN. */
WEFT_INLINE int64_t search(const int vectors, const char *x, int64_t count, vec *greatest) {
  vec sizes[2 * SEARCH_VECTORS], most = vec_zero(), total = vec_zero();
  UNROLLED
  for (int64_t v = 0; v < vectors; v++) {
    const int64_t left = count - v * LANES;
    sizes[v] = vec_zero();
    if (left <= 0) continue;
    sizes[v] =
        sizes_of(left >= LANES ? vec_load(x + v * VEC_BYTES)
                               : vec_load_edge(x + v * VEC_BYTES, edge_of(count & (LANES - 1))));
    most = vec_max(most, sizes[v]), total += sizes[v];
  }
  if (vec_unequal(total, total)) return -1;
  *greatest = greatest_in_every_lane(most);
  uint64_t equals = 0;
  UNROLLED
  for (int v = 0; v < vectors; v++) {
    equals |= (uint64_t)vec_equal(sizes[v], *greatest) << v * LANES * PARTS;
  }
  return __builtin_ctzll(equals) / PARTS;
}

WEFT_INLINE bool holds_greater_or_nan(const char *x, vec greatest) {
  vec sizes[SEARCH_VECTORS / PARTS];
  UNROLLED
  for (int64_t v = 0; v < SEARCH_VECTORS / PARTS; v++) {
    sizes[v] = vec_abs(vec_load(x + v * PARTS * VEC_BYTES));
    if (PARTS == 1) continue;
    /* The sizes of two vectors of complex numbers fill one vector. */
    const vec next = vec_abs(vec_load(x + (v * PARTS + 1) * VEC_BYTES));
    sizes[v] = vec_alternate(sizes[v], next) + vec_swap_pairs(vec_alternate(next, sizes[v]));
  }
  return vec_any_size_exceeds(sizes, SEARCH_VECTORS / PARTS, greatest);
}

/* As search(), for any count. Few stretches of a long vector hold a new greatest, so each is tested
   quickly and only those few are searched. */
WEFT_INLINE int64_t search_long(const char *x, int64_t count, vec *greatest) {
  vec best = vec_set(-1), found = best;
  int64_t place = 0;
  for (int64_t first = 0; first < count;
       first += SEARCH_LANES, x += (ptrdiff_t)SEARCH_LANES * ELEMENT_BYTES) {
    if (count - first >= SEARCH_LANES && !holds_greater_or_nan(x, best)) continue;
    const int64_t own = search(SEARCH_VECTORS, x, min_i64(count - first, SEARCH_LANES), &found);
    if (own < 0) return -1;
    if (found[0] > best[0]) best = found, place = first + own;
  }
  *greatest = best;
  return place;
}

WEFT_INLINE void find_largest(const int width, const weft_fold *f, block b) {
  const int64_t x_step = f->loops.slots[WEFT_X].steps[0],
                out_step = f->loops.slots[WEFT_OUT].steps[0];
  const bool is_plain = f->chunks == 1 && f->loops.slots[WEFT_OUT].access == WEFT_STRIDED;
  for (int64_t j = b.j; j < b.j + b.rows; j++) {
    weft_chunk c;
    weft_find_chunk(f, b.i, j, b.k, &c);
    const char *x = c.at[WEFT_X];
    char *out = c.at[WEFT_OUT];
    for (int64_t k = b.k; k < b.k + b.length; k++, x += x_step, out += out_step) {
      vec greatest;
      const int64_t place = width == 0
                                ? search_long(x, c.count, &greatest)
                                : search(width <= LANES ? 1 : width / LANES, x, c.count, &greatest);
      if (WEFT_UNLIKELY(place < 0 ||
                        (PARTS == 2 && greatest[0] >= WEFT_LARGEST(REAL_BYTES == 4)))) {
        fold_portably(f, b.i, j, k);
      } else if (is_plain) {
        *(int64_t *)out = place;
      } else {
        weft_chunk own;
        element size = {0};
        weft_find_chunk(f, b.i, j, k, &own);
        memcpy(&size, &greatest, sizeof(real));
        FOR_TYPE(weft_deliver)(f, own.at, size, own.first + place);
      }
    }
  }
}

#endif
