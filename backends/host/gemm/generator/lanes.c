/* Which element of an operand each lane of a vector holds. */
#include "backends/host/gemm/generator/tile.h"

void weft_start_tiler(weft_tiler *t, const weft_descriptor *d, const weft_variant *variant) {
  const weft_variant v = t->variant = *variant;
  const weft_gemm_axis *m = v.turned ? &d->n : &d->m, *n = v.turned ? &d->m : &d->n, *k = &d->k;
  t->operands[v.turned ? B : A] =
      (weft_operand){R_A, d->input, d->conjugate_a, {m->step.a, n->step.a, k->step.a, d->step.a}};
  t->operands[v.turned ? A : B] =
      (weft_operand){R_B, d->input, d->conjugate_b, {m->step.b, n->step.b, k->step.b, d->step.b}};
  t->operands[C] = (weft_operand){R_C, d->output, false, {m->step.c, n->step.c, 0, d->step.c}};
  t->of = d;
  t->open_rows = d->addressing == WEFT_BY_INDICES ? v.along : 1;
  if (t->open_rows > 1) t->variant.along = 1;
  t->m = m->extent, t->n = n->extent, t->k = k->extent;
  t->parts = 1 + dtype_is_complex(d->output);
  t->real_bytes = weft_sum_bytes(d) / t->parts;
  const int lanes = v.width / weft_sum_bytes(d);
  for (int lane = 0; lane < lanes; lane++) {
    const int slot = weft_spread(lane, lanes, v.rows * v.columns * v.matrices);
    t->slots[lane][ROWS] = (uint8_t)(slot % v.rows);
    t->slots[lane][COLUMNS] = (uint8_t)(slot / v.rows % v.columns);
    t->slots[lane][MATRICES] = (uint8_t)(slot / v.rows / v.columns);
  }
  memset(t->ahead, 0, sizeof t->ahead);
}

void weft_move_along(weft_tiler *t, int axis, int64_t count) {
  for (const weft_operand *x = t->operands; x < t->operands + OPERANDS; x++)
    weft_move(&t->builder, x->pointer, x->steps[axis] * count);
}

/* The rows or columns in one vector. */
typedef struct {
  int first, count;
} band;

/* A last band is moved back until it holds a power of two. What it then shares with the band
   before is computed twice, to the same bits. */
static band band_at(const weft_spot *spot, int axis, int slots) {
  const int first = spot->at[axis] * slots,
            count = (int)min_i64(slots, spot->extents[axis] - first);
  if (first == 0) return (band){0, count};
  const int whole = (int)min_i64(weft_power_of_two_from(count), slots);
  return (band){first + count - whole, whole};
}

/* A vector with only rows in it is no longer than they need. */
int weft_width_at(const weft_tiler *t, const weft_spot *spot) {
  if (t->variant.columns * t->variant.matrices > 1) return t->variant.width;
  const int rows = (int)weft_power_of_two_from(band_at(spot, ROWS, t->variant.rows).count);
  return (int)max_i64((int64_t)rows * t->parts * t->real_bytes, 16);
}

/* Returns the length of the runs that the tile's elements make in memory, and sets how far each
   axis goes along a run. Both are in elements. */
static int find_runs(const weft_operand *x, const int *extents, int *moves) {
  const int64_t size = dtype_size(x->type);
  int run = 1;
  for (int axis = 0; axis < AXES; axis++) {
    if (extents[axis] < 2 || x->steps[axis] != run * size) continue;
    moves[axis] = run;
    run *= extents[axis];
    axis = -1; /* any other may go on from there */
  }
  return run;
}

weft_words weft_words_at(weft_tiler *t, int operand, const weft_spot *spot, int part) {
  const weft_operand *x = &t->operands[operand];
  const weft_variant *v = &t->variant;
  const int width = weft_width_at(t, spot), real = t->real_bytes / 4, element = real * t->parts;
  if (x->pointer == R_PACKED) {
    const int vector = spot->at[ROWS] * v->along + spot->at[MATRICES];
    return weft_run_of(R_PACKED, spot->at[DEPTH] * x->steps[DEPTH] + (int64_t)vector * v->width,
                       width);
  }
  int moves[AXES] = {0};
  weft_words w = {x->pointer, width / 4, x->type,
                  .run = find_runs(x, spot->extents, moves) * element};
  const band rows = band_at(spot, ROWS, v->rows), columns = band_at(spot, COLUMNS, v->columns);
  for (int i = 0, lane = 0; i < w.count; lane++) {
    const uint8_t *slot = t->slots[lane];
    const int index[AXES] = {rows.first + weft_spread(slot[ROWS], v->rows, rows.count),
                             columns.first + weft_spread(slot[COLUMNS], v->columns, columns.count),
                             spot->at[DEPTH], spot->at[MATRICES] * v->matrices + slot[MATRICES]};
    int64_t offset = 0;
    int place = 0;
    for (int axis = 0; axis < AXES; axis++)
      offset += index[axis] * x->steps[axis], place += index[axis] * moves[axis] * element;
    if (abs_i64(offset) > INT32_MAX / 2) t->builder.failed = true, offset = 0;
    for (int j = 0; j < element; j++, i++) {
      const int word = part == WHOLE ? j : part * real + (j & (real - 1));
      w.offsets[i] = (int32_t)offset + 4 * word, w.places[i] = place + word;
    }
  }
  return w;
}
