/* Plans for the small products that a program calls over and over. A plan's generated kernel
   takes about half the time of the direct kernel. */
#ifndef WEFT_BINDINGS_CBLAS_REPEATS_H
#define WEFT_BINDINGS_CBLAS_REPEATS_H

#include "bindings/cblas/face.h"

/* The plan for a product with these arguments, but for its scalars; or NULL. */
weft_gemm_plan *weft_cblas_plan_for(const weft_cblas_product *p);

/* Counts a valid call that had no plan, and makes one if the product has come often. Its alpha is
   not 0. */
void weft_cblas_count_call(const weft_cblas_product *p);

#endif
