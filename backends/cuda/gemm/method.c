/* Readying, launching and describing a method. */
#include "backends/cuda/gemm/method.h"

#include "backends/cuda/loaded.h"
#include "core/view/scalar.h"

/* Past this, a block takes several tiles. With so many waves of blocks, the idle part of the last
   wave is negligible. */
enum { BLOCKS_PER_MULTIPROCESSOR = 512 };

weft_status weft_cuda_prepare(const char *operation, weft_cuda_queue *queue,
                              weft_cuda_method *method) {
  bool has_cublas = false;
  if (method->cublas.count > 0) WEFT_TRY(weft_cublas_open(operation, queue, &has_cublas));
  if (!has_cublas) method->cublas.count = 0;
  return weft_cuda_load(operation, queue, (const void *)method->kernel, method->threads,
                        method->shared_bytes, &method->resident_blocks);
}

unsigned weft_cuda_grid_of(const weft_cuda_queue *queue, int64_t blocks) {
  return (unsigned)min_i64(blocks, (int64_t)queue->multiprocessors * BLOCKS_PER_MULTIPROCESSOR);
}

weft_status weft_cuda_launch_job(const char *operation, const weft_cuda_queue *queue,
                                 const weft_cuda_method *method, weft_cuda_work *work) {
  const weft_scalar alpha = work->job.alpha, beta = work->job.beta;
  work->job = method->job;
  work->job.alpha = alpha, work->job.beta = beta;
  work->blocks = method->tile_count;
  for (int64_t i = 0; i < work->outer_count; i++) work->blocks *= work->outer[i].extent;
  const unsigned grid = method->job.is_pipelined
                            ? (unsigned)min_i64(work->blocks, method->resident_blocks)
                            : weft_cuda_grid_of(queue, work->blocks);
  return weft_cuda_status(
      operation, "the launch",
      weft_cuda_launch_tiles(method->kernel, work, grid, (unsigned)method->threads,
                             (size_t)method->shared_bytes, queue->stream));
}

weft_scalar weft_cuda_scalar_of(const weft_scalar *scalar) {
  if (scalar->dtype && scalar->memory != WEFT_HOST) return *scalar;
  const weft_number value = weft_scalar_value(scalar);
  return weft_complex(value.re, value.im);
}

void weft_cuda_set_scalars(weft_cuda_job *job, const weft_scalar *alpha, const weft_scalar *beta) {
  job->alpha = weft_cuda_scalar_of(alpha);
  job->beta = weft_cuda_scalar_of(beta);
}

void weft_cuda_describe(const weft_cuda_method *method, bool by_cublas, weft_gemm_info *info) {
  const int64_t k = method->job.extents[WEFT_LOOP_K];
  weft_gemm_recipe recipe = method->job.recipe;
  if (by_cublas) {
    recipe.unit = WEFT_UNIT_CUBLAS;
    info->path = "cublas";
  } else {
    info->path = k == 0 ? "scale" : weft_setting_word(WEFT_KEY_GEMM_PATH, (int)method->path);
    info->threads = method->threads;
    info->workspace_bytes = method->shared_bytes;
  }
  info->isa = "cuda";
  weft_gemm_describe_recipe(&recipe, k, info);
}
