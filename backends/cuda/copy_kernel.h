/* A copy between any two layouts that the device can reach. */
#ifndef WEFT_BACKENDS_CUDA_COPY_KERNEL_H
#define WEFT_BACKENDS_CUDA_COPY_KERNEL_H

#include <weft/kernel.h>

#include "core/copy_axes.h"

typedef struct {
  char *dst;
  const char *src;
  int size, word; /* of an element, and of the widest access that every element is aligned for */
  int conjugate;
  weft_copy_axes axes;
} weft_strided_copy;

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
/* The sign of an imaginary part is the top bit of the element's last word. */
#define WEFT_COPY_WORDS(type)                                                     \
  for (int at = 0; at < a->size; at += (int)sizeof(type)) {                       \
    const bool flip = a->conjugate && at + (int)sizeof(type) == a->size;          \
    *(type *)(dst + at) =                                                         \
        *(const type *)(src + at) ^ (type)((type)flip << (8 * sizeof(type) - 1)); \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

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
  if (a->word == 8) {
    WEFT_COPY_WORDS(uint64_t)
  } else if (a->word == 4) {
    WEFT_COPY_WORDS(uint32_t)
  } else if (a->word == 2) {
    WEFT_COPY_WORDS(uint16_t)
  } else {
    WEFT_COPY_WORDS(uint8_t)
  }
}

#endif
