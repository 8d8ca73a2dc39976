/* What the SIMD sums share. They keep the order of the fixed tree, in which element i goes to lane
   i % 32 and the lanes are then folded. Their `op` is a constant, and so is their `width`: the
   number of lanes that have elements, rounded up to a power of two, or 0 for over 32 elements. */
#ifndef WEFT_BACKENDS_HOST_VECTOR_TERMS_H
#define WEFT_BACKENDS_HOST_VECTOR_TERMS_H

#include "backends/host/simd/arithmetic.h"

typedef struct {
  const char *x, *y;
  int64_t count, x_step, y_step; /* along the vectors */
  vec signs;                     /* of y */
} terms;

WEFT_INLINE vec plus_term(const int op, vec sum, vec x, multiplier y) {
  if (op == WEFT_DOT) return mul_add(x, y, sum);
  if (op == WEFT_NRM2) return vec_fma(x, x, sum);
  return sum + (op == WEFT_ASUM ? vec_abs(x) : x);
}

/* The sum that a lane with one element starts from. It is -0 for plain additions, because a
   compiler can drop an addition to -0. */
WEFT_INLINE vec lone_start(const int op) {
  return vec_set(op == WEFT_SUM || op == WEFT_ASUM ? -(real)0 : 0);
}

WEFT_INLINE void fold_step(vec *sums, const int distance) {
  UNROLLED
  for (int l = 0; l < distance; l++) sums[l] += sums[l + distance];
}

WEFT_INLINE vec folded(vec *sums, const int count) {
  if (count > 16) fold_step(sums, 16);
  if (count > 8) fold_step(sums, 8);
  if (count > 4) fold_step(sums, 4);
  if (count > 2) fold_step(sums, 2);
  if (count > 1) fold_step(sums, 1);
  return sums[0];
}

/* Runs the statement with a constant `width`: the least power of two that holds `count` elements
   and is at least `least`, or 0 for more than 32 elements. */
#define WITH_WIDTH(count, least, ...)                   \
  do {                                                  \
    if ((count) > 32) {                                 \
      AS_WIDTH(0, __VA_ARGS__)                          \
    } else if ((count) > 16 || !VEC_TAKES_SHORT_ROWS) { \
      AS_WIDTH(32, __VA_ARGS__)                         \
    } else if ((count) > 8) {                           \
      AS_WIDTH(16, __VA_ARGS__)                         \
    } else if ((count) > 4 || (least) == 8) {           \
      AS_WIDTH(8, __VA_ARGS__)                          \
    } else if ((count) > 2 || (least) == 4) {           \
      AS_WIDTH(4, __VA_ARGS__)                          \
    } else {                                            \
      AS_WIDTH(2, __VA_ARGS__)                          \
    }                                                   \
  } while (0)
#define AS_WIDTH(value, ...) \
  const int width = value;   \
  __VA_ARGS__;

#endif
