/* A copy between any two layouts that the device can reach. */
#ifndef WEFT_BACKENDS_CUDA_COPY_KERNEL_H
#define WEFT_BACKENDS_CUDA_COPY_KERNEL_H

#include <weft/kernel.h>

#include "core/convert.h"
#include "core/copy_axes.h"

typedef struct {
  weft_dtype dtype;
  int size, word; /* of an element, and of the widest access that every element is aligned for */
} weft_copy_side;

typedef struct {
  char *dst;
  const char *src;
  weft_copy_side to, from;
  int conjugate;
  weft_copy_axes axes;
} weft_strided_copy;

WEFT_FN weft_element weft_load_element(const char *p, weft_copy_side side) {
  weft_element x = {0, 0};
  for (int at = 0; at < side.size; at += side.word) {
    uint64_t word = *(const uint8_t *)(p + at);
    if (side.word == 2) word = *(const uint16_t *)(p + at);
    if (side.word == 4) word = *(const uint32_t *)(p + at);
    if (side.word == 8) word = *(const uint64_t *)(p + at);
    if (at < 8) x.low |= word << 8 * at;
    if (at >= 8) x.high |= word << 8 * (at - 8);
  }
  return x;
}

WEFT_FN void weft_store_element(char *p, weft_copy_side side, weft_element x) {
  for (int at = 0; at < side.size; at += side.word) {
    const uint64_t word = (at < 8 ? x.low : x.high) >> 8 * (at % 8);
    if (side.word == 1) *(uint8_t *)(p + at) = (uint8_t)word;
    if (side.word == 2) *(uint16_t *)(p + at) = (uint16_t)word;
    if (side.word == 4) *(uint32_t *)(p + at) = (uint32_t)word;
    if (side.word == 8) *(uint64_t *)(p + at) = word;
  }
}

/* k runs along the first axis, j along the second, and i counts through all the others. */
WEFT_FOR_3D(weft_copy_elements, weft_strided_copy, a, i, j, k) {
  const weft_copy_axis *axis = a->axes.at;
  char *dst = a->dst + k * axis[0].dst + j * axis[1].dst;
  const char *src = a->src + k * axis[0].src + j * axis[1].src;
  int64_t rest = i;
  for (int d = 2; d < a->axes.rank; d++) {
    int64_t index = rest;
    if (d + 1 < a->axes.rank) {
      rest /= axis[d].extent;
      index -= rest * axis[d].extent;
    }
    dst += index * axis[d].dst;
    src += index * axis[d].src;
  }
  weft_element x = weft_load_element(src, a->from);
  if (a->to.dtype != a->from.dtype) x = weft_converted(x, a->from.dtype, a->to.dtype);
  const uint64_t sign = (uint64_t)a->conjugate << 63; /* of the imaginary part, which is last */
  if (a->to.size == 8) x.low ^= sign;
  x.high ^= sign;
  weft_store_element(dst, a->to, x);
}

#endif
