/* Ordering the entries of a grouped batch by the address of their C. That brings together the
   entries which share a C, and lets overlap be checked without trying every pair. */
#ifndef WEFT_BLAS_GEMM_ORDER_H
#define WEFT_BLAS_GEMM_ORDER_H

#include "blas/gemm/plan.h"

/* Whether every entry writes something, and each entry's C either has the same address range as the
   C before or lies wholly above it. */
bool weft_gemm_is_in_order(const weft_gemm_plan *plan, void *const *c);

/* A cluster is a stretch of the sorted list whose addresses no other C reaches into, such as the
   blocks of one array. It is divided into sections: Cs with the same strides and sizes of the same
   magnitude, in order of address. */
typedef struct {
  int64_t end;             /* the position after its last C; it begins where the one before ends */
  uintptr_t reach;         /* the address after its cluster's last byte */
  weft_footprint envelope; /* holds the footprint of each of its Cs */
} weft_gemm_section;

typedef struct {
  const weft_gemm_section *items;
  int64_t count;
  uintptr_t low; /* the lowest address of any C */
} weft_gemm_sections;

enum { WEFT_GEMM_SORT_BYTES = sizeof(weft_gemm_position) + sizeof(weft_gemm_section) };

/* Sorts the entries, sets the list's length, order and has_chains, and returns the sections. `room`
   has WEFT_GEMM_SORT_BYTES for each of the plan's entries. */
weft_gemm_sections weft_gemm_sort(const weft_gemm_plan *plan, weft_gemm_list *list, void *room);

/* Which arrays of pointers are new since the plan's last run. */
enum { WEFT_NEW_A = 1, WEFT_NEW_B = 2, WEFT_NEW_C = 4, WEFT_ALL_NEW = 7 };

/* Refuses a C that shares memory with any A, B or scalar, or with a C that is not the same view.
   `sections` is weft_gemm_sort()'s result, or NULL if the list was in order. Arrays that are not
   among the `news` are known to be apart from each other. */
weft_status weft_gemm_check_list(const char *operation, const weft_gemm_plan *plan,
                                 const weft_gemm_list *list, const weft_gemm_sections *sections,
                                 int news);

/* What checking a run found, which a plan keeps for its next. */
typedef struct weft_gemm_last_run {
  atomic_bool is_busy;
  bool has_passed;
  uint64_t editions;        /* how many different lists it has seen */
  weft_span allocations[3]; /* on a device: those that the last A, B and C lay in */
  weft_gemm_list list;
  weft_gemm_sections sections; /* if the list has an order */
  const void *pointers[];      /* copies of its three arrays, then room to sort */
} weft_gemm_last_run;

/* Checks a run's arrays, scalars and overlaps, and runs it. */
weft_status weft_gemm_check_and_run(const char *operation, weft_gemm_plan *plan,
                                    weft_gemm_list list);

/* Adds the group's number to the message of a check that does not know it. */
WEFT_COLD weft_status weft_gemm_in_group(weft_status status, int64_t group);

#endif
