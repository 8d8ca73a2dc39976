/* Whether views share memory. The answer is exact, so blocks of one array and interleaved fields
   are disjoint. The question is NP-hard in general: strides so irregular that a bounded search
   cannot settle it give WEFT_UNDECIDED, and callers refuse those too. */
#ifndef WEFT_CORE_OVERLAP_H
#define WEFT_CORE_OVERLAP_H

#include "core/view.h"

typedef enum { WEFT_DISJOINT, WEFT_OVERLAPPING, WEFT_UNDECIDED } weft_overlap;

/* The views are valid. `x_data` and `y_data` stand in for their data. */
weft_overlap weft_find_overlap(const weft_view *x, const void *x_data, const weft_view *y,
                               const void *y_data);
weft_overlap weft_find_self_overlap(const weft_view *v);

/* Every byte of a matrix lies within `run` bytes after its lowest address plus a multiple of
   `pitch`. A contiguous one has pitch 0. */
typedef struct {
  int64_t run, pitch;
} weft_rhythm;
weft_rhythm weft_matrix_rhythm(const weft_view *v);

/* Refuses with a message, unless `found` is WEFT_DISJOINT. */
weft_status weft_refuse_overlap(const char *operation, weft_overlap found, const char *output,
                                const char *other);

/* The quick test that settles most calls: whether two address ranges meet at all. The answer for an
   empty one may be either. */
WEFT_INLINE bool weft_ranges_meet(const void *x_data, weft_span x, const void *y_data,
                                  weft_span y) {
  const uintptr_t gap =
      (uintptr_t)x_data + (uintptr_t)x.high - (uintptr_t)y_data - (uintptr_t)y.low;
  return gap - 1 < (uintptr_t)(x.high - x.low + y.high - y.low - 1);
}

#endif
