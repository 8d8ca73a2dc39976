/* A copy between any two layouts that the device can reach. */
#ifndef WEFT_BACKENDS_CUDA_COPY_KERNEL_H
#define WEFT_BACKENDS_CUDA_COPY_KERNEL_H

#include <weft/kernel.h>

#include "core/view/convert.h"
#include "core/view/copy_axes.h"

typedef struct {
  weft_dtype dtype;
  int size, word; /* of an element, and its weft_widest_word */
} weft_copy_side;

typedef struct {
  char *dst;
  const char *src;
  weft_copy_side to, from;
  int conjugate;
  weft_copy_axes axes;
} weft_strided_copy;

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
  weft_element x = weft_load_element(src, a->from.size, a->from.word);
  if (a->to.dtype != a->from.dtype) x = weft_converted(x, a->from.dtype, a->to.dtype);
  if (a->conjugate) x = weft_conjugated(x, a->to.size);
  weft_store_element(dst, a->to.size, a->to.word, x);
}

#endif
