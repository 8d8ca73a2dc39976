/* The converted path's walk over blocks, and a block by FMAs. */
#include "backends/host/gemm/drivers/converted.h"

#include <string.h>

static weft_converter converter(const weft_gemm_block *block, weft_dtype from, weft_dtype to) {
  return block->kernels->blocks->convert[from][to];
}

static int parts_of(const weft_gemm_block *block) {
  return 1 + dtype_is_complex(block->method->recipe.sum);
}

static void multiply_widened(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                             weft_gemm_place from, char *c) {
  const int64_t count = block->extents[WEFT_ALONG_BATCH];
  const weft_gemm_place staged = {block->a.room, block->b.room, c};
  weft_descriptor d = weft_staged_piece(block);
  if (d.k.extent == 0) {
    const weft_gemm_method scaling = {block->method->host, NULL, block->method->recipe, d.m, d.n,
                                      .step = d.step};
    if (epilogue->beta.kind != WEFT_FACTOR_ONE) weft_gemm_scale(&scaling, epilogue, staged, count);
    return;
  }
  weft_stage(block, &block->a, weft_widener_of(block), parts_of(block), false, (char *)from.a);
  weft_stage(block, &block->b, weft_widener_of(block), parts_of(block), false, (char *)from.b);
  weft_gemm_multiply(block->method, &d, epilogue, staged, count);
}

static void block_by_fmas(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                          weft_gemm_place at, char *c) {
  const weft_gemm_method *method = block->method;
  const int64_t k = epilogue->alpha.kind == WEFT_FACTOR_ZERO ? 0 : method->k.extent;
  const bool tries_dot = method->uses_bf16_dot && k > 0 && rounds_to_nearest();
  weft_gemm_epilogue inner = *epilogue;
  inner.workspace = block->spare;
  int64_t done = 0;
  do {
    const weft_gemm_place from = weft_next_stage(block, at, done, k);
    if (!tries_dot || !weft_gemm_try_bf16_dot(block, &inner, from, c))
      multiply_widened(block, &inner, from, c);
    done += WEFT_GEMM_DEPTH;
    if (done < k) weft_gemm_continue_epilogue(method, &inner);
  } while (done < k);
}

static void run_block(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                      weft_gemm_place at) {
  const weft_gemm_recipe recipe = block->method->recipe;
  const weft_dtype stored =
      recipe.c == recipe.sum ? WEFT_F32 : recipe.c; /* any word is copied as f32 */
  if (block->stages_c && epilogue->beta.kind != WEFT_FACTOR_ZERO) {
    weft_stage(block, &block->c, converter(block, stored, WEFT_F32), parts_of(block), false, at.c);
  }
  char *c = block->stages_c ? block->c.room : at.c;
  const bool only_scales = epilogue->alpha.kind == WEFT_FACTOR_ZERO || block->method->k.extent == 0;
  if (recipe.unit == WEFT_UNIT_FMA || (only_scales && recipe.unit != WEFT_UNIT_INTEGER)) {
    block_by_fmas(block, epilogue, at, c);
  } else {
    weft_gemm_block_by_sums(block, epilogue, at, c);
  }
  if (block->stages_c)
    weft_stage(block, &block->c, converter(block, WEFT_F32, stored), parts_of(block), true, at.c);
}

/* Returns false if there is no generated kernel to do it. Arm rounds to f16 in the caller's mode,
   where the result must be the nearest. */
static bool run_unstaged(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place at, int64_t count) {
  weft_descriptor d = weft_piece_of(method);
  if (!dtype_is_half(d.input) || d.k.extent == 0 || epilogue->alpha.kind == WEFT_FACTOR_ZERO ||
      (d.output == WEFT_F16 && !rounds_to_nearest()))
    return false;
  weft_gemm_kernel *kernel = weft_gemm_kernel_for(method, &d, epilogue, count);
  if (kernel) weft_run_kernel(method->host, kernel, epilogue, &at, count);
  return kernel;
}

void weft_gemm_converted(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place at, int64_t count) {
  if (!run_unstaged(method, epilogue, at, count))
    weft_gemm_in_stages(method, epilogue, at, count, NULL);
}

void weft_gemm_in_stages(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place at, int64_t count, const weft_gatherer *gatherer) {
  weft_gemm_block block;
  block.gatherer = gatherer;
  int64_t *extents = block.extents;
  weft_gemm_lay_out_block(method, &block, epilogue->workspace);
  /* A sum kernel's idle lanes affect no other, but memory checkers cannot tell. */
  const weft_sum_kernel *sums = weft_sum_kernel_of(method);
  if (sums && method->m.extent & (sums->lanes - 1))
    memset(block.a.room, 0, (size_t)(block.b.room - block.a.room));
  if (method->uses_bf16_dot && method->m.extent & (block.kernels->bf16_dot->lanes - 1))
    memset(block.a_pairs.room, 0, (size_t)(block.b_pairs.room - block.a_pairs.room));

  for (int64_t first = 0; first < count; first += method->chunk) {
    extents[WEFT_ALONG_BATCH] = min_i64(method->chunk, count - first);
    const weft_gemm_place start = weft_gemm_move(at, method->step, first);
    for (int64_t column = 0; column < method->n.extent; column += method->block_columns) {
      extents[WEFT_ALONG_N] = min_i64(method->block_columns, method->n.extent - column);
      for (int64_t row = 0; row < method->m.extent; row += method->block_rows) {
        extents[WEFT_ALONG_M] = min_i64(method->block_rows, method->m.extent - row);
        run_block(
            &block, epilogue,
            weft_gemm_move(weft_gemm_move(start, method->n.step, column), method->m.step, row));
      }
    }
  }
}
