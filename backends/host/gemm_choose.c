/* Choosing a path, and cutting a shape into tiles. No choice here changes a bit of the result. */
#include "backends/host/gemm_method.h"

enum {
  /* Operands that go through all the tiles together. More spreads the cost of each call wider, but
     they must stay in level 1 meanwhile. */
  CHUNK_BYTES = 24 << 10,
  FEW_COLUMNS = 24, /* past this, a second call for narrower panels costs nothing to speak of */
  /* The same for interleaved matrices, which are given level 2: a short run of lanes would waste
     the prefetchers, since every element is in a different place. */
  LANE_CHUNK_BYTES = 128 << 10,
  LONGEST_LANE_SIDE = 64,     /* past this, copying the matrices apart costs less than their loads */
  LEAST_REGISTER_BATCH = 32,  /* pays for working out the permutations */
  B_BLOCK_BYTES = 9 << 18,    /* more packs A fewer times, but is most of the workspace */
  MOST_A_BLOCK_BYTES = 1 << 20,
  LEAST_PACKED_COLUMNS = 48,  /* uses of each strip of A that repay copying it for locality alone */
  LONGEST_SMALL_SPAN = 1024, /* longer matrices are streams that the hardware finds for itself */
  L1_WAY_BYTES = 4096         /* addresses this far apart compete for one set of level 1 */
};

static int64_t element_bytes(const weft_gemm_method *method) {
  return (int64_t)1 << method->kernels->size_shift;
}

static int64_t lanes(const weft_gemm_method *method) {
  return (int64_t)1 << method->kernels->lanes_shift;
}

static int64_t vector_bytes(const weft_gemm_method *method) {
  return element_bytes(method) * lanes(method);
}

static int64_t matrix_bytes(const weft_gemm_method *method) {
  const int64_t m = method->m.extent, n = method->n.extent, k = method->k.extent;
  if ((m | n | k) >> 24) return WEFT_SIZE_LIMIT;
  return (m * n + (m + n) * k) * element_bytes(method);
}

static int64_t packed_strip_bytes(const weft_gemm_method *method) {
  const int64_t strip = method->kernels->most_vectors * vector_bytes(method) * method->k.extent;
  return max_i64(strip, CHUNK_BYTES);
}

/* Rows that fill only half a vector go to the narrower kernels, which need no masks for them. */
static const weft_gemm_kernels *tile_kernels(const weft_gemm_method *method) {
  const weft_gemm_kernels *narrower = method->kernels->narrower;
  return narrower && 2 * method->m.extent <= lanes(method) ? narrower : method->kernels;
}

/* Panels all of one width need only one call, which is worth a column or two of that width. */
static weft_cut cut_columns(const weft_gemm_kernels *kernels, int64_t vectors, int64_t n) {
  const weft_cut even = weft_cut_evenly(n, kernels->most_columns[vectors]);
  for (int64_t size = even.size - 1; even.rest > 0 && 3 * size >= 2 * kernels->most_columns[vectors]; size--) {
    if (n % size == 0 && n <= FEW_COLUMNS) return (weft_cut){size, n / size, 0};
  }
  return even;
}

static weft_tile small_kernel(const weft_gemm_kernels *kernels, const weft_gemm_method *method) {
  const uint64_t m = (uint64_t)method->m.extent - 1, k = (uint64_t)method->k.extent - 1;
  return m < WEFT_SMALL_SIDE && k < WEFT_SMALL_SIDE ? kernels->small[m][k] : NULL;
}

static void lay_out_strips(weft_gemm_method *method) {
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t m = method->m.extent, n = method->n.extent;
  const int64_t vectors = (m + lanes(method) - 1) >> kernels->lanes_shift;
  const bool packs = method->path == WEFT_PATH_PACKED;
  bool paced = method->streaming;
  method->whole = small_kernel(kernels, method);
  if (method->whole) {
    const int64_t span = max_i64(max_i64(method->step.a, method->step.b), method->step.c);
    method->job.panels = n;
    method->job.span = method->streaming && span <= LONGEST_SMALL_SPAN ? span : 0;
    paced = false;
  } else if (vectors <= kernels->most_vectors) {
    const weft_cut panels = cut_columns(kernels, vectors, n);
    method->job.panels = panels.count;
    if (panels.rest == 0) method->whole = kernels->tiles[m < lanes(method) ? 0 : vectors][panels.size - 1];
  }
  if (method->whole && !packs && !paced) {
    method->loop = method->whole;
    return;
  }
  method->strips = weft_cut_evenly(vectors, kernels->most_vectors);
  method->panels[0] = cut_columns(kernels, method->strips.size, n);
  if (method->strips.rest > 0) {
    method->panels[1] = cut_columns(kernels, method->strips.size - 1, n);
  }
  method->chunk = max_i64(CHUNK_BYTES / matrix_bytes(method), 1);
  if (packs) {
    const int64_t strip = method->strips.size * vector_bytes(method) * method->k.extent;
    method->chunk = min_i64(method->chunk, packed_strip_bytes(method) / strip);
  }
  method->loop = weft_gemm_in_strips;
}

static void lay_out_lanes(weft_gemm_method *method) {
  method->strips = weft_cut_evenly(method->m.extent, method->kernels->lane_rows);
  method->panels[0] = weft_cut_evenly(method->n.extent, method->kernels->lane_columns);
  const int64_t line = WEFT_CACHE_LINE / element_bytes(method);
  method->chunk = round_up(max_i64(LANE_CHUNK_BYTES / matrix_bytes(method), 1), line);
  method->loop = weft_gemm_in_lanes;
}

/* Whether an operand's matrices are packed end to end, by rows or by columns. */
static bool is_dense(int64_t size, int64_t rows, int64_t row_step, int64_t columns,
                     int64_t column_step, int64_t step) {
  const bool by_columns = row_step == size && (columns == 1 || column_step == rows * size);
  const bool by_rows = column_step == size && (rows == 1 || row_step == columns * size);
  return (by_columns || by_rows) && step == rows * columns * size;
}

/* How the registers path would run; `kernel` is NULL if it cannot. */
typedef struct {
  weft_register_kernel kernel;
  int64_t bytes, count; /* of the registers for one operand, and the matrices in them */
} register_fit;

static register_fit fit_registers(const weft_gemm_method *method) {
  const weft_gemm_axis *m = &method->m, *n = &method->n, *k = &method->k;
  const int64_t size = element_bytes(method), piece = 16;
  const weft_gemm_offsets step = method->step;
  const int64_t largest = max_i64(max_i64(step.a, step.b), step.c);
  if (k->extent < 1 || k->extent > WEFT_REGISTER_DEPTH || largest > 2 * vector_bytes(method) ||
      !is_dense(size, m->extent, m->step.a, k->extent, k->step.a, step.a) ||
      !is_dense(size, k->extent, k->step.b, n->extent, n->step.b, step.b) ||
      !is_dense(size, m->extent, m->step.c, n->extent, n->step.c, step.c)) {
    return (register_fit){0};
  }
  const int registers = largest > vector_bytes(method) ? 2 : 1;
  register_fit fit = {.bytes = registers * vector_bytes(method)};
  fit.count = fit.bytes / largest;
  const bool in_pieces = step.a == step.c && step.b == step.c && piece % step.c == 0;
  const bool by_columns = m->extent * size == piece && m->step.a == size &&
                          k->extent * size == piece && k->step.b == size && step.c == fit.bytes;
  const bool serves[WEFT_REGISTER_KINDS] = {
      /* With half of C's lanes idle a tile is as quick, and a store would spill two steps on. */
      [WEFT_REGISTERS_ANY] = 2 * fit.count * step.c >= fit.bytes,
      [WEFT_REGISTERS_PIECES] = in_pieces,
      [WEFT_REGISTERS_COLUMNS] = by_columns && fit.count == 1};
  for (int kind = 0; kind < WEFT_REGISTER_KINDS; kind++) {
    const weft_register_kernel kernel =
        method->kernels->in_registers[kind][registers - 1][k->extent - 1];
    if (serves[kind] && kernel) fit.kernel = kernel;
  }
  return fit;
}

static void lay_out_registers(weft_gemm_method *method) {
  const register_fit fit = fit_registers(method);
  const int64_t count = fit.count, size = element_bytes(method);
  const weft_gemm_offsets step = method->step;
  weft_register_job *job = &method->register_job;
  *job = (weft_register_job){.a_depth = (int)(method->k.step.a / 4),
                             .b_depth = (int)(method->k.step.b / 4),
                             .step = {count * step.a, count * step.b, count * step.c},
                             .streaming = method->streaming};
  for (int64_t i = 0, word = 0; i < count; i++) {
    for (int64_t column = 0; column < method->n.extent; column++) {
      for (int64_t row = 0; row < method->m.extent; row++) {
        for (int64_t byte = 0; byte < size; byte += 4, word++) {
          job->a_words[word] = (uint8_t)((i * step.a + row * method->m.step.a + byte) / 4);
          job->b_words[word] = (uint8_t)((i * step.b + column * method->n.step.b + byte) / 4);
        }
      }
    }
  }
  method->registerful = count;
  method->register_tail = divide_up(fit.bytes, min_i64(min_i64(step.a, step.b), step.c)) - count;
  method->in_registers = fit.kernel;
  method->loop = weft_gemm_in_registers;
}

WEFT_INLINE void describe_operands(weft_gemm_method *method) {
  weft_tile_job *job = &method->job;
  job->depth = method->k.extent;
  job->rows = method->m.extent;
  job->a_depth = method->k.step.a;
  job->b_depth = method->k.step.b;
  job->b_column = method->n.step.b;
  job->c_column = method->n.step.c;
  job->a_row = method->m.step.a;
  job->c_row = method->m.step.c;
  job->step = method->step;
  job->prefetch = NULL;
  job->span = 0;
}

static void lay_out(weft_gemm_method *method) {
  describe_operands(method);
  if (method->k.extent == 0) {
    method->loop = weft_gemm_scale;
  } else if (method->staged) {
    method->loop = weft_gemm_staged;
  } else if (method->path == WEFT_PATH_BLOCKED) {
    method->loop = weft_gemm_in_blocks;
  } else if (method->path == WEFT_PATH_INTERLEAVED) {
    lay_out_lanes(method);
  } else if (method->path == WEFT_PATH_REGISTERS) {
    lay_out_registers(method);
  } else {
    lay_out_strips(method);
  }
}

static bool can_run(const weft_gemm_method *method, weft_gemm_path path) {
  const int64_t size = element_bytes(method);
  if (method->k.extent > WEFT_GEMM_DEPTH) return path == WEFT_PATH_BLOCKED;
  switch (path) {
    case WEFT_PATH_REGISTERS: return fit_registers(method).kernel != NULL;
    case WEFT_PATH_DIRECT: return method->m.step.a == size || (method->k.step.a == size && small_kernel(tile_kernels(method), method));
    case WEFT_PATH_INTERLEAVED:
      return method->step.a == size && method->step.b == size && method->step.c == size;
    default: return path != WEFT_PATH_AUTO;
  }
}

/* Whether a strip of A, read in place, would fall in too few of level 1's sets to stay there. */
static bool strip_evicts_itself(const weft_host *host, const weft_gemm_method *method) {
  const int64_t step = abs_i64(method->k.step.a);
  const int64_t spacing = min_i64(step & -step, L1_WAY_BYTES); /* of the sets that it can use */
  return method->k.extent * spacing > host->caches.level1 / 2;
}

static weft_gemm_path best_path(const weft_host *host, const weft_gemm_method *method,
                                int64_t count) {
  const int64_t m = method->m.extent, n = method->n.extent, k = method->k.extent;
  if (k > WEFT_GEMM_DEPTH) return WEFT_PATH_BLOCKED;
  if (count >= LEAST_REGISTER_BATCH && can_run(method, WEFT_PATH_REGISTERS)) {
    return WEFT_PATH_REGISTERS;
  }
  if (can_run(method, WEFT_PATH_INTERLEAVED) &&
      (max_i64(m, n) <= LONGEST_LANE_SIDE || count >= 4 * lanes(method))) {
    return WEFT_PATH_INTERLEAVED;
  }
  /* Each strip of A goes through all of B, which must therefore stay in level 2. */
  const bool many_strips = m > 2 * lanes(method) * method->kernels->most_vectors;
  if (many_strips && k * n > host->caches.level2 >> method->kernels->size_shift) {
    return WEFT_PATH_BLOCKED;
  }
  if (!can_run(method, WEFT_PATH_DIRECT)) return WEFT_PATH_PACKED;
  return n >= LEAST_PACKED_COLUMNS && strip_evicts_itself(host, method) ? WEFT_PATH_PACKED
                                                                        : WEFT_PATH_DIRECT;
}

/* A block of A takes half of level 2. Returns the workspace. */
static int64_t size_blocks(const weft_host *host, weft_gemm_method *method) {
  const int64_t depth = min_i64(method->k.extent, WEFT_GEMM_DEPTH);
  const int64_t strip = method->kernels->most_vectors * lanes(method);
  const int64_t row_bytes = depth * element_bytes(method);
  const int64_t hint = host->settings->value[WEFT_KEY_GEMM_BLOCK];
  const int64_t rows =
      hint ? hint : min_i64(host->caches.level2 / 2, MOST_A_BLOCK_BYTES) / row_bytes;
  const int64_t b_column = weft_gemm_padded_column(method->kernels, depth);
  method->block_rows = min_i64(max_i64(rows / strip, 1) * strip, round_up(method->m.extent, strip));
  method->block_columns = min_i64(B_BLOCK_BYTES / b_column, method->n.extent);
  return round_up(method->block_rows * row_bytes, WEFT_CACHE_LINE) +
         method->block_columns * b_column;
}

/* One small product takes less time than the full choice does. This reaches the same answer. */
WEFT_INLINE bool choose_for_one_small(weft_gemm_method *method) {
  const weft_gemm_kernels *kernels = tile_kernels(method);
  const weft_tile kernel = small_kernel(kernels, method);
  const int64_t size = element_bytes(method);
  if (!kernel || method->m.step.c != size || method->m.step.a != size) return false;
  describe_operands(method);
  method->job.panels = method->n.extent;
  method->kernels = kernels;
  method->loop = kernel;
  method->path = WEFT_PATH_DIRECT;
  method->staged = method->streaming = false;
  method->workspace_bytes = 0;
  return true;
}

static WEFT_NOINLINE void choose_fully(const weft_host *host, const weft_gemm_axis *along, int64_t share, weft_gemm_method *method) {
  const int *setting = host->settings->value;
  const weft_gemm_path hint = (weft_gemm_path)setting[WEFT_KEY_GEMM_PATH];
  method->path = hint && can_run(method, hint) ? hint : best_path(host, method, along->extent);
  const bool in_tiles =
      method->path != WEFT_PATH_INTERLEAVED && method->path != WEFT_PATH_REGISTERS;
  if (in_tiles) method->kernels = tile_kernels(method);
  method->staged = in_tiles && method->m.step.c != element_bytes(method);
  method->streaming = setting[WEFT_KEY_GEMM_PREFETCH] == WEFT_SWITCH_AUTO
                          ? (double)share * (double)matrix_bytes(method) > 2 * (double)host->caches.level2
                          : setting[WEFT_KEY_GEMM_PREFETCH] == WEFT_SWITCH_ON;
  method->streaming &= along->extent > 1 && method->path != WEFT_PATH_INTERLEAVED && method->path != WEFT_PATH_BLOCKED;

  method->workspace_bytes = 0;
  if (method->k.extent > 0) {
    if (method->path == WEFT_PATH_PACKED) method->workspace_bytes = packed_strip_bytes(method);
    if (method->path == WEFT_PATH_BLOCKED) method->workspace_bytes = size_blocks(host, method);
    if (method->staged) method->workspace_bytes += WEFT_STAGE_BYTES;
  }
  lay_out(method);
}

void weft_gemm_choose(const weft_host *host, const weft_gemm_shape *shape,
                      const weft_gemm_axis *along, int64_t share, weft_gemm_method *method) {
  method->kernels = host->kernels[shape->dtype - WEFT_F32];
  method->m = shape->m;
  method->n = shape->n;
  method->k = shape->k;
  method->step = along->step;
  if (along->extent > 1 || host->settings->value[WEFT_KEY_GEMM_PATH] || !choose_for_one_small(method)) {
    choose_fully(host, along, share, method);
  }
}

void weft_gemm_resize(weft_gemm_method *method, int64_t rows, int64_t columns) {
  method->m.extent = rows;
  method->n.extent = columns;
  lay_out(method);
}

void weft_gemm_describe_method(const weft_gemm_method *method, weft_gemm_info *info) {
  info->path =
      method->k.extent == 0 ? "scale" : weft_setting_word(WEFT_KEY_GEMM_PATH, (int)method->path);
  info->prefetch = method->streaming;
}
