/* Facts about the element types. */
#ifndef WEFT_CORE_VIEW_DTYPE_H
#define WEFT_CORE_VIEW_DTYPE_H

#include <weft/view.h>

#include "core/view/format.h"
#include "core/support.h"

/* weft_dtype_size(), inline. */
static inline int64_t dtype_size(weft_dtype dtype) {
  static const uint8_t sizes[] = {
      [WEFT_F16] = 2,   [WEFT_BF16] = 2, [WEFT_F32] = 4, [WEFT_F64] = 8, [WEFT_CF32] = 8,
      [WEFT_CF64] = 16, [WEFT_I8] = 1,   [WEFT_U8] = 1,  [WEFT_I16] = 2, [WEFT_U16] = 2,
      [WEFT_I32] = 4,   [WEFT_U32] = 4,  [WEFT_I64] = 8, [WEFT_U64] = 8};
  return (unsigned)dtype < sizeof sizes ? sizes[dtype] : 0;
}

static inline bool dtype_is_complex(weft_dtype dtype) {
  return dtype == WEFT_CF32 || dtype == WEFT_CF64;
}

static inline bool dtype_is_integer(weft_dtype dtype) { return dtype >= WEFT_I8; }

/* The four types of the BLAS standard. */
static inline bool dtype_is_blas(weft_dtype dtype) {
  return dtype >= WEFT_F32 && dtype <= WEFT_CF64;
}

/* The type of one part of a complex element; any other type is its own. */
static inline weft_dtype dtype_part(weft_dtype dtype) {
  if (dtype == WEFT_CF32) return WEFT_F32;
  return dtype == WEFT_CF64 ? WEFT_F64 : dtype;
}

#endif
