/* A tile whose sums run through a row of terms, which indices find. Two rows may go through their
   terms together, so that a tile with few sums does not wait on their latency. */
#include "backends/host/gemm/generator/tile.h"
#include "blas/sparse/indices.h"

enum {
  MOST_ROWS = 2,
  MOST_PREFETCHES = 40 /* for one term's matrix; more cost more than they save */
};

/* R_AHEAD + o has operand o's list of indices if it is looked up, and otherwise where to prefetch.
 */
enum { R_ROOM = R_PACKED /* steps before the next cut */, R_SECOND_TERM = R_LOOP + 2 };
static const int term_registers[MOST_ROWS] = {R_STARTS + 1, R_SECOND_TERM};
static const int input_registers[] = {[A] = R_STARTS + 2, [B] = R_STARTS + 5};

typedef struct {
  weft_tiler *tiler;
  weft_builder *builder;
  weft_tile tiles[MOST_ROWS];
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
  for (int o = A; o <= B; o++) {
    if (!weft_is_looked_up(t, o)) continue;
    EMIT(b, OP_FETCH, .to = R_AHEAD + o, .bytes = 8, .base = R_B,
         .offset = (int64_t)offsetof(weft_term_lists, indices) + INT64_C(8) * given(t, o));
  }
  for (int o = A; o <= B; o++) /* R_B last, since it is the base */
    EMIT(b, OP_FETCH, .to = R_A + o, .bytes = 8, .base = R_B, .offset = INT64_C(8) * o);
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
  const int64_t rest_of_rows = (int64_t)(t->lockstep - 1) * t->of->terms.usual;
  find_matrix(x, row, operand, min_i64(max_i64(terms, 2) + rest_of_rows, WEFT_INDEX_SLACK));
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

/* A jump that compares `counter` with starts[row]. */
static weft_instruction against_start(weft_operation operation, int counter, int row) {
  return (weft_instruction){operation, .to = counter, .base = R_STARTS, .offset = INT64_C(4) * row};
}

/* Adds the row's sums to C, and releases their registers. Only a row's first sums meet beta, and
   they are the first unless more terms have been finished than fit before a cut. */
static void write_results(rows *x, int row) {
  weft_tiler *t = x->tiler;
  weft_builder *b = x->builder;
  weft_tile *tile = &x->tiles[row];
  weft_move(b, R_C, row * t->of->step.c);
  if (!t->of->terms.are_deep || t->of->beta == WEFT_FACTOR_ONE) {
    weft_write_results(tile, t->of->beta);
  } else {
    EMIT(b, OP_OFFSET, .to = spare_counter(x), .base = term_registers[row],
         .offset = -1 - WEFT_GEMM_DEPTH / t->k);
    const weft_jump is_first =
        weft_jump_ahead(b, against_start(OP_GO_IF_LESS, spare_counter(x), row));
    weft_write_results(tile, WEFT_FACTOR_ONE);
    const weft_jump done = weft_jump_ahead(b, (weft_instruction){.operation = OP_GO});
    weft_land(b, &is_first);
    weft_retake_sums(tile);
    weft_write_results(tile, t->of->beta);
    weft_land(b, &done);
  }
  weft_move(b, R_C, -row * t->of->step.c);
}

static void write_cut(rows *x, int row) {
  write_results(x, row);
  weft_retake_sums(&x->tiles[row]);
  weft_clear_sums(&x->tiles[row]);
}

/* As many as the spare counter says. */
static void write_single_steps(rows *x, int row) {
  const weft_loop loop = weft_begin_loop_on(x->builder, spare_counter(x), 1, 0);
  weft_write_steps(&x->tiles[row], 1);
  weft_end_loop(x->builder, &loop);
}

/* R_ROOM is negative, by the steps of this term that come after the cut. */
static void write_cut_term(rows *x, int row) {
  begin_term(x, row);
  EMIT(x->builder, OP_OFFSET, .to = spare_counter(x), .base = R_ROOM, .offset = x->tiler->k);
  write_single_steps(x, row);
  write_cut(x, row);
  EMIT(x->builder, OP_INDEX, .to = spare_counter(x), .x = R_ROOM, .y = R_ROOM, .number = -2);
  write_single_steps(x, row);
  end_term(x);
}

/* The next term of each row from `first` to `last`. */
static void write_term(rows *x, int first, int last) {
  weft_builder *b = x->builder;
  const int64_t k = x->tiler->k;
  const bool may_cut = x->tiler->of->terms.are_deep, splits = may_cut && WEFT_GEMM_DEPTH % k != 0;
  weft_jump done;
  if (may_cut) {
    const weft_jump fits =
        weft_jump_ahead(b, (weft_instruction){OP_COUNT_DOWN, .to = R_ROOM, .number = k});
    for (int row = first; row <= last; row++) (splits ? write_cut_term : write_cut)(x, row);
    EMIT(b, OP_OFFSET, .to = R_ROOM, .base = R_ROOM, .offset = WEFT_GEMM_DEPTH);
    if (splits) done = weft_jump_ahead(b, (weft_instruction){.operation = OP_GO});
    weft_land(b, &fits);
  }
  for (int row = first; row <= last; row++) {
    begin_term(x, row);
    weft_write_depth(&x->tiles[row]);
    end_term(x);
  }
  if (splits) weft_land(b, &done);
  for (int row = first; row <= last; row++)
    EMIT(b, OP_OFFSET, .to = term_registers[row], .base = term_registers[row], .offset = 1);
}

static weft_instruction if_row(weft_operation operation, int row) {
  return against_start(operation, term_registers[row], row + 1);
}

/* Until either row has no term left. Each has one to start with. */
static void write_term_loop(rows *x, int first, int last) {
  const weft_jump top = weft_mark(x->builder);
  weft_jump ended;
  write_term(x, first, last);
  if (first < last) ended = weft_jump_ahead(x->builder, if_row(OP_GO_UNLESS_LESS, first));
  weft_jump_back(x->builder, &top, if_row(OP_GO_IF_LESS, last));
  if (first < last) weft_land(x->builder, &ended);
}

void weft_write_terms(weft_tiler *t, int tile_rows, int columns) {
  weft_builder *b = &t->builder;
  rows x = {t, b, .origins = {t->operands[A].pointer, t->operands[B].pointer}};
  const int last = t->lockstep - 1;
  b->failed |= last > 0 && spare_counter(&x) == R_SECOND_TERM;
  for (int row = 0; row <= last; row++) {
    if (!weft_start_tile(t, tile_rows, columns, &x.tiles[row])) return;
    EMIT(b, OP_FETCH, .to = term_registers[row], .bytes = 4, .base = R_STARTS,
         .offset = INT64_C(4) * row);
  }
  if (t->of->terms.are_deep) EMIT(b, OP_SET, .to = R_ROOM, .number = WEFT_GEMM_DEPTH);
  write_term_loop(&x, 0, last);
  for (int row = 0; row <= last; row++) {
    if (last > 0) { /* At most one row has terms left, so both can use R_ROOM. */
      const weft_jump ended = weft_jump_ahead(b, if_row(OP_GO_UNLESS_LESS, row));
      write_term_loop(&x, row, row);
      weft_land(b, &ended);
    }
    write_results(&x, row);
  }
}
