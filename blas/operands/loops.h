/* The operands of the library's own kernels: nested loops, and a slot for each operand in them. */
#ifndef WEFT_BLAS_OPERANDS_LOOPS_H
#define WEFT_BLAS_OPERANDS_LOOPS_H

#include <weft/kernel.h>

#include "core/view/convert.h"

/* P and Q are more inputs, such as alpha and beta. */
enum { WEFT_X, WEFT_Y, WEFT_P, WEFT_Q, WEFT_OUT, WEFT_SECOND_OUT, WEFT_SLOTS };

/* The operations that have no public value. In WEFT_GER_DOWN the vector in slot X runs down A's
   columns, and in WEFT_GER_ALONG it runs along A's rows. */
enum {
  WEFT_FILL = 1001,
  WEFT_COPY,
  WEFT_SWAP,
  WEFT_SCAL,
  WEFT_AXPY,
  WEFT_AXPBY,
  WEFT_ROT,
  WEFT_GER_DOWN,
  WEFT_GER_ALONG,
  WEFT_DOT,
  WEFT_ASUM,
  WEFT_NRM2,
  WEFT_IAMAX
};

typedef enum {
  WEFT_ABSENT,
  WEFT_IN_PLACE, /* each strip is an aligned array of the held type */
  WEFT_STRIDED,  /* the operand has the held type, and is aligned and not conjugated */
  WEFT_CONVERTED,
  WEFT_GIVEN /* the operand is one value, which the slot holds in `given` */
} weft_access;

typedef struct {
  char *data;
  int64_t steps[WEFT_MAX_RANK]; /* in bytes */
  weft_element given;
  uint8_t access, conjugated;
  uint8_t stored, size, word; /* the stored weft_dtype, its bytes, and its weft_widest_word */
  uint8_t held, held_size;    /* the weft_dtype that the kernel computes in, and its bytes */
} weft_slot;

typedef struct {
  int rank; /* at least 3 */
  int64_t extents[WEFT_MAX_RANK];
  weft_slot slots[WEFT_SLOTS];
} weft_loops;

/* Sets at[] to each operand's address at index k of the first loop and j of the second, where i
   counts through all the other loops. */
WEFT_FN void weft_locate(const weft_loops *l, int64_t i, int64_t j, int64_t k, char **at) {
  WEFT_EVERY_TERM
  for (int o = 0; o < WEFT_SLOTS; o++) {
    at[o] = l->slots[o].data + k * l->slots[o].steps[0] + j * l->slots[o].steps[1];
  }
  for (int d = 2; i > 0; d++) {
    const int64_t rest = i < l->extents[d] ? 0 : i / l->extents[d];
    WEFT_EVERY_TERM
    for (int o = 0; o < WEFT_SLOTS; o++) at[o] += (i - rest * l->extents[d]) * l->slots[o].steps[d];
    i = rest;
  }
}

/* Returns *index modulo the extent, and leaves the quotient in *index. */
WEFT_FN int64_t weft_take_digit(int64_t *index, int64_t extent) {
  const int64_t whole = *index;
  *index = extent == 1 ? whole : whole < extent ? 0 : whole / extent;
  return whole - *index * extent;
}

/* Returns 2^exponent for an exponent up to 1023, or 0 if that is below the normal numbers. */
WEFT_FN double weft_power_of_two(int64_t exponent) {
  return weft_f64_from_bits((uint64_t)weft_max(exponent + 1023, 0) << 52);
}

/* The number of indices in all loops but the first two. */
WEFT_FN int64_t weft_plane_count(const weft_loops *l) {
  int64_t count = 1;
  for (int d = 2; d < l->rank; d++) count *= l->extents[d];
  return count;
}

/* The ranges of a kernel that has an index for each place in the loops, `parts` times over. */
WEFT_FN void weft_list_ranges(const weft_loops *l, int64_t parts, weft_range ranges[3]) {
  ranges[0] = weft_upto(weft_plane_count(l) * parts);
  ranges[1] = weft_upto(l->extents[1]);
  ranges[2] = weft_upto(l->extents[0]);
}

/* each(dtype, name_f32) each(dtype, name_f64) ...: the kernels that four_types.inc makes. A back
   end builds its tables from such lists. */
#define WEFT_OF_BLAS_TYPES(each, name)                                               \
  each(WEFT_F32, name##_f32) each(WEFT_F64, name##_f64) each(WEFT_CF32, name##_cf32) \
      each(WEFT_CF64, name##_cf64)

#endif
