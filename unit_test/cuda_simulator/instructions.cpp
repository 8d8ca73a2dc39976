// Checked accesses, asynchronous copies, and the instructions that a whole warp makes together.
#include "cuda_simulator/instructions.hpp"

#include <cstring>
#include <vector>

#include "state.hpp"

namespace simulator {
namespace {

constexpr int warp_size = 32, most_threads = 1024;

struct copy {
  char *to;
  size_t bytes;
  char data[16];
};

struct copy_queue {
  std::vector<copy> copies;
  size_t group_ends[2];  // of all the groups but the last, and of the last
} queues[most_threads];

// Lanes leave their operands here, and the first to go on from the meeting works out the results.
// No lane can come to the next meeting before it has taken its own.
struct warp {
  int arrived, instruction;
  mma_registers operands[warp_size], results[warp_size];
} warps[most_threads / warp_size];

void require(bool good, cudaError_t error, const char *reason) {
  if (good) return;
  fault(error, reason);
  exit_thread();
}

void check_global(const char *global, size_t bytes) {
  require(reinterpret_cast<uintptr_t>(global) % bytes == 0, cudaErrorMisalignedAddress,
          "a misaligned access to global memory");
  require(device_reaches(global, bytes), cudaErrorIllegalAddress,
          "an access outside any allocation");
}

template <class Work>
const uint32_t *meet_warp(int instruction, const mma_registers &own, Work work) {
  warp &w = warps[rank() / warp_size];
  require(w.arrived++ == 0 || w.instruction == instruction, cudaErrorLaunchFailure,
          "a warp's lanes are at different instructions");
  w.instruction = instruction;
  w.operands[rank() % warp_size] = own;
  __syncwarp(UINT32_MAX);
  if (w.arrived == warp_size) {
    w.arrived = 0;
    std::memcpy(w.results, w.operands, sizeof w.results);
    work(w.results);
  }
  return w.results[rank() % warp_size].c;
}

}  // namespace

void forget_instructions(unsigned threads) {
  for (unsigned thread = 0; thread < threads; thread++) {
    queues[thread].copies.clear();
    queues[thread].group_ends[0] = queues[thread].group_ends[1] = 0;
    warps[thread / warp_size].arrived = 0;
  }
}

char *shared_at(int address, size_t bytes) {
  address -= shared_origin;
  if (address < 0 || address + bytes > shared_bytes || (address & (bytes - 1))) {
    require(false, cudaErrorIllegalAddress, "shared memory out of bounds or misaligned");
  }
  if (counting) count_access(access::shared, __builtin_return_address(0), address, bytes);
  return shared + address;
}

const char *global_to_read(const char *global, size_t bytes) {
  check_global(global, bytes);
  if (counting) {
    count_access(access::read, __builtin_return_address(0), reinterpret_cast<uintptr_t>(global),
                 bytes);
  }
  return global;
}

// Until the thread waits, the place holds neither the old bytes nor the new.
void copy_in(char *to, const char *global, size_t bytes) {
  check_global(global, bytes);
  if (counting) {
    count_access(access::read, __builtin_return_address(0), reinterpret_cast<uintptr_t>(global),
                 bytes);
  }
  if (bytes < 4) {
    std::memcpy(to, global, bytes);
    return;
  }
  std::memcpy(queues[rank()].copies.emplace_back(copy{to, bytes, {}}).data, global, bytes);
  std::memset(to, 0xFF, bytes);
}

void copy_out(const char *from, char *global, size_t bytes) {
  check_global(global, bytes);
  if (counting) {
    count_access(access::write, __builtin_return_address(0), reinterpret_cast<uintptr_t>(global),
                 bytes);
  }
  std::memcpy(global, from, bytes);
}

void end_group_of_copies() {
  copy_queue &q = queues[rank()];
  q.group_ends[0] = std::exchange(q.group_ends[1], q.copies.size());
}

bool has_copies_in_flight() { return !queues[rank()].copies.empty(); }

void wait_for_copies() {
  copy_queue &q = queues[rank()];
  const size_t count = std::exchange(q.group_ends[0], 0);
  for (size_t i = 0; i < count; i++)
    std::memcpy(q.copies[i].to, q.copies[i].data, q.copies[i].bytes);
  q.copies.erase(q.copies.begin(), q.copies.begin() + static_cast<ptrdiff_t>(count));
  q.group_ends[1] -= count;
}

void load_blocks(uint32_t (&x)[4], const char *row, bool transposed) {
  mma_registers own = {};
  std::memcpy(own.a, row, 16);
  const auto deal = [=](mma_registers *lanes) {
    for (int lane = 0; lane < warp_size; lane++) {
      const int g = lane / 4, t = lane % 4;
      for (int block = 0; block < 4; block++) {
        const mma_registers *rows = &lanes[ptrdiff_t{8} * block];
        const auto half = [&](int r) { return rows[r].a[g / 2] >> g % 2 * 16 & 0xFFFF; };
        lanes[lane].c[block] = transposed ? half(2 * t) | half(2 * t + 1) << 16 : rows[g].a[t];
      }
    }
  };
  std::memcpy(x, meet_warp(transposed ? -2 : -1, own, deal), sizeof x);
}

void mma(mma_kind kind, void *c, mma_registers own) {
  require(capability >= 80, cudaErrorLaunchFailure, "this GPU has no such tensor cores");
  const size_t bytes = kind == MMA_F64 ? 32 : 16;
  std::memcpy(own.c, c, bytes);
  if (counting) count_sum();
  const auto multiply = [=](mma_registers *lanes) {
    simulated_mma(kind, capability, lanes);
    counts.tensor_instructions++;
  };
  std::memcpy(c, meet_warp(kind, own, multiply), bytes);
}

}  // namespace simulator
