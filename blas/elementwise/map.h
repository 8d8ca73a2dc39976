/* Running an elementwise kernel on views. */
#ifndef WEFT_BLAS_ELEMENTWISE_MAP_H
#define WEFT_BLAS_ELEMENTWISE_MAP_H

#include "blas/elementwise/backend.h"
#include "blas/operands/operands.h"

typedef struct {
  int op;
  weft_map_kernel kernel;
  weft_dtype held;  /* the type that the operands are converted to */
  bool real_result; /* from complex inputs */
  bool is_update;   /* a call of level 1 or 2, whose floating-point flags the caller sees */
  weft_argument operands[WEFT_SLOTS];
} weft_map_call;

/* The views are valid, and their types suit the call. It checks their shapes and overlaps. */
weft_status weft_run_map(const char *operation, weft_space *space, weft_map_call *call);

#endif
