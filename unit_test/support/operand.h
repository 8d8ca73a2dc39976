/* Test operands: views in any layout, against a page that faults, with NaN in every gap. Nothing
   here uses the library. */
#ifndef WEFT_UNIT_TEST_SUPPORT_OPERAND_H
#define WEFT_UNIT_TEST_SUPPORT_OPERAND_H

#include "support/testing.h"

typedef struct {
  double re, im;
} number;

/* How to lay out each dimension. All zeros is row-major and dense. */
typedef struct {
  int speed[WEFT_MAX_RANK]; /* a higher number is a faster dimension; of equals, the later */
  int pad[WEFT_MAX_RANK];   /* elements left out before each step of this dimension */
  bool reversed[WEFT_MAX_RANK];
  bool repeated[WEFT_MAX_RANK]; /* stride 0 */
  bool conjugated;
  bool guard_before; /* the faulting page lies before the first byte, not after the last */
} layout;

/* Each slot holds one operand at a time. */
enum { SLOT_A, SLOT_B, SLOT_C, SLOT_D, SLOT_E, SLOT_F, SLOT_COUNT };

/* Its elements are random integers from -4 to 4, so sums of their products are exact. In u8 the
   negative ones wrap. */
weft_view make_operand(int slot, weft_dtype dtype, int rank, const int64_t *extents,
                       const layout *how);

/* Whether the slot's gaps still hold what they did. Its elements are overwritten. */
bool gaps_are_untouched(int slot, weft_view v);

/* Where the slots are. On CUDA, calls run on copies in device memory: see pinning.h. */
weft_memory operand_memory(void);

layout random_layout(int rank);

int64_t element_count(weft_view v);

/* A view's values, last index fastest. The first allocates. */
number *read_values(weft_view v);
void write_values(weft_view v, const number *values);
void fill_values(weft_view v, number value);

/* Values in (-1, 1) that use every bit of the type. */
void fill_fractions(weft_view v);
void fill_scaled_fractions(weft_view v, double scale);

/* Rounded, if the type has 16 bits. */
number as_stored(weft_dtype dtype, number x);

#endif
