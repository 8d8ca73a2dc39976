/* Where a tile's operands lie in shared memory, and the loops that copy them there. */
#include "backends/cuda/gemm/method.h"

/* Padding a shorter pitch costs the copy as many bank conflicts as it saves the sums. */
enum { LEAST_PADDED_PITCH = 64 };

static int64_t padded(int64_t pitch, int64_t skew) {
  return skew && pitch >= LEAST_PADDED_PITCH && pitch % (2 * skew) == 0 ? pitch + skew : pitch;
}

/* Lists the loops along which the operand moves within a tile, from the densest. */
static int list_loops(const weft_cuda_job *job, const weft_cuda_operand *x, int order[3]) {
  int count = 0;
  for (int loop = 0; loop < WEFT_NO_LOOP; loop++) {
    if (job->tile[loop] == 1 || x->global[loop] == 0) continue;
    int i = count++;
    for (; i > 0 && abs_i64(x->global[order[i - 1]]) > abs_i64(x->global[loop]); i--) {
      order[i] = order[i - 1];
    }
    order[i] = loop;
  }
  return count;
}

static int64_t tile_extent(const weft_cuda_job *job, int loop) {
  return loop == WEFT_NO_LOOP ? 1 : job->tile[loop];
}

/* Lays out an operand's room. The room follows the caller's order of loops, and whatever is dense
   in the caller's memory stays dense. */
static void lay_out_operand(const weft_cuda_job *job, int skew, weft_cuda_operand *x) {
  int order[3], level = 0;
  const int count = list_loops(job, x, order);
  weft_cuda_level *run = x->levels;
  *run = (weft_cuda_level){1, x->size, WEFT_NO_LOOP};
  x->levels[1] = x->levels[2] = (weft_cuda_level){0, 0, WEFT_NO_LOOP};
  for (int loop = 0; loop < WEFT_NO_LOOP; loop++) x->shared[loop] = 0;

  int64_t span = x->size, run_bytes = span;
  for (int i = 0; i < count; i++) {
    const int loop = order[i];
    const int64_t step = x->global[loop];
    int64_t pitch = span;
    if (i == 0) {
      *run = (weft_cuda_level){step / x->size, x->size, loop};
    } else if (level == 0 && run->global == 1 && step == span && padded(span, skew) == span &&
               job->tile[run->loop] == job->extents[run->loop]) {
      *run = (weft_cuda_level){1, (int32_t)span, loop};
    } else {
      /* Pad the pitch so that each run starts as far into a piece as it does in global memory. */
      if (run_bytes >= WEFT_PIECE)
        pitch += ((run->global == 1 ? step : 0) - span) & (WEFT_PIECE - 1);
      pitch = padded(pitch, skew);
      x->levels[++level] = (weft_cuda_level){step, (int32_t)pitch, loop};
    }
    x->shared[loop] = (int32_t)pitch;
    span = pitch * job->tile[loop];
    if (level == 0) run_bytes = span;
  }
  const bool is_dense = run->global == 1;
  const weft_cuda_level *middle = &x->levels[1], *outer = &x->levels[2];
  x->is_one_run = is_dense && level == 0;
  x->has_whole_steps =
      is_dense &&
      (middle->global | middle->shared | outer->global | outer->shared) % WEFT_PIECE == 0;
  x->shift_mask = is_dense && run_bytes >= WEFT_PIECE ? (uint8_t)(WEFT_PIECE - x->size) : 0;
  x->bytes = (int32_t)round_up(span + x->shift_mask, WEFT_PIECE);
  x->pieces[0] = weft_cuda_divisor_of(divide_up(run_bytes, WEFT_PIECE));
  x->pieces[1] = weft_cuda_divisor_of(divide_up(run_bytes + WEFT_PIECE - x->size, WEFT_PIECE));
  x->runs = weft_cuda_divisor_of(tile_extent(job, x->levels[1].loop));
}

static weft_cuda_grain grain_of(const weft_cuda_operand *x, int operand) {
  const int32_t across = x->shared[operand == WEFT_OPERAND_B ? WEFT_LOOP_N : WEFT_LOOP_M];
  const int32_t along = x->shared[operand == WEFT_OPERAND_C ? WEFT_LOOP_N : WEFT_LOOP_K];
  if (x->shared[WEFT_LOOP_BATCH] % WEFT_PIECE != 0) return WEFT_NO_GRAIN;
  if (across == x->size && along % WEFT_PIECE == 0) return WEFT_ACROSS_LINES;
  return along == x->size && across % WEFT_PIECE == 0 ? WEFT_ALONG_LINES : WEFT_NO_GRAIN;
}

/* Returns the bytes that packing takes from `offset` on. */
static int64_t lay_out_fragments(weft_cuda_job *job, int operand, int bits, int64_t offset) {
  weft_cuda_operand *x = &job->operands[operand];
  weft_cuda_fragments *f = &job->fragments[operand];
  const int64_t step = 2 * WEFT_PIECE * 8 / bits;
  const bool fits = x->grain == WEFT_ALONG_LINES || (x->grain == WEFT_ACROSS_LINES && bits == 16);
  if (fits && bits <= 16 && x->size * 8 == bits && job->extents[WEFT_LOOP_K] % step == 0) {
    *f = (weft_cuda_fragments){.offset = x->offset,
                               .room_bytes = x->bytes,
                               .line_step = x->shared[operand],
                               .k_step = x->shared[WEFT_LOOP_K],
                               .matrix_step = x->shared[WEFT_LOOP_BATCH],
                               .is_across_lines = x->grain == WEFT_ACROSS_LINES};
    return 0;
  }
  x->grain = WEFT_NO_GRAIN;
  const int64_t pieces = 2 * divide_up(job->tile[WEFT_LOOP_K], step);
  const int64_t pitch = padded(pieces * WEFT_PIECE, WEFT_PIECE),
                matrix = pitch * job->tile[operand];
  const bool moves = x->shared[WEFT_LOOP_BATCH] != 0;
  *f =
      (weft_cuda_fragments){.offset = (int32_t)offset,
                            .line_step = (int32_t)pitch,
                            .matrix_step = moves ? (int32_t)matrix : 0,
                            .part_step = (int32_t)matrix * (moves ? job->tile[WEFT_LOOP_BATCH] : 1),
                            .packs = true,
                            .lines = weft_cuda_divisor_of(job->tile[operand]),
                            .pieces = weft_cuda_divisor_of(pieces)};
  return (int64_t)f->part_step * (dtype_is_complex(job->recipe.a) ? 2 : 1);
}

/* C's room comes first, so that it is in the same place for every entry of a chain. */
int64_t weft_cuda_lay_out(weft_cuda_job *job, const weft_cuda_reading *reading) {
  const int rooms = job->tile[WEFT_LOOP_K] < job->extents[WEFT_LOOP_K] ? 2 : 1;
  int64_t end = WEFT_TILE_HEADER_BYTES;
  for (int o = WEFT_OPERAND_C; o >= WEFT_OPERAND_A; o--) {
    weft_cuda_operand *x = &job->operands[o];
    const bool has_fragments = o != WEFT_OPERAND_C && reading->fragment_bits;
    lay_out_operand(job, reading->skews[o], x);
    x->grain = (uint8_t)(reading->uses_grain || has_fragments ? grain_of(x, o) : WEFT_NO_GRAIN);
    x->offset = (int32_t)end;
    end += (int64_t)x->bytes * (o == WEFT_OPERAND_C ? 1 : rooms);
    if (has_fragments) end += lay_out_fragments(job, o, reading->fragment_bits, end);
    if (x->grain) x->shift_mask = 0;
  }
  return end;
}
