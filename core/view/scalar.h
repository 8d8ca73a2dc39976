/* Checking and reading scalar arguments. */
#ifndef WEFT_CORE_VIEW_SCALAR_H
#define WEFT_CORE_VIEW_SCALAR_H

#include <string.h>
#include <weft/scalar.h>

#include "core/space/space.h"
#include "core/view/dtype.h"

/* The dtype of a scalar from weft_scalar_each(), whose data is the view. */
enum { WEFT_SCALAR_EACH = UINT8_MAX };

typedef struct {
  double re, im;
} weft_number;

/* Refuses a scalar that cannot serve an operation on `dtype` in this space. */
weft_status weft_check_scalar(const char *operation, const char *name, const weft_space *space,
                              const weft_scalar *scalar, weft_dtype dtype);

/* Whether the scalar was given by value, as exactly this number. Comparing bits is quicker than
   comparing values, and misses only zeros of the other sign. */
WEFT_INLINE bool weft_scalar_is(const weft_scalar *scalar, double value) {
  uint64_t re, im, wanted;
  uint32_t kind; /* from dtype to invalid */
  memcpy(&kind, &scalar->dtype, sizeof kind);
  memcpy(&re, &scalar->re, sizeof re);
  memcpy(&im, &scalar->im, sizeof im);
  memcpy(&wanted, &value, sizeof wanted);
  return ((re ^ wanted) | im | kind) == 0;
}

/* The element that a checked scalar is read from. Only for a scalar given as a view, whose dtype is
   not 0. */
static inline weft_view weft_scalar_view(const weft_scalar *scalar) {
  return (weft_view){.data = (void *)scalar->data,
                     .dtype = (weft_dtype)scalar->dtype,
                     .memory = (weft_memory)scalar->memory};
}

weft_number weft_scalar_load(const weft_scalar *scalar);

/* The value of a checked scalar that the host can reach. */
WEFT_INLINE weft_number weft_scalar_value(const weft_scalar *scalar) {
  if (WEFT_UNLIKELY(scalar->dtype)) return weft_scalar_load(scalar);
  return (weft_number){scalar->re, scalar->im};
}

#endif
