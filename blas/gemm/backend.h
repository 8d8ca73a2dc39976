/* GEMM as a back end sees it: checked, and reduced to a normal form. */
#ifndef WEFT_BLAS_GEMM_BACKEND_H
#define WEFT_BLAS_GEMM_BACKEND_H

#include <weft/gemm.h>

#include "blas/gemm/policy.h"
#include "core/space/space.h"
#include "core/view/scalar.h"
#include "core/view/view.h"

/* A distance in each operand, in bytes. */
typedef struct {
  int64_t a, b, c;
} weft_gemm_offsets;

WEFT_INLINE weft_gemm_offsets weft_gemm_exchanged(weft_gemm_offsets x) {
  return (weft_gemm_offsets){x.b, x.a, x.c};
}

/* One loop of the product. */
typedef struct {
  int64_t extent;
  weft_gemm_offsets step;
} weft_gemm_axis;

/* One product. B does not move along m, nor A along n, nor C along k. C's steps are not negative,
   and C is denser along m than along n. To make that so, the product may have been replaced by its
   transpose, C' = B' A', and then `swapped` is set. k always runs in the caller's order. An axis of
   extent 1 has steps of one element. If k is 0, every step in A and B is 0. */
typedef struct {
  weft_gemm_axis m, n, k;
  weft_gemm_offsets origin; /* from the caller's pointers, once swapped, to index 0 of each axis */
  weft_gemm_recipe recipe;  /* its a and b are swapped along with the operands */
  bool swapped;
  bool conjugate_a, conjugate_b, conjugate_scalars;
} weft_gemm_shape;

/* The loops around the product, densest in C first. There is always at least one loop, though its
   extent may be 1. */
typedef struct {
  int64_t count; /* of matrices; 0 if C is empty, and then only the shape's recipe is valid */
  int rank;
  weft_gemm_axis axes[WEFT_MAX_RANK];
} weft_gemm_batch;

/* C += A B and C = A B are by far the most common updates, so they are recognised once, when the
   call begins. */
typedef enum {
  WEFT_GEMM_GENERAL,
  WEFT_GEMM_ADD,
  WEFT_GEMM_ASSIGN,
  WEFT_GEMM_UPDATES
} weft_gemm_update;

WEFT_INLINE weft_gemm_update weft_gemm_update_of(const weft_scalar *alpha,
                                                 const weft_scalar *beta) {
  if (WEFT_UNLIKELY(!weft_scalar_is(alpha, 1))) return WEFT_GEMM_GENERAL;
  if (WEFT_LIKELY(weft_scalar_is(beta, 1))) return WEFT_GEMM_ADD;
  return weft_scalar_is(beta, 0) ? WEFT_GEMM_ASSIGN : WEFT_GEMM_GENERAL;
}

/* A host kernel: `count` products of one shape, with A and B as the shape has them. It cannot
   fail, and returns a status only so that a public call can end by jumping to it. */
typedef weft_status (*weft_gemm_code)(const void *epilogue, const void *a, const void *b, void *c,
                                      int64_t count);

/* What changes from run to run. */
typedef struct {
  const weft_scalar *alpha, *beta;
  const void *a, *b;
  void *c;
  /* A back end may set this to code that needs no epilogue, and that is all of the call whenever it
     is repeated with other pointers. */
  weft_gemm_code *shortcut;
} weft_gemm_operands;

/* One group of a grouped batch: entries `first` to `first + count - 1`. */
typedef struct {
  weft_gemm_shape shape;
  int64_t first, count;
  bool empty; /* nothing to write: no entries, or an empty C */
} weft_gemm_member;

typedef struct {
  uintptr_t address; /* the lowest that the entry's C reaches */
  int64_t entry;
} weft_gemm_position;

/* The entries of a grouped batch that write anything. Entries with the same C are neighbours in the
   list and keep the caller's order; such a run of entries is a chain. The Cs of different chains do
   not overlap. */
typedef struct {
  const weft_scalar *alpha, *beta; /* one a group */
  const void *const *a, *const *b;
  void *const *c;
  int64_t length;
  const weft_gemm_position *order; /* NULL if the caller's own order serves */
  bool has_chains;                 /* of an order: whether any two of its entries have the same C */
  /* The three arrays are in device memory, so nothing is known of their pointers. The list then has
     every entry, in the caller's order, and the back end checks it. */
  bool is_on_device;
  /* If this is not 0, any of the plan's lists with the same edition differs only in its scalars, or
     in its arrays if those are on the device. */
  uint64_t edition;
} weft_gemm_list;

/* A plan's state belongs to the back end. The state may keep the shape, batch and member pointers
   that it was made from, and must allow runs from several threads at once. `once` is set for
   a plain call's plan, which is destroyed as soon as it has run. A plan is described as it would
   run with the given scalars. */
typedef struct weft_gemm_backend {
  weft_status (*run)(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                     const weft_gemm_batch *batch, const weft_gemm_operands *operands);

  weft_status (*plan)(const char *operation, weft_space *space, const weft_gemm_shape *shape,
                      const weft_gemm_batch *batch, bool once, void **state);
  weft_status (*run_plan)(const char *operation, void *state, const weft_gemm_operands *operands);
  void (*describe_plan)(const void *state, const weft_gemm_operands *scalars, weft_gemm_info *info);

  weft_status (*plan_grouped)(const char *operation, weft_space *space, int64_t member_count,
                              const weft_gemm_member *members, bool once, void **state);
  weft_status (*run_grouped)(const char *operation, void *state, const weft_gemm_list *list);
  void (*describe_grouped)(const void *state, int64_t member, const weft_gemm_operands *scalars,
                           weft_gemm_info *info);

  void (*destroy_plan)(void *state); /* of either kind */
} weft_gemm_backend;

typedef struct {
  const char *a, *b;
  char *c;
} weft_gemm_place;

WEFT_INLINE weft_gemm_place weft_gemm_move(weft_gemm_place at, weft_gemm_offsets step,
                                           int64_t times) {
  return (weft_gemm_place){at.a + step.a * times, at.b + step.b * times, at.c + step.c * times};
}

/* Index 0 of every axis, from the caller's pointers. */
WEFT_INLINE weft_gemm_place weft_gemm_start(const weft_gemm_shape *shape, const void *a,
                                            const void *b, void *c) {
  if (WEFT_UNLIKELY(shape->k.extent == 0)) a = b = c; /* A and B are not read, and may be NULL */
  const weft_gemm_place at = {shape->swapped ? b : a, shape->swapped ? a : b, c};
  return weft_gemm_move(at, shape->origin, 1);
}

static inline int64_t weft_gemm_entry_at(const weft_gemm_list *list, int64_t position) {
  return list->order ? list->order[position].entry : position;
}

/* Returns the index of the member that holds `entry`, trying `guess` and `guess + 1` first. */
static inline int64_t weft_gemm_member_of(const weft_gemm_member *members, int64_t member_count,
                                          int64_t entry, int64_t guess) {
  for (int64_t g = guess; g <= guess + 1 && g < member_count; g++) {
    if (entry >= members[g].first && entry - members[g].first < members[g].count) return g;
  }
  int64_t low = 0, high = member_count;
  while (high - low > 1) {
    const int64_t middle = low + (high - low) / 2;
    if (members[middle].first <= entry) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return low;
}

#endif
