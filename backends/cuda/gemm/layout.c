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
   in the caller's memory stays dense. Matrices from a list of pointers come last. */
static void lay_out_operand(const weft_cuda_job *job, int skew, bool has_list,
                            weft_cuda_operand *x) {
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
  const int32_t mask = is_dense && run_bytes >= WEFT_PIECE ? WEFT_PIECE - x->size : 0;
  x->shift_mask = has_list ? 0 : mask;
  /* Matrices of whole pieces are seldom misaligned, so they are given no slack. */
  x->list_mask = has_list && (run_bytes | x->levels[1].global) % WEFT_PIECE != 0 ? mask : 0;
  if (has_list) {
    const int64_t pitch =
        padded(span < WEFT_PIECE ? span : round_up(span + x->list_mask, WEFT_PIECE), skew);
    x->levels[level = 2] = (weft_cuda_level){0, (int32_t)pitch, WEFT_LOOP_BATCH};
    x->shared[WEFT_LOOP_BATCH] = (int32_t)pitch;
    span = pitch * job->tile[WEFT_LOOP_BATCH];
  }
  const weft_cuda_level *middle = &x->levels[1], *outer = &x->levels[2];
  x->is_one_run = is_dense && level == 0;
  x->has_whole_steps =
      is_dense && !x->list_mask &&
      (middle->global | middle->shared | outer->global | outer->shared) % WEFT_PIECE == 0;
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

static weft_cuda_rewriting rewriting_of(const weft_cuda_operand *x, int operand, int bits) {
  if (bits > 16 || x->size * 8 != bits) return WEFT_PACKED;
  if (x->grain == WEFT_ALONG_LINES || (x->grain == WEFT_ACROSS_LINES && bits == 16))
    return WEFT_READ_IN_PLACE;
  const bool has_runs =
      x->shared[WEFT_LOOP_K] == x->size || (x->shared[operand] == 2 && bits == 16);
  return has_runs ? WEFT_REALIGNED : WEFT_PACKED;
}

/* Returns the bytes that rewriting takes from `offset` on. */
static int64_t lay_out_fragments(weft_cuda_job *job, int operand, int bits, int64_t offset) {
  const weft_cuda_operand *x = &job->operands[operand];
  weft_cuda_fragments *f = &job->fragments[operand];
  if (f->rewriting == WEFT_READ_IN_PLACE) {
    *f = (weft_cuda_fragments){.offset = x->offset,
                               .room_step = x->room_step,
                               .line_step = x->shared[operand],
                               .k_step = x->shared[WEFT_LOOP_K],
                               .matrix_step = x->shared[WEFT_LOOP_BATCH],
                               .is_across_lines = x->grain == WEFT_ACROSS_LINES};
    return 0;
  }
  const bool is_across = f->rewriting == WEFT_REALIGNED && x->shared[WEFT_LOOP_K] != x->size;
  const int64_t runs = job->tile[is_across ? WEFT_LOOP_K : operand];
  int64_t pieces =
      divide_up((int64_t)job->tile[is_across ? operand : WEFT_LOOP_K] * bits / 8, WEFT_PIECE);
  if (f->rewriting == WEFT_PACKED) pieces = round_up(pieces, 2); /* whole steps */
  const int64_t pitch = padded(pieces * WEFT_PIECE, WEFT_PIECE), matrix = pitch * runs;
  const bool moves = x->shared[WEFT_LOOP_BATCH] != 0;
  *f =
      (weft_cuda_fragments){.offset = (int32_t)offset,
                            .line_step = (int32_t)pitch,
                            .k_step = (int32_t)pitch,
                            .matrix_step = moves ? (int32_t)matrix : 0,
                            .part_step = (int32_t)matrix * (moves ? job->tile[WEFT_LOOP_BATCH] : 1),
                            .rewriting = f->rewriting,
                            .is_across_lines = is_across,
                            .runs = weft_cuda_divisor_of(runs),
                            .pieces = weft_cuda_divisor_of(pieces)};
  return (int64_t)f->part_step * (dtype_is_complex(job->recipe.a) ? 2 : 1);
}

/* C's room comes first, so that it is in the same place for every entry of a chain. */
int64_t weft_cuda_lay_out(weft_cuda_job *job, const weft_cuda_reading *reading, bool by_pointers) {
  const int64_t depth = job->tile[WEFT_LOOP_K], matrices = job->tile[WEFT_LOOP_BATCH];
  const bool has_stages = !weft_cuda_has_one_stage(job), has_lists = by_pointers && matrices > 1;
  job->c_comes_late = job->is_pipelined && has_stages && depth < WEFT_GEMM_DEPTH;
  int64_t end = WEFT_TILE_HEADER_BYTES;
  for (int o = WEFT_OPERAND_C; o >= WEFT_OPERAND_A; o--) {
    weft_cuda_operand *x = &job->operands[o];
    const bool has_fragments = o != WEFT_OPERAND_C && reading->fragment_bits;
    lay_out_operand(job, reading->skews[o], has_lists, x);
    x->grain = (uint16_t)(reading->uses_grain || has_fragments ? grain_of(x, o) : WEFT_NO_GRAIN);
    if (has_fragments) {
      const weft_cuda_rewriting rewriting = rewriting_of(x, o, reading->fragment_bits);
      job->fragments[o].rewriting = (int32_t)rewriting;
      if (rewriting != WEFT_READ_IN_PLACE) x->grain = WEFT_NO_GRAIN;
      if (rewriting == WEFT_REALIGNED) x->bytes += WEFT_PIECE; /* which it reads past the end */
    }
    if (x->grain) x->shift_mask = x->list_mask = 0;
    const bool has_two = o == WEFT_OPERAND_C ? job->is_pipelined && !job->c_comes_late
                                             : job->is_pipelined || has_stages;
    x->offset = (int32_t)end;
    x->room_step = has_two ? x->bytes : 0;
    end += (int64_t)x->bytes + x->room_step;
    if (has_fragments) end += lay_out_fragments(job, o, reading->fragment_bits, end);
    x->list = has_lists ? (int32_t)end : 0;
    if (has_lists)
      end += round_up(WEFT_TILE_PLACES * matrices * (int64_t)sizeof(void *), WEFT_PIECE);
  }
  return end;
}
