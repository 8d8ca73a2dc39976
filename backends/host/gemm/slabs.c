/* The direct and packed paths: slabs of rows, each across all of n. */
#include "backends/host/gemm/method.h"

/* One slab of rows across all of n, with `tiles` the kernels of that height. */
WEFT_INLINE void run_slab(const weft_tile *tiles, weft_cut panels, weft_tile_job *job,
                          const weft_gemm_epilogue *epilogue, weft_gemm_place at, int64_t count) {
  job->panels = panels.count;
  tiles[panels.size - 1](job, epilogue, at.a, at.b, at.c, count);
  if (panels.rest == 0) return;
  const int64_t done = panels.size * panels.count;
  job->panels = panels.rest;
  tiles[panels.size - 2](job, epilogue, at.a, at.b + done * job->b_column,
                         at.c + done * job->c_column, count);
}

/* An operand that is shared, runs backwards or lies thinly spread is left to the hardware. */
static int64_t dense_step(int64_t step, int64_t elements, int size_shift) {
  return step > 0 && step >> size_shift <= 2 * elements ? step : 0;
}

/* Paces the prefetches so that the next matrix has been asked for by the end of this one. */
static void pace_prefetch(const weft_gemm_method *method, weft_gemm_prefetch *prefetch) {
  const int64_t m = method->m.extent, n = method->n.extent, k = method->k.extent;
  int64_t tiles = method->slabs.count * (method->panels[0].count + method->panels[0].rest);
  if (method->slabs.rest > 0) {
    tiles += method->slabs.rest * (method->panels[1].count + method->panels[1].rest);
  }
  if (method->whole) tiles = method->job.panels;
  const int shift = method->kernels->size_shift;
  const int64_t a = dense_step(method->step.a, m * k, shift);
  const int64_t b = dense_step(method->step.b, k * n, shift);
  const int64_t c = dense_step(method->step.c, m * n, shift);
  prefetch->lines = max_i64(divide_up(max_i64(max_i64(a, b), c), tiles * WEFT_CACHE_LINE), 1);
  const int64_t steps = tiles * prefetch->lines;
  prefetch->step =
      (weft_gemm_offsets){divide_up(a, steps), divide_up(b, steps), divide_up(c, steps)};
}

/* Copies the job's rows of A, for each of its `count` steps, and points the job at the copy. */
static const char *pack_slab(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                             int64_t vectors, const char *a, int64_t count, weft_tile_job *job) {
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t step = job->step.a;
  job->a_row = (int64_t)1 << kernels->size_shift;
  job->a_depth = vectors * job->a_row << kernels->lanes_shift;
  job->step.a = step == 0 ? 0 : job->a_depth * job->depth;
  kernels->pack(&(weft_pack_job){job->rows, job->depth, step == 0 ? 1 : count, method->m.step.a,
                                 method->k.step.a, step, job->a_depth, job->step.a},
                epilogue->workspace, a);
  return epilogue->workspace;
}

/* Each call of a tile goes through `count` matrices or, if there is only one, several slabs. */
static void run_chunk(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                      weft_tile_job *job, weft_gemm_place start, int64_t count) {
  const weft_gemm_kernels *kernels = method->kernels;
  const weft_cut slabs = method->slabs;
  const int64_t m = method->m.extent;
  /* The slabs that are neither thinner nor ragged. */
  const int64_t full = slabs.count - (slabs.rest == 0 && m & ((1 << kernels->lanes_shift) - 1));
  for (int64_t slab = 0, row = 0; row < m;) {
    const int thinner = slab >= slabs.count;
    const int64_t vectors = slabs.size - thinner;
    const int64_t together =
        count == 1 && slab < full ? min_i64(method->slabs_together, full - slab) : 1;
    weft_gemm_place at = weft_gemm_move(start, method->m.step, row);
    job->rows = min_i64(vectors << kernels->lanes_shift, m - row);
    job->step = method->step;
    if (together > 1) {
      job->step =
          (weft_gemm_offsets){job->rows * method->m.step.a, 0, job->rows * method->m.step.c};
    }
    if (method->path == WEFT_PATH_PACKED) {
      at.a = pack_slab(method, epilogue, vectors, at.a, count * together, job);
    }
    if (method->whole) {
      method->whole(job, epilogue, at.a, at.b, at.c, count);
    } else {
      run_slab(weft_tiles_for(kernels, job->rows), method->panels[thinner], job, epilogue, at,
               count * together);
    }
    slab += together;
    row += together * job->rows;
  }
}

void weft_gemm_in_slabs(const weft_tile_job *own, const weft_gemm_epilogue *epilogue, const char *a,
                        const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  weft_tile_job job = method->job;
  weft_gemm_prefetch prefetch;
  if (method->streaming) pace_prefetch(method, &prefetch);
  for (weft_gemm_place start = {a, b, c}; count > 0;) {
    const int64_t taken = min_i64(method->chunk, count);
    const weft_gemm_place next = weft_gemm_move(start, method->step, taken);
    count -= taken;
    prefetch.at = next;
    job.prefetch = method->streaming && count > 0 ? &prefetch : NULL;
    run_chunk(method, epilogue, &job, start, taken);
    start = next;
  }
}

void weft_gemm_end_to_end(const weft_tile_job *own, const weft_gemm_epilogue *epilogue,
                          const char *a, const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  const int64_t dense = epilogue->update == WEFT_GEMM_GENERAL ? 0 : max_i64(count - 2, 0);
  if (dense > 0)
    method->kernels->dense[own->rows - 1][own->depth - 1](own, epilogue, a, b, c, dense);
  const weft_gemm_place rest = weft_gemm_move((weft_gemm_place){a, b, c}, own->step, dense);
  method->whole(own, epilogue, rest.a, rest.b, rest.c, count - dense);
}
