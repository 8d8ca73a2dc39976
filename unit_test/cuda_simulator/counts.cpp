// Sectors and bank conflicts. Threads run one at a time, so a warp's instruction is pieced together
// afterwards: it is the n-th time since a meeting that each lane came to one place in the code.
// That is exact unless lanes skip different turns of a loop, as some do at a matrix's edge.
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
  int meetings;
  std::map<const void *, int> visits;
};

std::map<unsigned, progress> threads;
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

}  // namespace

void count_access(access kind, const void *place, uintptr_t address, size_t bytes) {
  progress &own = threads[rank()];
  instruction &in = instructions[{rank() / 32, own.meetings, place, own.visits[place]++}];
  in.kind = kind;
  in.bytes = bytes;
  in.addresses[rank() % 32] = address;
}

void count_meeting() {
  progress &own = threads[rank()];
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
