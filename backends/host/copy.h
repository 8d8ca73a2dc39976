/* Copying elements between strided blocks. */
#ifndef WEFT_BACKENDS_HOST_COPY_H
#define WEFT_BACKENDS_HOST_COPY_H

#include <stdint.h>

/* One loop of a copy, with its steps in bytes. */
typedef struct {
  int64_t extent, dst, src;
} weft_copy_axis;

/* Three loops, the innermost first, over elements of 1, 2, 4, 8 or 16 bytes. */
void weft_copy_block(char *dst, const char *src, int64_t size, const weft_copy_axis axes[3]);

#endif
