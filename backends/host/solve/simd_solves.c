/* The SIMD kernel for triangular solves with several columns. Its vectors run along the rows of B,
   so A may have any strides. */
#include "backends/host/simd/arithmetic.h"
#include "backends/host/simd/blocks.h"
#include "backends/host/solve/panel.h"
#include "blas/solve/kernels/divisor.h"

enum { TILE_ROWS = 4 }; /* with two vectors each, enough sums to hide an FMA's latency */

WEFT_INLINE void eliminate(const int vectors, vec *sums, const vec *solved, const char *a,
                           vec signs) {
  UNROLLED
  for (int v = 0; v < vectors; v++) {
    sums[v] = vec_fnma(solved[v], vec_set(load_real(a)), sums[v]);
    if (PARTS == 2)
      sums[v] = vec_fnma(vec_flip(vec_swap_pairs(solved[v]), signs),
                         vec_set(load_real(a + REAL_BYTES)), sums[v]);
  }
}

/* A complex diagonal's elements as divisors, made once for all the panels of the same rows. */
typedef struct {
  const char *first; /* the element of A that the divisors start from, or NULL */
  int64_t rows;
  FOR_TYPE(weft_divisor) of_row[PANEL_ROWS];
} divisors;

WEFT_INLINE void find_divisors(const weft_triangular *s, const char *a, int64_t rows, divisors *d) {
  if (PARTS == 1 || s->is_unit || (d->rows == rows && d->first == a)) return;
  d->first = a, d->rows = rows;
  for (int64_t r = 0; r < rows; r++, a += s->a_row + s->a_column) {
    d->of_row[r] = FOR_TYPE(weft_divisor_of)(s->conjugates_a ? OF_ELEMENT(conj)(*(const element *)a)
                                                             : *(const element *)a);
  }
}

WEFT_SIDE_FN vec divided_lane_by_lane(vec x, const FOR_TYPE(weft_divisor) * by) {
  element lanes[LANES];
  memcpy(lanes, &x, sizeof x);
  for (int l = 0; l < LANES; l++) lanes[l] = FOR_TYPE(weft_divided)(lanes[l], *by);
  return vec_load((const char *)lanes);
}

WEFT_INLINE bool has_tiny_part(vec x) {
  return vec_less(vec_abs(x), vec_set((real)WEFT_TINY_DIVIDEND(REAL_BYTES == 4))) &
         vec_unequal(x, vec_zero());
}

WEFT_INLINE void divide(const int vectors, vec *sums, const char *a,
                        const FOR_TYPE(weft_divisor) * by) {
  const vec size = vec_set(PARTS == 1 ? load_real(a) : by->size);
  UNROLLED
  for (int v = 0; v < vectors; v++) {
    if (PARTS == 2 && WEFT_UNLIKELY(has_tiny_part(sums[v]))) {
      sums[v] = divided_lane_by_lane(sums[v], by);
    } else {
      sums[v] = (PARTS == 2 ? scaled(sums[v], factor_of(by->turn)) : sums[v]) / size;
    }
  }
}

/* Eliminates `count` solved rows from the tile's rows. `a` is A's element for the tile's first row
   and the first solved row. If the tile comes straight after the solved rows, `finishes` holds its
   divisors and the tile is solved too; otherwise `finishes` is NULL. */
WEFT_INLINE void solve_tile(const int rows, const int vectors,
                            const FOR_TYPE(weft_divisor) * finishes, const weft_triangular *s,
                            panel_row *tile, panel_row *solved, int64_t count, const char *a) {
  const int64_t a_row = s->a_row, a_column = s->a_column;
  const vec signs = turning_signs(s->conjugates_a);
  vec sums[TILE_ROWS][2];
  UNROLLED
  for (int e = 0; e < rows * vectors; e++)
    sums[e / vectors][e % vectors] = tile[e / vectors][e % vectors];
  for (int64_t k = 0; k < count; k++, a += a_column) {
    UNROLLED
    for (int r = 0; r < rows; r++) eliminate(vectors, sums[r], solved[k], a + r * a_row, signs);
  }
  if (finishes) {
    UNROLLED
    for (int k = 0; k < rows; k++, a += a_column) {
      if (!s->is_unit) divide(vectors, sums[k], a + k * a_row, finishes + k);
      UNROLLED
      for (int r = k + 1; r < rows; r++) eliminate(vectors, sums[r], sums[k], a + r * a_row, signs);
    }
  }
  UNROLLED
  for (int e = 0; e < rows * vectors; e++)
    tile[e / vectors][e % vectors] = sums[e / vectors][e % vectors];
}

/* Eliminates the rows of `solved`, an earlier panel, from `panel`. If `solved` is `panel` itself,
   it finishes solving the panel. */
WEFT_INLINE void solve_panel(const int vectors, const weft_triangular *s, panel_row *panel,
                             int64_t rows, panel_row *solved, const char *a, const divisors *d) {
  for (int64_t r = 0; r < rows; r += TILE_ROWS, a += TILE_ROWS * s->a_row) {
    const FOR_TYPE(weft_divisor) *finishes = solved == panel ? d->of_row + r : NULL;
    const int64_t count = finishes ? r : PANEL_ROWS, left = rows - r;
    if (left >= TILE_ROWS) solve_tile(TILE_ROWS, vectors, finishes, s, panel + r, solved, count, a);
    if (left == 3) solve_tile(3, vectors, finishes, s, panel + r, solved, count, a);
    if (left == 2) solve_tile(2, vectors, finishes, s, panel + r, solved, count, a);
    if (left == 1) solve_tile(1, vectors, finishes, s, panel + r, solved, count, a);
  }
}

WEFT_INLINE void scale_panel(const int vectors, panel_row *panel, int64_t rows, factor alpha) {
#pragma GCC unroll 2
  for (int64_t r = 0; r < rows; r++) {
    UNROLLED
    for (int v = 0; v < vectors; v++) panel[r][v] = scaled(panel[r][v], alpha);
  }
}

WEFT_INLINE void solve_columns(const int vectors, const weft_triangular *s, const char *a, char *b,
                               int64_t columns, factor alpha, divisors *d) {
  panel_row panel[PANEL_ROWS], earlier[PANEL_ROWS];
  for (int64_t first = 0; first < s->order; first += PANEL_ROWS) {
    const int64_t rows = min_i64(s->order - first, PANEL_ROWS);
    move_panel(false, vectors, s, panel, b + first * s->b_row, rows, columns);
    if (alpha.is_zero) {
      memset(panel, 0, (size_t)rows * sizeof *panel);
    } else {
      find_divisors(s, a + first * (s->a_row + s->a_column), rows, d);
      if (!alpha.is_real || alpha.by.re[0] != 1) scale_panel(vectors, panel, rows, alpha);
    }
    for (int64_t k = 0; k <= first && !alpha.is_zero; k += PANEL_ROWS) {
      if (k < first) move_panel(false, vectors, s, earlier, b + k * s->b_row, PANEL_ROWS, columns);
      solve_panel(vectors, s, panel, rows, k < first ? earlier : panel,
                  a + first * s->a_row + k * s->a_column, d);
    }
    move_panel(true, vectors, s, panel, b + first * s->b_row, rows, columns);
  }
}

ENTRY(solve) {
  const weft_triangular *s = arguments;
  divisors d;
  d.first = NULL, d.rows = 0;
  EACH_BLOCK(b, pass) {
    char *at[WEFT_SLOTS];
    weft_locate(&s->loops, b.i, b.j, b.k, at);
    for (int64_t j = 0; j < b.rows; j++, step_to_next_row(&s->loops, at)) {
      const factor alpha = factor_at(&s->loops.slots[WEFT_P], at[WEFT_P]);
      for (int64_t k = 0; k < b.length; k += 2 * (int64_t)LANES) {
        char *const columns = at[WEFT_OUT] + k * s->loops.slots[WEFT_OUT].steps[0];
        if (b.length - k > LANES) {
          solve_columns(2, s, at[WEFT_X], columns, min_i64(b.length - k, 2 * (int64_t)LANES), alpha,
                        &d);
        } else {
          solve_columns(1, s, at[WEFT_X], columns, b.length - k, alpha, &d);
        }
      }
    }
  }
}

weft_host_entry FINDER(weft_solves)(const weft_triangular *s) {
  const weft_slot *slots = s->loops.slots;
  return s->loops.extents[0] > (VEC_TAKES_SHORT_ROWS ? 1 : LANES) &&
                 slots[WEFT_X].access == WEFT_STRIDED && slots[WEFT_OUT].access == WEFT_STRIDED
             ? solve
             : NULL;
}
