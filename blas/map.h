/* Running an elementwise kernel on views: the checks that all such operations share, and the
   cutting of their loops into strips. */
#ifndef WEFT_BLAS_MAP_H
#define WEFT_BLAS_MAP_H

#include "blas/kernels/strip.h"
#include "blas/own_kernels.h"

typedef struct {
  const char *name;
  const weft_view *view; /* NULL if the slot is absent or given */
  const weft_element *given;
} weft_map_operand;

typedef struct {
  int op;
  weft_own kernel;
  weft_dtype held;  /* the kernel's type */
  int device_lanes; /* in its strip there */
  bool real_result, has_side_path;
  double cycles; /* for each element, on a CPU */
  weft_map_operand operands[WEFT_SLOTS];
} weft_map_call;

/* Whether a kernel on this space may be given the view. */
weft_status weft_check_operand(const char *operation, const char *name, const weft_space *space,
                               const weft_view *v);

/* The views have passed that, and their types suit the call. It checks their shapes and overlaps.
 */
weft_status weft_run_map(const char *operation, weft_space *space, const weft_map_call *call);

#endif
