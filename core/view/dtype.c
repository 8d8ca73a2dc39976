#include "core/view/dtype.h"

size_t weft_dtype_size(weft_dtype dtype) { return (size_t)dtype_size(dtype); }

const char *weft_dtype_name(weft_dtype dtype) {
  static const char *const names[] = {
      [WEFT_F16] = "f16",   [WEFT_BF16] = "bf16", [WEFT_F32] = "f32", [WEFT_F64] = "f64",
      [WEFT_CF32] = "cf32", [WEFT_CF64] = "cf64", [WEFT_I8] = "i8",   [WEFT_U8] = "u8",
      [WEFT_I16] = "i16",   [WEFT_U16] = "u16",   [WEFT_I32] = "i32", [WEFT_U32] = "u32",
      [WEFT_I64] = "i64",   [WEFT_U64] = "u64"};
  return dtype_size(dtype) ? names[dtype] : "unknown";
}

const char *weft_format_name(weft_format format) {
  static const char *const names[] = {"f64", "f32", "tf32", "bf16", "f16", "int8"};
  return names[format];
}
