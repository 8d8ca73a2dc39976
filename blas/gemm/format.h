/* The formats that operands are multiplied in. */
#ifndef WEFT_BLAS_GEMM_FORMAT_H
#define WEFT_BLAS_GEMM_FORMAT_H

#include <stdbool.h>

typedef enum {
  WEFT_FORMAT_F64,
  WEFT_FORMAT_F32,
  WEFT_FORMAT_TF32,
  WEFT_FORMAT_BF16,
  WEFT_FORMAT_F16,
  WEFT_FORMAT_INT8,
  WEFT_FORMAT_COUNT
} weft_format;

/* The formats that NVIDIA's tensor cores take from compute capability 8.0, with a bit for each. */
enum {
  WEFT_AMPERE_FORMATS = 1 << WEFT_FORMAT_F64 | 1 << WEFT_FORMAT_TF32 | 1 << WEFT_FORMAT_BF16 |
                        1 << WEFT_FORMAT_F16 | 1 << WEFT_FORMAT_INT8
};

typedef struct {
  const char *name;
  bool is_narrow; /* floating-point with fewer bits than f32; the tensor-core models take these */
  bool is_native; /* FMAs take it as it is stored */
} weft_format_facts;

extern const weft_format_facts weft_formats[WEFT_FORMAT_COUNT];

#endif
