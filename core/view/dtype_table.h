/* The element types, and their properties. Code asks for a property, and never compares or
   subtracts weft_dtype values. A GPU's compiler reads this file too. */
#ifndef WEFT_CORE_VIEW_DTYPE_TABLE_H
#define WEFT_CORE_VIEW_DTYPE_TABLE_H

#include <weft/kernel/base.h>

enum {
  WEFT_IS_REAL = 1, /* a real floating-point number */
  WEFT_IS_COMPLEX = 2,
  WEFT_IS_INTEGER = 4,
  WEFT_IS_SIGNED = 8, /* an integer that may be negative */
  WEFT_IS_HALF = 16,  /* f16 or bf16 */
  WEFT_IS_BLAS = 32   /* one of the four types of the BLAS standard */
};

/* row(given, dtype, name, bytes, the type of one part, properties), for each type. */
/* clang-format off */
#define WEFT_DTYPE_TABLE(row, given)                                       \
  row(given, WEFT_F16,  "f16",  2,  WEFT_F16,  WEFT_IS_REAL | WEFT_IS_HALF)      \
  row(given, WEFT_BF16, "bf16", 2,  WEFT_BF16, WEFT_IS_REAL | WEFT_IS_HALF)      \
  row(given, WEFT_F32,  "f32",  4,  WEFT_F32,  WEFT_IS_REAL | WEFT_IS_BLAS)      \
  row(given, WEFT_F64,  "f64",  8,  WEFT_F64,  WEFT_IS_REAL | WEFT_IS_BLAS)      \
  row(given, WEFT_CF32, "cf32", 8,  WEFT_F32,  WEFT_IS_COMPLEX | WEFT_IS_BLAS)   \
  row(given, WEFT_CF64, "cf64", 16, WEFT_F64,  WEFT_IS_COMPLEX | WEFT_IS_BLAS)   \
  row(given, WEFT_I8,   "i8",   1,  WEFT_I8,   WEFT_IS_INTEGER | WEFT_IS_SIGNED) \
  row(given, WEFT_U8,   "u8",   1,  WEFT_U8,   WEFT_IS_INTEGER)                  \
  row(given, WEFT_I16,  "i16",  2,  WEFT_I16,  WEFT_IS_INTEGER | WEFT_IS_SIGNED) \
  row(given, WEFT_U16,  "u16",  2,  WEFT_U16,  WEFT_IS_INTEGER)                  \
  row(given, WEFT_I32,  "i32",  4,  WEFT_I32,  WEFT_IS_INTEGER | WEFT_IS_SIGNED) \
  row(given, WEFT_U32,  "u32",  4,  WEFT_U32,  WEFT_IS_INTEGER)                  \
  row(given, WEFT_I64,  "i64",  8,  WEFT_I64,  WEFT_IS_INTEGER | WEFT_IS_SIGNED) \
  row(given, WEFT_U64,  "u64",  8,  WEFT_U64,  WEFT_IS_INTEGER)
/* clang-format on */

/* Sets of types, with a bit for each. They are constants, so a GPU needs no table in memory. */
/* NOLINTBEGIN(bugprone-macro-parentheses): each row continues one expression */
#define WEFT_BIT_IF_PROPERTY(wanted, dtype, name, bytes, part, properties) \
  | (unsigned)(((properties) & (wanted)) != 0) << (dtype)
#define WEFT_BIT_IF_BYTES(wanted, dtype, name, bytes, part, properties) \
  | (unsigned)((bytes) == (wanted)) << (dtype)
#define WEFT_PLUS_ONE(...) +1
/* NOLINTEND(bugprone-macro-parentheses) */
#define WEFT_DTYPES_THAT(properties) (0U WEFT_DTYPE_TABLE(WEFT_BIT_IF_PROPERTY, properties))
#define WEFT_DTYPES_OF_BYTES(bytes) (0U WEFT_DTYPE_TABLE(WEFT_BIT_IF_BYTES, bytes))

/* The length of an array that is indexed by weft_dtype. No type is 0. */
enum { WEFT_DTYPE_END = 1 WEFT_DTYPE_TABLE(WEFT_PLUS_ONE, 0) };
static_assert(WEFT_DTYPE_END <= 32, "a set of types is 32 bits");

/* `dtype` may be any number. */
WEFT_FN bool dtype_is_in(int dtype, unsigned set) {
  return (unsigned)dtype < 32 && set >> dtype & 1;
}

WEFT_FN bool dtype_is_real(int dtype) { return dtype_is_in(dtype, WEFT_DTYPES_THAT(WEFT_IS_REAL)); }
WEFT_FN bool dtype_is_complex(int dtype) {
  return dtype_is_in(dtype, WEFT_DTYPES_THAT(WEFT_IS_COMPLEX));
}
WEFT_FN bool dtype_is_integer(int dtype) {
  return dtype_is_in(dtype, WEFT_DTYPES_THAT(WEFT_IS_INTEGER));
}
WEFT_FN bool dtype_is_signed(int dtype) {
  return dtype_is_in(dtype, WEFT_DTYPES_THAT(WEFT_IS_SIGNED));
}
WEFT_FN bool dtype_is_half(int dtype) { return dtype_is_in(dtype, WEFT_DTYPES_THAT(WEFT_IS_HALF)); }
WEFT_FN bool dtype_is_blas(int dtype) { return dtype_is_in(dtype, WEFT_DTYPES_THAT(WEFT_IS_BLAS)); }

#endif
