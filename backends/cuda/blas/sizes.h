/* The sizes that the portable kernels are compiled with for a GPU, and launched with. */
#ifndef WEFT_BACKENDS_CUDA_BLAS_SIZES_H
#define WEFT_BACKENDS_CUDA_BLAS_SIZES_H

#include <weft/launch.h>

#include "backends/cuda/piece.h"

enum {
  WEFT_CUDA_OWN_TEAM = 4 * WEFT_WARP_SIZE,
  WEFT_CUDA_STREAM_PIECES = 2 /* that a thread of a stream kernel loads at once, of each input */
};

/* The elements in a thread's strip, which fill at most a piece. The functions
   kernels take one element, because their code is too long to repeat. */
#define WEFT_CUDA_STRIP_LENGTH(family, size) \
  ((family) == WEFT_FUNCTIONS ? 1 : (size) <= 4 ? 4 : WEFT_PIECE / (size))

#endif
