/* The native calls' way to the direct kernels. Each function here takes a call's arguments as they
   came. It does the call and returns true if that is one small problem and plainly valid. Otherwise
   it does nothing, and the full checks must follow. */
#ifndef WEFT_BLAS_DIRECT_CALLS_H
#define WEFT_BLAS_DIRECT_CALLS_H

#include <weft/scalar.h>

#include "blas/direct/kernels.h"
#include "core/space/space.h"

/* Fill and scal pass their vector as both x and y. A scalar that the call lacks is NULL. */
bool weft_update_directly(const weft_space *space, weft_direct_update kind, const weft_view *x,
                          const weft_view *y, const weft_scalar *p, const weft_scalar *q);

/* Calls other than the dots pass their vector as both x and y. */
bool weft_fold_directly(const weft_space *space, weft_direct_fold kind, const weft_view *x,
                        const weft_view *y, const weft_view *out);

bool weft_gemv_directly(const weft_space *space, const weft_scalar *alpha, const weft_view *a,
                        const weft_view *x, const weft_scalar *beta, const weft_view *y);

bool weft_ger_directly(const weft_space *space, const weft_scalar *alpha, const weft_view *x,
                       const weft_view *y, const weft_view *a);

/* `b_rank` is 1 for trsv and 2 for trsm. */
bool weft_solve_directly(const weft_space *space, bool on_right, bool is_lower, bool is_unit,
                         const weft_scalar *alpha, const weft_view *a, const weft_view *b,
                         int b_rank);

bool weft_gemm_directly(const weft_space *space, const weft_scalar *alpha, const weft_view *a,
                        const weft_view *b, const weft_scalar *beta, const weft_view *c);

#endif
