/* The kernels that reduce vectors: dots, which gemv is too, sums, norms and extremes. A pass gives
   each chunk of each vector a value. If there are several, those are the next pass's vector.

   weft_fold_alone_* gives a chunk to each index, and takes any operands. weft_fold_by_warps_* gives
   one to each warp, and takes those for which `is_plain` holds. Both keep to the fixed tree. */
#ifndef WEFT_BLAS_VECTOR_KERNELS_FOLD_H
#define WEFT_BLAS_VECTOR_KERNELS_FOLD_H

#include "blas/vector/kernels/chunks.h"

/* How a kernel comes to a chunk's elements. */
typedef enum { WEFT_ALONE, WEFT_BY_WARP, WEFT_NARROW_BY_WARP } weft_way;

/* One member's tree. It may leave out lanes that have no element, which changes nothing but the
   sign of a zero sum; but not for a product, where 1 + 0i times an infinity has a NaN. */
WEFT_FN int weft_lanes_used(const weft_fold *f, const weft_chunk *c) {
  return f->op == WEFT_PRODUCT ? (int)WEFT_WARP_SIZE : weft_clamp(c->count, 1, (int)WEFT_WARP_SIZE);
}

#ifdef WEFT_DEVICE_PASS
/* In the order of their reversed bits, each lane is folded with the ones just before it, so five
   registers hold them. */
#define WEFT_FOLD_ALONE(reducer, variable, ...)                                       \
  WEFT_VALUE(reducer) waiting[5] = {};                                                \
  const int turns = weft_power_from(weft_lanes_used(f, c));                           \
  WEFT_DEVICE_UNROLL(1) for (int turn = 0; turn < turns; turn++) {                    \
    (variable) = weft_identity(reducer);                                              \
    WEFT_DEVICE_UNROLL(1)                                                             \
    for (int64_t i = weft_reversed(turn) * turns / WEFT_WARP_SIZE; i < c->count;      \
         i += WEFT_WARP_SIZE) {                                                       \
      __VA_ARGS__;                                                                    \
    }                                                                                 \
    WEFT_EVERY_TERM for (int d = 0; d < 5; d++) {                                     \
      const int low = turn & ((2 << d) - 1);                                          \
      if (low == (2 << d) - 1) (variable) = weft_join(reducer, waiting[d], variable); \
      if (low == (1 << d) - 1) waiting[d] = (variable);                               \
    }                                                                                 \
  }

WEFT_FN int weft_power_from(int lanes) {
  return lanes > 16 ? 32 : lanes > 8 ? 16 : lanes > 4 ? 8 : lanes > 2 ? 4 : lanes;
}
#else
#define WEFT_FOLD_ALONE(reducer, variable, ...)                                                 \
  WEFT_VALUE(reducer) lanes[WEFT_WARP_SIZE];                                                    \
  int used = weft_lanes_used(f, c);                                                             \
  for (int l = c->count; l < used; l++) lanes[l] = weft_identity(reducer);                      \
  for (int64_t i = 0; i < c->count; i++) {                                                      \
    (variable) = i < WEFT_WARP_SIZE ? weft_identity(reducer) : lanes[i & (WEFT_WARP_SIZE - 1)]; \
    __VA_ARGS__;                                                                                \
    lanes[i & (WEFT_WARP_SIZE - 1)] = (variable);                                               \
  }                                                                                             \
  for (int d = WEFT_WARP_SIZE / 2; used > 1; used = weft_min(used, d), d /= 2) {                \
    for (int l = d; l < used; l++) lanes[l - d] = weft_join(reducer, lanes[l - d], lanes[l]);   \
  }                                                                                             \
  (variable) = lanes[0];
#endif

/* Reduces the chunk `c` in the given `way`, as WEFT_WARP_REDUCE does. */
#define WEFT_FOLD(reducer, variable, ...)                                                          \
  do {                                                                                             \
    if (way == WEFT_ALONE) {                                                                       \
      WEFT_FOLD_ALONE(reducer, variable, __VA_ARGS__)                                              \
    } else {                                                                                       \
      WEFT_WARP_REDUCE(team, i, weft_upto(weft_min(c->count, (int)WEFT_CHUNK)), reducer, variable, \
                       __VA_ARGS__);                                                               \
    }                                                                                              \
  } while (0)

/* The same where speed is not worth a CPU's vector code. */
#define WEFT_RARE_FOLD(...)                      \
  do {                                           \
    const weft_way usual = way;                  \
    way = WEFT_OWN_TEAM == 1 ? WEFT_ALONE : way; \
    WEFT_FOLD(__VA_ARGS__);                      \
    way = usual;                                 \
  } while (0)

#define WEFT_FOLD_PARAMETERS weft_way way, const weft_fold *f, weft_team team, const weft_chunk *c

/* `fold` takes those parameters. A type that `has_narrow` also takes narrower elements by warps. */
#define WEFT_FOLD_KERNELS_OF(...) WEFT_FOLD_KERNELS_NOW(__VA_ARGS__)
#define WEFT_FOLD_KERNELS_NOW(alone, by_warps, fold, has_narrow)           \
  WEFT_FOR_3D(alone, weft_fold, f, i, j, k) {                              \
    weft_team none;                                                        \
    memset(&none, 0, sizeof none);                                         \
    weft_chunk c;                                                          \
    weft_find_chunk(f, i, j, k, &c);                                       \
    fold(WEFT_ALONE, f, none, &c);                                         \
  }                                                                        \
  WEFT_TEAM_OF(WEFT_OWN_TEAM, by_warps, weft_fold, f, team) {              \
    int64_t rest = team.league_rank * weft_warp_count(team) + team.warp;   \
    if (rest >= f->count) return;                                          \
    const int64_t chunk = weft_take_digit(&rest, f->chunks);               \
    const int64_t k = weft_take_digit(&rest, f->loops.extents[0]);         \
    const int64_t j = weft_take_digit(&rest, f->loops.extents[1]);         \
    weft_chunk c;                                                          \
    weft_find_chunk(f, rest * f->chunks + chunk, j, k, &c);                \
    if ((has_narrow) && f->loops.slots[WEFT_X].access == WEFT_CONVERTED) { \
      fold(WEFT_NARROW_BY_WARP, f, team, &c);                              \
    } else {                                                               \
      fold(WEFT_BY_WARP, f, team, &c);                                     \
    }                                                                      \
  }

/* A place in the first pass's vector, for one in this chunk, or -1 for none. */
WEFT_FN int64_t weft_place_of(const weft_fold *f, const weft_chunk *c, int place) {
  if (c->count == 0) return -1;
  return f->is_above ? ((const int64_t *)c->at[WEFT_Y])[place] : c->first + place;
}

#define TEMPLATE "blas/vector/kernels/fold.inc"
#include "blas/vector/kernels/fold_integers.inc"
#include "blas/operands/four_types.inc"

#endif
