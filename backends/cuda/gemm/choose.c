/* Choosing the unit, the kernel and the tile for a product. */
#include <string.h>

#include "backends/cuda/gemm/method.h"

enum {
  /* Under math=auto, FMAs take the products that would leave most of a tensor-core instruction
     idle. At those sizes FMAs keep up with memory. */
  LONGEST_FMA_DEPTH = 8,
  LARGEST_FMA_AREA = 32,
  /* Up to this side, giving a thread 2x2 or 3x3 elements costs fewer instructions than a partly
     idle 4x4 does. */
  LARGEST_TINY_SIDE = 6,
  LARGEST_SIDE = 64, /* of a tile that is about square: 16 sums for each thread */
  /* A block's rooms grow to this much shared memory. That spreads a tile's barriers over enough
     bytes, yet lets several blocks share a multiprocessor, so that some sum while others store. If
     the whole of k does not fit in twice this much, it is taken in stages. */
  USUAL_KIBIBYTES = 48,
  SPARE_BYTES = 1024, /* of shared memory, for any that a compiler gives a kernel */
  SECTOR = 32         /* the bytes that global memory is read in */
};

/* A kernel's worker: its threads, the rows and columns that it sums, and the least of k that a
   stage may take. */
typedef struct {
  int threads, sides[2], depth;
} worker;

typedef struct {
  weft_cuda_job *job;
  worker worker;
  weft_cuda_reading reading;
  bool by_pointers;
} tiling;

static int64_t shares_along(const tiling *t, int loop) {
  return divide_up(t->job->tile[loop], t->worker.sides[loop]);
}

static int64_t item_count(const tiling *t) {
  return shares_along(t, WEFT_LOOP_M) * shares_along(t, WEFT_LOOP_N) *
         t->job->tile[WEFT_LOOP_BATCH];
}

static bool has_a_worker_for_each_item(const tiling *t) {
  return item_count(t) * t->worker.threads <= WEFT_TILE_MOST_THREADS;
}

static int64_t count_tiles(weft_cuda_job *job) {
  int64_t count = 1;
  for (int loop = 0; loop < WEFT_NO_LOOP; loop++) {
    job->tile_counts[loop] =
        loop == WEFT_LOOP_K ? 1 : divide_up(job->extents[loop], job->tile[loop]);
    count *= job->tile_counts[loop];
  }
  return count;
}

static int64_t bytes_of(const tiling *t) {
  return weft_cuda_lay_out(t->job, &t->reading, t->by_pointers);
}

/* Halves the tile's longer side or, once each side is a single worker's, its number of matrices.
   Returns false if the tile cannot shrink. */
static bool shrink(tiling *t) {
  int32_t *tile = t->job->tile;
  const int64_t rows = shares_along(t, WEFT_LOOP_M), columns = shares_along(t, WEFT_LOOP_N);
  if (rows == 1 && columns == 1) {
    const bool can = tile[WEFT_LOOP_BATCH] > 1;
    tile[WEFT_LOOP_BATCH] = (tile[WEFT_LOOP_BATCH] + 1) / 2;
    return can;
  }
  const int loop = columns == 1 || (rows > 1 && tile[WEFT_LOOP_M] > tile[WEFT_LOOP_N])
                       ? WEFT_LOOP_M
                       : WEFT_LOOP_N;
  tile[loop] = (int32_t)divide_up(shares_along(t, loop), 2) * t->worker.sides[loop];
  return true;
}

static void fit(tiling *t, int64_t wanted_bytes, int64_t most_bytes) {
  int32_t *depth = &t->job->tile[WEFT_LOOP_K];
  const int64_t k = t->job->extents[WEFT_LOOP_K];
  while (!has_a_worker_for_each_item(t)) shrink(t);
  *depth = (int32_t)min_i64(max_i64(k, 1), WEFT_GEMM_DEPTH);
  /* Stages need two rooms. Unless a pipeline has those anyway, two stages save nothing. */
  const int64_t rooms_added = t->job->is_pipelined ? 1 : 2;
  for (int32_t stage = WEFT_GEMM_DEPTH / 2; stage >= t->worker.depth && bytes_of(t) > wanted_bytes;
       stage /= 2) {
    if (rooms_added * stage < k) *depth = stage;
  }
  while (bytes_of(t) > most_bytes && shrink(t)) continue;
}

/* A tile may pass `wanted_bytes`, up to `spare_bytes`, until it has work for a block's least
 * threads. */
static void grow(tiling *t, int loop, int64_t wanted_bytes, int64_t spare_bytes,
                 int64_t least_tiles) {
  weft_cuda_job *job = t->job;
  const bool one_stage = weft_cuda_has_one_stage(job);
  while (job->tile[loop] < job->extents[loop]) {
    const int32_t before = job->tile[loop];
    const bool has_idle_warp =
        item_count(t) * t->worker.threads <= WEFT_TILE_LEAST_THREADS - WEFT_WARP_SIZE;
    job->tile[loop] = (int32_t)min_i64(2 * (int64_t)before, job->extents[loop]);
    if (count_tiles(job) < least_tiles || !(one_stage || has_a_worker_for_each_item(t)) ||
        bytes_of(t) > (has_idle_warp ? spare_bytes : wanted_bytes)) {
      job->tile[loop] = before;
      return;
    }
  }
}

static void choose_tile(const weft_space *space, tiling *t, bool interleaved,
                        const weft_cuda_request *request) {
  const weft_cuda_queue *queue = space->state;
  weft_cuda_job *job = t->job;
  const int side_hint = weft_setting(space, WEFT_KEY_GEMM_BLOCK);
  const int shared_hint = weft_setting(space, WEFT_KEY_GEMM_SHARED);
  const int kibibytes = shared_hint ? shared_hint : request->kibibytes;
  const int64_t most_bytes = queue->most_shared_bytes - SPARE_BYTES;
  const int64_t wanted_bytes = min_i64((kibibytes ? kibibytes : USUAL_KIBIBYTES) << 10, most_bytes);
  for (int loop = WEFT_LOOP_M; loop <= WEFT_LOOP_N; loop++) {
    const int64_t extent = job->extents[loop], own = t->worker.sides[loop];
    const int64_t side = side_hint ? min_i64(side_hint, LARGEST_SIDE) : LARGEST_SIDE;
    const int64_t even = divide_up(extent, divide_up(extent, side));
    job->tile[loop] = (int32_t)min_i64(round_up(even, side_hint ? own : max_i64(own, 16)), extent);
  }
  const int64_t matrices = interleaved ? SECTOR / job->operands[WEFT_OPERAND_A].size : 1;
  job->tile[WEFT_LOOP_BATCH] = (int32_t)min_i64(matrices, job->extents[WEFT_LOOP_BATCH]);
  const int64_t spare_bytes = min_i64(2 * wanted_bytes, most_bytes);
  fit(t, spare_bytes, most_bytes);
  if (request->in_chains) return;
  const int64_t least_tiles = shared_hint ? 1 : request->least_tiles;
  if (!side_hint) grow(t, WEFT_LOOP_M, wanted_bytes, spare_bytes, least_tiles);
  if (!side_hint) grow(t, WEFT_LOOP_N, wanted_bytes, spare_bytes, least_tiles);
  grow(t, WEFT_LOOP_BATCH, wanted_bytes, spare_bytes, least_tiles);
}

static void start_job(const weft_gemm_shape *shape, const weft_gemm_axis *along,
                      weft_cuda_job *job) {
  const weft_gemm_axis axes[] = {shape->m, shape->n, shape->k, *along};
  for (int loop = 0; loop < WEFT_NO_LOOP; loop++) {
    job->extents[loop] = axes[loop].extent;
    job->operands[WEFT_OPERAND_A].global[loop] = axes[loop].step.a;
    job->operands[WEFT_OPERAND_B].global[loop] = axes[loop].step.b;
    job->operands[WEFT_OPERAND_C].global[loop] = axes[loop].step.c;
  }
  job->operands[WEFT_OPERAND_A].size = (int32_t)dtype_size(shape->recipe.a);
  job->operands[WEFT_OPERAND_B].size = (int32_t)dtype_size(shape->recipe.b);
  job->operands[WEFT_OPERAND_C].size = (int32_t)dtype_size(shape->recipe.c);
  job->operands[WEFT_OPERAND_A].origin = shape->origin.a;
  job->operands[WEFT_OPERAND_B].origin = shape->origin.b;
  job->operands[WEFT_OPERAND_C].origin = shape->origin.c;
  job->is_swapped = shape->swapped;
  job->conjugate_a = shape->conjugate_a;
  job->conjugate_b = shape->conjugate_b;
  job->conjugate_scalars = shape->conjugate_scalars;
  job->recipe = shape->recipe;
}

/* The tiling for tensor cores. With f64, a half-warp reads four lines at four steps along k, and
   the skews spread those reads over the banks. */
static tiling tensor_tiling(weft_cuda_method *method) {
  static const int bits[] = {[WEFT_FORMAT_F64] = 0,
                             [WEFT_FORMAT_TF32] = 32,
                             [WEFT_FORMAT_BF16] = 16,
                             [WEFT_FORMAT_F16] = 16,
                             [WEFT_FORMAT_INT8] = 8};
  weft_cuda_job *job = &method->job;
  const int size = job->operands[WEFT_OPERAND_A].size;
  const int depth = job->recipe.format == WEFT_FORMAT_INT8 ? 32 : size == 16 ? 8 : 16;
  tiling t = {
      .job = job,
      .worker = {WEFT_WARP_SIZE, {WEFT_WARP_ROWS, WEFT_WARP_COLUMNS}, depth},
      .reading = {{WEFT_PIECE, WEFT_PIECE, WEFT_PIECE}, .fragment_bits = bits[job->recipe.format]}};
  for (int o = WEFT_OPERAND_A; o <= WEFT_OPERAND_B && job->recipe.format == WEFT_FORMAT_F64; o++) {
    t.reading.skews[o] = abs_i64(job->operands[o].global[WEFT_LOOP_K]) == size ? 4 * size : 32;
  }
  method->kernel = weft_cuda_tensor_kernel(job->recipe);
  return t;
}

static int fma_side(weft_gemm_path path, int64_t m, int64_t n) {
  if (path == WEFT_PATH_INTERLEAVED) return (int)max_i64(min_i64(max_i64(m, n), 4), 2);
  if (path == WEFT_PATH_TILED) return 4;
  return round_up(m, 3) * round_up(n, 3) <= round_up(m, 2) * round_up(n, 2) ? 3 : 2;
}

static tiling thread_tiling(weft_cuda_method *method) {
  weft_cuda_job *job = &method->job;
  const weft_gemm_recipe recipe = job->recipe;
  const int skew =
      method->path == WEFT_PATH_INTERLEAVED ? 0 : WEFT_PIECE; /* lanes are neighbours */
  tiling t = {.job = job, .worker = {1, {1, 1}, 16}, .reading = {.skews = {skew, skew, skew}}};
  if (recipe.unit == WEFT_UNIT_H100_MODEL || recipe.unit == WEFT_UNIT_A100_MODEL) {
    job->model = weft_tensor_model_of(recipe.unit, recipe.format);
    method->kernel = weft_cuda_model_kernel(recipe);
    return t;
  }
  const int side = fma_side(method->path, job->extents[WEFT_LOOP_M], job->extents[WEFT_LOOP_N]);
  t.worker.sides[0] = t.worker.sides[1] = side;
  if (job->operands[WEFT_OPERAND_A].size >= 4) t.worker.depth = 8;
  t.reading.uses_grain = side == 4 && recipe.a == WEFT_F32;
  method->kernel = weft_cuda_fma_kernel(recipe, side);
  return t;
}

/* A warp takes half as many rows if that gives a small tile more warps, or if whole shares would
   leave the last warps with half the others' work. */
static void balance_warps(tiling *t) {
  const int half = WEFT_WARP_ROWS / 2;
  const bool is_uneven = divide_up(t->job->tile[WEFT_LOOP_M], half) % 2 != 0;
  if (!is_uneven && 2 * item_count(t) * WEFT_WARP_SIZE > WEFT_TILE_MOST_THREADS) return;
  t->worker.sides[WEFT_LOOP_M] = half;
  if (!weft_cuda_has_one_stage(t->job) && !has_a_worker_for_each_item(t))
    t->worker.sides[WEFT_LOOP_M] = WEFT_WARP_ROWS;
}

/* The items take as few rounds as a block's threads allow, and are spread evenly over the rounds.
   No warp only copies, since copies are asynchronous and a few warps keep many in flight. */
static int thread_count(const tiling *t) {
  const int64_t items = t->job->items, threads = t->worker.threads;
  const int64_t rounds = divide_up(items * threads, WEFT_TILE_MOST_THREADS);
  return (int)max_i64(round_up(divide_up(items, rounds) * threads, WEFT_WARP_SIZE),
                      WEFT_TILE_LEAST_THREADS);
}

void weft_cuda_choose(const weft_space *space, const weft_gemm_shape *shape,
                      const weft_cuda_request *request, weft_cuda_method *method) {
  const weft_gemm_axis *along = &request->along;
  memset(method, 0, sizeof *method);
  weft_cuda_job *job = &method->job;
  start_job(shape, along, job);
  job->is_pipelined = request->is_pipelined;
  const int64_t m = shape->m.extent, n = shape->n.extent;
  const bool has_lanes = along->extent > 1 && along->step.c == dtype_size(job->recipe.c);
  if (weft_setting(space, WEFT_KEY_MATH) == WEFT_MATH_AUTO &&
      job->recipe.unit == WEFT_UNIT_TENSOR &&
      (has_lanes || m * n <= LARGEST_FMA_AREA ||
       (!request->by_pointers && shape->k.extent <= LONGEST_FMA_DEPTH))) {
    job->recipe.unit = job->recipe.format == WEFT_FORMAT_INT8 ? WEFT_UNIT_INTEGER : WEFT_UNIT_FMA;
  }

  const bool by_fmas = job->recipe.unit == WEFT_UNIT_FMA || job->recipe.unit == WEFT_UNIT_INTEGER;
  const weft_gemm_path hint = (weft_gemm_path)weft_setting(space, WEFT_KEY_GEMM_PATH);
  const bool is_tiny = max_i64(m, n) <= LARGEST_TINY_SIDE || min_i64(m, n) <= 2;
  method->path = by_fmas && is_tiny ? WEFT_PATH_TINY : WEFT_PATH_TILED;
  if (has_lanes) method->path = WEFT_PATH_INTERLEAVED;
  if (hint == WEFT_PATH_TILED || (hint == WEFT_PATH_TINY && by_fmas)) method->path = hint;

  const bool interleaved = method->path == WEFT_PATH_INTERLEAVED;
  tiling t = job->recipe.unit == WEFT_UNIT_TENSOR ? tensor_tiling(method) : thread_tiling(method);
  t.by_pointers = request->by_pointers;
  choose_tile(space, &t, has_lanes, request);
  if (job->recipe.unit == WEFT_UNIT_TENSOR) balance_warps(&t);
  job->warp_rows = t.worker.sides[WEFT_LOOP_M];

  method->shared_bytes = (int)bytes_of(&t);
  method->tile_count = count_tiles(job);
  job->items = (int32_t)item_count(&t);
  job->lanes = weft_cuda_divisor_of(interleaved ? job->tile[WEFT_LOOP_BATCH] : 1);
  job->rows = weft_cuda_divisor_of(shares_along(&t, WEFT_LOOP_M));
  job->columns = weft_cuda_divisor_of(shares_along(&t, WEFT_LOOP_N));
  method->threads = thread_count(&t);
}
