/* The vector versions for one type. The build defines TYPE as f32, f64, cf32 or cf64, with its
   REAL_BYTES and PART_COUNT, and SIMD_HEADER with the NAME of the function. */
#include "backends/host/vectors/vectors.h"

#include "blas/vector/kernels/chunks.h"
#include "blas/solve/backend.h"
#include "blas/elementwise/kernels/strip.h"

#define PARTS PART_COUNT
#include "backends/host/simd/elements.h"

#define TYPED(name) WEFT_PASTE(name##_, TYPE)
#define OF_T(name) WEFT_PASTE(WEFT_PASTE(weft_, TYPE), _##name)
#if PARTS == 1
typedef real element;
#else
typedef TYPED(weft) element;
#endif

/* Each uses the ones before. */
/* clang-format off */
#include "backends/host/vectors/widths.inc"
#include "backends/host/vectors/arithmetic.inc"
#include "backends/host/vectors/blocks.inc"
#include "backends/host/vectors/sums.inc"
#include "backends/host/vectors/chunks.inc"
#include "backends/host/vectors/largest.inc"
#include "backends/host/vectors/several.inc"
#include "backends/host/vectors/results.inc"
#include "backends/host/vectors/fold.inc"
#if VEC_BYTES == 32
#include "backends/host/vectors/any_length.inc"
#else
#include "backends/host/vectors/long.inc"
#endif
#include "backends/host/vectors/solve.inc"
#include "backends/host/vectors/update.inc"
#if PARTS == 2
#include "backends/host/vectors/complex.inc"
#endif
/* clang-format on */

weft_host_entry NAME(weft_own which, const void *arguments) {
  if (which == WEFT_PASTE(TYPED(weft_updates), _number)) return find_update(arguments);
  if (which == WEFT_PASTE(TYPED(weft_fold_alone), _number)) return find_fold(arguments);
  if (which == WEFT_PASTE(TYPED(weft_solve_by_rows), _number)) return find_solve(arguments);
#if PARTS == 2
  if (which == WEFT_PASTE(TYPED(weft_arithmetic), _number) ||
      which == WEFT_PASTE(TYPED(weft_functions), _number))
    return find_complex(arguments);
#endif
  return NULL;
}
