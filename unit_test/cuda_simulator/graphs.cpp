// Capturing a stream's work, and replaying it.
#include "state.hpp"

struct CUgraph_st {
  std::deque<std::function<void()>> work;
};

struct CUgraphExec_st : CUgraph_st {};

namespace simulator {
namespace {

CUstream_st *captured;  // one at a time
size_t earlier;         // how much of its work was queued before
bool spoilt;

}  // namespace

bool spoils_capture() {
  spoilt = captured != nullptr;
  return spoilt;
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return call([&] {
    if (captured || !context_of(stream)) return cudaErrorInvalidValue;
    captured = stream;
    spoilt = false;
    earlier = stream->work.size();
    return cudaSuccess;
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return call([&] {
    if (stream != std::exchange(captured, nullptr)) return cudaErrorInvalidValue;
    CUgraph_st made = {
        {stream->work.begin() + static_cast<ptrdiff_t>(earlier), stream->work.end()}};
    stream->work.resize(earlier);
    *graph = spoilt ? nullptr : new CUgraph_st(std::move(made));
    return spoilt ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return call([&] {
    *status =
        stream && stream == captured ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    return cudaSuccess;
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *replay, cudaGraph_t graph,
                                 unsigned long long /*flags*/) {
  *replay = new CUgraphExec_st{*graph};
  return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t replay, cudaStream_t stream) {
  return call([&] {
    if (!context_of(stream)) return cudaErrorInvalidResourceHandle;
    stream->work.insert(stream->work.end(), replay->work.begin(), replay->work.end());
    return cudaSuccess;
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  delete graph;
  return cudaSuccess;
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t replay) {
  delete replay;
  return cudaSuccess;
}
