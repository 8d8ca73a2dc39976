/* Whether views share memory. The answer is exact, so blocks of one array and interleaved fields
   are disjoint. The question is NP-hard in general: strides so irregular that a bounded search
   cannot settle it give WEFT_UNDECIDED, and callers refuse those too. */
#ifndef WEFT_CORE_VIEW_OVERLAP_H
#define WEFT_CORE_VIEW_OVERLAP_H

#include "core/view/view.h"

typedef enum { WEFT_DISJOINT, WEFT_OVERLAPPING, WEFT_UNDECIDED } weft_overlap;

/* The views are valid. `x_data` and `y_data` stand in for their data. */
weft_overlap weft_find_overlap(const weft_view *x, const void *x_data, const weft_view *y,
                               const void *y_data);
weft_overlap weft_find_self_overlap(const weft_view *v);

/* The bytes of a matrix, counted from its lowest: `run` bytes at each i * strides[0] + j *
   strides[1], for i up to most[0] and j up to most[1]. A dimension that leaves no gaps is merged
   into the run, and a dimension that continues the other is merged into the other. A merged
   dimension has 0 for its stride and its `most`. */
typedef struct {
  int64_t run, strides[2], most[2];
} weft_footprint;

/* The matrix is not empty. */
weft_footprint weft_footprint_of(const weft_view *matrix);

static inline int64_t weft_footprint_width(const weft_footprint *f) {
  return f->run + f->strides[0] * f->most[0] + f->strides[1] * f->most[1];
}

/* y's lowest byte is `offset` above x's, and not past x's end. Returns how far y must move up to
   share a byte with x, or, if it never would, to pass x's end. 0 means that they already share a
   byte, or that the search could not decide. */
int64_t weft_clearance(const weft_footprint *x, const weft_footprint *y, int64_t offset);

/* Refuses with a message, unless `found` is WEFT_DISJOINT. */
weft_status weft_refuse_overlap(const char *operation, weft_overlap found, const char *output,
                                const char *other);

/* The quick test that settles most calls: whether two address ranges meet at all. If either range
   is empty, the answer means nothing. */
WEFT_INLINE bool weft_ranges_meet(const void *x_data, weft_span x, const void *y_data,
                                  weft_span y) {
  const uintptr_t gap =
      (uintptr_t)x_data + (uintptr_t)x.high - (uintptr_t)y_data - (uintptr_t)y.low;
  return gap - 1 < (uintptr_t)(x.high - x.low + y.high - y.low - 1);
}

#endif
