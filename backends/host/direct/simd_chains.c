/* The products that users' kernels call. Each sum is one chain of mul_add steps, as in
   <weft/kernel/detail/blas.inc>, so a complex sum has other bits than GEMM's. */
#include "backends/host/direct/lines.h"
#include "backends/host/gemm/kernels/compiled.h"
#include "backends/host/simd/arithmetic.h"

extern const weft_gemm_kernels WEFT_PASTE(weft_kernels_, ISA_AND_TYPE);

/* A tile has up to two SIMD vectors down and four columns across. */
enum { SLAB = 2 * LANES, WIDEST = 4, DEEPEST_PACKED = 64 };

/* The lanes run down the columns of `tall` and of C, which have unit strides. `wide` is the other
   operand. Steps are in bytes. */
typedef struct {
  const char *tall, *wide;
  char *c;
  int64_t columns, depth, tall_step, wide_row, wide_column, c_column;
  vec tall_signs, wide_signs; /* -0 in the lanes that a conjugate flips */
  factor alpha, beta;
} slab;

/* mul_add treats its two factors differently, so it matters whether `tall` is A or B. */
WEFT_INLINE vec add_term(const bool tall_is_b, const slab *s, vec tall, const char *wide, vec sum) {
  if (PARTS == 1) return vec_fma(tall, vec_load_repeated(wide), sum);
  const vec other = vec_flip(vec_load_repeated(wide), s->wide_signs);
  return mul_add(tall_is_b ? other : tall,
                 multiplier_in(tall_is_b ? tall : other, turning_signs(false)), sum);
}

WEFT_INLINE void multiply_tile(const bool tall_is_b, const int down, const int across,
                               const slab *s, vec_edge last, const char *wide, char *c) {
  vec sums[WIDEST][2];
  UNROLLED
  for (int j = 0; j < across; j++) {
    sums[j][0] = vec_zero();
    sums[j][down - 1] = vec_nan_past(vec_zero(), last);
  }
  const char *tall = s->tall;
  for (int64_t left = s->depth; left > 0; left--, tall += s->tall_step, wide += s->wide_row) {
    UNROLLED
    for (int64_t v = 0; v < down; v++) {
      vec x = vec_load_edge(tall + v * VEC_BYTES, v == down - 1 ? last : edge_of(LANES));
      if (!VEC_NAN_ADDEND_IS_QUIET && v == down - 1) x = vec_nan_past(x, last);
      if (PARTS == 2) x = vec_flip(x, s->tall_signs);
      UNROLLED
      for (int j = 0; j < across; j++)
        sums[j][v] = add_term(tall_is_b, s, x, wide + j * s->wide_column, sums[j][v]);
    }
  }
  UNROLLED
  for (int j = 0; j < across; j++, c += s->c_column) {
    UNROLLED
    for (int64_t v = 0; v < down; v++) {
      const vec_edge edge = v == down - 1 ? last : edge_of(LANES);
      vec result = plus_scaled(vec_zero(), sums[j][v], s->alpha);
      if (!s->beta.is_zero)
        result = plus_scaled(result, vec_load_edge(c + v * VEC_BYTES, edge), s->beta);
      vec_store_edge(c + v * VEC_BYTES, result, edge);
    }
  }
}

WEFT_INLINE void multiply_slab(const bool tall_is_b, const int down, const slab *s, vec_edge last) {
  const char *wide = s->wide;
  char *c = s->c;
  int64_t left = s->columns;
  for (; left >= WIDEST; left -= WIDEST, wide += WIDEST * s->wide_column, c += WIDEST * s->c_column)
    multiply_tile(tall_is_b, down, WIDEST, s, last, wide, c);
  if (left == 3) multiply_tile(tall_is_b, down, 3, s, last, wide, c);
  if (left == 2) multiply_tile(tall_is_b, down, 2, s, last, wide, c);
  if (left == 1) multiply_tile(tall_is_b, down, 1, s, last, wide, c);
}

WEFT_INLINE void multiply_slabs(const bool tall_is_b, slab s, int64_t rows, int64_t tall_row) {
  vec room[2 * DEEPEST_PACKED];
  const char *const tall = s.tall;
  weft_pack_job copy = {0, s.depth, 1, tall_row, s.tall_step, 0, 2 * (int64_t)VEC_BYTES, 0};
  for (int64_t first = 0; first < rows; first += SLAB, s.c += 2 * (int64_t)VEC_BYTES) {
    const int64_t count = min_i64(rows - first, SLAB);
    s.tall = tall + first * tall_row;
    if (tall_row != ELEMENT_BYTES) {
      copy.rows = count;
      WEFT_PASTE(weft_kernels_, ISA_AND_TYPE).pack(&copy, (char *)room, s.tall);
      s.tall = (const char *)room, s.tall_step = copy.dst_column;
    }
    if (count == SLAB) {
      multiply_slab(tall_is_b, 2, &s, edge_of(LANES));
    } else if (count > LANES) {
      multiply_slab(tall_is_b, 2, &s, edge_of(count - LANES));
    } else {
      multiply_slab(tall_is_b, 1, &s, edge_of(count));
    }
  }
}

static WEFT_NOINLINE void multiply_by_loops(const weft_host_product *p) {
  OF_ELEMENT(gemm_by_loops)
  (p->conjugates, p->m, p->n, p->k, load_element(p->alpha), p->a, p->a_row, p->a_column, p->b,
   p->b_row, p->b_column, load_element(p->beta), p->c, p->c_row, p->c_column);
}

WEFT_INLINE vec signs_of(int conjugates) { return conjugates ? turning_signs(true) : vec_zero(); }

void DIRECT(chains)(const weft_host_product *p) {
  const int64_t size = ELEMENT_BYTES;
  const factor alpha = factor_of(load_element(p->alpha)), beta = factor_of(load_element(p->beta));
  const vec of_a = signs_of(p->conjugates & WEFT_CONJ_A),
            of_b = signs_of(p->conjugates & WEFT_CONJ_B);
  const bool runs_down = p->c_row == 1 && p->m > 1;
  const int64_t tall_row = runs_down ? p->a_row : p->b_column;
  if (alpha.is_zero || p->k < 1 || p->m < 1 || p->n < 1 || (!runs_down && p->c_column != 1) ||
      (tall_row != 1 && p->k > DEEPEST_PACKED)) {
    multiply_by_loops(p);
    return;
  }
  const slab s = runs_down ? (slab){p->a,
                                    p->b,
                                    p->c,
                                    p->n,
                                    p->k,
                                    p->a_column * size,
                                    p->b_row * size,
                                    p->b_column * size,
                                    p->c_column * size,
                                    of_a,
                                    of_b,
                                    alpha,
                                    beta}
                           : (slab){p->b,
                                    p->a,
                                    p->c,
                                    p->m,
                                    p->k,
                                    p->b_row * size,
                                    p->a_column * size,
                                    p->a_row * size,
                                    p->c_row * size,
                                    of_b,
                                    of_a,
                                    alpha,
                                    beta};
  if (PARTS == 1 || runs_down) {
    multiply_slabs(false, s, runs_down ? p->m : p->n, tall_row * size);
  } else {
    multiply_slabs(true, s, p->n, tall_row * size);
  }
}
