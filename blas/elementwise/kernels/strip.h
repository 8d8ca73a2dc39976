/* What the elementwise kernels share. An index is a strip of elements, which its kernel computes as
   dense arrays of one type. An operand that is not such an array is brought to the strip's room and
   taken from it, so each operation is one loop, whatever the strides and the stored type. */
#ifndef WEFT_BLAS_ELEMENTWISE_KERNELS_STRIP_H
#define WEFT_BLAS_ELEMENTWISE_KERNELS_STRIP_H

#include "blas/operands/loops.h"

/* Added to the operation for a signed integer. */
enum { WEFT_OF_SIGNED = 1 << 16 };
#define WEFT_INTEGER_LANES(size) ((size) == 8 ? 2 : 4) /* in a device's strip */

enum {
  WEFT_HOST_STRIP_BYTES = 2048, /* long enough to hide its start, and six fit the level 1 cache */
  WEFT_DEVICE_STRIP_BYTES = 16  /* a thread's widest access */
};

typedef struct {
  weft_loops loops;
  int op;
  int length, rows; /* of a whole strip, along the first two loops; a device's has one row */
  int is_uniform;   /* P and Q are each one value in a strip, and only that is brought */
} weft_map;

typedef struct {
  void *arrays[WEFT_SLOTS];
  char *starts[WEFT_SLOTS]; /* in the operands */
  int length, rows;
} weft_strip;

/* Strip k of the j-th group of rows, in plane i of the other loops. */
WEFT_FN void weft_find_strip(const weft_map *m, int64_t i, int64_t j, int64_t k, weft_strip *s) {
  const int64_t first = k * m->length, row = j * m->rows;
  s->length = (int)weft_min(m->loops.extents[0] - first, (int64_t)m->length);
  s->rows = (int)weft_min(m->loops.extents[1] - row, (int64_t)m->rows);
  weft_locate(&m->loops, i, row, first, s->starts);
}

#ifdef WEFT_DEVICE_PASS
#include "backends/cuda/strip.hpp"
#else
#include "backends/host/elementwise/strip.h"
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, names and statements */
/* The statement runs for each element i of the strip. */
#define WEFT_EACH(...) \
  WEFT_STRIP_LOOP for (int i = 0; i < count; i++) { __VA_ARGS__; }

/* A kernel whose strips hold `type`, and on a device `lanes` of them. It calls
   compute(op, count, is_uniform, x, y, p, q, out, second_out). */
#define WEFT_STRIP_KERNEL(name, type, lanes, compute) \
  WEFT_STRIP_KERNEL_NOW(name, type, lanes, compute)
#define WEFT_STRIP_KERNEL_NOW(name, type, lanes, compute)                                        \
  WEFT_FOR_3D(name, weft_map, m, i, j, k) {                                                      \
    type room[WEFT_SLOTS][WEFT_ROOM(type, lanes)] __attribute__((aligned(WEFT_ROOM_ALIGNMENT))); \
    weft_strip s;                                                                                \
    weft_open_strip(m, i, j, k, room, &s);                                                       \
    compute(m->op, WEFT_STRIP_COUNT(s, lanes), m->is_uniform, (const type *)s.arrays[WEFT_X],    \
            (const type *)s.arrays[WEFT_Y], (const type *)s.arrays[WEFT_P],                      \
            (const type *)s.arrays[WEFT_Q], (type *)s.arrays[WEFT_OUT],                          \
            (type *)s.arrays[WEFT_SECOND_OUT]);                                                  \
    weft_close_strip(m, room, &s);                                                               \
  }

#define WEFT_STRIP_PARAMETERS(type)                                                         \
  int op, int count, WEFT_UNUSED bool is_uniform, const type *x, WEFT_UNUSED const type *y, \
      WEFT_UNUSED const type *p, WEFT_UNUSED const type *q, type *out,                      \
      WEFT_UNUSED type *second_out

/* The quick form of a function runs on the whole strip, and the careful one where that does not
   stand. So `out` is never an input's own array. `store` takes the element's number and a value. */
#define WEFT_QUICK_THEN_CAREFUL(result, store, name, ...)                               \
  do {                                                                                  \
    int32_t stands[WEFT_ROOM(PART, WEFT_DEVICE_STRIP_BYTES / 4)], all = 1;              \
    WEFT_EACH(result found; stands[i] = weft_quick_##name(__VA_ARGS__, SINGLE, &found); \
              all &= stands[i]; store(i, found))                                        \
    if (all) break;                                                                     \
    WEFT_UNROLLED_ON_DEVICE for (int i = 0; i < count; i++) {                           \
      if (!stands[i]) store(i, weft_careful_##name(__VA_ARGS__));                       \
    }                                                                                   \
  } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
