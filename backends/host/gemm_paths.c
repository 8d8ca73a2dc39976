/* The loops around the kernels, for matrices that need no blocking. */
#include "backends/host/copy.h"
#include "backends/host/gemm_method.h"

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

/* Copies `count` interleaved matrices of `rows` x `columns` to `to`, with their elements `run`
   bytes apart in column-major order. */
static void pack_lanes(const weft_gemm_kernels *kernels, char *to, const char *from, int64_t count,
                       int64_t run, weft_copy_axis rows, weft_copy_axis columns) {
  const int64_t size = (int64_t)1 << kernels->size_shift;
  kernels->pack(&(weft_pack_job){count, rows.extent, columns.extent, size, rows.src, columns.src,
                                 run, rows.extent * run},
                to, from);
}

static void run_lane_chunk(const weft_gemm_method *method, const weft_gemm_pass *pass,
                           weft_gemm_place start, int64_t vectors) {
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t m = method->m.extent, n = method->n.extent, k = method->k.extent;
  const int64_t size = method->step.c, vector = size << kernels->lanes_shift;
  weft_tile_job job = method->job;
  job.step = (weft_gemm_offsets){vector, vector, vector};
  job.panels = 1;
  if (method->workspace_bytes > 0) {
    const int64_t run = weft_gemm_padded_column(kernels, method->chunk),
                  count = vectors << kernels->lanes_shift;
    char *a = pass->workspace, *b = a + m * k * run;
    pack_lanes(kernels, a, start.a, count, run, (weft_copy_axis){m, 0, job.a_row},
               (weft_copy_axis){k, 0, job.a_depth});
    pack_lanes(kernels, b, start.b, count, run, (weft_copy_axis){k, 0, job.b_depth},
               (weft_copy_axis){n, 0, job.b_column});
    start = (weft_gemm_place){a, b, start.c};
    job.a_row = job.b_depth = run;
    job.a_depth = m * run;
    job.b_column = k * run;
  }
  for (int64_t strip = 0, row = 0; row < m; strip++) {
    const int64_t rows = method->strips.size - (strip >= method->strips.count);
    const weft_gemm_place at =
        weft_gemm_move(start, (weft_gemm_offsets){job.a_row, 0, job.c_row}, row);
    /* A tile goes along the whole chunk, so that it is done with a line of C before the next. */
    for (int64_t panel = 0, column = 0; column < n; panel++) {
      const int64_t width = method->panels[0].size - (panel >= method->panels[0].count);
      kernels->lane_tiles[rows][width - 1](&job, pass, at.a, at.b + column * job.b_column,
                                           at.c + column * job.c_column, vectors);
      column += width;
    }
    row += rows;
  }
}

void weft_gemm_in_lanes(const weft_tile_job *own, const weft_gemm_pass *pass, const char *a,
                        const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  const int shift = method->kernels->lanes_shift;
  weft_gemm_place start = {a, b, c};
  while (count >> shift > 0) {
    const int64_t vectors = min_i64(method->chunk, count) >> shift;
    run_lane_chunk(method, pass, start, vectors);
    start = weft_gemm_move(start, method->step, vectors << shift);
    count -= vectors << shift;
  }
  if (count == 0) return;
  weft_tile_job job = method->job;
  job.rows = count;
  job.panels = method->n.extent;
  job.step = method->m.step;
  method->kernels->lane_tiles[0][0](&job, pass, start.a, start.b, start.c, method->m.extent);
}

void weft_gemm_staged(const weft_tile_job *own, const weft_gemm_pass *pass, const char *a,
                      const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  const int64_t size = (int64_t)1 << method->kernels->size_shift;
  const int64_t m = method->m.extent, n = method->n.extent;
  const int64_t most_rows = min_i64(m, WEFT_STAGE_ROWS);
  const int64_t most_columns = min_i64(n, WEFT_STAGE_BYTES / (most_rows * size));
  const int64_t block_bytes = most_rows * most_columns * size;
  const int64_t chunk = max_i64(WEFT_STAGE_BYTES / 32 / block_bytes, 1);

  char *stage = pass->workspace;
  weft_gemm_pass inner_pass = *pass;
  inner_pass.workspace += WEFT_STAGE_BYTES;
  weft_gemm_method inner = *method;
  inner.staged = inner.weighs_tiles = false;
  inner.m.step.c = size;
  inner.n.step.c = most_rows * size;
  inner.step.c = block_bytes;

  for (int64_t column = 0; column < n; column += most_columns) {
    for (int64_t row = 0; row < m; row += most_rows) {
      const int64_t rows = min_i64(most_rows, m - row), columns = min_i64(most_columns, n - column);
      weft_gemm_resize(&inner, rows, columns);
      weft_gemm_place at = weft_gemm_move((weft_gemm_place){a, b, c}, method->m.step, row);
      at = weft_gemm_move(at, method->n.step, column);
      for (int64_t left = count; left > 0; left -= chunk) {
        const int64_t taken = min_i64(chunk, left);
        const weft_copy_axis in[3] = {{rows, size, method->m.step.c},
                                      {columns, inner.n.step.c, method->n.step.c},
                                      {taken, block_bytes, method->step.c}};
        weft_copy_axis out[3];
        for (int d = 0; d < 3; d++) out[d] = (weft_copy_axis){in[d].extent, in[d].src, in[d].dst};
        if (pass->beta.kind != WEFT_FACTOR_ZERO) weft_copy_block(stage, at.c, size, in);
        inner.loop(&inner.job, &inner_pass, at.a, at.b, stage, taken);
        weft_copy_block(at.c, stage, size, out);
        at = weft_gemm_move(at, method->step, taken);
      }
    }
  }
}

void weft_gemm_scale(const weft_tile_job *own, const weft_gemm_pass *pass, const char *a,
                     const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  if (pass->beta.kind == WEFT_FACTOR_ONE) return;
  if (method->path == WEFT_PATH_CONVERTED) {
    weft_gemm_converted(own, pass, a, b, c, count);
    return;
  }
  weft_gemm_axis inner = method->m, outer = {count, method->step};
  if (count > 1 && outer.step.c < inner.step.c) {
    inner = outer;
    outer = method->m;
  }
  for (int64_t i = 0; i < outer.extent; i++) {
    for (int64_t j = 0; j < method->n.extent; j++) {
      method->kernels->scale(&pass->beta, c + i * outer.step.c + j * method->n.step.c, inner.step.c,
                             inner.extent);
    }
  }
}
