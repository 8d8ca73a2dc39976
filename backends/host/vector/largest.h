/* iamax of a dense vector. Sizes are compared by their bits, which are in the same order as the
   sizes, with NaN above all. So the search raises no exception. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_LARGEST_H
#define WEFT_BACKENDS_HOST_VECTOR_LARGEST_H

#include <weft/kernel.h>

#include "backends/host/vector/terms.h"

/* A long vector is searched for the stretch that holds its largest element, which is then read
   again. A longer stretch takes fewer steps across the lanes, and more reading again. */
enum { STRETCH = 2048 / ELEMENT_BYTES };

/* Complex parts are cut to this, so that their sum cannot overflow. */
#define MOST_SIZE ((real)(REAL_BYTES == 4 ? 0x1p126 : 0x1p1022))
#define LEAST_NORMAL ((real)(REAL_BYTES == 4 ? 0x1p-126 : 0x1p-1022))

WEFT_INLINE int64_t bits_of(real x) {
  return REAL_BYTES == 4 ? weft_bits_of_f32((float)x) : (int64_t)weft_bits_of_f64(x);
}

WEFT_INLINE vec cut_sizes(vec x) { return vec_lesser_integer(vec_abs(x), vec_set(MOST_SIZE)); }

/* The size of each element or, if `by_parts`, of each part. */
WEFT_INLINE vec sizes_of(const bool by_parts, vec x) {
  if (PARTS == 1 || by_parts) return vec_abs(x);
  x = cut_sizes(x);
  return x + vec_swap_pairs(x);
}

/* The sizes of two SIMD vectors, with the lesser of some pairs left out. */
WEFT_INLINE vec sizes_of_two(const bool by_parts, const char *x) {
  const vec u = vec_load(x), v = vec_load(x + VEC_BYTES);
  if (PARTS == 1 || by_parts) return vec_greater_integer(vec_abs(u), vec_abs(v));
  const vec first = cut_sizes(u), second = cut_sizes(v);
  return vec_alternate(first, second) + vec_swap_pairs(vec_alternate(second, first));
}

WEFT_INLINE vec greatest_in_every_lane(vec most) {
  if (VEC_BYTES > 32) most = vec_greater_integer(most, vec_exchanged(most, 32));
  if (VEC_BYTES > 16) most = vec_greater_integer(most, vec_exchanged(most, 16));
  most = vec_greater_integer(most, vec_exchanged(most, 8));
  if (REAL_BYTES == 4) most = vec_greater_integer(most, vec_swap_pairs(most));
  return most;
}

/* The greatest size of `count` elements. */
WEFT_INLINE real greatest_size(const bool by_parts, const char *x, int64_t count) {
  vec most = vec_zero();
  for (; count >= 4 * (int64_t)LANES; count -= 4 * (int64_t)LANES, x += 4 * (int64_t)VEC_BYTES) {
    most = vec_greater_integer(
        most, vec_greater_integer(sizes_of_two(by_parts, x),
                                  sizes_of_two(by_parts, x + 2 * (int64_t)VEC_BYTES)));
  }
  for (; count >= LANES; count -= LANES, x += VEC_BYTES)
    most = vec_greater_integer(most, sizes_of(by_parts, vec_load(x)));
  if (count > 0)
    most = vec_greater_integer(most, sizes_of(by_parts, vec_load_edge(x, edge_of(count))));
  return greatest_in_every_lane(most)[0];
}

/* The place of the first of `count` elements that has this size. Up to 64 reals are compared
   without a branch that depends on them. */
WEFT_INLINE int64_t place_of_size(const char *x, int64_t count, real size) {
  for (int64_t first = 0;; first += 64 / PARTS) {
    const int64_t end = min_i64(count - first, 64 / PARTS);
    uint64_t equals = 0;
    int64_t e = 0;
    for (; e + LANES <= end; e += LANES, x += VEC_BYTES)
      equals |= (uint64_t)vec_equal(sizes_of(false, vec_load(x)), vec_set(size)) << e * PARTS;
    if (e < end) {
      const vec sizes = sizes_of(false, vec_load_edge(x, edge_of(end - e)));
      equals |= (uint64_t)vec_equal(sizes, vec_set(size)) << e * PARTS;
    }
    if (equals) return first + __builtin_ctzll(equals) / PARTS;
  }
}

/* The portable kernel has the rules for sizes that are huge, NaN or subnormal. */
WEFT_INLINE bool is_ordinary(real size) {
  const int64_t bits = bits_of(size);
  return WEFT_LIKELY(bits < bits_of(MOST_SIZE) && (bits >= bits_of(LEAST_NORMAL) || bits == 0));
}

/* As find_largest(), for elements that fill at most this many SIMD vectors. They are read once. */
WEFT_INLINE int64_t find_among_few(const int vectors, const char *x, int64_t count,
                                   real *greatest) {
  const char *masks = masks_for(count);
  vec sizes[WEFT_WARP_SIZE / LANES], most = vec_zero();
  UNROLLED
  for (int64_t v = 0; v < vectors; v++) {
    const int64_t at = v * VEC_BYTES;
    sizes[v] =
        sizes_of(false, v < vectors / 2 ? vec_load(x + at) : vec_load_masked(x + at, masks + at));
    most = v == 0 ? sizes[v] : vec_greater_integer(most, sizes[v]);
  }
  most = greatest_in_every_lane(most);
  if (!is_ordinary(most[0])) return -1;
  *greatest = most[0];
  uint64_t equals = 0;
  UNROLLED
  for (int v = 0; v < vectors; v++)
    equals |= (uint64_t)vec_equal(sizes[v], most) << v * LANES * PARTS;
  return __builtin_ctzll(equals) / PARTS;
}

/* Returns the place of the first largest element, and puts its size in *greatest. Returns -1 if
   that size is not ordinary. `width` is from WITH_WIDTH. */
WEFT_INLINE int64_t find_largest(const int width, const char *x, int64_t count, real *greatest) {
  if (width != 0) return find_among_few(width <= LANES ? 1 : width / LANES, x, count, greatest);
  int64_t start = 0;
  real most = greatest_size(false, x, min_i64(count, STRETCH));
  for (int64_t first = STRETCH; first < count; first += STRETCH) {
    const real own =
        greatest_size(false, x + first * ELEMENT_BYTES, min_i64(count - first, STRETCH));
    if (bits_of(own) > bits_of(most)) most = own, start = first;
  }
  if (!is_ordinary(most)) return -1;
  *greatest = most;
  return start + place_of_size(x + start * ELEMENT_BYTES, count - start, most);
}

#endif
