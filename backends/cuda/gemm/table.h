/* A table that the host writes and kernels read. One thread may use it at a time, and
   every call needs the queue's context entered. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_TABLE_H
#define WEFT_BACKENDS_CUDA_GEMM_TABLE_H

#include "backends/cuda/queue.h"

typedef struct {
  weft_cuda_queue *queue;
  bool once;
  char *host, *device;
  int64_t
      stale_bytes;  /* from the start, which the device does not have yet; the writer raises it */
  char *sent;       /* where kernels find the table last sent: `device`, or a graph's own memory */
  uint64_t *pinned; /* for a long table: a word that is 1 while a copy is queued, then its bytes */
} weft_cuda_table;

/* If `once` is set, opening and closing the table do not wait for the device. Otherwise, sending it
   does not wait. The table must be closed even if opening fails. */
weft_status weft_cuda_table_open(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                                 bool once, weft_cuda_table *table);
void weft_cuda_table_close(weft_cuda_table *table);

/* Brings the device's copy of the table's first `bytes` up to date, in stream order. A graph gets
   all of them, and otherwise only the stale ones are sent. `host` may be rewritten on return. */
weft_status weft_cuda_table_send(const char *operation, weft_cuda_table *table, int64_t bytes);

#endif
