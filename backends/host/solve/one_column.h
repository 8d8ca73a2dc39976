/* A triangular solve with one dense column. Its SIMD vectors run down that column. The unknowns are
   solved a block at a time, and only the first may be short, so no vector is partly filled. */
#ifndef WEFT_BACKENDS_HOST_SOLVE_ONE_COLUMN_H
#define WEFT_BACKENDS_HOST_SOLVE_ONE_COLUMN_H

#include "backends/host/solve/substitution.h"

enum { BLOCK = LANES < 4 ? 4 : LANES, BLOCK_VECTORS = BLOCK / LANES };

/* Whether B's column is dense, and A's columns or rows run through memory as that does. */
WEFT_INLINE bool has_dense_lines(const triangle *s) {
  return abs_i64(s->b_row) == ELEMENT_BYTES && (s->a_row == s->b_row || s->a_column == s->b_row);
}

/* Finishes `count` unknowns, whose part of the diagonal starts at `a`. */
WEFT_INLINE void solve_block(const triangle *s, const char *a, char *x, int64_t count, vec signs) {
  const int64_t a_row = s->a_row, a_column = s->a_column, b_row = s->b_row;
  vec solved[BLOCK];
  UNROLLED
  for (int r = 0; r < BLOCK; r++, a += a_row, x += b_row) {
    if (r == count) break;
    const char *term = a;
    solved[r] = vec_load_repeated(x);
    UNROLLED
    for (int k = 0; k < r; k++, term += a_column) {
      OPAQUE(term);
      eliminate(1, &solved[r], &solved[k], term, signs);
    }
    if (!s->is_unit) {
      const divisor by = divisor_at(s, term);
      divide(1, &solved[r], term, &by);
    }
    vec_store_first(x, solved[r]);
  }
}

/* A solved unknown in every lane, and that times i. */
typedef struct {
  vec plain, turned;
} unknown;

WEFT_INLINE unknown unknown_at(const char *x, vec signs) {
  const vec plain = vec_load_repeated(x);
  return (unknown){plain, vec_flip(vec_swap_pairs(plain), signs)};
}

WEFT_INLINE vec minus_terms(vec sums, unknown x, vec a) {
  if (PARTS == 1) return vec_fnma(x.plain, a, sums);
  return vec_fnma(x.turned, vec_odd_lanes(a), vec_fnma(x.plain, vec_even_lanes(a), sums));
}

/* From an element of B's column to the lowest address of the SIMD vector that starts there. */
WEFT_INLINE int64_t to_lowest(const triangle *s) { return min_i64((LANES - 1) * s->b_row, 0); }

/* For an A with dense columns: takes `count` unknowns at `solved` from the `rows` at x. `a` is A's
   element for the first of each. */
WEFT_INLINE void eliminate_columns(const int count, const triangle *s, const char *a,
                                   const char *solved, char *x, int64_t rows, vec signs) {
  const int64_t a_column = s->a_column, step = LANES * s->b_row;
  unknown by[BLOCK];
  UNROLLED
  for (int64_t k = 0; k < count; k++) by[k] = unknown_at(solved + k * s->b_row, signs);
  for (int64_t at = to_lowest(s); rows > 0; rows -= LANES, at += step) {
    vec sums = vec_load(x + at);
    const char *column = a + at;
    UNROLLED
    for (int k = 0; k < count; k++, column += a_column) {
      OPAQUE(column);
      sums = minus_terms(sums, by[k], vec_load(column));
    }
    vec_store(x + at, sums);
  }
}

/* Takes the first `count` unknowns of a piece from `vectors` of sums. */
WEFT_INLINE void eliminate_piece(const int vectors, const int64_t way, const triangle *s,
                                 const char *a, const int64_t *offsets, const char *solved,
                                 int64_t count, vec signs, vec *sums) {
  if (way < 0) a -= 16 - ELEMENT_BYTES;
  UNROLLED
  for (int64_t v = 0; v < vectors; v++) {
    vec columns[PIECE_ELEMENTS];
    UNROLLED
    for (int i = 0; i < PIECE_ELEMENTS; i++)
      columns[i] = vec_load_pieces(a + v * LANES * s->a_row, offsets + i, PIECE_ELEMENTS);
    transpose_pieces(columns);
    UNROLLED
    for (int64_t k = 0; k < PIECE_ELEMENTS; k++) {
      if (k >= count) continue;
      sums[v] = minus_terms(sums[v], unknown_at(solved + way * k * ELEMENT_BYTES, signs),
                            columns[way > 0 ? k : PIECE_ELEMENTS - 1 - k]);
    }
  }
}

/* For an A with dense rows: takes `count` unknowns at `solved` from `vectors` SIMD vectors at x.
   The rows are transposed as they are loaded, 16 bytes at a time. `way` is the sign of B's step. */
WEFT_INLINE void eliminate_rows(const int vectors, const int64_t way, const triangle *s,
                                const char *a, const char *solved, char *x, int64_t count,
                                vec signs) {
  int64_t offsets[LANES];
  vec sums[2 * BLOCK_VECTORS];
  x += to_lowest(s);
  UNROLLED
  for (int64_t l = 0; l < LANES; l++) offsets[l] = (way > 0 ? l : LANES - 1 - l) * s->a_row;
  UNROLLED
  for (int64_t v = 0; v < vectors; v++) sums[v] = vec_load(x + way * v * VEC_BYTES);
  const int64_t odd = count % PIECE_ELEMENTS;
  if (odd > 0) eliminate_piece(vectors, way, s, a, offsets, solved, odd, signs, sums);
  for (int64_t at = way * odd * ELEMENT_BYTES; at != way * count * ELEMENT_BYTES; at += way * 16)
    eliminate_piece(vectors, way, s, a + at, offsets, solved + at, PIECE_ELEMENTS, signs, sums);
  UNROLLED
  for (int64_t v = 0; v < vectors; v++) vec_store(x + way * v * VEC_BYTES, sums[v]);
}

/* Takes the unknowns from `begin` to `first` from one or two blocks that start at `first`. Two
   blocks hide more of an FMA's latency. */
static WEFT_NOINLINE void eliminate_earlier(const triangle *s, const char *a, char *x,
                                            int64_t begin, int64_t first, bool takes_two) {
  const vec signs = turning_signs(s->conjugates_a);
  const char *corner = a + first * s->a_row + begin * s->a_column, *solved = x + begin * s->b_row;
  const int64_t count = first - begin;
  x += first * s->b_row;
  if (s->b_row > 0) {
    if (takes_two) eliminate_rows(2 * BLOCK_VECTORS, 1, s, corner, solved, x, count, signs);
    if (!takes_two) eliminate_rows(BLOCK_VECTORS, 1, s, corner, solved, x, count, signs);
  } else {
    if (takes_two) eliminate_rows(2 * BLOCK_VECTORS, -1, s, corner, solved, x, count, signs);
    if (!takes_two) eliminate_rows(BLOCK_VECTORS, -1, s, corner, solved, x, count, signs);
  }
}

/* x holds alpha b, and has_dense_lines(s). */
static WEFT_NOINLINE void solve_one_column(const triangle *s, const char *a, char *x) {
  const vec signs = turning_signs(s->conjugates_a);
  const bool has_dense_columns = s->a_row == s->b_row;
  int64_t taken = 0; /* the unknowns that the next block has had taken from it, if rows are dense */
  for (int64_t first = 0, count = (s->order - 1) % BLOCK + 1; first < s->order;
       first += count, count = BLOCK) {
    if (!has_dense_columns && first > 0) {
      const bool takes_two = taken == 0 && first + BLOCK < s->order;
      eliminate_earlier(s, a, x, taken, first, takes_two);
      taken = takes_two ? first : 0;
    }
    const char *const corner = a + first * (s->a_row + s->a_column);
    char *const solved = x + first * s->b_row;
    solve_block(s, corner, solved, count, signs);
    const int64_t rows = s->order - first - count;
    if (!has_dense_columns || rows == 0) continue;
    const char *const below = corner + count * s->a_row;
    char *const rest = solved + count * s->b_row;
    if (count == BLOCK) {
      eliminate_columns(BLOCK, s, below, solved, rest, rows, signs);
      continue;
    }
    for (int64_t k = 0; k < count; k++)
      eliminate_columns(1, s, below + k * s->a_column, solved + k * s->b_row, rest, rows, signs);
  }
}

#endif
