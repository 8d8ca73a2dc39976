// Events. As a stream runs only when something waits, asking after an event never makes it done.
#include "state.hpp"

namespace simulator {

double milliseconds;
double (*cost_of_launch)(cuda_simulator_launch);

namespace {

// One recording of an event, which the waits for it keep. A stream outlives its unfinished work.
struct recording {
  CUstream_st *stream;
  int64_t position;
  bool is_captured, is_done;
  double milliseconds;
};

void finish(const recording &r) {
  if (!r.is_done) drain(r.stream, r.position);
}

}  // namespace
}  // namespace simulator

using namespace simulator;

struct CUevent_st {
  CUctx_st *context;
  unsigned flags;
  std::shared_ptr<recording> last;
};

void cuda_simulator_set_cost(double (*cost)(cuda_simulator_launch)) { cost_of_launch = cost; }

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return call([&] {
    *event = new CUevent_st{current_context(), flags, nullptr};
    live_objects++;
    return cudaSuccess;
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call([&] {
    CUstream_st *queue = find_stream(stream);
    if (!queue || event->context != current_context()) return cudaErrorInvalidResourceHandle;
    const int64_t position = queue->finished + static_cast<int64_t>(queue->work.size()) + 1;
    event->last =
        std::make_shared<recording>(recording{queue, position, is_captured(stream), false, 0});
    if (is_captured(stream)) return cudaSuccess;
    queue->work.emplace_back(
        [r = event->last] { r->is_done = true, r->milliseconds = milliseconds; });
    return cudaSuccess;
  });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return call([&] {
    CUstream_st *queue = find_stream(stream);
    if (!queue) return cudaErrorInvalidResourceHandle;
    if (event->last->is_captured) {
      if (!is_captured(event->last->stream)) return cudaErrorInvalidValue;
      join_capture(stream);
    } else if (is_captured(stream)) {
      spoils_capture();
      return cudaErrorStreamCaptureUnsupported;
    } else {
      queue->work.emplace_back([r = event->last] { finish(*r); });
    }
    return cudaSuccess;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call([&] {
    if (event->last->is_captured || allocation_spoils_capture())
      return cudaErrorStreamCaptureUnsupported;
    return event->last->is_done ? cudaSuccess : cudaErrorNotReady;
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call([&] {
    if (event->last->is_captured || spoils_capture()) return cudaErrorStreamCaptureUnsupported;
    counts.waits++;
    finish(*event->last);
    return cudaSuccess;
  });
}

cudaError_t cudaEventElapsedTime(float *elapsed, cudaEvent_t start, cudaEvent_t stop) {
  return call([&] {
    if ((start->flags | stop->flags) & cudaEventDisableTiming)
      return cudaErrorInvalidResourceHandle;
    if (!start->last->is_done || !stop->last->is_done) return cudaErrorNotReady;
    *elapsed = static_cast<float>(stop->last->milliseconds - start->last->milliseconds);
    return cudaSuccess;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  const auto destroy = [&] {
    delete event;
    live_objects--;
    return cudaSuccess;
  };
  return call(destroy, true);
}
