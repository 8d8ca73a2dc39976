// Launches, and the threads of a block as a crew of fibers.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <vector>

#include "state.hpp"

extern "C" {
#include "backends/host/runtime/crew.h"
}

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace simulator {

char *shared;
size_t shared_bytes;

namespace {

constexpr size_t usual_shared_bytes = (size_t{48} << 10) - static_shared_bytes;
constexpr int64_t stack_bytes = int64_t{128} << 10;
constexpr uint32_t garbage = 0xFFFBADBA;
constexpr weft_team_fault exited = WEFT_TEAM_FAULT_SCRATCH;  // any that a crew never raises itself

std::map<const void *, size_t> allowed_shared_bytes;
weft_crew *crew;

void note_thread() {
  const unsigned own = rank();
  threadIdx = own < blockDim.x ? dim3(own, 0, 0)
                               : dim3(own % blockDim.x, own / blockDim.x % blockDim.y,
                                      own / blockDim.x / blockDim.y);
}

void meet(const weft_meeting &meeting) {
  if (counting) count_meeting(meeting.lanes == 0);
  weft_host_meet(crew, &meeting);
  note_thread();
}

uint32_t checked(uint32_t lanes, int line) {
  if (!(lanes >> rank() % 32 & 1)) weft_host_abandon(crew, WEFT_TEAM_FAULT_LANES, line);
  return lanes;
}

void run_thread(void *thread, int /*rank*/) {
  note_thread();
  (*static_cast<std::function<void()> *>(thread))();
}

void run_grid(dim3 blocks, dim3 threads, size_t bytes, std::function<void()> thread) {
  static const bool last_first = std::getenv("SIMULATOR_LAST_FIRST") != nullptr;
  // Neither is ever freed, as an exit handler may run a kernel.
  static void *const room = std::aligned_alloc(64, weft_crew_bytes(WEFT_MAX_TEAM_SIZE));
  static weft_stacks stacks = weft_crew_stacks(stack_bytes);
  const weft_crew_shape shape = {static_cast<int>(threads.x * threads.y * threads.z), last_first};
  if (!weft_stacks_grow(&stacks, shape.size, 1)) sticky_error = cudaErrorMemoryAllocation;
  if (std::exchange(next_kernel_faults, false)) sticky_error = cudaErrorIllegalAddress;
  gridDim = blocks;
  blockDim = threads;
  std::vector<char> memory(bytes);  // on the heap, where a sanitizer sees an overrun
  shared = memory.data();
  shared_bytes = bytes;
  crew = weft_crew_place(static_cast<char *>(room), shape, &stacks, 0);
  const uint64_t count = uint64_t{blocks.x} * blocks.y * blocks.z;
  for (uint64_t turn = 0; turn < count && sticky_error == cudaSuccess; turn++) {
    const uint64_t block = last_first ? count - 1 - turn : turn;
    blockIdx = dim3(block % blocks.x, block / blocks.x % blocks.y, block / blocks.x / blocks.y);
    std::fill(memory.begin(), memory.end(), '\xFF');
    forget_instructions(shape.size);
    const weft_crew_outcome outcome = weft_crew_run(crew, run_thread, &thread);
    if (counting) count_block();
    if (!outcome.fault) continue;
    if (outcome.fault != exited) {
      fault(cudaErrorLaunchFailure, "a block's threads did not meet", outcome.line);
    }
    crew = weft_crew_place(static_cast<char *>(room), shape, &stacks, 0);
  }
}

bool within_limits(dim3 blocks, dim3 threads) {
  const uint64_t size = uint64_t{threads.x} * threads.y * threads.z;
  return size >= 1 && size <= 1024 && threads.z <= 64 && blocks.x >= 1 && blocks.x <= INT32_MAX &&
         blocks.y >= 1 && blocks.y <= 65535 && blocks.z >= 1 && blocks.z <= 65535;
}

}  // namespace

unsigned rank() { return static_cast<unsigned>(weft_crew_rank(crew)); }

char *dynamic_shared() { return shared; }

// On a GPU the block's other threads go on. Weft calls this only when their work is forfeit.
void exit_thread() { weft_host_abandon(crew, exited, 0); }

// PTX's shfl.sync, which reads five bits of `by`.
uint32_t exchange(shuffle kind, uint32_t lanes, uint32_t value, uint32_t by, int width, int line) {
  const int lane = static_cast<int>(rank() % 32), b = static_cast<int>(by % 32);
  const int lowest = lane / width * width, highest = lowest + width - 1;
  int source = lowest + b % width;
  if (kind == shuffle::up) source = lane - b >= lowest ? lane - b : lane;
  if (kind == shuffle::down) source = lane + b <= highest ? lane + b : lane;
  if (kind == shuffle::butterfly) source = (lane ^ b) <= highest ? lane ^ b : lane;
  const bool named = lanes >> source & 1;
  uint32_t result = 0;
  meet({WEFT_MEET_FETCH, line, checked(lanes, line),
        static_cast<int>(rank()) + (named ? source - lane : 0), sizeof value, &value, &result,
        nullptr});
  return named ? result : garbage;
}

cudaError_t launch(const void *kernel, dim3 blocks, dim3 threads, size_t bytes, cudaStream_t stream,
                   std::function<void()> thread) {
  return call([&] {
    CUstream_st *queue = find_stream(stream);
    if (!queue) return cudaErrorInvalidResourceHandle;
    if (!within_limits(blocks, threads)) return cudaErrorInvalidConfiguration;
    const size_t allowed = allowed_shared_bytes.emplace(kernel, usual_shared_bytes).first->second;
    if (bytes > allowed) return cudaErrorInvalidValue;
    const cuda_simulator_launch shape = {int64_t{blocks.x} * blocks.y * blocks.z,
                                         int64_t{threads.x} * threads.y * threads.z,
                                         static_cast<int64_t>(bytes)};
    queue->work.emplace_back([=] {
      run_grid(blocks, threads, bytes, thread);
      milliseconds += cost_of_launch ? cost_of_launch(shape) : 1;
    });
    counts.launches++;
    counts.last_launch = shape;
    return cudaSuccess;
  });
}

}  // namespace simulator

using simulator::checked;
using simulator::meet;

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute /*attribute*/, int value) {
  using namespace simulator;
  return call([&] {
    counts.kernel_queries++;
    if (static_cast<size_t>(value) + static_shared_bytes > most_shared_bytes)
      return cudaErrorInvalidValue;
    allowed_shared_bytes[kernel] = static_cast<size_t>(value);
    return cudaSuccess;
  });
}

// NOLINTBEGIN(*reserved*): CUDA's names
void __syncthreads(int line) { meet({WEFT_MEET_SYNC, line, 0, 0, 0, nullptr, nullptr, nullptr}); }

void __syncwarp(uint32_t lanes, int line) {
  meet({WEFT_MEET_SYNC, line, checked(lanes, line), 0, 0, nullptr, nullptr, nullptr});
}

uint32_t __ballot_sync(uint32_t lanes, int holds, int line) {
  uint32_t result = 0;
  meet({WEFT_MEET_BALLOT, line, checked(lanes, line), 0, 0, &holds, &result, nullptr});
  return result;
}

uint32_t __match_any_sync(uint32_t lanes, unsigned long long bits, int line) {
  const uint64_t value = bits;
  uint32_t result = 0;
  meet({WEFT_MEET_MATCH, line, checked(lanes, line), 0, 0, &value, &result, nullptr});
  return result;
}
// NOLINTEND(*reserved*)
