// Devices, contexts and errors.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "state.hpp"

namespace simulator {

std::recursive_mutex lock;
int live_objects;
cudaError_t sticky_error;
bool next_kernel_faults;
int capability = 90;
size_t most_shared_bytes = size_t{99} << 10;

namespace {

int multiprocessors = 2;  // so few that loops must stride over the grid
constexpr size_t reserved_bytes = 1024;
int device_count = 2;
CUctx_st contexts[] = {{0, false}, {1, false}, {2, false}, {3, false}};
unsigned lives;  // of the contexts, which end whenever the devices change
int calls_until_failure = -1;
cudaError_t ordered_error;
thread_local CUctx_st *current;
thread_local cudaError_t last_error;

int get_current(CUctx_st **context) {
  *context = current;
  return 0;
}

int set_current(CUctx_st *context) {
  const std::lock_guard<std::recursive_mutex> held(lock);
  counts.context_switches++;
  current = context;
  return 0;
}

int get_id(CUctx_st *context, unsigned long long *id) {
  *id = static_cast<unsigned long long>(context->device) + std::size(contexts) * lives;
  return 0;
}

int stream_context(cudaStream_t stream, CUctx_st **context) {
  const std::lock_guard<std::recursive_mutex> held(lock);
  *context = context_of(stream);
  return *context ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

int pointer_attributes(unsigned count, const int *names, void **values, const void *pointer) {
  const int known[] = {2, 8, 9, 11, 12};  // type, managed, device, start and size
  if (count != std::size(known) || std::memcmp(names, known, sizeof known) != 0)
    return cudaErrorInvalidValue;
  const std::lock_guard<std::recursive_mutex> held(lock);
  counts.driver_calls++;
  const allocation_facts found = find_allocation(pointer);
  *static_cast<int *>(values[0]) = found.type == cudaMemoryTypeManaged ? 2 : found.type;
  *static_cast<int *>(values[1]) = found.type == cudaMemoryTypeManaged;
  *static_cast<int *>(values[2]) = found.device;
  *static_cast<uintptr_t *>(values[3]) = found.start;
  *static_cast<size_t *>(values[4]) = found.bytes;
  return 0;
}

}  // namespace

cudaError_t call(const std::function<cudaError_t()> &body, bool releases) {
  const std::lock_guard<std::recursive_mutex> held(lock);
  [[maybe_unused]] static const int shuts_down_at_exit =
      std::atexit([] { sticky_error = cudaErrorCudartUnloading; });
  counts.driver_calls++;
  cudaError_t error = cudaSuccess;
  if (!releases && calls_until_failure >= 0 && calls_until_failure-- == 0) {
    error = ordered_error;
  } else if (releases || sticky_error == cudaSuccess) {
    error = body();
  }
  if (sticky_error != cudaSuccess) error = sticky_error;
  if (error != cudaSuccess) last_error = error;
  return error;
}

CUctx_st *current_context() {
  if (!current) current = &contexts[0];
  current->started = true;
  return current;
}

void fault(cudaError_t error, const char *reason, int line) {
  std::fprintf(stderr, "CUDA simulator: %s (line %d)\n", reason, line);
  sticky_error = error;
}

}  // namespace simulator

using namespace simulator;

void cuda_simulator_reset(int count) {
  device_count = count;
  for (CUctx_st &context : contexts) context.started = false;
  current = nullptr;
  sticky_error = last_error = cudaSuccess;
}

void cuda_simulator_become(int compute_capability, int shared_kibibytes) {
  lives++;
  capability = compute_capability;
  most_shared_bytes = static_cast<size_t>(shared_kibibytes) << 10;
}

void cuda_simulator_set_multiprocessors(int count) { multiprocessors = count; }
void cuda_simulator_install_cublas(bool installed) { has_cublas = installed; }

bool cuda_simulator_fail_after(int calls, cudaError_t error) {
  ordered_error = error;
  return std::exchange(calls_until_failure, calls) >= 0;
}

void cuda_simulator_fault_next_kernel() { next_kernel_faults = true; }
bool cuda_simulator_has_started(int device) { return contexts[device].started; }
int cuda_simulator_live_objects() { return live_objects; }

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char *cudaGetErrorName(cudaError_t error) {
  static thread_local char name[32];
  std::snprintf(name, sizeof name, "error %d", static_cast<int>(error));
  return name;
}

const char *cudaGetErrorString(cudaError_t /*error*/) { return "simulated"; }

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **function,
                                             unsigned /*version*/, unsigned long long /*flags*/,
                                             cudaDriverEntryPointQueryResult * /*result*/) {
  const std::pair<const char *, void *> known[] = {
      {"cuCtxGetCurrent", reinterpret_cast<void *>(get_current)},
      {"cuCtxSetCurrent", reinterpret_cast<void *>(set_current)},
      {"cuCtxGetId", reinterpret_cast<void *>(get_id)},
      {"cuStreamGetCtx", reinterpret_cast<void *>(stream_context)},
      {"cuPointerGetAttributes", reinterpret_cast<void *>(pointer_attributes)}};
  return call([&] {
    *function = nullptr;
    for (const auto &entry : known) {
      if (std::strcmp(name, entry.first) == 0) *function = entry.second;
    }
    return cudaSuccess;
  });
}

cudaError_t cudaGetDeviceCount(int *count) {
  return call([&] {
    *count = device_count;
    return device_count > 0 ? cudaSuccess : cudaErrorNoDevice;
  });
}

cudaError_t cudaGetDevice(int *device) {
  return call([&] {
    *device = current ? current->device : 0;
    return cudaSuccess;
  });
}

cudaError_t cudaSetDevice(int device) {
  return call([&] {
    if (device < 0 || device >= device_count) return cudaErrorInvalidDevice;
    current = &contexts[device];
    current->started = true;
    return cudaSuccess;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return call([&] {
    *properties = {"Simulator",
                   size_t{1} << 30,
                   capability / 10,
                   capability % 10,
                   multiprocessors,
                   most_shared_bytes,
                   most_shared_bytes + reserved_bytes,
                   reserved_bytes};
    return device < device_count ? cudaSuccess : cudaErrorInvalidDevice;
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void * /*kernel*/) {
  return call([&] {
    counts.kernel_queries++;
    *attributes = {static_shared_bytes, capability};
    return cudaSuccess;
  });
}

// As if each thread had 64 registers.
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void * /*kernel*/,
                                                          int threads, size_t /*shared_bytes*/) {
  return call([&] {
    counts.kernel_queries++;
    *blocks = 1024 / threads;
    return cudaSuccess;
  });
}
