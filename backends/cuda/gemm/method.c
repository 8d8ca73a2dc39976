/* Readying, launching and describing a method. */
#include "backends/cuda/gemm/method.h"

#include "core/view/scalar.h"

enum {
  USUAL_SHARED_BYTES = 46 << 10, /* which any kernel may have without asking */
  /* Past this, a block takes several tiles. With so many waves of blocks, the idle part of the last
     wave is negligible. */
  BLOCKS_PER_MULTIPROCESSOR = 512
};

weft_status weft_cuda_prepare(const char *operation, weft_cuda_queue *queue, bool once,
                              weft_cuda_method *method) {
  bool has_cublas = false;
  if (method->cublas.count > 0) WEFT_TRY(weft_cublas_open(operation, queue, &has_cublas));
  if (!has_cublas) method->cublas.count = 0;
  if (once && method->shared_bytes <= USUAL_SHARED_BYTES) return WEFT_OK;
  /* Always ask for the most shared memory, so that no thread lowers the limit while another
     launches. */
  return weft_cuda_status(operation, "loading a kernel",
                          weft_cuda_allow_shared(method->kernel, queue->most_shared_bytes));
}

unsigned weft_cuda_grid_of(const weft_cuda_queue *queue, int64_t blocks) {
  return (unsigned)min_i64(blocks, (int64_t)queue->multiprocessors * BLOCKS_PER_MULTIPROCESSOR);
}

weft_status weft_cuda_launch_work(const char *operation, weft_cuda_queue *queue,
                                  weft_cuda_kernel kernel, int threads, int shared_bytes,
                                  const weft_cuda_work *work) {
  return weft_cuda_status(
      operation, "the launch",
      weft_cuda_launch_tiles(kernel, work, weft_cuda_grid_of(queue, work->blocks),
                             (unsigned)threads, (size_t)shared_bytes, queue->stream));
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

weft_cuda_entry weft_cuda_entry_of(const weft_gemm_shape *shape, const void *a, const void *b,
                                   void *c) {
  const weft_gemm_place at = weft_gemm_start(shape, a, b, c);
  return (weft_cuda_entry){.data = {(char *)at.a, (char *)at.b, at.c}};
}

void weft_cuda_describe(const weft_cuda_method *method, weft_gemm_info *info) {
  const int64_t k = method->job.extents[WEFT_LOOP_K];
  weft_gemm_recipe recipe = method->job.recipe;
  if (method->cublas.count > 0 && !method->cublas_declined) {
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
