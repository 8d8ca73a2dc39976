/* What the elementwise kernels share. Each index is a strip of elements, which the kernel computes
   on as dense arrays of one type. An operand that is not such an array is copied to or from the
   strip's room, a buffer local to the kernel. So each operation is one loop, whatever the strides
   and the stored type. */
#ifndef WEFT_BLAS_ELEMENTWISE_KERNELS_STRIP_H
#define WEFT_BLAS_ELEMENTWISE_KERNELS_STRIP_H

#include "blas/elementwise/backend.h"
#include "blas/operands/access.h"

/* The back end's header defines:
     WEFT_ROOM(family, type)           the elements that a strip has room for
     WEFT_ROOM_ALIGNMENT               the room's alignment in bytes
     WEFT_STRIP_COUNT(strip, room)     how many elements to compute
     WEFT_STRIP_LOOP                   a hint for the loop over those elements
     WEFT_SIDE_LOOP                    a hint for a side path's loop
     WEFT_MAY_BE_UNIFORM               whether the back end ever sets `is_uniform`
     WEFT_REAL_RESULT_GAP              the step between real results in the room, in reals
     weft_open_strip(m, i, j, k, room, strip)  copies the inputs to the room
     weft_close_strip(m, room, strip)          copies the outputs from the room */
#include WEFT_STRIP_HEADER

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements */
/* The statement runs for each element i of the strip. */
#define WEFT_EACH(...) \
  WEFT_STRIP_LOOP for (int i = 0; i < count; i++) { __VA_ARGS__; }

#define WEFT_STRIP_PARAMETERS(type)                                                         \
  int op, int count, WEFT_UNUSED bool is_uniform, const type *x, WEFT_UNUSED const type *y, \
      WEFT_UNUSED const type *p, WEFT_UNUSED const type *q, type *out,                      \
      WEFT_UNUSED type *second_out

/* Runs a function's quick form on the whole strip, and then its careful form on the elements whose
   quick result does not stand. The careful form reads the inputs again, so `out` must never be an
   input's own array. `store` takes the element's number and a value. */
#define WEFT_QUICK_THEN_CAREFUL(result, store, name, ...)                               \
  do {                                                                                  \
    int32_t stands[WEFT_ROOM(WEFT_ARITHMETIC, PART)], all = 1;                          \
    WEFT_EACH(result found; stands[i] = weft_quick_##name(__VA_ARGS__, SINGLE, &found); \
              all &= stands[i]; store(i, found))                                        \
    if (all) break;                                                                     \
    WEFT_SIDE_LOOP for (int i = 0; i < count; i++) {                                    \
      if (!stands[i]) store(i, weft_careful_##name(__VA_ARGS__));                       \
    }                                                                                   \
  } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
