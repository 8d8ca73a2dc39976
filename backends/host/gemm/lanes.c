/* The interleaved path, in which each lane of a vector is a matrix. */
#include "backends/host/gemm/method.h"
#include "core/view/copy_axes.h"

/* Copies `count` interleaved matrices of `rows` x `columns` to `to`, with their elements `run`
   bytes apart in column-major order. */
static void pack_lanes(const weft_gemm_kernels *kernels, char *to, const char *from, int64_t count,
                       int64_t run, weft_copy_axis rows, weft_copy_axis columns) {
  const int64_t size = (int64_t)1 << kernels->size_shift;
  kernels->pack(&(weft_pack_job){count, rows.extent, columns.extent, size, rows.src, columns.src,
                                 run, rows.extent * run},
                to, from);
}

static void run_lane_chunk(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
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
    char *a = epilogue->workspace, *b = a + m * k * run;
    pack_lanes(kernels, a, start.a, count, run, (weft_copy_axis){m, 0, job.a_row},
               (weft_copy_axis){k, 0, job.a_depth});
    pack_lanes(kernels, b, start.b, count, run, (weft_copy_axis){k, 0, job.b_depth},
               (weft_copy_axis){n, 0, job.b_column});
    start = (weft_gemm_place){a, b, start.c};
    job.a_row = job.b_depth = run;
    job.a_depth = m * run;
    job.b_column = k * run;
  }
  for (int64_t slab = 0, row = 0; row < m; slab++) {
    const int64_t rows = method->slabs.size - (slab >= method->slabs.count);
    const weft_gemm_place at =
        weft_gemm_move(start, (weft_gemm_offsets){job.a_row, 0, job.c_row}, row);
    /* A tile goes along the whole chunk, so that it is done with a line of C before the next. */
    for (int64_t panel = 0, column = 0; column < n; panel++) {
      const int64_t width = method->panels[0].size - (panel >= method->panels[0].count);
      kernels->lane_tiles[rows][width - 1](&job, epilogue, at.a, at.b + column * job.b_column,
                                           at.c + column * job.c_column, vectors);
      column += width;
    }
    row += rows;
  }
}

void weft_gemm_in_lanes(const weft_tile_job *own, const weft_gemm_epilogue *epilogue, const char *a,
                        const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  const int shift = method->kernels->lanes_shift;
  weft_gemm_place start = {a, b, c};
  while (count >> shift > 0) {
    const int64_t vectors = min_i64(method->chunk, count) >> shift;
    run_lane_chunk(method, epilogue, start, vectors);
    start = weft_gemm_move(start, method->step, vectors << shift);
    count -= vectors << shift;
  }
  if (count == 0) return;
  weft_tile_job job = method->job;
  job.rows = count;
  job.panels = method->n.extent;
  job.step = method->m.step;
  method->kernels->lane_tiles[0][0](&job, epilogue, start.a, start.b, start.c, method->m.extent);
}
