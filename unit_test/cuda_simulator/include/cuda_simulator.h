/* A GPU's logic on the CPU, so that the real sources of the CUDA space can be tested anywhere. It
   says nothing of speed. It is stricter than hardware:

   - a stream runs nothing until something waits for it;
   - host code cannot touch device memory, new memory is not zero, and an overrun is a fault;
   - a barrier or warp call that a named thread does not reach is a fault, and a shuffle from a lane
     that is not named gives garbage;
   - an asynchronous copy to shared memory spoils its place at once, and lands only when it is
     waited for;
   - a copy reads and writes ordinary host memory only when its stream runs;
   - a capture fails if anything waits, copies with the host, or allocates without leave, and an
     address that is allocated in a capture is unknown to cudaPointerGetAttributes;
   - registered memory has another address on the device, if the program mapped it as shared;
   - the runtime and cuBLAS shut down in exit handlers, after which a call to the first fails and a
     call to the second aborts;
   - blocks and threads run one at a time, from the last if SIMULATOR_LAST_FIRST is set.

   unit_test/cuda/probes.c checks what it assumes, on it and on a GPU alike. */
#ifndef WEFT_SIMULATOR_CUDA_SIMULATOR_H
#define WEFT_SIMULATOR_CUDA_SIMULATOR_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Starts again with 0 to 4 devices, none started or at fault. There are two at first. */
void cuda_simulator_reset(int device_count);

/* What later spaces find. At first that is 90, an H100, but with 99 KiB, the least from 80 on; and
   there is no cuBLAS unless SIMULATOR_HAS_CUBLAS is set. */
void cuda_simulator_become(int compute_capability, int shared_kibibytes);
void cuda_simulator_set_multiprocessors(int count); /* 2 at first */
void cuda_simulator_install_cublas(bool installed);

/* The call after `calls` more fails, once. Calls that release something, or begin or end a capture,
   never do. -1 cancels it, and the result says whether the previous order was still waiting. */
bool cuda_simulator_fail_after(int calls, cudaError_t error);

/* The next kernel to run faults, and every later call fails as they do on a GPU. */
void cuda_simulator_fault_next_kernel(void);

/* An allocation ends near a page that faults. The next starts just after such a page instead. */
void cuda_simulator_guard_next_start(void);

bool cuda_simulator_has_started(int device);

typedef struct {
  int64_t blocks, threads, shared_bytes;
} cuda_simulator_launch;

/* Gives the milliseconds that events see a kernel take. With NULL, each takes 1. */
void cuda_simulator_set_cost(double (*cost)(cuda_simulator_launch));

typedef struct {
  /* Calls as they are made. A copy from ordinary memory is also a wait, as it may be on a GPU. */
  int64_t launches, copies, allocations, waits, cublas_calls;
  int64_t driver_calls;   /* all that ask or tell CUDA anything, but for the current context */
  int64_t kernel_queries; /* of those, the calls on a kernel's attributes and occupancy */
  int64_t context_switches;
  cuda_simulator_launch last_launch;
  int64_t tensor_instructions;
  /* The rest are of the back end's own kernels, and only if `accesses` was asked for. */
  int64_t requests, requested_sectors;   /* warps' accesses to global memory, and their 32 bytes */
  int64_t read_sectors, written_sectors; /* each counted once for a block, as with a cache */
  int64_t wavefronts, bank_conflicts;    /* turns of shared memory, and those that were repeats */
  /* A stage is a stretch between a block's barriers in which it sums. It is overlapped if copies
     are in flight meanwhile. A warp has as many turns as the stage's busiest has instructions. */
  int64_t stages, overlapped_stages;
  int64_t warp_turns, busy_warp_turns;
} cuda_simulator_counts;

void cuda_simulator_start_counting(bool accesses);
cuda_simulator_counts cuda_simulator_stop_counting(void);

/* The workspace that cuBLAS had for the last product that it was given. */
const void *cuda_simulator_cublas_workspace(void);

/* Allocations, streams, events and pools. */
int cuda_simulator_live_objects(void);

#ifdef __cplusplus
}
#endif

#endif
