/* The operands of the library's own kernels: nested loops, and a slot for each operand in them. */
#ifndef WEFT_BLAS_OPERANDS_LOOPS_H
#define WEFT_BLAS_OPERANDS_LOOPS_H

#include <weft/kernel.h>

#include "blas/kernels/fewer_entries.h"
#include "core/view/convert.h"

/* P and Q are more inputs, such as alpha and beta. */
enum { WEFT_X, WEFT_Y, WEFT_P, WEFT_Q, WEFT_OUT, WEFT_SECOND_OUT, WEFT_SLOTS };

/* The operations that have no public value. A ger's X runs down A's columns, or along its rows. */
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
  WEFT_STRIDED,  /* it has that type, and is aligned and not conjugated */
  WEFT_CONVERTED,
  WEFT_GIVEN /* its one value is in the arguments */
} weft_access;

typedef struct {
  char *data;
  int64_t steps[WEFT_MAX_RANK]; /* in bytes */
  weft_element given;
  uint8_t access, conjugated;
  uint8_t stored, size, word; /* a weft_dtype, its bytes, and its weft_widest_word */
  uint8_t held, held_size;    /* in the kernel */
} weft_slot;

typedef struct {
  int rank; /* at least 3 */
  int64_t extents[WEFT_MAX_RANK];
  weft_slot slots[WEFT_SLOTS];
} weft_loops;

/* Where each operand is, at k in the first loop, j in the second, and i in the others together. */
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

/* Returns *index modulo the extent, and leaves the quotient. */
WEFT_FN int64_t weft_take_digit(int64_t *index, int64_t extent) {
  const int64_t whole = *index;
  *index = extent == 1 ? whole : whole < extent ? 0 : whole / extent;
  return whole - *index * extent;
}

/* For an exponent up to 1023. Below the normal numbers it is 0. */
WEFT_FN double weft_power_of_two(int64_t exponent) {
  return weft_f64_from_bits((uint64_t)weft_max(exponent + 1023, 0) << 52);
}

/* Rounding an f32 to 16 bits takes integer operations, which raise no flag. This sum, of its size
   and half of the last unit that the type has, overflows just when the rounding does. */
WEFT_FN void weft_raise_if_rounded_to_infinity(WEFT_UNUSED weft_element x, WEFT_UNUSED int to) {
#ifndef WEFT_DEVICE_PASS
  const float size = fabsf(weft_f32_from_bits((uint32_t)x.low));
  WEFT_UNUSED const volatile float sum =
      size * (to == WEFT_F16 ? 0x1p112F : 1) + (to == WEFT_F16 ? 0x1p116F : 0x1p119F);
#endif
}

/* Between a slot's stored and held types, either way. A 16-bit result goes through f32. */
WEFT_FN weft_element weft_recast(weft_element x, int from, int to, int conjugated) {
  if (dtype_is_half(to) && from == WEFT_F64) {
    x = weft_converted(x, WEFT_F64, WEFT_F32), from = WEFT_F32;
  }
  if (dtype_is_half(to) && from == WEFT_F32) weft_raise_if_rounded_to_infinity(x, to);
  if (from != to) x = weft_converted(x, (weft_dtype)from, (weft_dtype)to);
  return conjugated ? weft_conjugated(x, to == WEFT_CF32 ? 8 : 16) : x;
}

WEFT_SIDE_FN weft_element weft_load_converted(const weft_slot *slot, const char *at) {
  const weft_element x = weft_load_element(at, slot->size, slot->word);
  return weft_recast(x, slot->stored, slot->held, slot->conjugated);
}

WEFT_SIDE_FN void weft_store_converted(const weft_slot *slot, char *at, weft_element x) {
  x = weft_recast(x, slot->held, slot->stored, slot->conjugated);
  weft_store_element(at, slot->size, slot->word, x);
}

/* Defines weft_load_NAME and weft_store_NAME, for one element of a slot that holds `type`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define WEFT_ACCESSORS(name, type)                                                \
  WEFT_FN type weft_load_##name(const weft_slot *slot, const char *at) {          \
    if (slot->access <= WEFT_STRIDED) return *(const type *)at;                   \
    const weft_element x =                                                        \
        slot->access == WEFT_GIVEN ? slot->given : weft_load_converted(slot, at); \
    type value;                                                                   \
    memcpy(&value, &x, sizeof value);                                             \
    return value;                                                                 \
  }                                                                               \
  WEFT_FN void weft_store_##name(const weft_slot *slot, char *at, type value) {   \
    if (slot->access <= WEFT_STRIDED) {                                           \
      *(type *)at = value;                                                        \
      return;                                                                     \
    }                                                                             \
    weft_element x = {0, 0};                                                      \
    memcpy(&x, &value, sizeof value);                                             \
    weft_store_converted(slot, at, x);                                            \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
WEFT_ACCESSORS(f32, float)
WEFT_ACCESSORS(f64, double)
WEFT_ACCESSORS(cf32, weft_cf32)
WEFT_ACCESSORS(cf64, weft_cf64)
WEFT_ACCESSORS(i64, int64_t)

/* A team of the library's own is four warps on a GPU, and one member on a CPU. There it is
   only given dense operands, and a step that is a constant lets its loops be vectorised. */
enum { WEFT_DEVICE_TEAM = 4 * WEFT_WARP_SIZE };
#ifdef WEFT_DEVICE_PASS
#define WEFT_OWN_TEAM ((int)WEFT_DEVICE_TEAM)
#define WEFT_PLAIN_STEP(step, size) (step)
#else
#define WEFT_OWN_TEAM 1
#define WEFT_PLAIN_STEP(step, size) ((int64_t)(size))
#endif

#endif
