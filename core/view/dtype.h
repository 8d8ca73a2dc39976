/* The columns of dtype_table.h that only host code looks up. */
#ifndef WEFT_CORE_VIEW_DTYPE_H
#define WEFT_CORE_VIEW_DTYPE_H

#include "core/support.h"
#include "core/view/dtype_table.h"

#define WEFT_BYTES_COLUMN(given, dtype, name, bytes, part, properties) [dtype] = (bytes),
#define WEFT_PART_COLUMN(given, dtype, name, bytes, part, properties) [dtype] = (part),

/* weft_dtype_size(), inline. */
static inline int64_t dtype_size(weft_dtype dtype) {
  static const uint8_t sizes[WEFT_DTYPE_END] = {WEFT_DTYPE_TABLE(WEFT_BYTES_COLUMN, 0)};
  return (unsigned)dtype < WEFT_DTYPE_END ? sizes[dtype] : 0;
}

/* The type of one part of a complex element. Any other type is its own part. */
static inline weft_dtype dtype_part(weft_dtype dtype) {
  static const uint8_t parts[WEFT_DTYPE_END] = {WEFT_DTYPE_TABLE(WEFT_PART_COLUMN, 0)};
  return (unsigned)dtype < WEFT_DTYPE_END ? (weft_dtype)parts[dtype] : dtype;
}

/* The type in which kernels hold and sum the elements of a floating-point type: f32 for any real
   type that is not one of the BLAS standard's. */
static inline weft_dtype dtype_held(weft_dtype dtype) {
  const unsigned narrow = WEFT_DTYPES_THAT(WEFT_IS_REAL) & ~WEFT_DTYPES_THAT(WEFT_IS_BLAS);
  return dtype_is_in(dtype, narrow) ? WEFT_F32 : dtype;
}

/* The unsigned integer that has as many bytes as a type of at most 8. */
static inline weft_dtype dtype_bits(weft_dtype dtype) {
  static const uint8_t of_size[] = {[1] = WEFT_U8, [2] = WEFT_U16, [4] = WEFT_U32, [8] = WEFT_U64};
  return (weft_dtype)of_size[dtype_size(dtype)];
}

#endif
