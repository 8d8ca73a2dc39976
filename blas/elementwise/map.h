/* Running an elementwise kernel on views. */
#ifndef WEFT_BLAS_ELEMENTWISE_MAP_H
#define WEFT_BLAS_ELEMENTWISE_MAP_H

#include "blas/elementwise/backend.h"
#include "blas/operands/operands.h"

typedef struct {
  int op;
  weft_map_kernel kernel;
  weft_dtype held;  /* the type that the operands are converted to */
  bool real_result; /* the inputs are complex, and the result is real */
  bool is_update;   /* a call of level 1 or 2, whose floating-point flags the caller sees */
  weft_argument operands[WEFT_SLOTS];
} weft_map_call;

/* Checks the operands' shapes and overlaps, and runs the kernel. The caller has checked that the
   views are valid and that their types suit the call. */
weft_status weft_run_map(const char *operation, weft_space *space, weft_map_call *call);

#endif
