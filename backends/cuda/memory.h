/* Allocations, workspace, and whether an address is where its view says. */
#ifndef WEFT_BACKENDS_CUDA_MEMORY_H
#define WEFT_BACKENDS_CUDA_MEMORY_H

#include "backends/cuda/queue.h"

/* Workspace from the queue's pool, in stream order. */
weft_status weft_cuda_take(const char *operation, weft_cuda_queue *queue, int64_t bytes,
                           void **memory);
void weft_cuda_put_back(weft_cuda_queue *queue, void *memory);

/* For weft_backend. */
weft_status weft_cuda_allocate(const char *operation, weft_space *space, const char *label,
                               weft_memory memory, int64_t bytes, void **data, void **owner);
void weft_cuda_release(weft_memory memory, void *data, void *owner);
weft_status weft_cuda_check_address(const char *operation, const char *name,
                                    const weft_space *space, const weft_view *v);
weft_status weft_cuda_is_on_device(const char *operation, const weft_space *space, const void *data,
                                   bool *answer);
weft_status weft_cuda_mark_for_copy(const char *operation, const weft_space *space, weft_view *v);
weft_span weft_cuda_allocation_around(const void *data);
weft_status weft_cuda_borrow(const char *operation, weft_space *space, int64_t bytes,
                             weft_loan *loan);
void weft_cuda_give_back(weft_space *space, weft_loan loan);

#endif
