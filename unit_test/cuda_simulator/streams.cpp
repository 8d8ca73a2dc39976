// Streams, which run their work only when something waits.
#include <cfenv>
#include <map>
#include <set>

#include "state.hpp"

char cuda_simulator_special_streams[2];

namespace simulator {
namespace {

std::set<CUstream_st *> streams;
std::map<CUctx_st *, CUstream_st> default_streams;

}  // namespace

CUctx_st *context_of(cudaStream_t handle) {
  return streams.count(handle) ? handle->context : nullptr;
}

CUstream_st *find_stream(cudaStream_t handle) {
  CUctx_st *context = current_context();
  if (!handle || handle == cudaStreamLegacy) {
    default_streams[context].context = context;
    return &default_streams[context];
  }
  if (context_of(handle) != context) return nullptr;
  return is_captured(handle) ? capturer_of(handle) : handle;
}

// A wait for an event drains one stream in the middle of another.
void drain(CUstream_st *stream, int64_t until) {
  static int depth;
  if (stream->work.empty()) return;
  std::fenv_t callers;  // a GPU has modes of its own
  std::fegetenv(&callers);
  std::fesetenv(FE_DFL_ENV);
  if (depth++ == 0) open_device_memory();
  while (!stream->work.empty() && stream->finished < until) {
    stream->work.front()();
    stream->work.pop_front();
    stream->finished++;
  }
  if (--depth == 0) close_device_memory();
  std::fesetenv(&callers);
}

void drain_all() {
  for (CUstream_st *stream : streams) drain(stream);
  for (auto &entry : default_streams) drain(&entry.second);
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned /*flags*/) {
  return call([&] {
    *stream = new CUstream_st{current_context(), {}, 0};
    streams.insert(*stream);
    live_objects++;
    return cudaSuccess;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const auto destroy = [&] {
    if (!streams.erase(stream)) return cudaErrorInvalidResourceHandle;
    drain(stream);
    delete stream;
    live_objects--;
    return cudaSuccess;
  };
  return call(destroy, true);
}

// Even when it fails, the stream's work is over.
cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::lock_guard<std::recursive_mutex> held(lock);
  if (spoils_capture()) return call([] { return cudaErrorStreamCaptureUnsupported; });
  counts.waits++;
  CUstream_st *found = find_stream(stream);
  if (found) drain(found);
  return call([&] { return found ? cudaSuccess : cudaErrorInvalidResourceHandle; });
}
