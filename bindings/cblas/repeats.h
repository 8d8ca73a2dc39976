/* Plans for the small products that a program calls over and over. Making views and checking the
   arguments would take several times as long as such a product does. */
#ifndef WEFT_BINDINGS_CBLAS_REPEATS_H
#define WEFT_BINDINGS_CBLAS_REPEATS_H

#include "bindings/cblas/face.h"

/* The plan for a product with these arguments, but for its scalars; or NULL. */
weft_gemm_plan *weft_cblas_plan_for(const weft_cblas_product *p);

/* Counts a call that had no plan, and makes one for the views once they have come often. */
void weft_cblas_count_call(const weft_cblas_product *p, const weft_gemm_group *views);

#endif
