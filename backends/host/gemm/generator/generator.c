/* A kernel's loops: over the batch, over slabs of rows, and over panels of columns. */
#include "backends/host/gemm/generator/tile.h"

/* Some slabs or panels of one size. */
typedef struct {
  int64_t size, count;
} stretch;

/* Cuts `extent` into the thinner bands, the taller, and one that is ragged. Any may have a count
   of 0. A vector holds `slots` of the extent, and a band at most `most` vectors. */
static void cut(int64_t extent, int64_t slots, int most, stretch stretches[3]) {
  const weft_cut even = weft_cut_evenly(divide_up(extent, slots), most);
  const int64_t missing = round_up(extent, slots) - extent;
  stretches[0] = (stretch){(even.size - 1) * slots, even.rest};
  stretches[1] = (stretch){even.size * slots, even.count - (missing > 0)};
  stretches[2] = (stretch){even.size * slots - missing, missing > 0};
}

static void write_tile(weft_tiler *t, int rows, int columns) {
  weft_tile x;
  if (!weft_start_tile(t, rows, columns, &x)) return;
  weft_write_depth(&x);
  weft_write_results(&x, t->of->beta);
}

static void write_slab(weft_tiler *t, int rows, const stretch panels[3]) {
  const weft_operand a = t->operands[A];
  if (t->variant.packs) weft_write_packing(t, rows);
  for (const stretch *s = panels; s < panels + 3; s++) {
    if (s->count == 0) continue;
    const weft_loop loop = weft_begin_loop(&t->builder, s->count);
    (t->of->addressing == WEFT_BY_INDICES ? weft_write_terms : write_tile)(t, rows, (int)s->size);
    weft_move_along(t, COLUMNS, s->size);
    weft_end_loop(&t->builder, &loop);
  }
  weft_move_along(t, COLUMNS, -t->n);
  t->operands[A] = a;
}

static void write_products(weft_tiler *t) {
  stretch slabs[3], panels[3][3];
  cut(t->m, t->variant.rows, t->variant.down, slabs);
  t->tiles = 0;
  for (int s = 0; s < 3; s++) {
    cut(t->n, t->variant.columns, t->variant.across[s == 0], panels[s]);
    t->tiles += slabs[s].count * (panels[s][0].count + panels[s][1].count + panels[s][2].count);
  }
  for (int s = 0; s < 3; s++) {
    if (slabs[s].count == 0) continue;
    const weft_loop loop = weft_begin_loop(&t->builder, slabs[s].count);
    write_slab(t, (int)slabs[s].size, panels[s]);
    weft_move_along(t, ROWS, slabs[s].size);
    weft_end_loop(&t->builder, &loop);
  }
  weft_move_along(t, ROWS, -t->m);
}

/* The bytes to prefetch for each of an operand's matrices. One that is shared, runs backwards or
   lies thinly spread is left to the hardware. */
static int64_t prefetched_bytes(const weft_tiler *t, const weft_operand *x) {
  const int64_t extents[] = {t->m, t->n, t->k};
  int64_t span = dtype_size(x->type), bytes = span;
  for (int axis = 0; axis < MATRICES; axis++) {
    if (x->steps[axis] < 0) return 0;
    span += (extents[axis] - 1) * x->steps[axis];
    if (x->steps[axis] > 0) bytes *= extents[axis];
  }
  if (span / 2 > bytes) return 0;
  if (t->of->addressing == WEFT_BY_POINTERS) return span + WEFT_CACHE_LINE - 1;
  return x->steps[MATRICES] < span ? 0 : min_i64(x->steps[MATRICES], span + WEFT_CACHE_LINE - 1);
}

/* Points R_AHEAD at the matrices that are `ahead` on. */
static void look_ahead(weft_tiler *t, int64_t ahead, int64_t together) {
  weft_builder *b = &t->builder;
  for (int o = 0; o < OPERANDS; o++) {
    const weft_operand *x = &t->operands[o];
    t->ahead[o] = o == C && t->variant.memory.streams_c ? 0 : together * prefetched_bytes(t, x);
    if (t->ahead[o] > 0 && t->of->addressing == WEFT_BY_POINTERS) {
      EMIT(b, OP_FETCH, .to = R_AHEAD + o, .bytes = 8, .base = R_ARRAYS + x->pointer - R_A,
           .offset = 8 * ahead);
    } else if (t->ahead[o] > 0) {
      EMIT(b, OP_OFFSET, .to = R_AHEAD + o, .base = x->pointer,
           .offset = ahead * x->steps[MATRICES]);
    }
  }
}

/* A loop through as much of the batch as the variant can take. */
static void write_batch(weft_tiler *t) {
  weft_builder *b = &t->builder;
  const weft_variant *v = &t->variant;
  const bool by_pointers = t->of->addressing == WEFT_BY_POINTERS;
  const int64_t together = (int64_t)v->matrices * v->along;
  const int64_t ahead =
      v->memory.distance
          ? max_i64((int64_t)(v->memory.distance * 1024 / weft_bytes_of(t->of)), together)
          : 0;
  const weft_loop loop = weft_begin_loop_on(b, R_COUNT, together, by_pointers ? ahead : 0);
  for (int o = 0; by_pointers && o < OPERANDS; o++)
    EMIT(b, OP_FETCH, .to = R_A + o, .bytes = 8, .base = R_ARRAYS + o);
  if (ahead) look_ahead(t, ahead, together);
  write_products(t);
  for (int o = 0; o < OPERANDS; o++) {
    b->pending[R_AHEAD + o] = 0;
    if (by_pointers) b->pending[R_A + o] = 0, weft_move(b, R_ARRAYS + o, 8);
  }
  if (!by_pointers) weft_move_along(t, MATRICES, together);
  weft_end_loop(b, &loop);
}

/* A row's tiles share the prefetching, and the first tile reads all of the row, so it must lead by
   that much more. */
void weft_look_past_row(weft_tiler *t) {
  weft_builder *b = &t->builder;
  const weft_variant *v = &t->variant;
  const bool is_one_tile =
      t->m <= (int64_t)v->down * v->rows && t->n <= (int64_t)v->across[0] * v->columns;
  for (int o = A; o <= B; o++) {
    const weft_operand *x = &t->operands[o];
    t->ahead[o] = weft_is_looked_up(t, o) || !v->memory.distance ? 0 : prefetched_bytes(t, x);
    if (t->ahead[o] == 0) continue;
    EMIT(b, OP_FETCH, .to = R_AHEAD + o, .bytes = 4, .base = R_STARTS);
    EMIT(b, OP_INDEX, .to = R_AHEAD + o, .x = x->pointer, .y = R_AHEAD + o,
         .number = x->steps[MATRICES]);
    const int64_t lead = is_one_tile ? 0 : t->of->terms.usual * t->ahead[o];
    EMIT(b, OP_OFFSET, .to = R_AHEAD + o, .base = R_AHEAD + o,
         .offset = v->memory.distance * INT64_C(1024) + lead);
  }
}

/* A loop through rows that are found by indices, one at a time. */
static void write_rows(weft_tiler *t) {
  weft_builder *b = &t->builder;
  const weft_loop loop = weft_begin_loop_on(b, R_COUNT, 1, 0);
  weft_look_past_row(t);
  write_products(t);
  b->pending[R_AHEAD + A] = b->pending[R_AHEAD + B] = 0;
  weft_move(b, R_C, t->of->step.c);
  weft_move(b, R_STARTS, sizeof(int32_t));
  weft_end_loop(b, &loop);
}

/* Makes the variant for what write_batch() has left of the batch. False if nothing is left. */
static bool take_fewer(const weft_descriptor *d, weft_variant *v) {
  const bool has_rest =
      v->along > 1 || v->matrices > 1 || (v->memory.distance && d->addressing == WEFT_BY_POINTERS);
  if (v->along == 1) v->matrices = weft_is_interleaved(d) && v->matrices > 1 ? v->matrices / 2 : 1;
  v->along = 1;
  v->memory = (weft_memory_use){0};
  return has_rest;
}

static void write_kernel(weft_tiler *t, const weft_descriptor *d, weft_variant v, int uses) {
  weft_builder *b = &t->builder;
  EMIT(b, OP_ENTER, .number = uses);
  if (v.packs)
    EMIT(b, OP_FETCH, .to = R_PACKED, .bytes = 8, .base = R_EPILOGUE,
         .offset = offsetof(weft_gemm_epilogue, workspace));
  if (d->addressing == WEFT_BY_INDICES) weft_start_tiler(t, d, &v), weft_enter_terms(t);
  for (int o = 0; d->addressing == WEFT_BY_POINTERS && o < OPERANDS; o++)
    EMIT(b, OP_OFFSET, .to = R_ARRAYS + o, .base = R_A + o);
  do {
    weft_start_tiler(t, d, &v);
    b->stream_bytes = v.memory.streams_c ? v.width : 0;
    (d->addressing == WEFT_ALONE        ? write_products
     : t->open_rows > 1                 ? weft_write_open_rows
     : d->addressing == WEFT_BY_INDICES ? write_rows
                                        : write_batch)(t);
  } while (take_fewer(d, &v));
  EMIT(b, OP_LEAVE, .number = uses);
}

bool weft_generate(const weft_encoder *encoder, const weft_descriptor *d,
                   const weft_variant *variant, weft_generated *result) {
  const bool has_spares = variant->memory.distance || d->addressing == WEFT_BY_POINTERS ||
                          d->addressing == WEFT_BY_INDICES;
  const int uses = (has_spares ? USES_SPARES : 0) | (variant->memory.streams_c ? USES_STREAMS : 0);
  weft_tiler t;
  weft_start_builder(&t.builder, encoder, result);
  write_kernel(&t, d, *variant, uses);
  if (t.builder.has_merged && encoder->prepares_merges) {
    weft_start_builder(&t.builder, encoder, result);
    write_kernel(&t, d, *variant, uses | USES_MERGES);
  }
  result->code_bytes = t.builder.out.size;
  return !t.builder.failed;
}
