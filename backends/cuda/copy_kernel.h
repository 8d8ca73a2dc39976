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
  int tile_bits[2]; /* for transpose.hpp: a tile's extents along the first two axes, as powers of
                       two */
} weft_strided_copy;

enum { WEFT_TRANSPOSE_THREADS = 128, WEFT_TRANSPOSE_TILE_BITS = 10 };

/* Finds index k of the first axis and j of the second, where i counts through all the others. */
WEFT_FN void weft_locate_copy(const weft_strided_copy *a, int64_t i, int64_t j, int64_t k,
                              char **dst, const char **src) {
  const weft_copy_axis *axis = a->axes.at;
  *dst = a->dst + k * axis[0].dst + j * axis[1].dst;
  *src = a->src + k * axis[0].src + j * axis[1].src;
  for (int d = 2; d < a->axes.rank; d++) {
    int64_t index = i;
    if (d + 1 < a->axes.rank) {
      i /= axis[d].extent;
      index -= i * axis[d].extent;
    }
    *dst += index * axis[d].dst;
    *src += index * axis[d].src;
  }
}

WEFT_FN void weft_store_copy(const weft_strided_copy *a, char *dst, weft_element x) {
  if (a->to.dtype != a->from.dtype) x = weft_converted(x, a->from.dtype, a->to.dtype);
  if (a->conjugate) x = weft_conjugated(x, a->to.size);
  weft_store_element(dst, a->to.size, a->to.word, x);
}

WEFT_FOR_3D(weft_copy_elements, weft_strided_copy, a, i, j, k) {
  char *dst;
  const char *src;
  weft_locate_copy(a, i, j, k, &dst, &src);
  weft_store_copy(a, dst, weft_load_element(src, a->from.size, a->from.word));
}

#endif
