/* A block of the converted path by a sum kernel. Integer sums and a model's run through all of k
   before alpha and beta are applied, as they do on a GPU. The bf16 dot's stop where FMAs' do. */
#include <math.h>
#include <string.h>
#include <weft/kernel/base.h>

#include "backends/host/gemm/drivers/converted.h"

static weft_word_kind words_of(const weft_sum_kernel *kernel, weft_dtype dtype, bool flips) {
  if (kernel->per_word == 4) return flips ? WEFT_FOUR_FLIPPED_BYTES : WEFT_FOUR_BYTES;
  return dtype == WEFT_I8 ? WEFT_PAIRS_OF_I8 : WEFT_PAIRS_OF_U8;
}

/* Returns what the packer does. */
static bool pack_words(const weft_gemm_block *block, const weft_staging *operand,
                       weft_word_kind kind, int along, const char *src) {
  weft_copy_axis axes[WEFT_LOOPS];
  for (int loop = 0; loop < WEFT_LOOPS; loop++) {
    axes[loop] = (weft_copy_axis){operand->dst[loop] ? block->extents[loop] : 1, operand->dst[loop],
                                  operand->src[loop]};
  }
  return block->kernels->blocks->pack[kind](operand->room, src, axes[along], axes[WEFT_ALONG_K],
                                            axes[WEFT_ALONG_BATCH]);
}

/* All but its depth and what it starts from. `steps` are the sums'. */
static weft_sum_job job_of(const weft_gemm_block *block, const weft_staging *a,
                           const weft_staging *b, const int64_t *steps) {
  return (weft_sum_job){
      .rows = block->extents[WEFT_ALONG_M],
      .columns = block->extents[WEFT_ALONG_N],
      .count = block->extents[WEFT_ALONG_BATCH],
      .a_depth = a->dst[WEFT_ALONG_K],
      .b_depth = b->dst[WEFT_ALONG_K],
      .b_column = b->dst[WEFT_ALONG_N],
      .sum_column = steps[WEFT_ALONG_N],
      .step = {a->dst[WEFT_ALONG_BATCH], b->dst[WEFT_ALONG_BATCH], steps[WEFT_ALONG_BATCH]}};
}

static void sum_products(weft_gemm_block *block, const char *a, const char *b, char *sums,
                         const int64_t *steps, bool from_zero) {
  const weft_gemm_method *method = block->method;
  const weft_gemm_recipe recipe = method->recipe;
  const weft_sum_kernel *kernel = weft_sum_kernel_of(method);
  const bool is_model = kernel == block->kernels->model;
  weft_sum_job job = job_of(block, &block->a, &block->b, steps);
  job.a_is_signed = recipe.a == WEFT_I8;
  job.b_is_flipped = kernel->per_word == 4 && recipe.a == recipe.b;
  if (is_model) job.model = weft_tensor_model_of(recipe.unit, recipe.format);
  for (int64_t done = 0; done < method->k.extent; done += WEFT_GEMM_DEPTH) {
    const weft_gemm_place at =
        weft_next_stage(block, (weft_gemm_place){a, b, sums}, done, method->k.extent);
    if (!is_model) {
      pack_words(block, &block->a, words_of(kernel, recipe.a, false), WEFT_ALONG_M, at.a);
      pack_words(block, &block->b, words_of(kernel, recipe.b, job.b_is_flipped), WEFT_ALONG_N,
                 at.b);
    } else {
      weft_stage(block, &block->a, weft_widener_of(block), 1, false, (char *)at.a);
      weft_stage(block, &block->b, weft_widener_of(block), 1, false, (char *)at.b);
    }
    job.depth = divide_up(block->extents[WEFT_ALONG_K], kernel->per_word);
    job.from_zero = from_zero && done == 0;
    kernel->run(&job, block->a.room, block->b.room, sums);
  }
}

/* sum + factor x, or with no sum factor x, as kernels/arithmetic.h does it. */
static weft_cf32 add_scaled(const weft_factor *factor, weft_cf32 x, const weft_cf32 *sum) {
  const float re = factor->value.f32[0], im = factor->value.f32[2];
  weft_cf32 y = {re * x.re, re * x.im};
  if (sum) y = (weft_cf32){fmaf(re, x.re, sum->re), fmaf(re, x.im, sum->im)};
  if (factor->kind != WEFT_FACTOR_COMPLEX) return y;
  return (weft_cf32){fmaf(-im, x.im, y.re), fmaf(im, x.re, y.im)};
}

/* Four real sums, one for each part of A with each of B. `axes` go from one of them to C. */
static void multiply_complex(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                             weft_gemm_place at, char *c, const weft_copy_axis axes[3]) {
  const int64_t apart = block->spare - block->sums.room;
  for (int64_t p = 0; p < 4; p++) {
    sum_products(block, at.a + p / 2 * WEFT_WORD, at.b + p % 2 * WEFT_WORD,
                 block->sums.room + p * apart, block->sums.dst, true);
  }
  const weft_descriptor *d = &block->method->piece;
  const float a_sign = d->conjugate_a ? -1 : 1, b_sign = d->conjugate_b ? -1 : 1;
  for (int64_t e = 0; e < axes[0].extent * axes[1].extent * axes[2].extent; e++) {
    const int64_t i = e % axes[0].extent, j = e / axes[0].extent % axes[1].extent,
                  k = e / axes[0].extent / axes[1].extent;
    char *to = c + i * axes[0].dst + j * axes[1].dst + k * axes[2].dst;
    float sums[4];
    for (int64_t p = 0; p < 4; p++) {
      memcpy(&sums[p],
             block->sums.room + p * apart + i * axes[0].src + j * axes[1].src + k * axes[2].src,
             WEFT_WORD);
    }
    weft_cf32 old, x = {sums[0] - a_sign * b_sign * sums[3], a_sign * sums[2] + b_sign * sums[1]};
    x = add_scaled(&epilogue->alpha, x, NULL);
    if (epilogue->beta.kind != WEFT_FACTOR_ZERO) {
      memcpy(&old, to, sizeof old);
      x = add_scaled(&epilogue->beta, old, &x);
    }
    memcpy(to, &x, sizeof x);
  }
}

/* The loops from the sums to C. */
static void list_sum_axes(const weft_gemm_block *block, weft_copy_axis axes[3]) {
  for (int i = 0; i < 3; i++) {
    const int loop = block->sums.order[i];
    axes[i] = (weft_copy_axis){block->extents[loop], block->c.dst[loop], block->sums.dst[loop]};
  }
}

static void combine(const weft_gemm_block *block, const weft_gemm_epilogue *epilogue, char *c) {
  const weft_narrow_kernels *kernels = block->kernels->blocks;
  weft_copy_axis axes[3];
  list_sum_axes(block, axes);
  if (axes[1].dst == axes[0].extent * WEFT_WORD && axes[1].src == axes[1].dst) {
    axes[0].extent *= axes[1].extent;
    axes[1].extent = 1;
  }
  (block->method->recipe.sum == WEFT_I32 ? kernels->combine_i32 : kernels->combine_f32)(
      epilogue, c, block->sums.room, axes);
}

void weft_gemm_block_by_sums(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                             weft_gemm_place at, char *c) {
  const weft_gemm_recipe recipe = block->method->recipe;
  if (dtype_is_complex(recipe.sum)) {
    weft_copy_axis axes[3];
    list_sum_axes(block, axes);
    multiply_complex(block, epilogue, at, c, axes);
    return;
  }
  if (epilogue->alpha.kind == WEFT_FACTOR_ZERO || block->method->k.extent == 0) {
    memset(block->sums.room, 0, (size_t)(block->spare - block->sums.room)); /* of integers only */
  } else if (recipe.sum == WEFT_I32 && epilogue->alpha.kind == WEFT_FACTOR_ONE &&
             epilogue->beta.kind <= WEFT_FACTOR_ONE &&
             !(block->extents[WEFT_ALONG_M] & (weft_sum_kernel_of(block->method)->lanes - 1))) {
    sum_products(block, at.a, at.b, c, block->c.dst,
                 epilogue->beta.kind == WEFT_FACTOR_ZERO); /* exact in any order */
    return;
  } else {
    sum_products(block, at.a, at.b, block->sums.room, block->sums.dst, true);
  }
  combine(block, epilogue, c);
}

bool weft_gemm_try_bf16_dot(weft_gemm_block *block, const weft_gemm_epilogue *epilogue,
                            weft_gemm_place at, char *c) {
  const weft_word_kind kind =
      block->method->recipe.a == WEFT_BF16 ? WEFT_PAIRS_OF_BF16 : WEFT_PAIRS_OF_F32;
  if (!pack_words(block, &block->a_pairs, kind, WEFT_ALONG_M, at.a) ||
      !pack_words(block, &block->b_pairs, kind, WEFT_ALONG_N, at.b))
    return false;
  weft_sum_job job = job_of(block, &block->a_pairs, &block->b_pairs, block->sums.dst);
  job.depth = divide_up(block->extents[WEFT_ALONG_K], 2);
  job.from_zero = true;
  block->kernels->bf16_dot->run(&job, block->a_pairs.room, block->b_pairs.room, block->sums.room);
  combine(block, epilogue, c);
  return true;
}
