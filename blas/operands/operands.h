/* From the views and scalars of a call to the loops and slots of the library's own kernels. */
#ifndef WEFT_BLAS_OPERANDS_OPERANDS_H
#define WEFT_BLAS_OPERANDS_OPERANDS_H

#include "blas/operands/loops.h"
#include "core/space/space.h"

/* One operand of a call. A call has an argument for each slot, and the call's loops are the
   dimensions of the argument at WEFT_OUT. */
typedef struct {
  const char *name;
  const weft_view *view; /* NULL if the slot is absent or given */
  int inner;             /* how many of the view's last dimensions are not loops */
  int lacks;             /* how many of the last loops the view does not have */
  const weft_element *given;
} weft_argument;

/* Storage for the view or value that a scalar's weft_argument points to. */
typedef struct {
  weft_view view;
  weft_element given;
} weft_scalar_room;

/* Refuses a view that a kernel on this space cannot use, or whose rank is below `least_rank`. */
weft_status weft_check_operand(const char *operation, const char *name, const weft_space *space,
                               const weft_view *v, int least_rank);

weft_status weft_check_same_type(const char *operation, const weft_argument *x,
                                 const weft_argument *y);

/* Refuses an integer type. */
weft_status weft_check_floating(const char *operation, const weft_argument *x);

/* The extent of the dimension `back` from the end, where 1 is the last dimension. Returns 1 if the
   view has no such dimension. */
static inline int64_t weft_last_extent(const weft_view *v, int back) {
  return v->rank < back ? 1 : v->extents[v->rank - back];
}

static inline int64_t weft_last_step(const weft_view *v, int back) {
  return v->rank < back ? 0 : weft_byte_stride(v, v->rank - back);
}

/* Checks a scalar, and sets its argument's view or given value. The caller has set the argument's
   `name` and `lacks`. */
weft_status weft_take_scalar(const char *operation, const weft_space *space,
                             const weft_scalar *scalar, weft_dtype held, weft_scalar_room *room,
                             weft_argument *argument);

/* Checks that the inputs can be broadcast to the loops, and that the outputs are writable and do
   not overlap the inputs. If `in_place` is not NULL, an output may be exactly an input, and
   *in_place is then set to true. */
weft_status weft_check_arguments(const char *operation, const weft_space *space,
                                 const weft_argument *arguments, bool *in_place);

bool weft_is_empty(const weft_view *v);

/* Appends the call's loops to any that `l` already has, starting from the output's densest, and
   merges loops that continue each other in every operand. The rest of `l` must be zero on entry. */
void weft_list_loops(const weft_argument *arguments, weft_loops *l);

/* Fills in all of the slot except its steps. It never chooses WEFT_IN_PLACE, which only a back end
   can. */
void weft_describe_slot(const weft_argument *argument, weft_dtype held, weft_slot *slot);

/* A memset that hides its size. gcc would clear a struct of a known size with a string instruction,
   which the next loads must wait for. */
static inline void weft_clear(void *arguments, size_t size) {
  __asm__("" : "+r"(size));
  memset(arguments, 0, size);
}

#endif
