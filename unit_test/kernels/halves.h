#include <weft/kernel.h>

typedef struct {
  const void *from;
  void *to;
  weft_dtype wide, narrow;
} conversion;

WEFT_FOR(widen, conversion, a, i) {
  ((float *)a->to)[i] = a->narrow == WEFT_F16 ? weft_f32_from_f16(((const weft_f16 *)a->from)[i])
                                              : weft_f32_from_bf16(((const weft_bf16 *)a->from)[i]);
}

WEFT_FOR(narrow, conversion, a, i) {
  const bool single = a->wide == WEFT_F32;
  const float *x = (const float *)a->from;
  const double *y = (const double *)a->from;
  if (a->narrow == WEFT_F16) {
    ((weft_f16 *)a->to)[i] = single ? weft_f16_from_f32(x[i]) : weft_f16_from_f64(y[i]);
  } else {
    ((weft_bf16 *)a->to)[i] = single ? weft_bf16_from_f32(x[i]) : weft_bf16_from_f64(y[i]);
  }
}
