/* A tile whose sums run through a row of terms, which indices find. A row with few sums would wait
   on their latency, so several may be open at once. They take a term each in turn, and as one ends
   the next row takes its place. */
#include "backends/host/gemm/generator/tile.h"
#include "blas/sparse/indices.h"

enum { MOST_PREFETCHES = 40 /* for one term's matrix; more cost more than they save */ };

/* R_AHEAD + o has operand o's list of indices if it is looked up, or else where to prefetch. */
enum { R_LISTS = R_PACKED };
/* A row that is one tile needs only the first loop's register. */
static const int term_registers[WEFT_MOST_OPEN_ROWS] = {R_STARTS + 1, R_LOOP + 2, R_LOOP + 1};
static const int input_registers[] = {[A] = R_STARTS + 2, [B] = R_STARTS + 5};

typedef struct {
  weft_tiler *tiler;
  weft_builder *builder;
  weft_tile tiles[WEFT_MOST_OPEN_ROWS];
  int origins[2]; /* the registers that point at this tile's part of matrix 0 of A and of B */
} rows;

/* Which of a weft_term_lists' two operands this is. */
static int given(const weft_tiler *t, int operand) {
  return t->variant.turned ? !operand : operand;
}

bool weft_is_looked_up(const weft_tiler *t, int operand) {
  return t->of->terms.looked_up >> given(t, operand) & 1;
}

void weft_enter_terms(weft_tiler *t) {
  weft_builder *b = &t->builder;
  EMIT(b, OP_OFFSET, .to = R_STARTS, .base = R_A);
  EMIT(b, OP_OFFSET, .to = R_LISTS, .base = R_B);
  for (int o = A; o <= B; o++) {
    if (!weft_is_looked_up(t, o)) continue;
    EMIT(b, OP_FETCH, .to = R_AHEAD + o, .bytes = 8, .base = R_LISTS,
         .offset = (int64_t)offsetof(weft_term_lists, indices) + INT64_C(8) * given(t, o));
  }
  for (int o = A; o <= B; o++)
    EMIT(b, OP_FETCH, .to = R_A + o, .bytes = 8, .base = R_LISTS, .offset = INT64_C(8) * o);
}

/* Points the operand's input register at the matrix of the term that is `ahead` of this row's. */
static void find_matrix(rows *x, int row, int operand, int64_t ahead) {
  const int own = input_registers[operand];
  int index = term_registers[row];
  if (weft_is_looked_up(x->tiler, operand)) {
    EMIT(x->builder, OP_LOOK_UP, .to = own, .y = index, .base = R_AHEAD + operand,
         .offset = 4 * ahead);
    index = own;
  }
  EMIT(x->builder, OP_INDEX, .to = own, .x = x->origins[operand], .y = index,
       .number = x->tiler->operands[operand].steps[MATRICES]);
  x->builder->pending[own] = x->builder->pending[x->origins[operand]];
}

/* Asks for this tile's part of a later term's matrix, which the hardware cannot foresee. */
static void prefetch_matrix(rows *x, int row, int operand) {
  const weft_tiler *t = x->tiler;
  const weft_operand *in = &t->operands[operand];
  int64_t extents[] = {x->tiles[row].extents[operand], t->k};
  int64_t steps[] = {in->steps[operand], in->steps[DEPTH]};
  const int inner = extents[0] == 1 || (extents[1] > 1 && steps[1] < steps[0]), outer = !inner;
  int64_t span = (extents[inner] - 1) * steps[inner] + dtype_size(in->type);
  if (steps[outer] < span + WEFT_CACHE_LINE)
    span += (extents[outer] - 1) * steps[outer], extents[outer] = 1;
  if (min_i64(steps[0], steps[1]) < 0 ||
      extents[outer] * (1 + divide_up(span, WEFT_CACHE_LINE)) > MOST_PREFETCHES)
    return;
  const int64_t terms = (int64_t)(t->variant.memory.distance * 1024 / weft_bytes_of(t->of));
  find_matrix(x, row, operand, min_i64(max_i64(terms, 2), WEFT_INDEX_SLACK));
  for (int64_t line = 0; line < extents[outer]; line++) {
    for (int64_t at = 0; at < span + WEFT_CACHE_LINE - 1; at += WEFT_CACHE_LINE) {
      EMIT(x->builder, OP_PREFETCH, .base = input_registers[operand],
           .offset = line * steps[outer] + min_i64(at, span - 1), .number = WEFT_LEVEL1);
    }
  }
}

static void begin_term(rows *x, int row) {
  for (int o = A; o <= B; o++) {
    if (x->tiler->variant.memory.follows_indices && weft_is_looked_up(x->tiler, o))
      prefetch_matrix(x, row, o);
    find_matrix(x, row, o, 0);
    x->tiler->operands[o].pointer = input_registers[o];
  }
}

static void end_term(rows *x) {
  for (int o = A; o <= B; o++) {
    x->builder->pending[input_registers[o]] = 0;
    x->tiler->operands[o].pointer = x->origins[o];
  }
}

static int spare_counter(const rows *x) { return R_LOOP + x->builder->depth; }

/* An instruction on the register `to`, and on a field of an open row. */
#define ON_ROW(operation, r, row, field)         \
  ((weft_instruction){                           \
      operation, .to = (r), .bytes = 8, R_LISTS, \
      (int64_t)(offsetof(weft_term_lists, open[0].field) + (row) * sizeof(weft_open_row))})

static weft_instruction if_terms(weft_operation operation, int row) {
  return ON_ROW(operation, term_registers[row], row, starts[1]);
}

/* Opens the row that R_STARTS and R_C point at. */
static void open_row(rows *x, int row) {
  weft_builder *b = x->builder;
  EMIT(b, OP_FETCH, .to = term_registers[row], .bytes = 4, .base = R_STARTS);
  EMIT(b, OP_FETCH, .to = spare_counter(x), .bytes = 8, .base = R_STARTS);
  weft_emit(b, ON_ROW(OP_PUT, spare_counter(x), row, starts));
  if (!x->tiler->of->terms.are_deep) return;
  EMIT(b, OP_SET, .to = spare_counter(x), .number = WEFT_GEMM_DEPTH);
  weft_emit(b, ON_ROW(OP_PUT, spare_counter(x), row, room));
}

static void store_sums(rows *x, int row, weft_factor_kind beta) {
  weft_tiler *t = x->tiler;
  if (t->open_rows > 1) {
    weft_emit(x->builder, ON_ROW(OP_FETCH, spare_counter(x), row, c));
    t->operands[C].pointer = spare_counter(x);
  }
  weft_write_results(&x->tiles[row], beta);
  weft_retake_sums(&x->tiles[row]);
  t->operands[C].pointer = R_C;
}

/* Adds the row's sums to C. Only a row's first sums meet beta, and they are the first unless more
   terms have been finished than fit before a cut. */
static void write_results(rows *x, int row) {
  const weft_descriptor *d = x->tiler->of;
  weft_builder *b = x->builder;
  const bool may_be_later = d->terms.are_deep && d->beta != WEFT_FACTOR_ONE;
  weft_jump done;
  if (may_be_later) {
    EMIT(b, OP_OFFSET, .to = spare_counter(x), .base = term_registers[row],
         .offset = -1 - WEFT_GEMM_DEPTH / x->tiler->k);
    const weft_jump is_first =
        weft_jump_ahead(b, ON_ROW(OP_GO_IF_LESS, spare_counter(x), row, starts[0]));
    store_sums(x, row, WEFT_FACTOR_ONE);
    done = weft_jump_ahead(b, (weft_instruction){.operation = OP_GO});
    weft_land(b, &is_first);
  }
  store_sums(x, row, d->beta);
  if (may_be_later) weft_land(b, &done);
}

static void write_cut(rows *x, int row) {
  write_results(x, row);
  weft_clear_sums(&x->tiles[row]);
}

/* As many as the spare counter says. */
static void write_single_steps(rows *x, int row) {
  const weft_loop loop = weft_begin_loop_on(x->builder, spare_counter(x), 1, 0);
  weft_write_steps(&x->tiles[row], 1);
  weft_end_loop(x->builder, &loop);
}

/* The spare counter is negative, by the steps of this term that come after the cut. */
static void write_cut_term(rows *x, int row) {
  weft_builder *b = x->builder;
  const int spare = spare_counter(x), other = input_registers[A];
  EMIT(b, OP_INDEX, .to = other, .x = spare, .y = spare, .number = -2);
  weft_emit(b, ON_ROW(OP_PUT, other, row, after_cut));
  EMIT(b, OP_OFFSET, .to = other, .base = spare, .offset = WEFT_GEMM_DEPTH);
  weft_emit(b, ON_ROW(OP_PUT, other, row, room));
  EMIT(b, OP_OFFSET, .to = spare, .base = spare, .offset = x->tiler->k);
  begin_term(x, row);
  write_single_steps(x, row);
  write_cut(x, row);
  weft_emit(b, ON_ROW(OP_FETCH, spare, row, after_cut));
  write_single_steps(x, row);
  end_term(x);
}

/* The row's next term, which it has. */
static void write_term(rows *x, int row) {
  weft_builder *b = x->builder;
  const int64_t k = x->tiler->k;
  const int spare = spare_counter(x);
  const bool may_cut = x->tiler->of->terms.are_deep, splits = may_cut && WEFT_GEMM_DEPTH % k != 0;
  weft_jump done;
  if (may_cut) {
    weft_emit(b, ON_ROW(OP_FETCH, spare, row, room));
    const weft_jump fits =
        weft_jump_ahead(b, (weft_instruction){OP_COUNT_DOWN, .to = spare, .number = k});
    (splits ? write_cut_term : write_cut)(x, row);
    if (splits) done = weft_jump_ahead(b, (weft_instruction){.operation = OP_GO});
    if (!splits) EMIT(b, OP_SET, .to = spare, .number = WEFT_GEMM_DEPTH - k);
    weft_land(b, &fits);
    weft_emit(b, ON_ROW(OP_PUT, spare, row, room));
  }
  begin_term(x, row);
  weft_write_depth(&x->tiles[row]);
  end_term(x);
  if (splits) weft_land(b, &done);
  EMIT(b, OP_OFFSET, .to = term_registers[row], .base = term_registers[row], .offset = 1);
}

/* Takes the row to its end, and releases the registers of its sums. */
static void finish_row(rows *x, int row) {
  const weft_jump top = weft_mark(x->builder);
  write_term(x, row);
  weft_jump_back(x->builder, &top, if_terms(OP_GO_IF_LESS, row));
  write_results(x, row);
  weft_release_sums(&x->tiles[row]);
}

static rows rows_of(weft_tiler *t) {
  return (rows){t, &t->builder, .origins = {t->operands[A].pointer, t->operands[B].pointer}};
}

void weft_write_terms(weft_tiler *t, int tile_rows, int columns) {
  rows x = rows_of(t);
  if (!weft_start_tile(t, tile_rows, columns, &x.tiles[0])) return;
  open_row(&x, 0);
  finish_row(&x, 0);
}

static void open_next_row(rows *x, int row) {
  weft_look_past_row(x->tiler);
  open_row(x, row);
  weft_emit(x->builder, ON_ROW(OP_PUT, R_C, row, c));
  weft_move(x->builder, R_C, x->tiler->of->step.c);
  weft_move(x->builder, R_STARTS, sizeof(int32_t));
  weft_settle(x->builder);
}

void weft_write_open_rows(weft_tiler *t) {
  weft_builder *b = &t->builder;
  rows x = rows_of(t);
  const int count = t->open_rows < WEFT_MOST_OPEN_ROWS ? t->open_rows : WEFT_MOST_OPEN_ROWS;
  t->tiles = 1;
  const weft_jump too_few =
      weft_jump_ahead(b, (weft_instruction){OP_SKIP, .to = R_COUNT, .number = count});
  for (int row = 0; row < count; row++) {
    if (!weft_start_tile(t, (int)t->m, (int)t->n, &x.tiles[row])) return;
    open_next_row(&x, row);
  }
  const weft_jump top = weft_mark(b);
  weft_jump none_left[WEFT_MOST_OPEN_ROWS];
  for (int row = 0; row < count; row++) {
    write_term(&x, row);
    weft_settle(b);
    weft_jump goes_on;
    if (row == count - 1) weft_jump_back(b, &top, if_terms(OP_GO_IF_LESS, row));
    if (row < count - 1) goes_on = weft_jump_ahead(b, if_terms(OP_GO_IF_LESS, row));
    write_cut(&x, row);
    none_left[row] = weft_jump_ahead(b, (weft_instruction){OP_SKIP, .to = R_COUNT, .number = 1});
    open_next_row(&x, row);
    if (row < count - 1) weft_land(b, &goes_on);
  }
  weft_jump_back(b, &top, (weft_instruction){.operation = OP_GO});
  for (int row = 0; row < count; row++) weft_land(b, &none_left[row]);
  for (int row = 0; row < count; row++) {
    const weft_jump has_ended = weft_jump_ahead(b, if_terms(OP_GO_UNLESS_LESS, row));
    finish_row(&x, row);
    weft_land(b, &has_ended);
  }
  EMIT(b, OP_OFFSET, .to = R_COUNT, .base = R_COUNT, .offset = 1 - count);
  weft_land(b, &too_few);
  EMIT(b, OP_OFFSET, .to = R_COUNT, .base = R_COUNT, .offset = count);
}
