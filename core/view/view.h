/* Checking views, and saying why one is invalid. */
#ifndef WEFT_CORE_VIEW_VIEW_H
#define WEFT_CORE_VIEW_VIEW_H

#include <weft/view.h>

#include "core/status.h"
#include "core/view/dtype.h"

/* The values of weft_view.invalid. An invalid view keeps up to three numbers for the message in
   its extents; check.c says which. */
typedef enum {
  WEFT_FAULT_NONE,
  WEFT_FAULT_DTYPE,
  WEFT_FAULT_MEMORY,
  WEFT_FAULT_LAYOUT,
  WEFT_FAULT_RANK,
  WEFT_FAULT_NULL_LIST,
  WEFT_FAULT_EXTENT,
  WEFT_FAULT_TOO_LARGE,
  WEFT_FAULT_DIMENSION,
  WEFT_FAULT_STEP,
  WEFT_FAULT_SLICE,
  WEFT_FAULT_INDEX,
  WEFT_FAULT_ORDER,
  WEFT_FAULT_TRANSPOSE,
  WEFT_FAULT_RESHAPE_COUNT,
  WEFT_FAULT_RESHAPE_STRIDES,
  WEFT_FAULT_BROADCAST_RANK,
  WEFT_FAULT_BROADCAST_EXTENT,
  WEFT_FAULT_IMAGINARY,
  WEFT_FAULT_NOT_ALLOCATED,
  /* bindings/fortran/ compiles these three values into users' programs, so they cannot change. */
  WEFT_FAULT_FORTRAN_TYPE = 20,
  WEFT_FAULT_FORTRAN_STRIDE = 21,
  WEFT_FAULT_FORTRAN_ORDER = 22,
  WEFT_FAULT_FORTRAN_SCALAR = 23,
  WEFT_FAULT_LEFT_OUT,
  WEFT_FAULT_COUNT
} weft_view_fault;

/* The bytes that a view can reach, relative to its data: [low, high). Both are 0 for an empty
   view. */
typedef struct {
  int64_t low, high;
} weft_span;

/* No view holds more elements or reaches more bytes than this. It is far past any address space,
   and lets sums of a few offsets be formed without overflow. */
#define WEFT_SIZE_LIMIT (INT64_C(1) << 60)

WEFT_COLD weft_view weft_invalid_view(weft_view_fault fault, int64_t x, int64_t y, int64_t z);

/* The invalid view that says what is wrong with v, which weft_view_measure() has rejected. */
WEFT_COLD weft_view weft_view_diagnose(const weft_view *v);

/* Each sets the message for the argument called `name`. */
WEFT_COLD void weft_view_explain(const char *operation, const char *name, const weft_view *v);
WEFT_COLD void weft_memory_explain(const char *operation, const char *name, weft_memory memory,
                                   const char *space_name);

/* "3 x 4 x 5", for messages. */
typedef struct {
  char text[WEFT_MAX_RANK * 24];
} weft_shape_text;
weft_shape_text weft_view_shape_text(const weft_view *v);

const char *weft_memory_name(weft_memory memory);

/* Returns v with dense strides, whose dimensions from the fastest are order[0], order[1], ... */
weft_view weft_view_in_order(const weft_view *v, const int *order);

weft_view weft_view_dense(const void *data, weft_dtype dtype, weft_memory memory,
                          weft_layout layout, int rank, const int64_t *extents);

/* Lists v's dimensions from the smallest stride to the largest. Of two with equal strides, the
   later dimension comes first. */
void weft_view_speed_order(const weft_view *v, int order[WEFT_MAX_RANK]);

static inline bool weft_span_is_empty(weft_span span) { return span.high == 0; }

/* Returns whether every field of v except its data is valid, and if so sets *span. A view is a
   public struct that a program may have changed, so every call measures it again. */
bool weft_view_measure(const weft_view *v, weft_span *span);

WEFT_INLINE weft_status weft_check_shape(const char *operation, const char *name,
                                         const weft_view *v, weft_span *span) {
  if (WEFT_UNLIKELY(!weft_view_measure(v, span))) {
    weft_view_explain(operation, name, v);
    return WEFT_ERROR_ARGUMENT;
  }
  return WEFT_OK;
}

WEFT_INLINE weft_status weft_check_data(const char *operation, const char *name, const void *data,
                                        weft_span span) {
  if (WEFT_UNLIKELY(!data && !weft_span_is_empty(span))) {
    return WEFT_REFUSE(operation, "%s has NULL data, which only an empty view may", name);
  }
  return WEFT_OK;
}

/* Whether the view is from weft_none(). A call asks this before it checks an optional operand. */
static inline bool weft_is_none(const weft_view *v) { return v->invalid == WEFT_FAULT_LEFT_OUT; }

/* The word of weft_view.reserved that weft_read_only() sets. */
enum { WEFT_READ_ONLY_WORD = 0 };

/* Every call checks each of its outputs with this. */
WEFT_INLINE weft_status weft_check_writable(const char *operation, const char *name,
                                            const weft_view *v) {
  if (WEFT_LIKELY(!v->reserved[WEFT_READ_ONLY_WORD])) return WEFT_OK;
  return WEFT_REFUSE(
      operation,
      "%s is from weft_read_only, but this call writes to it; check the order of the arguments",
      name);
}

/* The stride of a valid view in bytes. It is 0 where the extent is 0 or 1, since any stride is
   allowed there and none matters. */
static inline int64_t weft_byte_stride(const weft_view *v, int dimension) {
  return v->extents[dimension] > 1 ? v->strides[dimension] * dtype_size(v->dtype) : 0;
}

/* Of a valid view. */
static inline int64_t weft_element_count(const weft_view *v) {
  int64_t count = 1;
  for (int d = 0; d < v->rank; d++) count *= v->extents[d];
  return count;
}

#endif
