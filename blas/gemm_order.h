/* Ordering the entries of a grouped batch by the address of their C. That brings together the
   entries which share one, and lets overlap be checked without trying every pair. */
#ifndef WEFT_BLAS_GEMM_ORDER_H
#define WEFT_BLAS_GEMM_ORDER_H

#include "blas/gemm_plan.h"

/* Whether every entry writes something, and each C is the one before or lies wholly above it. */
bool weft_gemm_is_in_order(const weft_gemm_plan *plan, void *const *c);

/* Sets the list's length and order. `room` holds two positions for each of the plan's entries.
   Returns, for each position, the highest address that any C up to it reaches. */
const uintptr_t *weft_gemm_sort(const weft_gemm_plan *plan, weft_gemm_list *list,
                                weft_gemm_position *room);

/* Refuses a C that shares memory with any A, B or scalar, or with a C that is not the same view.
   `reach` is weft_gemm_sort()'s result, or NULL if the list was in order. */
weft_status weft_gemm_check_list(const char *operation, const weft_gemm_plan *plan,
                                 const weft_gemm_list *list, const uintptr_t *reach);

#endif
