/* A tile's loop along k. Each step multiplies a few vectors of A by a few of B. A complex A is
   multiplied as it lies, in (real, imaginary) pairs, by B's two parts in turn. */
#include "backends/host/gemm/generator/tile.h"

enum { MOST_UNROLLED_FMAS = 192 }; /* more would crowd the cache of decoded instructions */

static weft_spot spot_in(const weft_tile *x, int down, int across, int step, int along) {
  weft_spot spot = {.at = {down, across, step, along}};
  memcpy(spot.extents, x->extents, sizeof spot.extents);
  return spot;
}

/* Whether the FMA itself repeats an element of B. */
static bool is_by_lane(const weft_tiler *t) {
  return t->builder.encoder->broadcasts_lanes && t->variant.columns * t->variant.matrices == 1 &&
         !dtype_is_half(t->of->input);
}

/* Vector i of A or B for the step at `spot`. B's count through its parts, then across. */
static weft_words input(weft_tiler *t, int operand, weft_spot spot, int i) {
  if (operand == A) {
    spot.at[ROWS] += i;
    return weft_words_at(t, A, &spot, WHOLE);
  }
  spot.at[COLUMNS] = i / t->parts;
  weft_words w = weft_words_at(t, B, &spot, i % t->parts);
  if (is_by_lane(t)) w.count = t->real_bytes / 4;
  return w;
}

/* `count` vectors of A from `spot` down. The side with fewer vectors waits in registers while the
   other goes past, and a vector that is used only once is read by its FMA. */
static void multiply_step(weft_tile *x, weft_spot spot, int count) {
  weft_tiler *t = x->tiler;
  weft_builder *b = &t->builder;
  const int counts[] = {count, x->across * t->parts};
  const int held = counts[A] <= counts[B] ? A : B, passing = A + B - held;
  /* A lone factor is kept for A's next vector. More would push out what a transposition shares. */
  const bool keeps_b = count < x->down && counts[B] == 1;
  const bool fetches = counts[held] > 1 || keeps_b || !b->encoder->reads_memory;
  int waiting[MOST_REGISTERS], i[2], r[2];
  for (int h = 0; h < counts[held]; h++) {
    const weft_words w = input(t, held, spot, h);
    waiting[h] = weft_fetch(b, &w);
  }
  for (i[passing] = 0; i[passing] < counts[passing]; i[passing]++) {
    const weft_words w = input(t, passing, spot, i[passing]);
    r[passing] = !fetches ? IN_MEMORY : (keeps_b ? weft_fetch_kept : weft_fetch)(b, &w);
    for (i[held] = 0; i[held] < counts[held]; i[held]++) {
      const int vector = i[B] / t->parts * x->down + spot.at[ROWS] + i[A];
      const weft_sum *sum = &x->sums[vector * t->variant.along + spot.at[MATRICES]];
      weft_instruction fma = {OP_FMA, weft_width_at(t, &sum->spot), sum->parts[i[B] % t->parts],
                              .bytes = t->real_bytes, .number = is_by_lane(t)};
      fma.x = r[held] = waiting[i[held]];
      if (fetches) {
        fma.x = r[A], fma.y = r[B];
        weft_emit(b, fma);
      } else {
        weft_emit_with(b, fma, &w);
      }
    }
    if (fetches) weft_release(b, r[passing]);
  }
  for (int h = 0; h < counts[held]; h++) weft_release(b, waiting[h]);
}

static weft_operand packed_operand(const weft_tile *x) {
  const weft_variant *v = &x->tiler->variant;
  return (weft_operand){R_PACKED, WEFT_F32, x->tiler->operands[A].conjugated,
                        .steps[DEPTH] = (int64_t)x->down * v->along * v->width};
}

static void pack_step(weft_tile *x, weft_spot spot, int count) {
  weft_tiler *t = x->tiler;
  const weft_operand original = t->operands[A];
  for (int i = 0; i < count; i++) {
    const weft_words from = input(t, A, spot, i);
    t->operands[A] = packed_operand(x);
    const weft_words to = input(t, A, spot, i);
    t->operands[A] = original;
    const int r = weft_fetch(&t->builder, &from);
    weft_store(&t->builder, &to, r);
    weft_release(&t->builder, r);
  }
}

/* Writes `steps` steps with their share of the prefetches spread among them, and moves past. */
void weft_write_steps(weft_tile *x, int steps) {
  weft_tiler *t = x->tiler;
  weft_builder *b = &t->builder;
  const bool packs = x->across == 0;
  const int together = t->variant.by_vectors && t->operands[A].pointer != R_PACKED ? 1 : x->down;
  const int passes = x->down / together * t->variant.along;
  int64_t share[OPERANDS], asked[OPERANDS] = {0}, written = 0;
  for (int o = 0; o < OPERANDS; o++)
    share[o] = packs ? 0 : divide_up(t->ahead[o] * steps, t->tiles * t->k);
  x->extents[DEPTH] = steps;
  for (int first = 0; first < steps; first += QUAD) {
    for (int pass = 0; pass < passes; pass++) {
      for (int step = first; step < min_i64(first + QUAD, steps); step++) {
        const weft_spot spot =
            spot_in(x, pass * together % x->down, 0, step, pass * together / x->down);
        (packs ? pack_step : multiply_step)(x, spot, together);
        written++;
        for (int o = 0; o < OPERANDS; o++) {
          for (; asked[o] * passes * steps < share[o] * written; asked[o] += WEFT_CACHE_LINE)
            EMIT(b, OP_PREFETCH, .base = R_AHEAD + o, .offset = asked[o],
                 .number = t->variant.memory.level);
        }
      }
    }
  }
  for (int o = 0; o < OPERANDS; o++) weft_move(b, R_AHEAD + o, share[o]);
  if (packs) weft_move(b, R_PACKED, steps * packed_operand(x).steps[DEPTH]);
  weft_move_along(t, DEPTH, steps);
}

void weft_write_depth(weft_tile *x) {
  weft_tiler *t = x->tiler;
  const weft_variant *v = &t->variant;
  const int64_t fmas = t->k * x->down * max_i64(x->across, 2) * t->parts * v->along;
  int64_t quads = fmas <= MOST_UNROLLED_FMAS && t->k <= MOST_REGISTERS ? 0 : t->k / QUAD;
  /* Fewer than four steps could not share their loads. */
  const bool shares = v->by_vectors || v->columns > 1 || dtype_is_half(t->of->input);
  if (quads > 0 && shares && t->k % QUAD != 0) quads--;
  if (quads > 0) {
    const weft_loop loop = weft_begin_loop(&t->builder, quads);
    weft_write_steps(x, QUAD);
    weft_end_loop(&t->builder, &loop);
  }
  if (t->k > quads * QUAD) weft_write_steps(x, (int)(t->k - quads * QUAD));
  weft_move_along(t, DEPTH, -t->k);
}

static void prefetch_c(weft_tiler *t, int rows, int columns) {
  const int64_t *steps = t->operands[C].steps, last = (rows - 1) * steps[ROWS];
  for (int j = 0; j < columns && steps[ROWS] <= WEFT_CACHE_LINE / 4; j++) {
    for (int64_t at = 0; at < last + WEFT_CACHE_LINE; at += WEFT_CACHE_LINE) {
      EMIT(&t->builder, OP_PREFETCH, .base = R_C, .offset = j * steps[COLUMNS] + min_i64(at, last),
           .number = WEFT_LEVEL1);
    }
  }
}

void weft_write_packing(weft_tiler *t, int rows) {
  const weft_variant *v = &t->variant;
  weft_tile x = {t, {rows, 1, 0, v->matrices * v->along}, .down = (int)divide_up(rows, v->rows)};
  weft_write_depth(&x);
  t->operands[A] = packed_operand(&x);
  weft_move(&t->builder, R_PACKED, -t->k * t->operands[A].steps[DEPTH]);
}

bool weft_start_tile(weft_tiler *t, int rows, int columns, weft_tile *x) {
  const weft_variant *v = &t->variant;
  weft_builder *b = &t->builder;
  *x = (weft_tile){t,
                   {rows, columns, 0, v->matrices * v->along},
                   (int)divide_up(rows, v->rows),
                   .across = (int)divide_up(columns, v->columns)};
  x->count = x->down * x->across * v->along;
  b->failed |= x->count * t->parts * t->open_rows >= b->encoder->registers;
  if (b->failed) return false;
  if (v->memory.prefetches_c) prefetch_c(t, rows, columns);
  for (int i = 0; i < x->count; i++) {
    x->sums[i].spot = spot_in(x, i / v->along % x->down, i / v->along / x->down, 0, i % v->along);
    for (int part = 0; part < t->parts; part++) x->sums[i].parts[part] = weft_take(b);
  }
  weft_clear_sums(x);
  return true;
}

void weft_clear_sums(weft_tile *x) {
  for (int i = 0; i < x->count; i++) {
    for (int part = 0; part < x->tiler->parts; part++)
      EMIT(&x->tiler->builder, OP_ZERO, 16, .to = x->sums[i].parts[part]);
  }
}

static void set_users(weft_tile *x, int users) {
  for (int i = 0; i < x->count; i++) {
    for (int part = 0; part < x->tiler->parts; part++) {
      weft_register *r = &x->tiler->builder.registers[x->sums[i].parts[part]];
      r->users = users, r->kept = 0;
    }
  }
}

void weft_retake_sums(weft_tile *x) { set_users(x, 1); }
void weft_release_sums(weft_tile *x) { set_users(x, 0); }
