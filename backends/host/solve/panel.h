/* Moving panels to and from B. A panel holds rows of B, each as one or two vectors whose lanes are
   columns. A lane that has no column repeats the last column, or is NaN. */
#ifndef WEFT_BACKENDS_HOST_SOLVE_PANEL_H
#define WEFT_BACKENDS_HOST_SOLVE_PANEL_H

#include "backends/host/solve/substitution.h"

enum { PANEL_ROWS = 4096 / VEC_BYTES }; /* two panels take half of an L1 cache */
typedef vec panel_row[2];

WEFT_INLINE void move_element(const bool stores, char *in_panel, char *in_b) {
  memcpy(stores ? in_b : in_panel, stores ? in_panel : in_b, ELEMENT_BYTES);
}

WEFT_INLINE void move_pieces(const bool stores, panel_row *row, ptrdiff_t way, int v, char *b,
                             const int64_t *offsets) {
  vec x[PIECE_ELEMENTS];
  OPAQUE(b);
  UNROLLED
  for (int i = 0; i < PIECE_ELEMENTS; i++)
    x[i] = stores ? row[way * i][v] : vec_load_pieces(b, offsets + i, PIECE_ELEMENTS);
  transpose_pieces(x);
  UNROLLED
  for (int i = 0; i < PIECE_ELEMENTS; i++) {
    if (stores) {
      vec_store_pieces(b, offsets + i, x[i]);
    } else {
      row[way * i][v] = x[i];
    }
  }
}

/* Loads vector `v` of each of a panel's rows from B, or stores it to B if `stores`. `b` is the
   address in B of the first row and column. */
WEFT_INLINE void move_vectors(const bool stores, const triangle *s, panel_row *panel, int v,
                              char *b, int64_t rows, int64_t columns) {
  const int64_t b_column = s->b_column, b_row = s->b_row;
  if (b_column == ELEMENT_BYTES) {
    const vec_edge edge = edge_of(columns);
    for (int64_t r = 0; r < rows; r++, b += b_row) {
      if (stores)
        vec_store_edge(b, panel[r][v], edge);
      else
        panel[r][v] = vec_nan_past(vec_load_edge(b, edge), edge);
    }
    return;
  }
  int64_t offsets[LANES];
  UNROLLED
  for (int c = 0; c < LANES; c++) offsets[c] = min_i64(c, columns - 1) * b_column;
  if (abs_i64(b_row) != ELEMENT_BYTES || rows < PIECE_ELEMENTS) {
    for (int64_t r = 0; r < rows; r++, b += b_row) {
      UNROLLED
      for (int64_t c = 0; c < LANES; c++)
        move_element(stores, (char *)&panel[r][v] + c * ELEMENT_BYTES, b + offsets[c]);
    }
    return;
  }
  /* Go upwards in memory, 16 bytes at a time. The last piece is moved back, to end where the column
     ends. */
  const ptrdiff_t way = b_row > 0 ? 1 : -1;
  if (way < 0) b += (rows - 1) * b_row, panel += rows - 1;
  char *const last = b + (rows - PIECE_ELEMENTS) * ELEMENT_BYTES;
  for (panel_row *row = panel; b < last; b += 16, row += way * PIECE_ELEMENTS)
    move_pieces(stores, row, way, v, b, offsets);
  move_pieces(stores, panel + way * (rows - PIECE_ELEMENTS), way, v, last, offsets);
}

/* Loads or stores a whole panel. A second vector overlaps the first, so that it ends at the last
   column. */
WEFT_INLINE void move_panel(const bool stores, const int vectors, const triangle *s,
                            panel_row *panel, char *b, int64_t rows, int64_t columns) {
  move_vectors(stores, s, panel, 0, b, rows, vectors == 2 ? LANES : columns);
  if (vectors == 2)
    move_vectors(stores, s, panel, 1, b + (columns - LANES) * s->b_column, rows, LANES);
}

#endif
