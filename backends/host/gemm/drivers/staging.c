/* How large the converted path's blocks are, and how their operands get to the workspace. */
#include <string.h>

#include "backends/host/gemm/drivers/converted.h"

enum {
  BLOCK_SIDE = 144, /* three such blocks of f32 stay in level 2; it is whole tiles and vectors */
  CHUNK_BYTES = 24 << 10, /* of operands once they are widened, which must stay in level 1 */
  LANE_CHUNK = 32,        /* the least of an interleaved batch: a cache line of 16-bit elements */
  LANE_CHUNK_BYTES = 512 << 10,
  LONGEST_UNSTAGED_SIDE = 48, /* past this, an element is used too often to widen it each time */
  LEAST_DOT_SIDE = 32, /* of m, n and k; smaller matrices do not repay packing them in pairs */
  CROWDED_BYTES = 256  /* columns a multiple of this apart would share too few cache sets */
};

static int64_t word_bytes(const weft_gemm_method *method) { return dtype_size(method->recipe.sum); }

const weft_sum_kernel *weft_sum_kernel_of(const weft_gemm_method *method) {
  const weft_narrow_set *kernels = &method->host->isa.narrow;
  if (method->recipe.unit == WEFT_UNIT_FMA) return NULL;
  if (method->recipe.unit == WEFT_UNIT_INTEGER)
    return 2 * method->block_rows > kernels->integer->lanes ? kernels->integer
                                                            : kernels->short_integer;
  return kernels->model;
}

/* Whether the batch is the densest loop of all three operands. */
static bool is_interleaved(const weft_gemm_method *method) {
  const int64_t input = dtype_size(method->recipe.a);
  return method->recipe.unit == WEFT_UNIT_FMA && method->step.a == input &&
         method->step.b == input && method->step.c == dtype_size(method->recipe.c);
}

static bool suits_bf16_dot(const weft_gemm_method *method) {
  const int *setting = method->host->space->settings.value;
  return method->host->isa.narrow.bf16_dot && method->recipe.format == WEFT_FORMAT_BF16 &&
         method->recipe.sum == WEFT_F32 && setting[WEFT_KEY_MATH] == WEFT_MATH_AUTO &&
         !setting[WEFT_KEY_REPRODUCIBLE] && !is_interleaved(method) &&
         min_i64(min_i64(method->m.extent, method->n.extent), method->k.extent) >= LEAST_DOT_SIDE;
}

/* Whether a generated kernel should take the operands as they lie. */
static bool suits_no_staging(const weft_gemm_method *method) {
  return method->recipe.unit == WEFT_UNIT_FMA && dtype_is_half(method->recipe.a) &&
         !method->uses_bf16_dot && method->k.extent <= WEFT_GEMM_DEPTH &&
         max_i64(method->m.extent, method->n.extent) <= LONGEST_UNSTAGED_SIDE;
}

typedef struct {
  int64_t element;       /* bytes, in the workspace */
  int64_t pad_to;        /* the innermost loop is a multiple of this many elements */
  int64_t k_per_element; /* over 1 for a dot-product instruction */
} packing;

/* Dense in its order, with one copy of a matrix that the whole batch shares. Returns its end. */
static int64_t place(const weft_gemm_block *block, weft_staging *operand, packing how,
                     char *workspace, int64_t offset) {
  operand->room = workspace ? workspace + offset : NULL;
  int64_t step = how.element;
  for (int i = 0; i < 3; i++) {
    const int loop = operand->order[i];
    const bool shared = loop == WEFT_ALONG_BATCH && operand->src[loop] == 0;
    int64_t extent = block->extents[loop];
    if (loop == WEFT_ALONG_K && how.k_per_element > 1)
      extent = divide_up(extent, how.k_per_element);
    if (i == 0) extent = (extent + how.pad_to - 1) & -how.pad_to;
    operand->dst[loop] = shared ? 0 : step;
    if (!shared) step *= extent;
    if (i == 0 && step % CROWDED_BYTES == 0) step += WEFT_CACHE_LINE;
  }
  return offset + round_up(step, WEFT_CACHE_LINE);
}

static void set_order(weft_staging *operand, int first, int second, bool interleaved) {
  operand->order[0] = interleaved ? WEFT_ALONG_BATCH : first;
  operand->order[1] = interleaved ? first : second;
  operand->order[2] = interleaved ? second : WEFT_ALONG_BATCH;
}

/* An input keeps its own order, so that it is converted in contiguous runs. */
static void keep_order(const weft_gemm_block *block, weft_staging *operand, int usual, int other,
                       bool interleaved) {
  const bool turned =
      block->extents[other] > 1 && operand->src[other] != 0 &&
      (block->extents[usual] == 1 || abs_i64(operand->src[other]) < abs_i64(operand->src[usual]));
  set_order(operand, turned ? other : usual, turned ? usual : other, interleaved);
}

static int64_t place_pairs(weft_gemm_block *block, char *workspace, int64_t offset) {
  const packing padded = {WEFT_WORD, block->kernels->bf16_dot->lanes, 2};
  block->a_pairs = block->a, block->b_pairs = block->b;
  set_order(&block->a_pairs, WEFT_ALONG_M, WEFT_ALONG_K, false);
  offset = place(block, &block->a_pairs, padded, workspace, offset);
  offset = place(block, &block->b_pairs, (packing){WEFT_WORD, 1, 2}, workspace, offset);
  return place(block, &block->sums, padded, workspace, offset);
}

int64_t weft_gemm_lay_out_block(const weft_gemm_method *method, weft_gemm_block *block,
                                char *workspace) {
  const int64_t depth = min_i64(method->k.extent, WEFT_GEMM_DEPTH);
  block->method = method;
  block->kernels = &method->host->isa.narrow;
  memcpy(block->extents,
         (int64_t[]){method->block_rows, method->block_columns, depth, method->chunk},
         sizeof block->extents);
  const weft_gemm_axis m = method->m, n = method->n, k = method->k;
  const weft_sum_kernel *sums = weft_sum_kernel_of(method);
  const bool interleaved = method->chunk > 1 && is_interleaved(method);
  block->a = (weft_staging){.src = {m.step.a, 0, k.step.a, method->step.a}};
  block->b = (weft_staging){.src = {0, n.step.b, k.step.b, method->step.b}};
  block->c = (weft_staging){.src = {m.step.c, n.step.c, 0, method->step.c}};
  keep_order(block, &block->a, WEFT_ALONG_M, WEFT_ALONG_K, interleaved);
  keep_order(block, &block->b, WEFT_ALONG_K, WEFT_ALONG_N, interleaved);
  set_order(&block->c, WEFT_ALONG_M, WEFT_ALONG_N, interleaved);
  if (sums) set_order(&block->a, WEFT_ALONG_M, WEFT_ALONG_K, false);

  /* A sum kernel takes one part of a complex element at a time. */
  const packing plain = {word_bytes(method), 1, 1};
  const packing of_b = sums ? (packing){WEFT_WORD, 1, sums->per_word} : plain;
  const packing of_a = sums ? (packing){WEFT_WORD, sums->lanes, of_b.k_per_element} : plain;
  int64_t end = place(block, &block->a, of_a, workspace, 0);
  end = place(block, &block->b, of_b, workspace, end);
  block->sums = block->c;
  block->stages_c =
      method->recipe.c != method->recipe.sum || (!interleaved && m.step.c != plain.element);
  if (block->stages_c) {
    end = place(block, &block->c, plain, workspace, end);
  } else {
    memcpy(block->c.dst, block->c.src, sizeof block->c.dst);
  }
  const int64_t sums_begin = end;
  if (sums) end = place(block, &block->sums, of_a, workspace, end);
  if (method->uses_bf16_dot) end = place_pairs(block, workspace, end);
  block->spare = workspace ? workspace + end : NULL;
  if (!sums) return end + WEFT_PACKED_COLUMN * depth;
  return dtype_is_complex(method->recipe.sum) ? end + 3 * (end - sums_begin) : end;
}

static int64_t even_side(int64_t extent) {
  return extent <= BLOCK_SIDE ? extent : round_up(weft_cut_evenly(extent, BLOCK_SIDE).size, 16);
}

weft_descriptor weft_staged_piece(const weft_gemm_block *block) {
  weft_gemm_axis axes[WEFT_LOOPS];
  for (int loop = 0; loop < WEFT_LOOPS; loop++) {
    axes[loop] = (weft_gemm_axis){block->extents[loop],
                                  {block->a.dst[loop], block->b.dst[loop], block->c.dst[loop]}};
  }
  weft_descriptor d = block->method->piece;
  d.m = axes[WEFT_ALONG_M], d.n = axes[WEFT_ALONG_N], d.k = axes[WEFT_ALONG_K];
  d.step = axes[WEFT_ALONG_BATCH].step;
  d.input = d.output = block->method->recipe.sum;
  d.may_pack = true, d.streams = false, d.path = WEFT_PATH_AUTO; /* the converters prefetch */
  return d;
}

void weft_gemm_choose_converted(int64_t count, weft_gemm_method *method) {
  method->uses_bf16_dot = suits_bf16_dot(method);
  method->block_rows = even_side(method->m.extent);
  method->block_columns = even_side(method->n.extent);
  const int64_t rows = method->block_rows, columns = method->block_columns;
  const int64_t depth = min_i64(method->k.extent, WEFT_GEMM_DEPTH);
  const int64_t bytes = (rows * columns + (rows + columns) * depth) * word_bytes(method);
  method->chunk = max_i64(CHUNK_BYTES / max_i64(bytes, 1), 1);
  if (is_interleaved(method) && LANE_CHUNK * bytes <= LANE_CHUNK_BYTES)
    method->chunk = round_up(method->chunk, LANE_CHUNK);
  method->chunk = min_i64(method->chunk, count);
  weft_gemm_block block;
  method->workspace_bytes = weft_gemm_lay_out_block(method, &block, NULL);
  if (!suits_no_staging(method)) method->piece = weft_staged_piece(&block);
  if (weft_sum_kernel_of(method)) method->piece.k.extent = 0;
}

/* The block's three loops over an operand, from the caller's layout to the workspace's or back. */
static void list_axes(const weft_gemm_block *block, const weft_staging *operand, bool outwards,
                      weft_copy_axis axes[3]) {
  int rank = 0;
  for (int i = 0; i < 3; i++) {
    const int loop = operand->order[i];
    const int64_t room = operand->dst[loop], callers = operand->src[loop];
    const weft_copy_axis axis = {room ? block->extents[loop] : 1, outwards ? callers : room,
                                 outwards ? room : callers};
    rank = weft_add_copy_axis(axes, rank, axis);
  }
  while (rank < 3) axes[rank++] = (weft_copy_axis){1, 0, 0};
}

void weft_stage(const weft_gemm_block *block, const weft_staging *operand, weft_converter convert,
                int parts, bool outwards, char *callers) {
  weft_copy_axis axes[3];
  list_axes(block, operand, outwards, axes);
  if (parts == 2 && axes[0].dst == 2 * (int64_t)WEFT_WORD && axes[0].src == axes[0].dst) {
    axes[0] = (weft_copy_axis){2 * axes[0].extent, WEFT_WORD, WEFT_WORD};
    parts = 1;
  }
  for (int64_t at = 0; at < (int64_t)parts * WEFT_WORD; at += WEFT_WORD) {
    convert((outwards ? callers : operand->room) + at, (outwards ? operand->room : callers) + at,
            axes);
  }
}

weft_converter weft_widener_of(const weft_gemm_block *block) {
  const weft_gemm_recipe recipe = block->method->recipe;
  return dtype_part(recipe.a) == WEFT_F32 ? block->kernels->blocks->round[recipe.format]
                                          : block->kernels->blocks->convert[recipe.a][WEFT_F32];
}
