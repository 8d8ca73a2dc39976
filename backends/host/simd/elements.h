/* Vectors of one type, for a file that is compiled with SIMD_HEADER, REAL_BYTES and PARTS. */
#ifndef WEFT_BACKENDS_HOST_SIMD_ELEMENTS_H
#define WEFT_BACKENDS_HOST_SIMD_ELEMENTS_H

#include <string.h>

#include "backends/host/simd/hints.h"
#include "core/support.h"

#if REAL_BYTES == 4
typedef float real;
#else
typedef double real;
#endif

WEFT_INLINE real load_real(const char *p) {
  real x;
  memcpy(&x, p, sizeof x);
  return x;
}

#include SIMD_HEADER

enum {
  ELEMENT_BYTES = REAL_BYTES * PARTS,
  LANES = VEC_BYTES / ELEMENT_BYTES,
  PIECE_ELEMENTS = 16 / ELEMENT_BYTES
};

/* Zeros in the first `reals` lanes, and quiet NaNs in the rest. Lanes that hold no element are kept
   NaN, because arithmetic on a quiet NaN raises no exception, whereas 0 times an infinity would. */
WEFT_INLINE vec nan_from(int64_t reals) {
  enum { WORDS = VEC_BYTES / 4 };
  __extension__ static const int32_t window[2 * WORDS]
      __attribute__((aligned(VEC_BYTES))) = {[WORDS... 2 * WORDS - 1] = -1};
  return vec_load((const char *)&window[WORDS] - reals * REAL_BYTES);
}

/* Returns x with NaN in the lanes where `nans`, a result of nan_from(), has NaN. */
WEFT_INLINE vec with_nans(vec x, vec nans) {
  typedef int32_t words __attribute__((vector_size(VEC_BYTES)));
  return (vec)((words)x | (words)nans);
}

/* x[i] holds 16 bytes from each of rows i, i + PIECE_ELEMENTS, ...; afterwards x[j] is column j. */
WEFT_INLINE void transpose_pieces(vec *x) {
#if REAL_BYTES * PARTS == 4
  const vec low01 = vec_zip4_low(x[0], x[1]), high01 = vec_zip4_high(x[0], x[1]);
  const vec low23 = vec_zip4_low(x[2], x[3]), high23 = vec_zip4_high(x[2], x[3]);
  x[0] = vec_zip8_low(low01, low23);
  x[1] = vec_zip8_high(low01, low23);
  x[2] = vec_zip8_low(high01, high23);
  x[3] = vec_zip8_high(high01, high23);
#elif REAL_BYTES * PARTS == 8
  const vec low = vec_zip8_low(x[0], x[1]);
  x[1] = vec_zip8_high(x[0], x[1]);
  x[0] = low;
#else
  (void)x;
#endif
}

#endif
