// Sectors, bank conflicts and busy warps. Threads run one at a time, so a warp's instruction is
// pieced together afterwards: it is the n-th time since a meeting that each lane came to one place
// in the code. That is exact unless lanes skip different turns of a loop, as some do at a matrix's
// edge.
#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "state.hpp"

namespace simulator {

bool counting;
cuda_simulator_counts counts;

namespace {

constexpr uintptr_t sector_bytes = 32, bank_bytes = 4, banks = 32;

struct instruction {
  access kind;
  size_t bytes;
  std::map<unsigned, uintptr_t> addresses;  // by lane
};

struct progress {
  int meetings, barriers;
  std::map<const void *, int> visits;
};

// What a block does between two barriers.
struct interval {
  std::map<unsigned, int64_t> sums;  // by thread: FMAs and tensor-core instructions
  bool has_copies_in_flight;
};

std::map<unsigned, progress> threads;
std::map<int, interval> intervals;
std::map<std::tuple<unsigned, int, const void *, int>, instruction> instructions;

// Wide accesses go a half or a quarter of the warp at a time. Lanes that read one word share it.
void count_wavefronts(const instruction &in) {
  const uintptr_t words = std::max(in.bytes, bank_bytes) / bank_bytes;
  std::map<uintptr_t, std::map<uintptr_t, std::set<uintptr_t>>> phases;
  for (const auto &[lane, address] : in.addresses) {
    for (uintptr_t word = address / bank_bytes; word < address / bank_bytes + words; word++) {
      phases[lane * words / banks][word % banks].insert(word);
    }
  }
  for (const auto &phase : phases) {
    size_t deepest = 0;
    for (const auto &bank : phase.second) deepest = std::max(deepest, bank.second.size());
    counts.wavefronts += static_cast<int64_t>(deepest);
    counts.bank_conflicts += static_cast<int64_t>(deepest) - 1;
  }
}

// A warp is busy for as long as its busiest lane, and the block for as long as its busiest warp.
void count_warps(const interval &between) {
  std::map<unsigned, int64_t> warps;
  for (const auto &[thread, sums] : between.sums) {
    warps[thread / 32] = std::max(warps[thread / 32], sums);
  }
  int64_t longest = 0;
  for (const auto &warp : warps) {
    counts.busy_warp_turns += warp.second;
    longest = std::max(longest, warp.second);
  }
  counts.warp_turns += longest * ((blockDim.x * blockDim.y * blockDim.z + 31) / 32);
  counts.stages++;
  counts.overlapped_stages += between.has_copies_in_flight;
}

}  // namespace

void count_sum() {
  interval &now = intervals[threads[rank()].barriers];
  now.sums[rank()]++;
  now.has_copies_in_flight |= has_copies_in_flight();
}

void count_access(access kind, const void *place, uintptr_t address, size_t bytes) {
  progress &own = threads[rank()];
  instruction &in = instructions[{rank() / 32, own.meetings, place, own.visits[place]++}];
  in.kind = kind;
  in.bytes = bytes;
  in.addresses[rank() % 32] = address;
}

void count_meeting(bool of_block) {
  progress &own = threads[rank()];
  own.barriers += of_block;
  own.meetings++;
  own.visits.clear();
}

void count_block() {
  std::set<uintptr_t> read, written;
  for (const auto &entry : instructions) {
    const instruction &in = entry.second;
    if (in.kind == access::shared) {
      count_wavefronts(in);
      continue;
    }
    std::set<uintptr_t> sectors;
    for (const auto &lane : in.addresses) sectors.insert(lane.second / sector_bytes);
    counts.requests++;
    counts.requested_sectors += static_cast<int64_t>(sectors.size());
    (in.kind == access::read ? read : written).merge(sectors);
  }
  counts.read_sectors += static_cast<int64_t>(read.size());
  counts.written_sectors += static_cast<int64_t>(written.size());
  for (const auto &between : intervals) count_warps(between.second);
  intervals.clear();
  threads.clear();
  instructions.clear();
}

}  // namespace simulator

void cuda_simulator_start_counting(bool accesses) {
  simulator::counting = accesses;
  simulator::counts = {};
}

cuda_simulator_counts cuda_simulator_stop_counting() {
  simulator::counting = false;
  return simulator::counts;
}
