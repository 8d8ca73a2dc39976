/* The blocked path, for large matrices. A block of B waits in level 3; a block of A is packed into
   slabs that stay in level 2; and a panel of B stays in level 1 while all those slabs go past, as a
   kernel's batch. Each thread packs for itself, so none waits for another. */
#include "backends/host/gemm/drivers/method.h"

typedef struct {
  const weft_gemm_method *method;
  weft_gemm_epilogue epilogue;
  char *packed_a, *packed_b;
  int64_t depth, columns;
} block;

/* `count` slabs of `rows` each, times the block of B. */
static void multiply_slabs(const block *work, int64_t rows, int64_t count, weft_gemm_place at) {
  const weft_gemm_method *method = work->method;
  const weft_gemm_kernels *kernels = weft_kernels_of(method);
  weft_descriptor d = method->piece;
  const int64_t column = d.k.step.a, slab = d.step.a, row = method->m.step.a,
                depth = method->k.step.a;
  /* A column-major A is read a whole column at a time, across the slabs. */
  const weft_pack_job by_columns = {rows, count, work->depth, row, rows * row, depth, slab, column};
  const weft_pack_job by_slabs = {rows, work->depth, count, row, depth, rows * row, column, slab};
  kernels->pack(row == kernels->element_bytes ? &by_columns : &by_slabs, work->packed_a, at.a);
  d.m.extent = rows, d.k.extent = work->depth;
  const weft_gemm_place first = {work->packed_a, at.b, at.c};
  if (rows < kernels->block_rows) d.n.extent = work->columns; /* a short tile must be wider */
  for (int64_t done = 0; done < work->columns; done += d.n.extent) {
    d.n.extent = min_i64(d.n.extent, work->columns - done);
    weft_gemm_multiply(method, &d, &work->epilogue, weft_gemm_move(first, d.n.step, done), count);
  }
}

static void multiply_block(const block *work, weft_gemm_place at) {
  const weft_gemm_method *method = work->method;
  if (method->packs_b) {
    const weft_pack_job copy = {
        work->depth, work->columns,          1, method->k.step.b, method->n.step.b,
        0,           method->piece.n.step.b, 0};
    weft_kernels_of(method)->pack(&copy, work->packed_b, at.b);
    at.b = work->packed_b;
  }
  for (int64_t left = method->m.extent; left > 0;) {
    const int64_t rows = min_i64(method->piece.m.extent, left),
                  count = min_i64(method->block_rows, left) / rows;
    multiply_slabs(work, rows, count, at);
    at = weft_gemm_move(at, method->m.step, rows * count);
    left -= rows * count;
  }
}

void weft_gemm_in_blocks(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place first, int64_t count) {
  const int64_t n = method->n.extent, k = method->k.extent, panel = method->piece.n.extent;
  const int64_t columns =
      weft_cut_evenly(divide_up(n, panel), method->block_columns / panel).size * panel;
  block work = {.method = method, .packed_a = epilogue->workspace};
  work.packed_b = work.packed_a +
                  method->block_rows / weft_kernels_of(method)->block_rows * method->piece.step.a;
  for (int64_t i = 0; i < count; i++) {
    for (int64_t column = 0; column < n; column += columns) {
      const weft_gemm_place at =
          weft_gemm_move(weft_gemm_move(first, method->step, i), method->n.step, column);
      work.epilogue = *epilogue;
      work.columns = min_i64(columns, n - column);
      for (int64_t done = 0; done < k; done += WEFT_GEMM_DEPTH) {
        work.depth = min_i64(WEFT_GEMM_DEPTH, k - done);
        multiply_block(&work, weft_gemm_move(at, method->k.step, done));
        weft_gemm_continue_epilogue(method, &work.epilogue);
      }
    }
  }
}
