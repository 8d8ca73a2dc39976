/* A triangular solve with several columns. Its SIMD vectors run along the rows of B, so A may have
   any strides. */
#ifndef WEFT_BACKENDS_HOST_SOLVE_SEVERAL_COLUMNS_H
#define WEFT_BACKENDS_HOST_SOLVE_SEVERAL_COLUMNS_H

#include "backends/host/solve/panel.h"

enum { TILE_ROWS = 4 }; /* with two vectors each, enough sums to hide an FMA's latency */

/* A complex diagonal's elements as divisors, made once for all the panels of the same rows. */
typedef struct {
  const char *first; /* the element of A that the divisors start from, or NULL */
  int64_t rows;
  divisor of_row[PANEL_ROWS];
} divisors;

WEFT_INLINE void find_divisors(const triangle *s, const char *a, int64_t rows, divisors *d) {
  if (PARTS == 1 || s->is_unit || (d->rows == rows && d->first == a)) return;
  d->first = a, d->rows = rows;
  for (int64_t r = 0; r < rows; r++, a += s->a_row + s->a_column) d->of_row[r] = divisor_at(s, a);
}

/* Eliminates `count` solved rows from the tile's rows. `a` is A's element for the tile's first row
   and the first solved row. If the tile comes straight after the solved rows, `finishes` holds its
   divisors and the tile is solved too; otherwise `finishes` is NULL. */
WEFT_INLINE void solve_tile(const int rows, const int vectors, const divisor *finishes,
                            const triangle *s, panel_row *tile, panel_row *solved, int64_t count,
                            const char *a) {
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
WEFT_INLINE void solve_panel(const int vectors, const triangle *s, panel_row *panel, int64_t rows,
                             panel_row *solved, const char *a, const divisors *d) {
  for (int64_t r = 0; r < rows; r += TILE_ROWS, a += TILE_ROWS * s->a_row) {
    const divisor *finishes = solved == panel ? d->of_row + r : NULL;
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

WEFT_INLINE void solve_columns(const int vectors, const triangle *s, const char *a, char *b,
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

#endif
