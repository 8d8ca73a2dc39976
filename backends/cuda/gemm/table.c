/* A table that is sent once is an ordinary upload, which waits if the table is long. A plan's run
   must not wait. So a plan's long table is copied from pinned memory if the last copy from there
   has finished, and otherwise goes in parcels. */
#include "backends/cuda/gemm/table.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/capture.h"
#include "backends/cuda/copy.h"
#include "backends/cuda/memory.h"
#include "core/heap.h"

weft_status weft_cuda_table_open(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                                 bool once, weft_cuda_table *table) {
  *table = (weft_cuda_table){.queue = queue, .once = once};
  table->host = weft_heap_allocate(operation, "a batch's table", bytes, 1);
  if (!table->host) return WEFT_ERROR_MEMORY;
  if (once) return weft_cuda_take(operation, queue, bytes, (void **)&table->device);
  WEFT_TRY(weft_cuda_status(operation, "allocating a batch's table on the device",
                            cudaMalloc((void **)&table->device, (size_t)bytes)));
  if (bytes <= WEFT_CUDA_LONGEST_SHORT_UPLOAD) return WEFT_OK;
  WEFT_TRY(weft_cuda_status(operation, "allocating pinned memory",
                            cudaHostAlloc((void **)&table->pinned, (size_t)bytes + sizeof(uint64_t),
                                          cudaHostAllocPortable | cudaHostAllocMapped)));
  *table->pinned = 0;
  return WEFT_OK;
}

void weft_cuda_table_close(weft_cuda_table *table) {
  weft_cuda_queue *queue = table->queue;
  free(table->host);
  if (!table->device) return;
  if (table->once) {
    weft_cuda_put_back(queue, table->device);
    return;
  }
  if (cudaStreamSynchronize(queue->stream) != cudaSuccess) cudaGetLastError();
  weft_cuda_release(WEFT_DEVICE, table->device, queue->context);
  if (table->pinned) weft_cuda_release(WEFT_PINNED, table->pinned, queue->context);
}

static cudaError_t send_from_pinned(weft_cuda_table *table, int64_t bytes) {
  cudaStream_t stream = table->queue->stream;
  const void *from = memcpy(table->pinned + 1, table->host, (size_t)bytes);
  *table->pinned = 1;
  const cudaError_t error =
      cudaMemcpyAsync(table->device, from, (size_t)bytes, cudaMemcpyDefault, stream);
  if (error != cudaSuccess) return error;
  return weft_cuda_deliver(table->pinned, &(uint64_t){0}, sizeof(uint64_t), stream);
}

weft_status weft_cuda_table_send(const char *operation, weft_cuda_table *table, int64_t bytes) {
  weft_cuda_queue *queue = table->queue;
  const char *doing = "sending a batch's table";
  table->sent = table->device;
  if (table->once) return weft_cuda_upload(operation, queue, table->sent, table->host, bytes);
  weft_cuda_capture capture;
  WEFT_TRY(weft_cuda_find_capture(operation, queue, &capture));
  if (capture.is_under_way) {
    WEFT_TRY(
        weft_cuda_lend_to_graph(operation, queue, capture.graph, bytes, (void **)&table->sent));
    return weft_cuda_status(operation, doing,
                            weft_cuda_deliver(table->sent, table->host, bytes, queue->stream));
  }
  const int64_t stale = min_i64(table->stale_bytes, bytes);
  const bool copies = stale > WEFT_CUDA_LONGEST_SHORT_UPLOAD &&
                      __atomic_load_n(table->pinned, __ATOMIC_ACQUIRE) == 0;
  WEFT_TRY(
      weft_cuda_status(operation, doing,
                       copies ? send_from_pinned(table, stale)
                              : weft_cuda_deliver(table->sent, table->host, stale, queue->stream)));
  table->stale_bytes = 0;
  return WEFT_OK;
}
