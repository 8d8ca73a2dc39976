// The one GEMM kernel. What sums is a Unit, which has:
//
//   element            the operands' element_of
//   threads            in a worker
//   resident_blocks    that a multiprocessor's registers must hold
//   cuts_k             whether a sum ends at each multiple of WEFT_GEMM_DEPTH
//   prepare(t, room, depth)   by the whole block; whether it wrote anything
//   clear()
//   add(t, item, depth)
//   finish(t, item, turn)
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_KERNEL_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_KERNEL_HPP

#include "backends/cuda/gemm/kernels/epilogue.hpp"
#include "backends/cuda/gemm/kernels/staging.hpp"

namespace weft {

// For a unit that keeps this many registers through a stage. Copying takes about 56 more, and a
// multiprocessor has 256 for each thread of a block.
constexpr int resident_blocks_for(int registers) {
  return registers <= 8 ? 4 : registers <= 24 ? 3 : registers <= 64 ? 2 : 1;
}

// Updates C's room. While one stage is summed, the next is on its way to the other room.
template <class Unit>
WEFT_FN void multiply_tile(tile &t, bool c_is_staged) {
  using element = typename Unit::element;
  const int64_t &k = t.k;
  const int &step = t.job.tile[K];
  Unit unit = {};
  int room = 1;
  ROLLED
  for (int64_t done = -step;; done += step, room ^= 1) {
    const int64_t next = done + step;
    const bool wants_c = done < 0 && !c_is_staged && !is_zero(t.factors.get<element>(1));
    ROLLED
    for (int operand = next < k ? A : C; operand <= (wants_c ? C : B); operand++) {
      copy_operand<way::in>(t, operand, room ^ 1, next,
                            static_cast<int>(lesser<int64_t>(k - next, step)));
    }
    end_group_of_copies();
    if (done < 0) continue;
    wait_for_copies();
    __syncthreads();
    const int depth = static_cast<int>(lesser<int64_t>(k - done, step));
    if (Unit::prepare(t, room, depth)) __syncthreads();
    const turn now = {!Unit::cuts_k || done < WEFT_GEMM_DEPTH, next >= k, k == 0};
    const bool ends = now.last || (Unit::cuts_k && next % WEFT_GEMM_DEPTH == 0);
    ROLLED
    for (uint32_t number = threadIdx.x / Unit::threads; number < static_cast<uint32_t>(t.job.items);
         number += blockDim.x / Unit::threads) {
      const item own = item_of(t, number, room);
      if (own.matrix >= t.extents[BATCH]) continue;
      unit.add(t, own, depth);
      if (!ends) continue;
      unit.finish(t, own, now);
      unit.clear();
    }
    __syncthreads();
    if (now.last) return;
  }
}

// The first entry that ends after `block`. If each has one tile, the first guess is right.
WEFT_FN int64_t entry_of(const weft_cuda_entry *entries, int64_t count, int64_t block) {
  int64_t high = lesser(block, count - 1), low = 0;
  if (entries[high].end <= block) {
    low = high + 1, high = count - 1;
  } else if (high > 0 && entries[high - 1].end <= block) {
    low = high;
  }
  while (low < high) {
    const int64_t middle = (low + high) >> 1;
    if (entries[middle].end > block) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

WEFT_FN const weft_cuda_entry *entries_of(const weft_cuda_work &work) {
  return work.entries ? work.entries : &work.entry;
}

template <class Element>
WEFT_FN void begin_tile(tile &t, const weft_cuda_work &work, int64_t e, int64_t index) {
  const weft_cuda_entry &entry = entries_of(work)[e];
  const auto *job =
      reinterpret_cast<const uint64_t *>(work.jobs ? &work.jobs[entry.job] : &work.job);
  ROLLED
  for (uint32_t word = threadIdx.x; word < sizeof t.job / sizeof *job; word += blockDim.x) {
    reinterpret_cast<uint64_t *>(&t.job)[word] = job[word];
  }
  __syncthreads();
  const int rank = static_cast<int>(threadIdx.x);  // two warps, so that they work side by side
  if (rank < WEFT_OPERANDS) locate(t, rank, work, entry.data[rank], index);
  if (rank / 2 == WEFT_WARP_SIZE / 2)
    t.factors.read<Element>(rank % 2, rank % 2 ? t.job.beta : t.job.alpha, t.job.conjugate_scalars);
  if (rank == WEFT_WARP_SIZE) {
    t.entry = e, t.index = index;
    t.k = is_zero(t.factors.get<Element>(0)) ? 0 : t.job.extents[K];
  }
  __syncthreads();
}

template <class Unit>
static __global__ void __launch_bounds__(WEFT_TILE_MOST_THREADS, Unit::resident_blocks)
    gemm_kernel(const __grid_constant__ weft_cuda_work work) {
  tile &t = *reinterpret_cast<tile *>(dynamic_shared());
  ROLLED
  for (int64_t block = blockIdx.x; block < work.blocks; block += gridDim.x) {
    const weft_cuda_entry *entries = entries_of(work);
    int64_t e = entry_of(entries, work.entry_count, block);
    int64_t index = block - (e > 0 ? entries[e - 1].end : 0);
    bool follows = false;
    do {
      begin_tile<typename Unit::element>(t, work, e, index);
      multiply_tile<Unit>(t, follows);
      e = t.entry + 1, index = t.index;
      follows = e < work.entry_count && work.entries[e].end == work.entries[e - 1].end;
    } while (follows);
    copy_operand<way::out>(t, C, 0, 0, 0);
    __syncthreads();
  }
}

}  // namespace weft

#endif
