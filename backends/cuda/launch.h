/* Laying a kernel's pass over blocks and threads. */
#ifndef WEFT_BACKENDS_CUDA_LAUNCH_H
#define WEFT_BACKENDS_CUDA_LAUNCH_H

#include "backends/cuda/queue.h"

weft_status weft_cuda_launch(weft_cuda_queue *queue, const weft_kernel *kernel,
                             const void *arguments, weft_pass *pass);

/* For weft_backend. */
weft_status weft_cuda_run_pass(weft_space *space, const weft_kernel *kernel, const void *arguments,
                               weft_pass *pass);

#endif
