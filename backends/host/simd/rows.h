/* The vector operations of the SIMD kernels, beyond those of GEMM. The build compiles such a kernel
   with SIMD_HEADER, REAL_BYTES and PARTS as for elements.h, with TYPE as f32, f64, cf32 or cf64,
   and with ROWS_HEADER. neon_rows.h says what each operation means. */
#ifndef WEFT_BACKENDS_HOST_SIMD_ROWS_H
#define WEFT_BACKENDS_HOST_SIMD_ROWS_H

#include "backends/host/simd/elements.h"
#include "core/view/dtype_table.h"

#include ROWS_HEADER

#define FOR_TYPE(name) WEFT_PASTE(name##_, TYPE)                      /* name_f32, ... */
#define OF_ELEMENT(name) WEFT_PASTE(WEFT_PASTE(weft_, TYPE), _##name) /* weft_f32_name, ... */
#if PARTS == 1
typedef real element;
enum { DTYPE = REAL_BYTES == 4 ? WEFT_F32 : WEFT_F64 };
#else
typedef FOR_TYPE(weft) element;
enum { DTYPE = REAL_BYTES == 4 ? WEFT_CF32 : WEFT_CF64 };
#endif

WEFT_INLINE vec vec_zero(void) { return vec_set(0); }

WEFT_INLINE element load_element(const void *p) {
#if PARTS == 1
  return load_real(p);
#else /* one load of two parts that were just stored apart would have to wait for the cache */
  return (element){load_real(p), load_real((const char *)p + REAL_BYTES)};
#endif
}

/* The element at p, in every lane. */
WEFT_INLINE vec vec_load_repeated(const char *p) {
  typedef int64_t words __attribute__((vector_size(VEC_BYTES)));
  if (PARTS == 1) return vec_set(load_real(p));
  if (ELEMENT_BYTES == 16) return vec_load_pieces(p, (const int64_t[]){0}, 0);
  int64_t word;
  memcpy(&word, p, sizeof word);
  return (vec)((words){0} + word);
}

/* x, but with element i of y. A compiler makes one blend of this. */
WEFT_INLINE vec vec_with_element(vec x, vec y, const int i) {
  typedef int32_t words __attribute__((vector_size(VEC_BYTES)));
  words holds = {0};
  UNROLLED
  for (int w = 0; w < ELEMENT_BYTES / 4; w++) holds[i * ELEMENT_BYTES / 4 + w] = -1;
  return vec_pick((vec)holds, y, x);
}

WEFT_INLINE void vec_store_first(void *p, vec x) { memcpy(p, &x, ELEMENT_BYTES); }

/* The first `count` elements of a vector, from 0 to all. */
WEFT_INLINE vec_edge edge_of(int64_t count) { return vec_make_edge((int)count * PARTS); }

/* Returns masks for vec_load_masked() that cover a warp's 32 lanes, of which the first `count` have
   elements. */
WEFT_INLINE const char *masks_for(int64_t count) {
  enum { WORDS = WEFT_WARP_SIZE * ELEMENT_BYTES / 4 };
  __extension__ static const int32_t window[2 * WORDS]
      __attribute__((aligned(WEFT_CACHE_LINE))) = {[0 ... WORDS - 1] = -1};
  return (const char *)&window[WORDS] - count * ELEMENT_BYTES;
}

#endif
