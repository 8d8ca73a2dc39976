/* A C whose vectors are not contiguous, copied through the workspace. */
#include "backends/host/gemm/method.h"
#include "backends/host/runtime/copy.h"

static void run_staged(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                       const char *a, const char *b, char *c, int64_t count) {
  const int64_t size = (int64_t)1 << method->kernels->size_shift;
  const int64_t m = method->m.extent, n = method->n.extent;
  const int64_t most_rows = min_i64(m, WEFT_STAGE_ROWS);
  const int64_t most_columns = min_i64(n, WEFT_STAGE_BYTES / (most_rows * size));
  const int64_t block_bytes = most_rows * most_columns * size;
  const int64_t chunk = max_i64(WEFT_STAGE_BYTES / 32 / block_bytes, 1);

  char *stage = epilogue->workspace;
  weft_gemm_epilogue inner_epilogue = *epilogue;
  inner_epilogue.workspace += WEFT_STAGE_BYTES;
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
        if (epilogue->beta.kind != WEFT_FACTOR_ZERO) weft_copy_block(stage, at.c, size, in);
        inner.loop(&inner.job, &inner_epilogue, at.a, at.b, stage, taken);
        weft_copy_block(at.c, stage, size, out);
        at = weft_gemm_move(at, method->step, taken);
      }
    }
  }
}

void weft_gemm_staged(const weft_tile_job *own, const weft_gemm_epilogue *epilogue, const char *a,
                      const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  if (!method->turned) {
    run_staged(method, epilogue, a, b, c, count);
    return;
  }
  weft_gemm_method turned = *method;
  weft_gemm_turn(&turned);
  weft_gemm_epilogue turned_epilogue = *epilogue;
  turned_epilogue.conjugate_a = epilogue->conjugate_b;
  turned_epilogue.conjugate_b = epilogue->conjugate_a;
  run_staged(&turned, &turned_epilogue, b, a, c, count);
}
