// What the simulator's files share. One lock guards all of it.
#ifndef WEFT_SIMULATOR_STATE_HPP
#define WEFT_SIMULATOR_STATE_HPP

#include <cuda_runtime.h>
#include <cuda_simulator.h>

#include <deque>
#include <memory>
#include <mutex>

#include "cuda_simulator/instructions.hpp"

struct CUctx_st {
  int device;
  bool started;
};

struct CUstream_st {
  CUctx_st *context;
  std::deque<std::function<void()>> work;
  int64_t finished;  // how much work has left the front of that
};

namespace simulator {

extern std::recursive_mutex lock;
extern int live_objects;
extern cudaError_t sticky_error;
extern bool next_kernel_faults, has_cublas;
extern int capability;
extern size_t most_shared_bytes;

// The body of a runtime call: it takes the lock, fails if told to, and records the error.
cudaError_t call(const std::function<cudaError_t()> &body, bool releases = false);

// This thread's. If it has none it starts device 0, as the runtime does.
CUctx_st *current_context();

// Ends the context, with a reason on stderr.
void fault(cudaError_t error, const char *reason, int line = 0);

// nullptr if it is unknown, or belongs to a context that is not current.
CUstream_st *find_stream(cudaStream_t handle);
CUctx_st *context_of(cudaStream_t handle);
// Runs the work until so much of it has finished.
void drain(CUstream_st *stream, int64_t until = INT64_MAX);
void drain_all();

// Device memory can be touched only between these. Closing checks it for overruns.
void open_device_memory();
void close_device_memory();
bool device_reaches(const void *data, size_t bytes);
struct allocation_facts {
  uintptr_t start;
  size_t bytes;
  cudaMemoryType type;
  int device;
};
allocation_facts find_allocation(const void *data);

// The stream that began the capture which `stream` is part of, or nullptr. All of a capture's work
// is queued there, in the order of the calls.
CUstream_st *capturer_of(cudaStream_t stream);
bool is_captured(cudaStream_t stream);
void join_capture(cudaStream_t stream);

// The clock of events, which only kernels move on.
extern double milliseconds;
extern double (*cost_of_launch)(cuda_simulator_launch);

// For a call that waits, or keeps a pointer to the host's memory. Whether a capture is under way,
// which then fails. An allocation is let through if its thread has the relaxed mode.
bool spoils_capture();
bool allocation_spoils_capture();

// The running thread's place in its block, and the block's dynamic shared memory.
unsigned rank();
extern char *shared;
extern size_t shared_bytes;

// Drops what the last block's threads left unfinished.
void forget_instructions(unsigned threads);

enum class access { shared, read, write };
extern cuda_simulator_counts counts;
void count_access(access kind, const void *place, uintptr_t address, size_t bytes);
void count_meeting(bool of_block);
bool has_copies_in_flight();
void count_block();

}  // namespace simulator

#endif
