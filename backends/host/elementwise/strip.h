/* A strip on a CPU, which is long enough to be computed in vectors: see
   blas/elementwise/kernels/strip.h. */
#ifndef WEFT_BACKENDS_HOST_ELEMENTWISE_STRIP_H
#define WEFT_BACKENDS_HOST_ELEMENTWISE_STRIP_H

#include "blas/elementwise/backend.h"

/* Long enough to hide the cost of starting a strip, and short enough that the six slots' rooms fit
   the L1 cache. */
enum { WEFT_HOST_STRIP_BYTES = 2048 };

#define WEFT_ROOM(family, type) (WEFT_HOST_STRIP_BYTES / sizeof(type))
#define WEFT_ROOM_ALIGNMENT 64
#define WEFT_STRIP_COUNT(strip, room) ((strip).length * (strip).rows)
#define WEFT_MAY_BE_UNIFORM true
#define WEFT_STRIP_LOOP WEFT_INDEPENDENT
#define WEFT_SIDE_LOOP
#define WEFT_REAL_RESULT_GAP 1 /* real results of complex inputs are held as real */

/* `room` has WEFT_HOST_STRIP_BYTES for each slot. */
void weft_open_strip(const weft_map *m, int64_t i, int64_t j, int64_t k, void *room, weft_strip *s);
void weft_close_strip(const weft_map *m, void *room, const weft_strip *s);

#endif
