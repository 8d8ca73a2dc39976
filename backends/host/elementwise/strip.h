/* A strip on a CPU, which is long enough to be computed in vectors. Only strip.h includes it. */
#ifndef WEFT_BACKENDS_HOST_ELEMENTWISE_STRIP_H
#define WEFT_BACKENDS_HOST_ELEMENTWISE_STRIP_H

#define WEFT_ROOM(type, lanes) (WEFT_HOST_STRIP_BYTES / sizeof(type))
#define WEFT_ROOM_ALIGNMENT 64
#define WEFT_STRIP_COUNT(strip, lanes) ((strip).length * (strip).rows)
#define WEFT_MAY_BE_UNIFORM true
#define WEFT_STRIP_LOOP WEFT_INDEPENDENT
#define WEFT_UNROLLED_ON_DEVICE
#define WEFT_REAL_RESULT_GAP 1 /* real results of complex inputs are held as real */

/* In backends/host/elementwise/strip.c. `room` has WEFT_HOST_STRIP_BYTES for each slot. */
void weft_open_strip(const weft_map *m, int64_t i, int64_t j, int64_t k, void *room, weft_strip *s);
void weft_close_strip(const weft_map *m, void *room, const weft_strip *s);

#endif
