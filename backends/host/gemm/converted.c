/* The converted path's walk over blocks, and a block by FMAs. */
#include "backends/host/gemm/converted.h"

#include <string.h>

enum { LONGEST_SPAN = 4096 /* longer matrices are streams that the hardware finds for itself */ };

void weft_stage(const weft_gemm_block *block, const weft_staging *operand, weft_converter convert,
                int parts, bool outwards, char *callers) {
  weft_copy_axis axes[3];
  weft_staging_axes(block, operand, outwards, axes);
  if (parts == 2 && axes[0].dst == 2 * (int64_t)WEFT_WORD && axes[0].src == axes[0].dst) {
    axes[0] = (weft_copy_axis){2 * axes[0].extent, WEFT_WORD, WEFT_WORD};
    parts = 1;
  }
  for (int64_t at = 0; at < (int64_t)parts * WEFT_WORD; at += WEFT_WORD) {
    convert((outwards ? callers : operand->room) + at, (outwards ? operand->room : callers) + at,
            axes);
  }
}

static weft_converter converter(const weft_gemm_block *block, weft_dtype from, weft_dtype to) {
  return block->kernels->blocks->convert[from][to];
}

weft_converter weft_widener_of(const weft_gemm_block *block) {
  const weft_gemm_recipe recipe = block->method->recipe;
  return dtype_part(recipe.a) == WEFT_F32 ? block->kernels->blocks->round[recipe.format]
                                          : converter(block, recipe.a, WEFT_F32);
}

static int parts_of(const weft_gemm_block *block) {
  return 1 + dtype_is_complex(block->method->recipe.sum);
}

/* Makes `fmas` the method for the block in hand. */
static void fit_fmas(weft_gemm_block *block) {
  weft_gemm_method *fmas = &block->fmas;
  const int64_t *extents = block->extents;
  if (fmas->m.extent == extents[WEFT_ALONG_M] && fmas->n.extent == extents[WEFT_ALONG_N] &&
      fmas->k.extent == extents[WEFT_ALONG_K]) {
    return;
  }
  weft_gemm_axis axes[WEFT_LOOPS];
  for (int loop = 0; loop < WEFT_LOOPS; loop++) {
    axes[loop] = (weft_gemm_axis){extents[loop],
                                  {block->a.dst[loop], block->b.dst[loop], block->c.dst[loop]}};
  }
  fmas->kernels = block->method->kernels;
  fmas->m = axes[WEFT_ALONG_M];
  fmas->n = axes[WEFT_ALONG_N];
  fmas->k = axes[WEFT_ALONG_K];
  fmas->step = axes[WEFT_ALONG_BATCH].step;
  const bool widens = block->widening && extents[WEFT_ALONG_K] > 0;
  if (widens) fmas->kernels = block->widening;
  weft_gemm_choose_for_block(extents[WEFT_ALONG_BATCH], widens, fmas);
}

static void multiply_widened(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                             weft_gemm_place from, char *c) {
  if (block->extents[WEFT_ALONG_K] > 0) {
    if (!block->widening)
      weft_stage(block, &block->a, weft_widener_of(block), parts_of(block), false, (char *)from.a);
    weft_stage(block, &block->b, weft_widener_of(block), parts_of(block), false, (char *)from.b);
  }
  fit_fmas(block);
  block->fmas.loop(&block->fmas.job, epilogue, block->widening ? from.a : block->a.room,
                   block->b.room, c, block->extents[WEFT_ALONG_BATCH]);
}

void weft_gemm_block_by_fmas(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                             weft_gemm_place at, char *c) {
  const weft_gemm_method *method = block->method;
  const int64_t k = epilogue->alpha.kind == WEFT_FACTOR_ZERO ? 0 : method->k.extent;
  const bool tries_dot = method->uses_bf16_dot && k > 0 && rounds_to_nearest();
  weft_gemm_epilogue inner = *epilogue;
  inner.workspace = block->spare;
  int64_t done = 0;
  do {
    block->extents[WEFT_ALONG_K] = min_i64(k - done, WEFT_GEMM_DEPTH);
    const weft_gemm_place from = weft_gemm_move(at, method->k.step, done);
    if (!tries_dot || !weft_gemm_try_bf16_dot(block, &inner, from, c))
      multiply_widened(block, &inner, from, c);
    done += WEFT_GEMM_DEPTH;
    if (done < k) weft_gemm_continue_epilogue(&inner);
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
    weft_gemm_block_by_fmas(block, epilogue, at, c);
  } else {
    weft_gemm_block_by_sums(block, epilogue, at, c);
  }
  if (block->stages_c)
    weft_stage(block, &block->c, converter(block, WEFT_F32, stored), parts_of(block), true, at.c);
}

static void run_unstaged(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place at, int64_t count) {
  const int64_t span = max_i64(method->step.a, method->step.b);
  const weft_tile_job job = {.depth = method->k.extent,
                             .rows = method->m.extent,
                             .panels = method->n.extent,
                             .a_depth = method->k.step.a,
                             .b_column = method->n.step.b,
                             .c_column = method->n.step.c,
                             .step = method->step,
                             .span = method->streaming && span <= LONGEST_SPAN ? span : 0};
  method->whole(&job, epilogue, at.a, at.b, at.c, count);
}

void weft_gemm_converted(const weft_tile_job *own, const weft_gemm_epilogue *epilogue,
                         const char *a, const char *b, char *c, int64_t count) {
  const weft_gemm_method *method = weft_gemm_method_of(own);
  if (method->k.extent == 0 && epilogue->beta.kind == WEFT_FACTOR_ONE) return;
  if (method->whole && epilogue->alpha.kind != WEFT_FACTOR_ZERO) {
    run_unstaged(method, epilogue, (weft_gemm_place){a, b, c}, count);
    return;
  }
  weft_gemm_block block;
  int64_t *extents = block.extents;
  block.method = method;
  block.kernels = &method->host->isa.narrow;
  block.fmas.m.extent = 0;
  extents[WEFT_ALONG_M] = method->block_rows, extents[WEFT_ALONG_N] = method->block_columns;
  extents[WEFT_ALONG_K] = min_i64(method->k.extent, WEFT_GEMM_DEPTH),
  extents[WEFT_ALONG_BATCH] = method->chunk;
  weft_gemm_lay_out_block(&block, epilogue->workspace);
  /* A sum kernel's idle lanes affect no other, but memory checkers cannot tell. */
  const weft_sum_kernel *sums = weft_sum_kernel_of(method);
  if (sums && method->m.extent & (sums->lanes - 1))
    memset(block.a.room, 0, (size_t)(block.b.room - block.a.room));
  if (method->uses_bf16_dot && method->m.extent & (block.kernels->bf16_dot->lanes - 1))
    memset(block.a_pairs.room, 0, (size_t)(block.b_pairs.room - block.a_pairs.room));

  for (int64_t first = 0; first < count; first += method->chunk) {
    extents[WEFT_ALONG_BATCH] = min_i64(method->chunk, count - first);
    const weft_gemm_place start = weft_gemm_move((weft_gemm_place){a, b, c}, method->step, first);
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
