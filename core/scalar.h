/* Checking and reading scalar arguments. */
#ifndef WEFT_CORE_SCALAR_H
#define WEFT_CORE_SCALAR_H

#include <float.h>
#include <math.h>
#include <weft/scalar.h>

#include "core/dtype.h"
#include "core/space.h"

typedef struct {
  double re, im;
} weft_number;

weft_status weft_check_any_scalar(const char *operation, const char *name, const weft_space *space,
                                  const weft_scalar *scalar, weft_dtype dtype);

/* Whether the scalar can serve an operation on `dtype` in this space. */
WEFT_INLINE weft_status weft_check_scalar(const char *operation, const char *name,
                                          const weft_space *space, const weft_scalar *scalar,
                                          weft_dtype dtype) {
  const bool ordinary = !(scalar->dtype | scalar->invalid) && scalar->im == 0 &&
                        islessequal(fabs(scalar->re), (double)FLT_MAX);
  return WEFT_UNLIKELY(!ordinary) ? weft_check_any_scalar(operation, name, space, scalar, dtype)
                                  : WEFT_OK;
}

weft_number weft_scalar_load(const weft_scalar *scalar);

/* The value of a checked scalar that the host can reach. */
WEFT_INLINE weft_number weft_scalar_value(const weft_scalar *scalar) {
  if (WEFT_UNLIKELY(scalar->dtype)) return weft_scalar_load(scalar);
  return (weft_number){scalar->re, scalar->im};
}

#endif
