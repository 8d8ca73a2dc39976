/* A copy from ordinary memory may wait for the stream, and in a graph any copy reads its source
   only when it is replayed. Parcels have neither fault, but a long table makes many. So a long one
   is copied where that is harmless: from pinned memory if the last copy from there is over. */
#include "backends/cuda/gemm/table.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/gemm/job.h"
#include "core/heap.h"

enum { LONGEST_SHORT_TABLE = 2 * WEFT_PARCEL_BYTES /* a copy and its release are two steps too */ };

weft_status weft_cuda_table_open(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                                 bool once, weft_cuda_table *table) {
  *table = (weft_cuda_table){.queue = queue, .once = once};
  table->host = weft_heap_allocate(operation, "a batch's table",
                                   divide_up(bytes, WEFT_PARCEL_BYTES), WEFT_PARCEL_BYTES);
  if (!table->host) return WEFT_ERROR_MEMORY;
  if (once) return weft_cuda_take(operation, queue, bytes, (void **)&table->device);
  WEFT_TRY(weft_cuda_status(operation, "allocating a batch's table on the device",
                            cudaMalloc((void **)&table->device, (size_t)bytes)));
  if (bytes <= LONGEST_SHORT_TABLE) return WEFT_OK;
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

static cudaError_t send(weft_cuda_table *table, int64_t bytes) {
  cudaStream_t stream = table->queue->stream;
  bool copies = bytes > LONGEST_SHORT_TABLE &&
                (table->once || __atomic_load_n(table->pinned, __ATOMIC_ACQUIRE) == 0);
  if (copies) {
    enum cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing(stream, &capture);
    if (error != cudaSuccess) return error;
    copies = capture == cudaStreamCaptureStatusNone;
  }
  if (!copies) return weft_cuda_deliver(table->device, table->host, bytes, stream);

  const void *from = table->host;
  if (!table->once) {
    from = memcpy(table->pinned + 1, from, (size_t)bytes);
    *table->pinned = 1;
  }
  const cudaError_t error =
      cudaMemcpyAsync(table->device, from, (size_t)bytes, cudaMemcpyDefault, stream);
  if (error != cudaSuccess || table->once) return error;
  return weft_cuda_deliver(table->pinned, &(uint64_t){0}, sizeof(uint64_t), stream);
}

weft_status weft_cuda_table_send(const char *operation, weft_cuda_table *table, int64_t bytes) {
  return weft_cuda_status(operation, "sending a batch's table", send(table, bytes));
}
