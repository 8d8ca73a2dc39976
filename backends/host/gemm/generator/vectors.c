/* Moving any words between memory and a vector register, in few instructions. A ragged edge, a
   transposed operand, several matrices to a register and a 16-bit type are all just lists of words
   here. */
#include "backends/host/gemm/generator/builder.h"

enum { NONE = -1, PIECE = 4 /* words */, ALL_KEPT = 0xF };

static int stored_bytes(const weft_words *w) { return dtype_is_half(w->type) ? 2 : 4; }

static bool is_run(const weft_words *w, int first, int count) {
  const int bytes = stored_bytes(w);
  for (int i = first + 1; i < first + count; i++) {
    if (w->offsets[i] != w->offsets[i - 1] + bytes) return false;
  }
  return true;
}

static bool is_in_runs_of(const weft_words *w, int length) {
  for (int first = 0; first < w->count; first += length) {
    if (!is_run(w, first, length)) return false;
  }
  return true;
}

static bool agree(const int32_t *x, const int32_t *y, int count) {
  for (int i = 0; i < count; i++) {
    if (x[i] != y[i]) return false;
  }
  return true;
}

/* The least power of two after which the words repeat. */
static int period_of(const weft_words *w) {
  int period = w->count;
  while (period > 1 && agree(w->offsets, w->offsets + period / 2, period / 2)) period /= 2;
  return period;
}

static bool are_same(const weft_words *x, const weft_words *y) {
  return x->base == y->base && x->count == y->count && agree(x->offsets, y->offsets, x->count);
}

/* Where among `count` words from `first` the one at `offset` is, or NONE. */
static int find(const weft_words *w, int first, int count, int32_t offset) {
  for (int i = 0; i < count; i++) {
    if (w->offsets[first + i] == offset) return i;
  }
  return NONE;
}

/* Sets `count` words of `source`, from `first`, to word i of w and its neighbours in memory. They
   are aligned within their run, so that the next steps along k come to the same ones. */
static void surround(const weft_words *w, int i, weft_words *source, int first, int count) {
  const int length = (int)min_i64(w->run, count);
  const int start = (int)min_i64(w->places[i] & -count, w->run - length);
  for (int j = 0; j < count; j++) {
    const int place = start + weft_spread(j, count, length);
    source->places[first + j] = place;
    source->offsets[first + j] = w->offsets[i] + (place - w->places[i]) * stored_bytes(w);
  }
}

static int load(weft_builder *b, const weft_words *w, int bytes, int width) {
  const int r = weft_take(b);
  EMIT(b, OP_LOAD, width, r, .bytes = bytes, .base = w->base, .offset = w->offsets[0]);
  return r;
}

/* Releases x and y, whose registers the result may have. */
static int combine(weft_builder *b, weft_instruction in) {
  weft_release(b, in.x), weft_release(b, in.y);
  in.to = weft_take(b);
  weft_emit(b, in);
  return in.to;
}

/* NOLINTBEGIN(misc-no-recursion): each call is for shorter repeats or longer runs of words */

/* Each half of a piece comes from 16 bytes of memory or, as the second stage of a transposition,
   from two places of 8. */
static int by_shuffle(weft_builder *b, const weft_words *w) {
  weft_words sources[2] = {*w, *w};
  int chosen[PIECE] = {0};
  for (int i = 0; i < w->count; i += 2) {
    weft_words *source = &sources[i / 2 % 2];
    const int piece = i & -PIECE;
    surround(w, i, source, piece, PIECE);
    if (find(source, piece, PIECE, w->offsets[i + 1]) == NONE)
      surround(w, i + 1, source, piece, PIECE);
    if (find(source, piece, PIECE, w->offsets[i]) == NONE) {
      surround(w, i, source, piece, 2);
      surround(w, i + 1, source, piece + 2, 2);
    }
    for (int j = i; j < i + 2; j++) {
      if (piece == 0) chosen[j] = find(source, 0, PIECE, w->offsets[j]);
      if (source->offsets[piece + chosen[j - piece]] != w->offsets[j]) return NONE;
    }
  }
  if (are_same(&sources[0], w) || are_same(&sources[1], w)) return NONE;
  const int from[] = {weft_fetch_kept(b, &sources[0]), weft_fetch_kept(b, &sources[1])};
  int number = 0;
  for (int j = 0; j < PIECE; j++) {
    number |= chosen[j] << 2 * j;
    b->registers[from[j / 2]].kept &= ~(1U << chosen[j]);
  }
  return combine(
      b, (weft_instruction){OP_SHUFFLE, 4 * w->count, 0, from[0], from[1], .number = number});
}

/* From one vector's worth of memory around word i. */
static int by_permutation(weft_builder *b, const weft_words *w, int i) {
  weft_words source = *w;
  uint32_t chosen[MOST_WORDS];
  surround(w, i, &source, 0, w->count);
  if (are_same(&source, w)) return NONE;
  for (int j = 0; j < w->count; j++) {
    const int found = find(&source, 0, w->count, w->offsets[j]);
    if (found == NONE) return NONE;
    chosen[j] = (uint32_t)found;
  }
  const weft_words indices = weft_constant(b, chosen, w->count);
  const int y = weft_fetch_kept(b, &source), x = weft_fetch(b, &indices);
  return combine(b, (weft_instruction){OP_PERMUTE, 4 * w->count, .x = x, .y = y});
}

static int by_merging(weft_builder *b, const weft_words *w, int period) {
  int halves[2];
  for (int h = 0; h < 2; h++) {
    weft_words half = *w;
    for (int i = 0; i < w->count; i++) {
      const int from = h * period / 2 + (i & (period / 2 - 1));
      half.offsets[i] = w->offsets[from], half.places[i] = w->places[from];
    }
    halves[h] = weft_fetch(b, &half);
  }
  return combine(
      b, (weft_instruction){OP_MERGE, 4 * w->count, 0, halves[0], halves[1], .bytes = 2 * period});
}

/* For one 16-bit element, or neighbouring pairs of them. */
static int by_widening(weft_builder *b, const weft_words *w, int period) {
  weft_words pairs = {
      .base = w->base, .count = (int)max_i64(w->count / 2, PIECE), .type = WEFT_F32};
  for (int i = 0; i < pairs.count; i++) pairs.offsets[i] = w->offsets[2 * i & (w->count - 1)];
  const int r = period == 1 ? load(b, w, 2, 4 * pairs.count) : weft_fetch(b, &pairs);
  EMIT(b, w->type == WEFT_F16 ? OP_WIDEN_F16 : OP_WIDEN_BF16, 4 * w->count, r, .x = r);
  return r;
}

int weft_fetch(weft_builder *b, const weft_words *w) {
  const int period = period_of(w), width = 4 * w->count;
  const bool is_narrow = dtype_is_half(w->type);
  if (!is_narrow && is_run(w, 0, period)) return load(b, w, 4 * period, width);
  const bool has_two_runs = period > 1 && is_in_runs_of(w, period / 2);
  if (!is_narrow && has_two_runs && period == w->count) {
    const int r = load(b, w, width / 2, (int)max_i64(width / 2, 16));
    EMIT(b, OP_INSERT, width, r, .base = w->base, .offset = w->offsets[period / 2]);
    return r;
  }
  if (w->run > 1 && !is_in_runs_of(w, PIECE)) {
    int r = by_shuffle(b, w);
    const bool may_permute = w->count > PIECE && period > 1 && !has_two_runs;
    if (r == NONE && may_permute) r = by_permutation(b, w, 0);
    if (r == NONE && may_permute) r = by_permutation(b, w, w->count - 1);
    if (r != NONE) return r;
  }
  if (is_narrow && (period == 1 || is_in_runs_of(w, 2))) return by_widening(b, w, period);
  return by_merging(b, w, period);
}

int weft_fetch_kept(weft_builder *b, const weft_words *w) {
  int r = 0;
  while (r < MOST_REGISTERS && !(b->registers[r].kept && are_same(&b->registers[r].holds, w))) r++;
  if (r < MOST_REGISTERS) {
    b->registers[r].users++;
  } else {
    r = weft_fetch(b, w);
    b->registers[r].kept = ALL_KEPT;
    b->registers[r].holds = *w;
  }
  b->registers[r].last_use = b->clock++;
  return r;
}

/* `count` words from `first`. Register r starts with word `origin`. */
static void store_part(weft_builder *b, const weft_words *w, int first, int count, int r,
                       int origin) {
  const int bytes = count * stored_bytes(w);
  int stored = 0;
  while (stored < count && find(w, 0, first, w->offsets[first + stored]) != NONE) stored++;
  if (stored == count) return;
  if (is_run(w, first, count)) {
    EMIT(b, OP_STORE, .x = r, .bytes = bytes, .base = w->base, .offset = w->offsets[first],
         .number = (first - origin) / count);
    return;
  }
  const bool extracts = bytes == 16 && first > 0;
  if (extracts) {
    const int piece = weft_take(b);
    EMIT(b, OP_EXTRACT, w->count * stored_bytes(w), piece, r, .number = first / count);
    r = piece, origin = first;
  }
  store_part(b, w, first, count / 2, r, origin);
  store_part(b, w, first + count / 2, count / 2, r, origin);
  if (extracts) weft_release(b, r);
}

/* NOLINTEND(misc-no-recursion) */

void weft_store(weft_builder *b, const weft_words *w, int r) {
  store_part(b, w, 0, w->count, r, 0);
}

void weft_emit_with(weft_builder *b, weft_instruction in, const weft_words *y) {
  const int period = period_of(y);
  const bool is_whole = b->encoder->reads_memory && 4 * period >= in.width;
  const bool is_one = b->encoder->broadcasts_memory && 4 * period == in.bytes;
  if ((is_whole || is_one) && stored_bytes(y) == 4 && is_run(y, 0, period)) {
    in.y = IN_MEMORY, in.number = is_one, in.base = y->base, in.offset = y->offsets[0];
  } else {
    in.y = weft_fetch(b, y);
    weft_release(b, in.y);
  }
  weft_emit(b, in);
}
