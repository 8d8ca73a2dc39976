/* Copies to, from and on the device. */
#ifndef WEFT_BACKENDS_CUDA_COPY_H
#define WEFT_BACKENDS_CUDA_COPY_H

#include "backends/cuda/deliver.h"
#include "backends/cuda/queue.h"

/* Copies from the host to the device in stream order, and has read `from` when it returns. It waits
   for a copy of over WEFT_CUDA_LONGEST_SHORT_UPLOAD bytes, unless the stream is being captured. */
enum { WEFT_CUDA_LONGEST_SHORT_UPLOAD = 2 * WEFT_PARCEL_BYTES };
weft_status weft_cuda_upload(const char *operation, weft_cuda_queue *queue, void *to,
                             const void *from, int64_t bytes);

/* For weft_backend. */
weft_status weft_cuda_copy(const char *operation, weft_space *space, const weft_view *dst,
                           const weft_view *src);

#endif
