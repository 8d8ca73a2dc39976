// What a block knows of its tiles, and how it finds that out.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_TILE_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_TILE_HPP

#include "backends/cuda/gemm/kernels/update.hpp"

namespace weft {

// Where one tile lies.
struct place {
  int64_t index;                   // among its segment's tiles; if past them, nothing else is set
  uint64_t global[WEFT_OPERANDS];  // for an operand with a list, the offset from each pointer
  int shared[WEFT_OPERANDS], lists[WEFT_OPERANDS];
  int extents[WEFT_NO_LOOP + 1];  // less than the job's at an edge; that of k is not used
  int c_room;
};

// It lies at the start of shared memory, and holds much that would not fit in registers.
struct block_state {
  weft_cuda_job job;
  scalars factors;
  int64_t segment, end;  // the block takes the segment's tiles below `end`
  int64_t k;             // 0 if alpha is
  int64_t span;          // how far along k the stages go
  int first;             // the segment's
  bool is_followed;      // by a segment that adds to the same C
  place places[WEFT_TILE_PLACES];
};
static_assert(sizeof(block_state) <= WEFT_TILE_HEADER_BYTES);

// What a unit sees of the tile that it sums.
struct tile {
  const weft_cuda_job &job;
  scalars &factors;
  const int (&shared)[WEFT_OPERANDS], (&lists)[WEFT_OPERANDS], (&extents)[WEFT_NO_LOOP + 1];
};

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

// The pointer to matrix `number` of the segment, for one operand.
WEFT_FN uint64_t pointer_to(const block_state &b, const weft_cuda_work &work, int operand,
                            int64_t number) {
  const char *array = work.data[operand == C ? C : operand ^ int{b.job.is_swapped}];
  return load_global<uint64_t>(array + (b.first + number) * sizeof(uint64_t));
}

WEFT_FN int list_of(const weft_cuda_job &job, int operand, int slot) {
  return shared_origin() + job.operands[operand].list +
         slot * job.tile[BATCH] * int{sizeof(uint64_t)};
}

WEFT_FN void locate_operand(block_state &b, const weft_cuda_work &work, int operand, int slot,
                            int64_t index, int c_room) {
  place &p = b.places[slot];
  const weft_cuda_job &job = b.job;
  const weft_cuda_operand &x = job.operands[operand];
  uint64_t data = work.by_pointers ? x.origin : reinterpret_cast<uintptr_t>(work.data[operand]);
  int64_t first = 0;
  ROLLED
  for (int loop = 0; loop < WEFT_NO_LOOP; loop++) {
    first = take(index, job.tile_counts[loop]) * job.tile[loop];
    data += first * x.global[loop];
    if (operand == C) {
      p.extents[loop] = static_cast<int>(weft_min(job.tile[loop], job.extents[loop] - first));
    }
  }
  if (work.by_pointers && !x.list) data += pointer_to(b, work, operand, first);
  ROLLED
  for (int64_t i = 0; i < work.outer_count; i++) {
    data += take(index, work.outer[i].extent) * work.outer[i].step[operand];
  }
  if (operand == C) p.extents[WEFT_NO_LOOP] = 1, p.c_room = c_room;
  p.global[operand] = data;
  p.lists[operand] = x.list ? list_of(job, operand, slot) : 0;
  p.shared[operand] = shared_origin() + x.offset + static_cast<int>(data & x.shift_mask) +
                      (operand == C ? c_room * x.room_step : 0);
}

// The whole block finds the segment's tile number `index`, and keeps it in a slot of b.places.
WEFT_FN void locate(block_state &b, const weft_cuda_work &work, int slot, int64_t index,
                    int c_room) {
  const weft_cuda_job &job = b.job;
  const int rank = static_cast<int>(threadIdx.x);
  if (rank < WEFT_OPERANDS) locate_operand(b, work, rank, slot, index, c_room);
  if (!job.operands[C].list) return;
  take(index, job.tile_counts[M] * job.tile_counts[N]);
  const int64_t first = index * job.tile[BATCH];
  const int count = static_cast<int>(weft_min(job.tile[BATCH], job.extents[BATCH] - first));
  ROLLED
  for (int matrix = rank; matrix < count; matrix += static_cast<int>(blockDim.x)) {
    uint64_t pointers[WEFT_OPERANDS];
    UNROLLED
    for (int o = 0; o < WEFT_OPERANDS; o++) pointers[o] = pointer_to(b, work, o, first + matrix);
    UNROLLED
    for (int o = 0; o < WEFT_OPERANDS; o++) {
      store_shared(list_of(job, o, slot) + matrix * int{sizeof(uint64_t)}, pointers[o]);
    }
  }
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

WEFT_FN int start_of(const tile &t, int operand, int matrix, int room) {
  const weft_cuda_operand &x = t.job.operands[operand];
  const int shift =
      x.list_mask
          ? load_shared<int>(t.lists[operand] + matrix * int{sizeof(uint64_t)}) & x.list_mask
          : 0;
  return t.shared[operand] + matrix * x.shared[BATCH] + shift +
         (operand == C ? 0 : room * x.room_step);
}

WEFT_FN int start_of(const tile &t, const item &own, int operand) {
  return start_of(t, operand, own.matrix, own.room);
}

}  // namespace weft

#endif
