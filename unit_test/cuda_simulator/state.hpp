// What the simulator's files share. One lock guards all of it.
#ifndef WEFT_SIMULATOR_STATE_HPP
#define WEFT_SIMULATOR_STATE_HPP

#include <cuda_runtime.h>
#include <cuda_simulator.h>

#include <deque>
#include <mutex>

struct CUctx_st {
  int device;
  bool started;
};

struct CUstream_st {
  CUctx_st *context;
  std::deque<std::function<void()>> work;
};

namespace simulator {

extern std::recursive_mutex lock;
extern int live_objects;
extern cudaError_t sticky_error;
extern bool next_kernel_faults;

// The body of a runtime call: it takes the lock, fails if told to, and records the error.
cudaError_t call(const std::function<cudaError_t()> &body, bool releases = false);

// This thread's. If it has none it starts device 0, as the runtime does.
CUctx_st *current_context();

// Ends the context, with a reason on stderr.
void fault(cudaError_t error, const char *reason, int line = 0);

// nullptr if it is unknown, or belongs to a context that is not current.
CUstream_st *find_stream(cudaStream_t handle);
CUctx_st *context_of(cudaStream_t handle);
void drain(CUstream_st *stream);
void drain_all();

// Device memory can be touched only between these. Closing checks it for overruns.
void open_device_memory();
void close_device_memory();

}  // namespace simulator

#endif
