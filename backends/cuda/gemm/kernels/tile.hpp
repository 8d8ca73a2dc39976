// What a block knows of its tile, and how it finds that out.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_TILE_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_TILE_HPP

#include "backends/cuda/gemm/kernels/update.hpp"

namespace weft {

// It lies at the start of shared memory.
struct tile {
  weft_cuda_job job;
  int64_t entry, index;  // these and `k` wait here, because registers are scarce
  int64_t k;             // 0 if alpha is
  char *global[WEFT_OPERANDS];
  int shared[WEFT_OPERANDS];
  int extents[WEFT_NO_LOOP + 1];  // less than the job's at an edge; that of k is not used
  scalars factors;
};
static_assert(sizeof(tile) <= WEFT_TILE_HEADER_BYTES);

// Each returns the remainder, and leaves the quotient.
WEFT_FN int take(uint32_t &x, weft_cuda_divisor d) {
  const uint32_t whole = x;
  x = high_product(x + 1, d.inverse);
  return static_cast<int>(whole - x * d.value);
}

WEFT_FN int64_t take(int64_t &x, int64_t count) {
  if (count == 1) return 0;
  const int64_t whole = x;
  x = x < count ? 0 : x / count;
  return whole - x * count;
}

// Finds one operand's part of the job's tile number `index`.
WEFT_FN void locate(tile &t, int operand, const weft_cuda_work &work, char *data, int64_t index) {
  const weft_cuda_job &job = t.job;
  const weft_cuda_operand &x = job.operands[operand];
  ROLLED
  for (int loop = 0; loop < WEFT_NO_LOOP; loop++) {
    const int64_t first = take(index, job.tile_counts[loop]) * job.tile[loop];
    data += first * x.global[loop];
    if (operand == C) {
      t.extents[loop] =
          static_cast<int>(lesser<int64_t>(job.tile[loop], job.extents[loop] - first));
    }
  }
  ROLLED
  for (int64_t i = 0; i < work.outer_count; i++) {
    data += take(index, work.outer[i].extent) * work.outer[i].step[operand];
  }
  if (operand == C) t.extents[WEFT_NO_LOOP] = 1;
  t.global[operand] = data;
  t.shared[operand] = shared_origin() + x.offset +
                      static_cast<int>(reinterpret_cast<uintptr_t>(data) & x.shift_mask);
}

// A worker's item: its matrix, the number of its share along m and along n, and room 0 or 1.
struct item {
  int matrix, shares[2], room;
};

WEFT_FN item item_of(const tile &t, uint32_t number, int room) {
  const int lane = take(number, t.job.lanes);
  const int row = take(number, t.job.rows), column = take(number, t.job.columns);
  return {lane + static_cast<int>(number), {row, column}, room};  // one of the two is 0
}

WEFT_FN int start_of(const tile &t, const item &own, int operand) {
  const weft_cuda_operand &x = t.job.operands[operand];
  return t.shared[operand] + own.matrix * x.shared[BATCH] + (operand == C ? 0 : own.room * x.bytes);
}

}  // namespace weft

#endif
