/* Sending bytes to the device as the arguments of a kernel. */
#ifndef WEFT_BACKENDS_CUDA_DELIVER_H
#define WEFT_BACKENDS_CUDA_DELIVER_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes to memory that the device reaches, in stream order. The bytes travel in parcels, as
   kernels' arguments, so this neither waits nor keeps `from`, even in a capture. An aligned 64-bit
   word is written in one piece. A parcel and two more words are all that a kernel may take. */
enum { WEFT_PARCEL_BYTES = 32736 };
cudaError_t weft_cuda_deliver(void *to, const void *from, int64_t bytes, cudaStream_t stream);

/* Loads those kernels, which fails if the build has no code for the device. Finds the compute
   capability that their code was compiled for, such as 80. */
cudaError_t weft_cuda_compiled_capability(int *capability);

#ifdef __cplusplus
}
#endif

#endif
