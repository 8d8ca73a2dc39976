/* Running an elementwise kernel on views, by cutting their loops into strips. */
#ifndef WEFT_BLAS_ELEMENTWISE_MAP_H
#define WEFT_BLAS_ELEMENTWISE_MAP_H

#include "blas/elementwise/kernels/strip.h"
#include "blas/operands/operands.h"

typedef struct {
  int op;
  weft_own kernel;
  weft_dtype held;  /* the kernel's type */
  int device_lanes; /* in its strip there */
  bool real_result, has_side_path;
  double cycles; /* for each element, on a CPU */
  weft_argument operands[WEFT_SLOTS];
} weft_map_call;

/* The views are valid, and their types suit the call. It checks their shapes and overlaps. */
weft_status weft_run_map(const char *operation, weft_space *space, const weft_map_call *call);

#endif
