/* The SIMD kernels for the updates of level 1 and for ger, on rows that are dense and have one
   value of each factor, and on interleaved vectors. */
#include "backends/host/elementwise/interleaved.h"
#include "backends/host/elementwise/update_row.h"
#include "backends/host/simd/blocks.h"
#include "blas/elementwise/backend.h"

/* An instruction set with long vectors takes only rows of at least this many elements. On shorter
   rows, the masked store at the end of each row holds up the loads of the next. */
enum { SHORTEST_WIDE_ROW = 1024 / ELEMENT_BYTES };

WEFT_INLINE void update_rows(const int op, const weft_map *m, char **at, int64_t rows,
                             int64_t length) {
  const weft_slot *slots = m->loops.slots;
  const int y_slot = writes_x(op) ? WEFT_Y : WEFT_OUT;
  const int64_t x_step = slots[WEFT_X].steps[1], y_step = slots[y_slot].steps[1];
  const int64_t p_step = slots[WEFT_P].steps[1], q_step = slots[WEFT_Q].steps[1];
  char *x = at[WEFT_X], *y = at[y_slot];
  element p = {0}, q = {0};
  for (int64_t r = 0; r < rows; r++, x += x_step, y += y_step) {
    if (takes_p(op)) p = FOR_TYPE(weft_load)(&slots[WEFT_P], at[WEFT_P] + r * p_step);
    if (takes_q(op) && (r == 0 || q_step != 0))
      q = FOR_TYPE(weft_load)(&slots[WEFT_Q], at[WEFT_Q] + r * q_step);
    if (op >= WEFT_GER_DOWN && OF_ELEMENT(is_zero)(q)) continue;
    factors f = factors_of(op, p, q);
    WITH_KIND(op, f, update_row(op, kind, f, x, y, length));
  }
}

/* Neighbouring strips are taken together. */
WEFT_INLINE void update(const int op, const weft_map *m, const weft_pass *pass) {
  const int64_t *extents = m->loops.extents;
  EACH_BLOCK(b, pass) {
    char *at[WEFT_SLOTS];
    const int64_t j = b.j * m->rows, k = b.k * m->length;
    weft_locate(&m->loops, b.i, j, k, at);
    update_rows(op, m, at, min_i64(b.rows * m->rows, extents[1] - j),
                min_i64(b.length * m->length, extents[0] - k));
  }
}

ENTRY(fill) { update(WEFT_FILL, arguments, pass); }
ENTRY(copy) { update(WEFT_COPY, arguments, pass); }
ENTRY(swap) { update(WEFT_SWAP, arguments, pass); }
ENTRY(scal) { update(WEFT_SCAL, arguments, pass); }
ENTRY(axpy) { update(WEFT_AXPY, arguments, pass); }
ENTRY(axpby) { update(WEFT_AXPBY, arguments, pass); }
ENTRY(rot) { update(WEFT_ROT, arguments, pass); }
ENTRY(ger_down) { update(WEFT_GER_DOWN, arguments, pass); }
ENTRY(ger_along) { update(WEFT_GER_ALONG, arguments, pass); }
ENTRY(scal_interleaved) { update_interleaved(WEFT_SCAL, arguments, pass); }
ENTRY(axpy_interleaved) { update_interleaved(WEFT_AXPY, arguments, pass); }
ENTRY(axpby_interleaved) { update_interleaved(WEFT_AXPBY, arguments, pass); }

weft_host_entry FINDER(weft_updates)(const weft_map *m) {
  static const weft_host_entry entries[] = {fill,  copy, swap,     scal,     axpy,
                                            axpby, rot,  ger_down, ger_along};
  const weft_slot *slots = m->loops.slots;
  if (is_interleaved(m))
    return m->op == WEFT_SCAL   ? scal_interleaved
           : m->op == WEFT_AXPY ? axpy_interleaved
                                : axpby_interleaved;
  if (!VEC_TAKES_SHORT_ROWS && m->loops.extents[0] < SHORTEST_WIDE_ROW) return NULL;
  const bool suits = has_dense_rows(&slots[WEFT_X]) && has_dense_rows(&slots[WEFT_Y]) &&
                     has_dense_rows(&slots[WEFT_OUT]) && slots[WEFT_P].steps[0] == 0 &&
                     slots[WEFT_Q].steps[0] == 0;
  return suits ? entries[m->op - WEFT_FILL] : NULL;
}
