#include "backends/cuda/loaded.h"

enum { SHARED_GRAIN = 256 /* the most bytes that any GPU rounds a block's shared memory to */ };

static weft_cuda_loaded *record_of(weft_cuda_queue *queue, const void *kernel) {
  for (weft_cuda_loaded *record = queue->loaded;; record++) {
    const void *known = record->kernel;
    if (!known && atomic_compare_exchange_strong(&record->kernel, &known, kernel)) return record;
    if (known == kernel) return record;
  }
}

static cudaError_t allow_shared(const weft_cuda_queue *queue, const void *kernel) {
  struct cudaFuncAttributes found;
  const cudaError_t error = cudaFuncGetAttributes(&found, kernel);
  if (error != cudaSuccess) return error;
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                              queue->most_shared_bytes - (int)found.sharedSizeBytes);
}

/* Threads that race here make the same calls, which is harmless. */
weft_status weft_cuda_load(const char *operation, weft_cuda_queue *queue, const void *kernel,
                           int threads, int shared_bytes, int *resident_blocks) {
  weft_cuda_loaded *record = record_of(queue, kernel);
  if (!record->is_ready) {
    WEFT_TRY(weft_cuda_status(operation, "loading a kernel", allow_shared(queue, kernel)));
    record->is_ready = true;
  }
  atomic_int *known = &record->resident[threads / WEFT_WARP_SIZE - 1];
  int blocks = *known;
  if (blocks == 0) {
    WEFT_TRY(weft_cuda_status(
        operation, "asking a kernel's occupancy",
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0)));
    *known = blocks;
  }
  const int64_t by_memory =
      queue->multiprocessor_bytes / round_up(shared_bytes + queue->reserved_bytes, SHARED_GRAIN);
  *resident_blocks = queue->multiprocessors * (int)max_i64(min_i64(blocks, by_memory), 1);
  return WEFT_OK;
}
