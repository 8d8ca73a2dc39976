/* The formats that operands are multiplied in. */
#ifndef WEFT_CORE_VIEW_FORMAT_H
#define WEFT_CORE_VIEW_FORMAT_H

typedef enum {
  WEFT_FORMAT_F64,
  WEFT_FORMAT_F32,
  WEFT_FORMAT_TF32,
  WEFT_FORMAT_BF16,
  WEFT_FORMAT_F16,
  WEFT_FORMAT_INT8
} weft_format;

const char *weft_format_name(weft_format format);

#endif
