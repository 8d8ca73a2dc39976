/* The direct and packed paths: strips of rows, each across all of n. */
#include "backends/host/gemm/method.h"

/* One strip of rows across all of n, with `tiles` the kernels of that height. */
WEFT_INLINE void run_strip(const weft_tile *tiles, weft_cut panels, weft_tile_job *job,
                           const weft_gemm_pass *pass, weft_gemm_place at, int64_t count) {
  job->panels = panels.count;
  tiles[panels.size - 1](job, pass, at.a, at.b, at.c, count);
  if (panels.rest == 0) return;
  const int64_t done = panels.size * panels.count;
  job->panels = panels.rest;
  tiles[panels.size - 2](job, pass, at.a, at.b + done * job->b_column, at.c + done * job->c_column,
                         count);
}

/* An operand that is shared, runs backwards or lies thinly spread is left to the hardware. */
static int64_t dense_step(int64_t step, int64_t elements, int size_shift) {
  return step > 0 && step >> size_shift <= 2 * elements ? step : 0;
}

/* Paces the prefetches so that the next matrix has been asked for by the end of this one. */
static void pace_prefetch(const weft_gemm_method *method, weft_gemm_prefetch *prefetch) {
  const int64_t m = method->m.extent, n = method->n.extent, k = method->k.extent;
  int64_t tiles = method->strips.count * (method->panels[0].count + method->panels[0].rest);
  if (method->strips.rest > 0) {
    tiles += method->strips.rest * (method->panels[1].count + method->panels[1].rest);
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
static const char *pack_strip(const weft_gemm_method *method, const weft_gemm_pass *pass,
                              int64_t vectors, const char *a, int64_t count, weft_tile_job *job) {
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t step = job->step.a;
  job->a_row = (int64_t)1 << kernels->size_shift;
  job->a_depth = vectors * job->a_row << kernels->lanes_shift;
  job->step.a = step == 0 ? 0 : job->a_depth * job->depth;
  kernels->pack(&(weft_pack_job){job->rows, job->depth, step == 0 ? 1 : count, method->m.step.a,
                                 method->k.step.a, step, job->a_depth, job->step.a},
                pass->workspace, a);
  return pass->workspace;
}

/* Each call of a tile goes through `count` matrices or, if there is only one, several strips. */
static void run_chunk(const weft_gemm_method *method, const weft_gemm_pass *pass,
                      weft_tile_job *job, weft_gemm_place start, int64_t count) {
  const weft_gemm_kernels *kernels = method->kernels;
  const weft_cut strips = method->strips;
  const int64_t m = method->m.extent;
  /* The strips that are neither thinner nor ragged. */
  const int64_t full = strips.count - (strips.rest == 0 && m & ((1 << kernels->lanes_shift) - 1));
  for (int64_t strip = 0, row = 0; row < m;) {
    const int thinner = strip >= strips.count;
    const int64_t vectors = strips.size - thinner;
    const int64_t together =
        count == 1 && strip < full ? min_i64(method->strips_together, full - strip) : 1;
    weft_gemm_place at = weft_gemm_move(start, method->m.step, row);
    job->rows = min_i64(vectors << kernels->lanes_shift, m - row);
    job->step = method->step;
    if (together > 1) {
      job->step =
          (weft_gemm_offsets){job->rows * method->m.step.a, 0, job->rows * method->m.step.c};
    }
    if (method->path == WEFT_PATH_PACKED) {
      at.a = pack_strip(method, pass, vectors, at.a, count * together, job);
    }
    if (method->whole) {
      method->whole(job, pass, at.a, at.b, at.c, count);
    } else {
      run_strip(weft_tiles_for(kernels, job->rows), method->panels[thinner], job, pass, at,
                count * together);
    }
    strip += together;
    row += together * job->rows;
  }
}

void weft_gemm_in_strips(const weft_tile_job *own, const weft_gemm_pass *pass, const char *a,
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
    run_chunk(method, pass, &job, start, taken);
    start = next;
  }
}

void weft_gemm_end_to_end(const weft_tile_job *own, const weft_gemm_pass *pass, const char *a,
                          const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  const int64_t dense = pass->update == WEFT_GEMM_GENERAL ? 0 : max_i64(count - 2, 0);
  if (dense > 0) method->kernels->dense[own->rows - 1][own->depth - 1](own, pass, a, b, c, dense);
  const weft_gemm_place rest = weft_gemm_move((weft_gemm_place){a, b, c}, own->step, dense);
  method->whole(own, pass, rest.a, rest.b, rest.c, count - dense);
}
