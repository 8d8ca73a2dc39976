/* From the views and scalars of a call to the loops and slots of the library's own kernels. */
#ifndef WEFT_BLAS_OPERANDS_OPERANDS_H
#define WEFT_BLAS_OPERANDS_OPERANDS_H

#include "blas/operands/loops.h"
#include "core/space/space.h"

/* A call has one for each slot, and its loops are the dimensions of the one at WEFT_OUT. */
typedef struct {
  const char *name;
  const weft_view *view; /* NULL if the slot is absent or given */
  int inner;             /* its last dimensions that are no loops */
  int lacks;             /* the last loops, which it does not have */
  const weft_element *given;
} weft_argument;

/* Where a scalar's argument points. */
typedef struct {
  weft_view view;
  weft_element given;
} weft_scalar_room;

/* Whether a kernel on this space may be given the view, and it has at least this rank. */
weft_status weft_check_operand(const char *operation, const char *name, const weft_space *space,
                               const weft_view *v, int least_rank);

weft_status weft_check_same_type(const char *operation, const weft_argument *x,
                                 const weft_argument *y);

/* Refuses an integer type. */
weft_status weft_check_floating(const char *operation, const weft_argument *x);

/* The extent of the dimension that is `back` from the end, from 1; or 1 if there is none. */
static inline int64_t weft_last_extent(const weft_view *v, int back) {
  return v->rank < back ? 1 : v->extents[v->rank - back];
}

static inline int64_t weft_last_step(const weft_view *v, int back) {
  return v->rank < back ? 0 : weft_byte_stride(v, v->rank - back);
}

/* Checks a scalar, and completes its argument, which has its name and what it lacks. */
weft_status weft_take_scalar(const char *operation, const weft_space *space,
                             const weft_scalar *scalar, weft_dtype held, weft_scalar_room *room,
                             weft_argument *argument);

/* Checks that the inputs can be broadcast to the loops, and that the outputs are writable and apart
   from them. If `in_place` is not NULL an output may be exactly an input, and it says whether one
   is. */
weft_status weft_check_arguments(const char *operation, const weft_space *space,
                                 const weft_argument *arguments, bool *in_place);

bool weft_is_empty(const weft_view *v);

/* Adds the loops to those that `l` has, from the output's densest, merging those that continue each
   other in every operand. The rest of `l` is zero. */
void weft_list_loops(const weft_argument *arguments, weft_loops *l);

/* All but the steps. It is not found to be in place. */
void weft_describe_slot(const weft_argument *argument, weft_dtype held, weft_slot *slot);

/* gcc would clear a struct of a known size with a string instruction, which the next loads wait
   for. */
static inline void weft_clear(void *arguments, size_t size) {
  __asm__("" : "+r"(size));
  memset(arguments, 0, size);
}

#endif
