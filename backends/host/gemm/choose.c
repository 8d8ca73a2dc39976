/* Choosing a path. No choice here changes a bit of the result. */
#include "backends/host/gemm/converted.h"
#include "backends/host/gemm/layout.h"

enum {
  LONGEST_LANE_SIDE = 64,  /* past this, copying a few matrices apart costs less than idle lanes */
  B_BLOCK_BYTES = 9 << 18, /* more packs A fewer times, but is most of the workspace */
  LONGEST_TURNED_COLUMN = 3, /* vectors; a longer one has too few idle lanes to repay the copy */
  LONGEST_SMALL_ROW = 128,   /* a longer product repays the full choice */
  LONGEST_TURNED_ROW = 1 << 24,
  STAGING_COST = 40, /* of an element, in the units of weft_gemm_cost_in_tiles() */
  MOST_A_BLOCK_BYTES = 1 << 20,
  LEAST_WEIGHED_BYTES = 48 << 10, /* of operands, whose time a search adds 3% to */
  LEAST_PACKED_COLUMNS = 48, /* uses of each slab of A that repay copying it for locality alone */
  /* Interleaved matrices that go through all the tiles together. From memory they are given level
     2, because each element is in another place and a short run would waste the prefetchers. */
  CACHED_LANE_BYTES = 24 << 10,
  STREAMED_LANE_BYTES = 192 << 10,
  LEAST_PACKED_LANE_SIDES = 6, /* m + n; smaller matrices fit the ways of one set */
  MOST_PACKED_LANE_BYTES = 2 << 20,
  L1_WAY_BYTES = 4096 /* addresses this far apart compete for one set of level 1 */
};

/* Rows that fill only half a vector go to the shorter kernels, which need no masks for them. */
static const weft_gemm_kernels *tile_kernels(const weft_gemm_method *method) {
  const weft_gemm_kernels *shorter = method->kernels->shorter;
  return shorter && 2 * method->m.extent <= lanes(method) ? shorter : method->kernels;
}

static bool can_run(const weft_gemm_method *method, weft_gemm_path path) {
  const int64_t size = element_bytes(method);
  if (method->k.extent > WEFT_GEMM_DEPTH) return path == WEFT_PATH_BLOCKED;
  switch (path) {
    case WEFT_PATH_REGISTERS:
      return weft_gemm_fits_registers(method);
    case WEFT_PATH_DIRECT:
      return method->m.step.a == size ||
             (method->k.step.a == size && small_kernel(tile_kernels(method), method));
    case WEFT_PATH_INTERLEAVED:
      return method->step.a == size && method->step.b == size && method->step.c == size;
    default:
      return path == WEFT_PATH_PACKED || path == WEFT_PATH_BLOCKED;
  }
}

/* Whether a slab of A, read in place, would fall in too few of level 1's sets to stay there. */
static bool slab_evicts_itself(const weft_host *host, const weft_gemm_method *method) {
  const int64_t step = abs_i64(method->k.step.a);
  const int64_t spacing = min_i64(step & -step, L1_WAY_BYTES); /* of the sets that it can use */
  /* Level 2 can feed a tile whose vectors are whole lines, until its own sets are crowded too. */
  if (vector_bytes(method) == WEFT_CACHE_LINE && spacing < L1_WAY_BYTES / 2) return false;
  return method->k.extent * spacing > host->caches.level1 / 2;
}

static weft_gemm_path best_path(const weft_host *host, const weft_gemm_method *method,
                                int64_t count) {
  const int64_t m = method->m.extent, n = method->n.extent, k = method->k.extent;
  if (k > WEFT_GEMM_DEPTH) return WEFT_PATH_BLOCKED;
  if (weft_gemm_prefers_registers(method, count)) {
    return WEFT_PATH_REGISTERS;
  }
  if (can_run(method, WEFT_PATH_INTERLEAVED) &&
      (max_i64(m, n) <= LONGEST_LANE_SIDE || count >= 4 * lanes(method))) {
    return WEFT_PATH_INTERLEAVED;
  }
  /* Each slab of A goes through all of B, which must therefore stay in level 2. */
  const bool many_slabs = m > 2 * lanes(method) * method->kernels->most_vectors;
  if (many_slabs && k * n > host->caches.level2 >> method->kernels->size_shift) {
    return WEFT_PATH_BLOCKED;
  }
  if (!can_run(method, WEFT_PATH_DIRECT)) return WEFT_PATH_PACKED;
  return n >= LEAST_PACKED_COLUMNS && slab_evicts_itself(host, method) ? WEFT_PATH_PACKED
                                                                       : WEFT_PATH_DIRECT;
}

/* A block of A takes half of level 2. Returns the workspace. */
static int64_t size_blocks(const weft_host *host, weft_gemm_method *method) {
  const int64_t depth = min_i64(method->k.extent, WEFT_GEMM_DEPTH);
  const int64_t slab = method->kernels->block_vectors * lanes(method);
  const int64_t row_bytes = depth * element_bytes(method);
  const int64_t hint = host->settings->value[WEFT_KEY_GEMM_BLOCK];
  const int64_t rows =
      min_i64(hint ? hint : host->caches.level2 / 2 / row_bytes, MOST_A_BLOCK_BYTES / row_bytes);
  const int64_t b_column = weft_gemm_padded_column(method->kernels, depth);
  method->block_rows = min_i64(max_i64(rows / slab, 1) * slab, round_up(method->m.extent, slab));
  method->block_columns = min_i64(B_BLOCK_BYTES / b_column, method->n.extent);
  return round_up(method->block_rows * row_bytes, WEFT_CACHE_LINE) +
         method->block_columns * b_column;
}

/* A batch whose length has a large power of two in it puts every element in the same few sets of
   each cache. A and B are then packed a chunk at a time. Returns the workspace. */
static int64_t size_lanes(weft_gemm_method *method, bool streams) {
  const int64_t bytes = streams ? STREAMED_LANE_BYTES : CACHED_LANE_BYTES;
  const int64_t line = WEFT_CACHE_LINE / element_bytes(method);
  method->chunk = round_up(max_i64(bytes / matrix_bytes(method), 1), line);
  const int64_t step = abs_i64(method->k.step.a) | abs_i64(method->m.step.a);
  const int64_t sides = method->m.extent + method->n.extent;
  const int64_t run = weft_gemm_padded_column(method->kernels, method->chunk);
  const bool crowded = (step & -step) >= L1_WAY_BYTES / 8 && sides >= LEAST_PACKED_LANE_SIDES;
  if (!crowded || sides > MOST_PACKED_LANE_BYTES / run / method->k.extent) return 0;
  return sides * method->k.extent * run;
}

/* One small product takes less time than the full choice does. */
WEFT_INLINE bool choose_for_one_small(weft_gemm_method *method) {
  const weft_gemm_kernels *kernels = tile_kernels(method);
  weft_tile kernel = holding_kernel(kernels, method);
  const int64_t size = element_bytes(method);
  if (!kernel || method->n.extent > LONGEST_SMALL_ROW || method->m.step.c != size ||
      method->m.step.a != size)
    return false;
  describe_operands(method);
  method->job.panels = method->n.extent;
  method->kernels = kernels;
  method->loop = kernel;
  method->path = WEFT_PATH_DIRECT;
  method->staged = method->turned = method->streaming = method->weighs_tiles = false;
  method->workspace_bytes = 0;
  return true;
}

bool weft_gemm_streams(const weft_host *host, double bytes) {
  const int setting = host->settings->value[WEFT_KEY_GEMM_PREFETCH];
  return setting == WEFT_SWITCH_AUTO ? bytes > 2 * (double)host->caches.level2
                                     : setting == WEFT_SWITCH_ON;
}

/* Vectors run down C's columns. If those are short, or the other way needs no packing, it can be
   quicker to compute C's transpose and copy it. */
static bool is_quicker_turned(const weft_gemm_method *method) {
  const int64_t m = method->m.extent, n = method->n.extent;
  if ((method->path != WEFT_PATH_DIRECT && method->path != WEFT_PATH_PACKED) ||
      m > LONGEST_TURNED_COLUMN * lanes(method) || n <= m || n > LONGEST_TURNED_ROW ||
      method->k.extent == 0)
    return false;
  weft_gemm_method other = *method;
  other.kernels = tile_kernels(method);
  const int64_t plain = weft_gemm_cost_in_tiles(&other);
  other.kernels = method->kernels;
  weft_gemm_turn(&other);
  other.kernels = tile_kernels(&other);
  const int64_t staging = STAGING_COST * m * n;
  return weft_gemm_cost_in_tiles(&other) + staging <
         plain + (method->m.step.c == element_bytes(method) ? 0 : staging);
}

static WEFT_NOINLINE void choose_fully(const weft_host *host, const weft_gemm_axis *along,
                                       int64_t share, weft_gemm_method *method) {
  const weft_gemm_path hint = (weft_gemm_path)host->settings->value[WEFT_KEY_GEMM_PATH];
  const double bytes = (double)share * (double)matrix_bytes(method);
  method->weighs_tiles = bytes >= LEAST_WEIGHED_BYTES;
  method->path = hint && can_run(method, hint) ? hint : best_path(host, method, along->extent);
  method->turned = !hint && method->weighs_tiles && is_quicker_turned(method);
  if (method->turned) {
    weft_gemm_turn(method);
    method->path = can_run(method, WEFT_PATH_DIRECT) ? WEFT_PATH_DIRECT : WEFT_PATH_PACKED;
  }
  const bool in_tiles =
      method->path != WEFT_PATH_INTERLEAVED && method->path != WEFT_PATH_REGISTERS;
  if (in_tiles) method->kernels = tile_kernels(method);
  if (method->turned) weft_gemm_turn(method);
  method->staged = method->turned || (in_tiles && method->m.step.c != element_bytes(method));
  const bool streams = weft_gemm_streams(host, bytes);
  method->streaming = streams && (along->extent > 1 || method->path == WEFT_PATH_REGISTERS) &&
                      method->path != WEFT_PATH_INTERLEAVED && method->path != WEFT_PATH_BLOCKED;

  method->workspace_bytes = 0;
  if (method->k.extent > 0) {
    if (method->path == WEFT_PATH_PACKED) method->workspace_bytes = weft_gemm_packed_bytes(method);
    if (method->path == WEFT_PATH_BLOCKED) method->workspace_bytes = size_blocks(host, method);
    if (method->path == WEFT_PATH_INTERLEAVED)
      method->workspace_bytes = size_lanes(method, streams);
    if (method->staged) method->workspace_bytes += WEFT_STAGE_BYTES;
  }
  weft_gemm_lay_out(method);
}

void weft_gemm_choose(const weft_host *host, const weft_gemm_shape *shape,
                      const weft_gemm_axis *along, int64_t share, weft_gemm_method *method) {
  method->kernels = host->isa.gemm[shape->recipe.sum];
  method->m = shape->m;
  method->n = shape->n;
  method->k = shape->k;
  method->step = along->step;
  if (WEFT_UNLIKELY(!shape->recipe.native)) {
    weft_gemm_choose_converted(host, shape, along->extent, method);
  } else if (along->extent > 1 || host->settings->value[WEFT_KEY_GEMM_PATH] ||
             !choose_for_one_small(method)) {
    choose_fully(host, along, share, method);
  }
}

void weft_gemm_choose_for_block(int64_t count, bool a_in_place, weft_gemm_method *method) {
  if (a_in_place) {
    method->path = WEFT_PATH_DIRECT;
  } else if (method->m.step.c != element_bytes(method)) {
    method->path = WEFT_PATH_INTERLEAVED;
    method->chunk = round_up(count, lanes(method));
  } else if (weft_gemm_prefers_registers(method, count)) {
    method->path = WEFT_PATH_REGISTERS;
  } else {
    method->path = can_run(method, WEFT_PATH_DIRECT) ? WEFT_PATH_DIRECT : WEFT_PATH_PACKED;
    method->kernels = tile_kernels(method);
  }
  method->staged = method->turned = method->streaming = method->weighs_tiles = false;
  method->workspace_bytes = 0;
  weft_gemm_lay_out(method);
}

void weft_gemm_describe_method(const weft_gemm_method *method, weft_gemm_info *info) {
  info->path = method->path == WEFT_PATH_CONVERTED
                   ? "converted"
                   : weft_setting_word(WEFT_KEY_GEMM_PATH, (int)method->path);
  if (method->path == WEFT_PATH_CONVERTED && method->uses_bf16_dot) info->unit = "bf16_dot";
  if (method->k.extent == 0) info->path = "scale";
  info->prefetch = method->streaming;
}
