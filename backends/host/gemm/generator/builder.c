#include "backends/host/gemm/generator/builder.h"

static void forget_values(weft_builder *b) {
  for (int r = 0; r < MOST_REGISTERS; r++) b->registers[r].kept = 0;
}

void weft_start_builder(weft_builder *b, const weft_encoder *encoder, weft_generated *result) {
  memset(b, 0, offsetof(weft_builder, registers));
  for (int r = 0; r < MOST_REGISTERS; r++) b->registers[r].users = 0;
  forget_values(b);
  b->encoder = encoder;
  b->result = result;
  if (!result) return;
  result->constant_bytes = 0;
  b->out.bytes = result->code;
}

void weft_emit(weft_builder *b, weft_instruction in) {
  const weft_operation op = in.operation;
  b->counts.loads += (float)(op == OP_LOAD || op == OP_INSERT);
  b->counts.stores += (float)(op == OP_STORE);
  b->counts.others += (float)(op != OP_LOAD && (op != OP_STORE || in.number > 0));
  b->has_merged |= op == OP_MERGE;
  in.offset += b->pending[in.base];
  b->failed |= max_i64(abs_i64(in.offset), abs_i64(in.number)) > INT32_MAX;
  if (b->stream_bytes && in.base == R_C && op != OP_PREFETCH) {
    b->failed |=
        in.offset % b->stream_bytes != 0 || (op == OP_STORE && in.bytes != b->stream_bytes);
    if (op == OP_STORE) in.operation = OP_STREAM, in.width = in.bytes;
  }
  if (b->result && !b->failed) b->failed = b->encoder->encode(&b->out, &in) > WEFT_CODE_BYTES;
}

void weft_move(weft_builder *b, int pointer, int64_t bytes) {
  b->pending[pointer] += bytes;
  forget_values(b);
}

/* Moves each register so that this much is pending. */
static void catch_up(weft_builder *b, const int64_t *pending) {
  for (int r = 0; r < R_CONSTANTS; r++) {
    if (b->pending[r] != pending[r]) EMIT(b, OP_OFFSET, .to = r, .base = r, .offset = -pending[r]);
    b->pending[r] = pending[r];
  }
  forget_values(b);
}

void weft_settle(weft_builder *b) { catch_up(b, (int64_t[R_CONSTANTS]){0}); }

weft_jump weft_mark(weft_builder *b) {
  weft_jump mark = {.at = b->out.size};
  memcpy(mark.pending, b->pending, sizeof mark.pending);
  forget_values(b);
  return mark;
}

void weft_jump_back(weft_builder *b, const weft_jump *mark, weft_instruction by) {
  catch_up(b, mark->pending);
  by.target = mark->at;
  weft_emit(b, by);
}

weft_jump weft_jump_ahead(weft_builder *b, weft_instruction by) {
  weft_jump jump = weft_mark(b);
  weft_emit(b, jump.by = by);
  return jump;
}

/* The jump is written again, now that its target is known. */
void weft_land(weft_builder *b, const weft_jump *jump) {
  catch_up(b, jump->pending);
  weft_instruction by = jump->by;
  by.target = b->out.size;
  b->out.size = jump->at;
  weft_emit(b, by);
  b->out.size = by.target;
}

weft_loop weft_begin_loop(weft_builder *b, int64_t count) {
  if (count == 1) return (weft_loop){0};
  const int counter = R_LOOP + b->depth++;
  weft_settle(b); /* which keeps the offsets short */
  EMIT(b, OP_SET, .to = counter, .number = count - 1);
  return (weft_loop){counter, 1, .top = weft_mark(b)};
}

weft_loop weft_begin_loop_on(weft_builder *b, int counter, int64_t each, int64_t spare) {
  const weft_jump skip =
      weft_jump_ahead(b, (weft_instruction){OP_SKIP, .to = counter, .number = each + spare});
  return (weft_loop){counter, each, weft_mark(b), skip};
}

void weft_end_loop(weft_builder *b, const weft_loop *loop) {
  if (!loop->counter) return;
  weft_jump_back(b, &loop->top,
                 (weft_instruction){OP_COUNT_DOWN, .to = loop->counter, .number = loop->each});
  const int64_t taken = loop->skip.by.number;
  if (taken == 0) {
    b->depth--;
    return;
  }
  weft_land(b, &loop->skip);
  if (taken > 1) EMIT(b, OP_OFFSET, .to = loop->counter, .base = loop->counter, .offset = taken);
}

weft_words weft_run_of(int base, int64_t offset, int bytes) {
  weft_words w = {.base = base, .count = bytes / 4, .type = WEFT_F32};
  for (int i = 0; i < w.count; i++) w.offsets[i] = (int32_t)offset + 4 * i;
  return w;
}

/* Constants are laid out backwards from the code, a cache line each. */
weft_words weft_constant(weft_builder *b, const uint32_t *words, int count) {
  int64_t back = WEFT_CACHE_LINE;
  if (b->result) {
    uint8_t line[WEFT_CACHE_LINE] = {0}, *end = b->result->constants + WEFT_CONSTANT_BYTES;
    memcpy(line, words, (size_t)count * sizeof *words);
    while (back <= b->result->constant_bytes && memcmp(end - back, line, sizeof line) != 0)
      back += WEFT_CACHE_LINE;
    b->failed |= back > WEFT_CONSTANT_BYTES;
    if (!b->failed) {
      memcpy(end - back, line, sizeof line);
      b->result->constant_bytes = max_i64(b->result->constant_bytes, back);
    }
  }
  return weft_run_of(R_CONSTANTS, -back, 4 * count);
}

int weft_occupied(const weft_builder *b) {
  int count = 0;
  for (int r = 0; r < MOST_REGISTERS; r++) count += b->registers[r].users || b->registers[r].kept;
  return count;
}

/* A free register, or else the one whose kept value was last used longest ago. */
int weft_take(weft_builder *b) {
  int best = -1;
  for (int r = 0; r < b->encoder->registers; r++) {
    const weft_register *x = &b->registers[r];
    if (x->users > 0) continue;
    if (best < 0 || !x->kept || x->last_use < b->registers[best].last_use) best = r;
    if (!x->kept) break;
  }
  if (best < 0) b->failed = true, best = 0;
  b->registers[best].users++;
  b->registers[best].kept = 0;
  if (!b->result) b->most_occupied = (int)max_i64(b->most_occupied, weft_occupied(b));
  return best;
}
