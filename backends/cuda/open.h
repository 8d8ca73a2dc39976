/* Choosing a device, and opening and closing a queue on it. */
#ifndef WEFT_BACKENDS_CUDA_OPEN_H
#define WEFT_BACKENDS_CUDA_OPEN_H

#include "core/space/space.h"

/* For weft_backend. */
weft_status weft_cuda_open(const char *operation, weft_space *space, const weft_origin *origin);
void weft_cuda_close(weft_space *space);

#endif
