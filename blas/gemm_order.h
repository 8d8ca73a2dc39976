/* Ordering the entries of a grouped batch by the address of their C. That brings together the
   entries which share one, and lets overlap be checked without trying every pair. */
#ifndef WEFT_BLAS_GEMM_ORDER_H
#define WEFT_BLAS_GEMM_ORDER_H

#include "blas/gemm_plan.h"

/* Whether every entry writes something, and each C is the one before or lies wholly above it. */
bool weft_gemm_is_in_order(const weft_gemm_plan *plan, void *const *c);

/* What lies about the C at one position. A cluster is a run of Cs whose address ranges meet, such
   as the blocks of one array. */
typedef struct {
  uintptr_t reach;    /* the highest address that any C up to here reaches */
  weft_rhythm rhythm; /* one that every C in the cluster keeps */
} weft_gemm_surroundings;

enum { WEFT_GEMM_SORT_BYTES = sizeof(weft_gemm_position) + sizeof(weft_gemm_surroundings) };

/* Sets the list's length and order, in `room` of WEFT_GEMM_SORT_BYTES for each of the plan's
   entries. Returns the surroundings of each position. */
const weft_gemm_surroundings *weft_gemm_sort(const weft_gemm_plan *plan, weft_gemm_list *list,
                                             void *room);

/* Refuses a C that shares memory with any A, B or scalar, or with a C that is not the same view.
   `around` is weft_gemm_sort()'s result, or NULL if the list was in order. */
weft_status weft_gemm_check_list(const char *operation, const weft_gemm_plan *plan,
                                 const weft_gemm_list *list, const weft_gemm_surroundings *around);

#endif
