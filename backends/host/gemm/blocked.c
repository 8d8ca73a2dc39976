/* The blocked path, for large matrices. A block of B is packed once and waits in level 3; a block
   of A is packed into slabs that stay in level 2; and a few columns of B stay in level 1 while all
   those slabs go past. Each thread packs for itself, so none waits for another. */
#include "backends/host/gemm/method.h"

typedef struct {
  const weft_gemm_method *method;
  weft_gemm_epilogue epilogue;
  char *packed_a, *packed_b;
  int64_t depth, b_column;
} block;

/* Packs `count` slabs of `rows` each, and returns the job that reads them. */
static weft_tile_job pack_slabs(const block *work, int64_t rows, int64_t count, char *packed,
                                const char *a) {
  const weft_gemm_method *method = work->method;
  const weft_gemm_kernels *kernels = method->kernels;
  const int64_t size = (int64_t)1 << kernels->size_shift;
  const int64_t column = round_up(rows, (int64_t)1 << kernels->lanes_shift) * size;
  const int64_t slab = column * work->depth, row_step = method->m.step.a;
  /* A column-major A is read a whole column at a time, across the slabs. */
  const weft_pack_job by_columns = {
      rows, count, work->depth, row_step, rows * row_step, method->k.step.a, slab, column};
  const weft_pack_job by_slabs = {
      rows, work->depth, count, row_step, method->k.step.a, rows * row_step, column, slab};
  kernels->pack(row_step == size ? &by_columns : &by_slabs, packed, a);
  return (weft_tile_job){.depth = work->depth,
                         .rows = rows,
                         .panels = 1,
                         .a_depth = column,
                         .b_depth = size,
                         .b_column = work->b_column,
                         .c_column = method->n.step.c,
                         .step = {slab, 0, rows * size}};
}

/* `count` slabs of `rows` each, times the packed B. */
static void multiply_slabs(const block *work, int64_t rows, int64_t count, int64_t columns,
                           const char *a, char *c) {
  const weft_gemm_kernels *kernels = work->method->kernels;
  const int64_t lanes = (int64_t)1 << kernels->lanes_shift, vectors = divide_up(rows, lanes);
  const weft_tile *tiles = weft_tiles_for(kernels, rows);
  const weft_cut panels = weft_cut_evenly(columns, kernels->most_columns[vectors]);
  const weft_tile_job job = pack_slabs(work, rows, count, work->packed_a, a);
  for (int64_t panel = 0, column = 0; column < columns; panel++) {
    const int64_t width = panels.size - (panel >= panels.count);
    tiles[width - 1](&job, &work->epilogue, work->packed_a, work->packed_b + column * job.b_column,
                     c + column * job.c_column, count);
    column += width;
  }
}

static void multiply_block(const block *work, int64_t columns, weft_gemm_place at) {
  const weft_gemm_method *method = work->method;
  const weft_gemm_kernels *kernels = method->kernels;
  kernels->pack(&(weft_pack_job){work->depth, columns, 1, method->k.step.b, method->n.step.b, 0,
                                 work->b_column, 0},
                work->packed_b, at.b);
  const int64_t slab = (int64_t)kernels->block_vectors << kernels->lanes_shift;
  for (int64_t left = method->m.extent; left > 0;) {
    const int64_t rows = min_i64(slab, left), count = min_i64(method->block_rows, left) / rows;
    multiply_slabs(work, rows, count, columns, at.a, at.c);
    at = weft_gemm_move(at, method->m.step, rows * count);
    left -= rows * count;
  }
}

void weft_gemm_in_blocks(const weft_tile_job *own, const weft_gemm_epilogue *epilogue,
                         const char *a, const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  const int64_t n = method->n.extent, k = method->k.extent, depth = min_i64(k, WEFT_GEMM_DEPTH);
  const int64_t most_columns = weft_cut_evenly(n, method->block_columns).size;
  block work = {.method = method,
                .packed_b = epilogue->workspace,
                .b_column = weft_gemm_padded_column(method->kernels, depth)};
  work.packed_a = work.packed_b + most_columns * work.b_column;
  for (int64_t i = 0; i < count; i++) {
    for (int64_t column = 0; column < n; column += most_columns) {
      weft_gemm_place at = weft_gemm_move((weft_gemm_place){a, b, c}, method->step, i);
      at = weft_gemm_move(at, method->n.step, column);
      work.epilogue = *epilogue;
      for (int64_t done = 0; done < k; done += depth) {
        work.depth = min_i64(depth, k - done);
        multiply_block(&work, min_i64(most_columns, n - column),
                       weft_gemm_move(at, method->k.step, done));
        weft_gemm_continue_epilogue(&work.epilogue);
      }
    }
  }
}
