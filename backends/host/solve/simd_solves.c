/* The SIMD kernel and the direct kernel for triangular solves. */
#include "backends/host/direct/lines.h"
#include "backends/host/simd/blocks.h"
#include "backends/host/solve/one_column.h"
#include "backends/host/solve/several_columns.h"
#include "blas/solve/backend.h"

/* From this order up, a few columns are quicker one by one than in partly filled vectors. */
enum { ORDER_FOR_LONE_COLUMNS = 32 };

WEFT_INLINE bool takes_columns_in_turn(const triangle *s) {
  return has_dense_lines(s) &&
         (s->columns == 1 || (2 * s->columns <= LANES && s->order >= ORDER_FOR_LONE_COLUMNS));
}

WEFT_INLINE void solve_in_turn(const triangle *s, const char *a, char *b, factor alpha) {
  const bool scales = !alpha.is_real || alpha.by.re[0] != 1;
  for (int64_t j = 0; j < s->columns; j++) {
    char *const x = b + j * s->b_column;
    for (int64_t i = 0; scales && i < s->order; i++) {
      char *const own = x + i * s->b_row;
      vec_store_first(own, alpha.is_zero ? vec_zero() : scaled(vec_load_repeated(own), alpha));
    }
    if (!alpha.is_zero) solve_one_column(s, a, x);
  }
}

static WEFT_NOINLINE void solve_together(const triangle *given, const char *a, char *b,
                                         element scale, divisors *d) {
  const triangle s = *given; /* so that no store to B can change it */
  const factor alpha = factor_of(scale);
  for (int64_t k = 0; k < s.columns; k += 2 * (int64_t)LANES) {
    const int64_t left = s.columns - k;
    if (left > LANES) {
      solve_columns(2, &s, a, b + k * s.b_column, min_i64(left, 2 * (int64_t)LANES), alpha, d);
    } else {
      solve_columns(1, &s, a, b + k * s.b_column, left, alpha, d);
    }
  }
}

WEFT_INLINE void solve(const triangle *s, const char *a, char *b, element alpha, divisors *d) {
  if (takes_columns_in_turn(s)) {
    solve_in_turn(s, a, b, factor_of(alpha));
  } else {
    solve_together(s, a, b, alpha, d);
  }
}

void DIRECT(solve)(const weft_plain_matrix *a, const weft_plain_matrix *b, bool is_lower,
                   bool is_unit, const void *alpha) {
  /* An upper triangle is a lower triangle, read from its far corner. */
  const int64_t step = is_lower ? ELEMENT_BYTES : -ELEMENT_BYTES, back = is_lower ? 0 : b->rows - 1;
  const triangle s = {b->rows,
                      b->columns,
                      a->row_stride * step,
                      a->column_stride * step,
                      b->row_stride * step,
                      b->column_stride * ELEMENT_BYTES,
                      is_unit,
                      PARTS == 2 && a->conjugated};
  divisors d;
  d.first = NULL, d.rows = 0;
  solve(&s, a->data - back * (s.a_row + s.a_column), b->data - back * s.b_row, load_element(alpha),
        &d);
}

WEFT_INLINE triangle triangle_of(const weft_triangular *t, int64_t columns) {
  return (triangle){t->order,    columns,        t->a_row,
                    t->a_column, t->b_row,       t->loops.slots[WEFT_OUT].steps[0],
                    t->is_unit,  t->conjugates_a};
}

ENTRY(solve_each) {
  const weft_triangular *t = arguments;
  divisors d;
  d.first = NULL, d.rows = 0;
  EACH_BLOCK(b, pass) {
    const triangle s = triangle_of(t, b.length);
    char *at[WEFT_SLOTS];
    weft_locate(&t->loops, b.i, b.j, b.k, at);
    for (int64_t j = 0; j < b.rows; j++, step_to_next_row(&t->loops, at)) {
      const element alpha = FOR_TYPE(weft_load)(&t->loops.slots[WEFT_P], at[WEFT_P]);
      solve(&s, at[WEFT_X], at[WEFT_OUT], alpha, &d);
    }
  }
}

weft_host_entry FINDER(weft_solves)(const weft_triangular *t) {
  const weft_slot *slots = t->loops.slots;
  if (slots[WEFT_X].access != WEFT_STRIDED || slots[WEFT_OUT].access != WEFT_STRIDED) return NULL;
  const triangle s = triangle_of(t, t->loops.extents[0]);
  if (takes_columns_in_turn(&s))
    return VEC_TAKES_SHORT_ROWS || s.order * ELEMENT_BYTES > WEFT_SHORT_ROW_BYTES ? solve_each
                                                                                  : NULL;
  return s.columns > (VEC_TAKES_SHORT_ROWS ? 1 : LANES) ? solve_each : NULL;
}
