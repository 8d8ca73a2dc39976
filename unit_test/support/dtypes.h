/* What the tests know of the types, apart from the library's own table. */
#ifndef WEFT_UNIT_TEST_SUPPORT_DTYPES_H
#define WEFT_UNIT_TEST_SUPPORT_DTYPES_H

#include <stdbool.h>
#include <weft/view.h>

static inline bool is_half(weft_dtype dtype) { return dtype == WEFT_F16 || dtype == WEFT_BF16; }
static inline bool is_single(weft_dtype dtype) { return dtype == WEFT_F32 || dtype == WEFT_CF32; }
static inline bool is_complex(weft_dtype dtype) { return dtype == WEFT_CF32 || dtype == WEFT_CF64; }

static inline bool is_signed_integer(weft_dtype dtype) {
  return dtype == WEFT_I8 || dtype == WEFT_I16 || dtype == WEFT_I32 || dtype == WEFT_I64;
}

static inline bool is_integer(weft_dtype dtype) {
  return is_signed_integer(dtype) || dtype == WEFT_U8 || dtype == WEFT_U16 || dtype == WEFT_U32 ||
         dtype == WEFT_U64;
}

#endif
