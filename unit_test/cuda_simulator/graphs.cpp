// Capturing a stream's work, and replaying it.
#include <set>

#include "state.hpp"

// A graph's nodes, and what it keeps alive, are both in its work.
struct CUgraph_st {
  std::deque<std::function<void()>> work;
};

struct CUgraphExec_st : CUgraph_st {};

struct CUuserObject_st {
  std::shared_ptr<void> reference;
};

namespace simulator {
namespace {

CUstream_st *captured;           // one at a time
std::set<cudaStream_t> members;  // that stream, and those that have waited for its events
CUgraph_st *growing;
unsigned long long capture_id;
size_t earlier;  // how much of the stream's work was queued before
bool spoilt;
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;

}  // namespace

CUstream_st *capturer_of(cudaStream_t stream) { return members.count(stream) ? captured : nullptr; }
bool is_captured(cudaStream_t stream) { return members.count(stream) > 0; }
void join_capture(cudaStream_t stream) { members.insert(stream); }

bool spoils_capture() {
  spoilt = captured != nullptr;
  return spoilt;
}

bool allocation_spoils_capture() {
  return thread_mode != cudaStreamCaptureModeRelaxed && spoils_capture();
}

}  // namespace simulator

using namespace simulator;

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  const auto begin = [&] {
    if (captured || !context_of(stream)) return cudaErrorInvalidValue;
    captured = stream;
    members = {stream};
    growing = new CUgraph_st;
    capture_id++;
    spoilt = false;
    earlier = stream->work.size();
    return cudaSuccess;
  };
  return call(begin, true);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  const auto end = [&] {
    if (!stream || stream != captured) return cudaErrorInvalidValue;
    captured = nullptr;
    members.clear();
    std::unique_ptr<CUgraph_st> made(std::exchange(growing, nullptr));
    made->work.insert(made->work.end(), stream->work.begin() + static_cast<ptrdiff_t>(earlier),
                      stream->work.end());
    stream->work.resize(earlier);
    *graph = spoilt ? nullptr : made.release();
    return spoilt ? cudaErrorStreamCaptureUnsupported : cudaSuccess;
  };
  return call(end, true);
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const void ** /*dependencies*/, const void ** /*edges*/,
                                     size_t * /*count*/) {
  return call([&] {
    *status = is_captured(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
    if (is_captured(stream)) *id = capture_id, *graph = growing;
    return cudaSuccess;
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  std::swap(*mode, thread_mode);
  return cudaSuccess;
}

cudaError_t cudaUserObjectCreate(cudaUserObject_t *object, void *data, void (*destroy)(void *),
                                 unsigned references, unsigned flags) {
  return call([&] {
    if (references != 1 || flags != cudaUserObjectNoDestructorSync) return cudaErrorInvalidValue;
    *object = new CUuserObject_st{{data, destroy}};
    return cudaSuccess;
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned /*references*/) {
  delete object;
  return cudaSuccess;
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object,
                                      unsigned /*references*/, unsigned /*flags*/) {
  return call([&] {
    graph->work.emplace_back([reference = object->reference] {});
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
    stream->work.emplace_back([work = replay->work] {
      for (const auto &node : work) node();
    });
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
