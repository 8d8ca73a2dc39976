/* A GPU's logic on the CPU, so that the real sources of the CUDA space can be tested anywhere. It
   says nothing of speed. It is stricter than hardware:

   - a stream runs nothing until something waits for it;
   - host code cannot touch device memory, new memory is not zero, and an overrun is a fault;
   - a barrier or warp call that a named thread does not reach is a fault, and a shuffle from a lane
     that is not named gives garbage;
   - blocks and threads run one at a time, from the last if SIMULATOR_LAST_FIRST is set.

   unit_test/cuda/probes.c checks what it assumes, on it and on a GPU alike. */
#ifndef WEFT_SIMULATOR_CUDA_SIMULATOR_H
#define WEFT_SIMULATOR_CUDA_SIMULATOR_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts again with 0 to 4 devices, none of them started and none at fault. There are two at first.
 */
void cuda_simulator_reset(int device_count);

/* The call after `calls` more fails, once. Calls that release something never do. -1 cancels it,
   and the result says whether the previous order was still waiting. */
bool cuda_simulator_fail_after(int calls, cudaError_t error);

/* The next kernel to run faults, and every later call fails as they do on a GPU. */
void cuda_simulator_fault_next_kernel(void);

bool cuda_simulator_has_started(int device);

/* Allocations, streams and pools. */
int cuda_simulator_live_objects(void);

#ifdef __cplusplus
}
#endif

#endif
