/* The solvers for a matrix on its own, with vectors along its rows. */
#include "backends/host/simd/rows.h"
#include "backends/host/solve/alone.h"

#if REAL_BYTES == 4
#define INTEGER int32_t
#else
#define INTEGER int64_t
#endif
#define OWN(name) alone_##name
#define PART real
#define NUMBER element
#define TILE_ROWS (VEC_REGISTERS / 8)
#define TILE_PIECES (4 / PARTS)
#define BLOCK (LANES < 8 ? 8 : LANES)

#define HAS_PIECES
#define PIECE vec
#define PIECE_LENGTH ((SIZE)LANES)

/* AVX-512's masks cost less than a branch. */
WEFT_INLINE bool is_whole(int64_t count) {
  return (VEC_BYTES < 64 || __builtin_constant_p(count)) && count >= LANES;
}

WEFT_INLINE vec OWN(load_piece)(const element *from, int64_t count) {
  return is_whole(count) ? vec_load((const char *)from)
                         : vec_load_edge((const char *)from, edge_of(min_i64(count, LANES)));
}

WEFT_INLINE void OWN(store_piece)(element *to, int64_t count, vec x) {
  if (is_whole(count)) vec_store((char *)to, x);
  if (!is_whole(count)) vec_store_edge((char *)to, x, edge_of(min_i64(count, LANES)));
}

WEFT_INLINE vec OWN(piece_times_real)(vec x, real y) { return x * y; }
WEFT_INLINE vec OWN(piece_plus_times_real)(vec x, real y, vec z) {
  return vec_fma(x, vec_set(y), z);
}

#if PARTS == 1
WEFT_INLINE vec OWN(piece_times)(vec x, real y) { return x * y; }
WEFT_INLINE vec OWN(piece_mul_add)(vec x, real y, vec z) { return vec_fma(x, vec_set(y), z); }
#else
WEFT_INLINE vec plus_turned(vec x, real y, vec z) {
  return vec_fma(vec_flip(vec_swap_pairs(x), vec_set_pairs(-(real)0, 0)), vec_set(y), z);
}
WEFT_INLINE vec OWN(piece_times)(vec x, element y) { return plus_turned(x, y.im, x * y.re); }
WEFT_INLINE vec OWN(piece_mul_add)(vec x, element y, vec z) {
  return plus_turned(x, y.im, vec_fma(x, vec_set(y.re), z));
}
#endif

#define GEMM_KERNELS WEFT_PASTE(weft_kernels_, ISA_AND_TYPE)
#define ENTRY_NAME WEFT_PASTE(weft_alone_, ISA_AND_TYPE)
#include "backends/host/solve/alone.inc"
