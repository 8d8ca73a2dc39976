/* Plans for the small products that a program calls over and over. A plan's generated kernel
   takes about half the time of the direct kernel. */
#ifndef WEFT_BINDINGS_CBLAS_REPEATS_H
#define WEFT_BINDINGS_CBLAS_REPEATS_H

#include "bindings/cblas/face.h"

/* The plan for a product with these arguments, but for its scalars; or NULL. */
weft_gemm_plan *weft_cblas_plan_for(const weft_cblas_product *p);

/* Counts a call that had no plan, and returns -1. Once the product has come often, it returns a
   slot instead, which the caller must pass to weft_cblas_keep_plan(). */
int weft_cblas_count_call(const weft_cblas_product *p);
void weft_cblas_keep_plan(int slot, const weft_cblas_product *p, const weft_gemm_group *views);

#endif
