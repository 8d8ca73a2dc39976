/* The part of <weft/kernel/detail/solvers/lanes.h> that is the same wherever each lane of a vector
   has a matrix. */
#ifndef WEFT_BACKENDS_HOST_SOLVE_ACROSS_H
#define WEFT_BACKENDS_HOST_SOLVE_ACROSS_H

#include <weft/kernel/real.h>

#include <weft/kernel/detail/solvers/lanes.h>
#include "backends/host/simd/rows.h"
#include "backends/host/solve/rooms.h"

#if REAL_BYTES == 4
#define INTEGER int32_t
#else
#define INTEGER int64_t
#endif
typedef INTEGER wholes __attribute__((vector_size(VEC_BYTES), may_alias));

#if PARTS == 1
typedef vec numbers;
#else
typedef struct {
  vec re, im;
} numbers;
#endif

WEFT_INLINE unsigned lane_bits(wholes holds) { return vec_unequal((vec)holds, vec_zero()); }

/* This build contracts nothing, and gcc 12 would take a vector of f32 apart for the barrier. */
#undef WEFT_UNFUSED
#define WEFT_UNFUSED(x) (x)

#define OWN(name) lanes_##name
#define PART real
#define WIDTH (VEC_BYTES / REAL_BYTES)
#define REAL vec
#define WHOLE wholes
#define NUMBER numbers
#define PIVOT wholes
#define SIZE int64_t
#define STEP int32_t
#define RARE static WEFT_NOINLINE WEFT_UNUSED
#define FUSED vec_fma
#define ROOT vec_sqrt
#define ANY(holds) (lane_bits(holds) != 0)
#define PICK(holds, x, y) vec_pick((vec)(holds), x, y)
#define PICK_WHOLE(holds, x, y) ((wholes)PICK(holds, (vec)(x), (vec)(y)))
#define GREATER(x, y) ((wholes)vec_greater_integer((vec)(x), (vec)(y)))
#define ALONG(m) 1
#define MEMBER 0
#define MEMBERS 1
#define SYNC() (void)0

/* Returns the solver that was compiled for this problem's size, or NULL. It is for real types. */
weft_room_finder WEFT_PASTE(weft_small_, ISA_AND_TYPE);

#endif
