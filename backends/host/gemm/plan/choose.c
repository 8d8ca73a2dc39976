#include "backends/host/gemm/plan/choose.h"

#include "backends/host/gemm/drivers/converted.h"

enum {
  B_BLOCK_BYTES = 9 << 18, /* more packs A fewer times, but is most of the workspace */
  MOST_A_BLOCK_BYTES = 1 << 20,
  LEAST_BLOCKED_SIDE = 64, /* of m and n; with less, nothing is used often enough to pack both */
  STRIP_MULTIPLE = 48,     /* rows or columns, which every likely tile divides */
  STRIP_BYTES = 16 << 10,  /* of the operands that a strip does not share, to stay in level 1 */
  LEAST_STRIPS = 8,        /* fewer would not repay a second kernel for the rest */
  LANE_BYTES = 24 << 10,   /* of interleaved A and B at a time, likewise for level 1 */
  LONGEST_PACKED_LANE_SIDE = 128, /* which keeps their copy to 2 MiB */
  LEAST_PACKED_LANE_FMAS = 32,    /* a smaller product takes less time than its copy would */
  LEAST_PACKED_FMAS = 1024,       /* a shorter product does not repay borrowing workspace */
  LEAST_PACKED_COLUMNS = 24       /* uses of A that can repay copying it for locality alone */
};

/* These two hints apply to every product whose k is one block. */
static bool is_hinted_to_tiles(const weft_descriptor *d) {
  return d->path == WEFT_PATH_DIRECT || d->path == WEFT_PATH_PACKED;
}

static bool may_pack(const weft_descriptor *d) {
  if (is_hinted_to_tiles(d)) return d->path == WEFT_PATH_PACKED;
  const bool is_awkward = d->m.step.a != dtype_size(d->input) || dtype_is_half(d->input);
  return (double)d->m.extent * (double)d->n.extent * (double)d->k.extent >= LEAST_PACKED_FMAS &&
         (is_awkward || d->n.extent >= LEAST_PACKED_COLUMNS);
}

/* A block of A takes half of level 2. */
static void choose_blocks(weft_gemm_method *method) {
  const weft_host *host = method->host;
  const weft_gemm_kernels *kernels = weft_kernels_of(method);
  weft_descriptor *d = &method->piece;
  const int64_t size = kernels->element_bytes, slab = kernels->block_rows,
                panel = kernels->block_columns;
  const int64_t row_bytes = d->k.extent * size,
                hint = weft_setting(host->space, WEFT_KEY_GEMM_BLOCK);
  const int64_t rows =
      min_i64(hint ? hint : host->caches.level2 / 2 / row_bytes, MOST_A_BLOCK_BYTES / row_bytes);
  /* An odd number of cache lines, so that neighbouring columns fall in different sets. */
  const int64_t b_column = round_up(row_bytes, WEFT_CACHE_LINE) | WEFT_CACHE_LINE;
  method->driver = weft_gemm_in_blocks;
  method->block_rows = min_i64(max_i64(rows / slab, 1), divide_up(method->m.extent, slab)) * slab;
  method->block_columns =
      min_i64(B_BLOCK_BYTES / b_column / panel, divide_up(method->n.extent, panel)) * panel;
  method->workspace_bytes = round_up(method->block_rows * row_bytes, WEFT_CACHE_LINE);
  d->m = (weft_gemm_axis){min_i64(slab, method->m.extent), {size, 0, method->m.step.c}};
  method->packs_b = method->k.step.b != size ||
                    (kernels->has_wide_tiles && method->n.step.b % (WEFT_WAY_BYTES / 2) == 0);
  d->n = (weft_gemm_axis){min_i64(panel, method->n.extent),
                          {0, method->packs_b ? b_column : method->n.step.b, method->n.step.c}};
  if (method->packs_b) method->workspace_bytes += method->block_columns * b_column;
  d->k.step = (weft_gemm_offsets){slab * size, size, 0};
  d->step = (weft_gemm_offsets){slab * row_bytes, 0, slab * method->m.step.c};
  d->addressing = WEFT_BY_STRIDES, d->path = WEFT_PATH_AUTO;
  d->may_pack = d->streams = false;
}

/* Cuts the longer side, if what the strips share is much smaller than they are together. */
static void choose_strips(weft_gemm_method *method) {
  weft_descriptor *d = &method->piece;
  weft_gemm_axis *longer = d->m.extent > d->n.extent ? &d->m : &d->n;
  const int64_t shorter = min_i64(d->m.extent, d->n.extent);
  method->driver = weft_gemm_in_strips;
  if (longer->extent < (int64_t)LEAST_STRIPS * STRIP_MULTIPLE || weft_is_interleaved(d)) return;
  const int64_t line_bytes = (shorter + d->k.extent) * weft_sum_bytes(d);
  const int64_t strip =
      min_i64(max_i64(STRIP_BYTES / line_bytes / STRIP_MULTIPLE, 1), LEAST_STRIPS / 2) *
      STRIP_MULTIPLE;
  longer->extent = strip;
  d->step =
      (weft_gemm_offsets){strip * longer->step.a, strip * longer->step.b, strip * longer->step.c};
  d->addressing = WEFT_BY_STRIDES;
}

/* Returns false if the operands can stay where they are. */
static bool choose_lanes(weft_gemm_method *method, int64_t count) {
  weft_descriptor *d = &method->piece;
  const int64_t m = d->m.extent, n = d->n.extent, k = method->k.extent;
  if (!weft_is_interleaved(d) || is_hinted_to_tiles(d) ||
      max_i64(max_i64(m, n), k) > LONGEST_PACKED_LANE_SIDE)
    return false;
  const int64_t step = abs_i64(d->m.step.a) | abs_i64(d->k.step.a), inputs = (m + n) * k;
  const int64_t spacing = min_i64(max_i64(step & -step, WEFT_CACHE_LINE), WEFT_WAY_BYTES);
  if (m * n * k < LEAST_PACKED_LANE_FMAS ||
      (inputs + m * n) * spacing <= method->host->caches.level1)
    return false;
  /* An odd number of cache lines for each element. */
  const int64_t run = (LANE_BYTES / inputs | WEFT_CACHE_LINE) & -WEFT_CACHE_LINE;
  method->driver = weft_gemm_in_lanes;
  method->chunk = min_i64(run / d->step.a, count);
  method->workspace_bytes = inputs * run;
  d->m.step.a = d->k.step.b = run;
  d->k.step.a = m * run, d->n.step.b = k * run;
  d->may_pack = d->streams = false;
  return true;
}

/* Each slab of A goes through all of B, which must therefore stay in level 2. */
static bool needs_blocks(const weft_gemm_method *method) {
  const weft_descriptor *d = &method->piece;
  const bool is_deep = method->k.extent > WEFT_GEMM_DEPTH;
  const bool is_hinted =
      is_hinted_to_tiles(d) || (d->path == WEFT_PATH_INTERLEAVED && weft_is_interleaved(d));
  if ((is_hinted && !is_deep) || min_i64(d->m.extent, d->n.extent) < LEAST_BLOCKED_SIDE ||
      d->path == WEFT_PATH_BLOCKED)
    return d->path == WEFT_PATH_BLOCKED;
  return is_deep || d->n.extent > method->host->caches.level2 / 2 / weft_sum_bytes(d) / d->k.extent;
}

void weft_gemm_choose(const weft_host *host, const weft_gemm_shape *shape, const weft_gemm_run *run,
                      weft_gemm_method *method) {
  const int *setting = host->space->settings.value, prefetch = setting[WEFT_KEY_GEMM_PREFETCH];
  const bool is_alone = run->along.extent == 1 || run->by_pointers;
  method->host = host;
  method->recipe = shape->recipe;
  method->m = shape->m, method->n = shape->n, method->k = shape->k;
  method->step = run->along.step;
  method->is_planned = method->uses_bf16_dot = false;
  method->workspace_bytes = 0;
  weft_descriptor *d = &method->piece;
  /* Field by field, since clearing it first would take as long as a small product does. */
  d->m = shape->m, d->n = shape->n, d->k = shape->k, d->step = run->along.step;
  d->k.extent = min_i64(shape->k.extent, WEFT_GEMM_DEPTH);
  d->input = shape->recipe.a, d->output = shape->recipe.c;
  d->addressing = is_alone ? WEFT_ALONE : WEFT_BY_STRIDES;
  d->conjugate_a = shape->conjugate_a, d->conjugate_b = shape->conjugate_b;
  d->streams = prefetch == WEFT_SWITCH_AUTO ? run->bytes > 2 * (double)host->caches.level2
                                            : prefetch == WEFT_SWITCH_ON;
  d->races = setting[WEFT_KEY_GEMM_RACE];
  d->path = (uint8_t)(setting[WEFT_KEY_GEMM_PATH] <= WEFT_PATH_BLOCKED ? setting[WEFT_KEY_GEMM_PATH]
                                                                       : WEFT_PATH_AUTO);
  d->prefetch = (uint8_t)prefetch;
  d->terms = (weft_terms){0};
  d->vector_bytes = (uint8_t)weft_kernels_of(method)->vector_bytes;
  d->may_pack = may_pack(d);
  if (WEFT_UNLIKELY(!shape->recipe.native)) {
    method->driver = weft_gemm_converted;
    weft_gemm_choose_converted(run->along.extent, method);
  } else if (shape->k.extent == 0) {
    method->driver = weft_gemm_scale;
  } else if (needs_blocks(method)) {
    choose_blocks(method);
  } else if (!choose_lanes(method, run->along.extent)) {
    choose_strips(method);
    if (d->may_pack) method->workspace_bytes = WEFT_PACKED_COLUMN * d->k.extent;
    if (run->by_pointers && weft_is_one_piece(method)) d->addressing = WEFT_BY_POINTERS;
  }
}

void weft_gemm_prepare(const weft_gemm_method *method) {
  static const weft_gemm_epilogue adding = {.alpha.kind = WEFT_FACTOR_ONE,
                                            .beta.kind = WEFT_FACTOR_ONE};
  if (!method->is_planned) return;
  weft_descriptor d = weft_piece_of(method);
  if (d.m.extent > 0 && d.k.extent > 0) weft_gemm_kernel_for(method, &d, &adding, 1);
}

void weft_gemm_describe_method(const weft_gemm_method *method, const weft_gemm_shape *shape,
                               const weft_gemm_operands *scalars, weft_gemm_info *info) {
  weft_descriptor d = weft_piece_of(method);
  weft_gemm_epilogue epilogue;
  weft_gemm_start_epilogue(shape, scalars->alpha, scalars->beta, &epilogue);
  const bool multiplies = d.k.extent > 0 && epilogue.alpha.kind != WEFT_FACTOR_ZERO;
  const weft_gemm_kernel *kernel =
      multiplies ? weft_gemm_kernel_for(method, &d, &epilogue, 0) : NULL;
  weft_gemm_path path =
      kernel ? weft_path_of(&d, &weft_leader_of(kernel)->variant) : weft_compiled_path(&d);
  if (method->driver == weft_gemm_in_blocks) path = WEFT_PATH_BLOCKED;
  info->path = method->k.extent == 0    ? "scale"
               : !method->recipe.native ? "converted"
                                        : weft_setting_word(WEFT_KEY_GEMM_PATH, (int)path);
  if (kernel) info->kernel = weft_kernel_word(kernel);
  if (method->uses_bf16_dot) info->unit = "bf16_dot";
  info->prefetch = d.streams && d.addressing != WEFT_ALONE;
}
