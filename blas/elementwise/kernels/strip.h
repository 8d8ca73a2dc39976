/* What the elementwise kernels share. An index is a strip of elements, which its kernel computes as
   dense arrays of one type. An operand that is not such an array is brought to the strip's room and
   taken from it, so each operation is one loop, whatever the strides and the stored type. */
#ifndef WEFT_BLAS_ELEMENTWISE_KERNELS_STRIP_H
#define WEFT_BLAS_ELEMENTWISE_KERNELS_STRIP_H

#include "blas/elementwise/backend.h"
#include "blas/operands/access.h"

/* The back end's header defines:
     WEFT_ROOM(family, type)        the elements that a strip has room for
     WEFT_ROOM_ALIGNMENT
     WEFT_STRIP_COUNT(strip, room)  how many of them to compute
     WEFT_STRIP_LOOP                a hint for the loop over those, and WEFT_SIDE_LOOP for a side
   path's WEFT_MAY_BE_UNIFORM            whether the back end ever sets `is_uniform`
     WEFT_REAL_RESULT_GAP           the reals from one real result to the next in the room
     weft_open_strip(m, i, j, k, room, strip), which brings the inputs to the room,
     and weft_close_strip(m, room, strip), which takes the outputs from it. */
#include WEFT_STRIP_HEADER

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements */
/* The statement runs for each element i of the strip. */
#define WEFT_EACH(...) \
  WEFT_STRIP_LOOP for (int i = 0; i < count; i++) { __VA_ARGS__; }

#define WEFT_STRIP_PARAMETERS(type)                                                         \
  int op, int count, WEFT_UNUSED bool is_uniform, const type *x, WEFT_UNUSED const type *y, \
      WEFT_UNUSED const type *p, WEFT_UNUSED const type *q, type *out,                      \
      WEFT_UNUSED type *second_out

/* The quick form of a function runs on the whole strip, and the careful one where that does not
   stand. So `out` is never an input's own array. `store` takes the element's number and a value. */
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
