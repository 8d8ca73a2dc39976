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
  return registers <= 8 ? 4 : registers <= 24 ? 3 : registers <= 72 ? 2 : 1;
}

WEFT_FN int after(int slot) { return slot == WEFT_TILE_PLACES - 1 ? 0 : slot + 1; }

WEFT_FN int depth_from(const block_state &b, int64_t done) {
  return done < b.k ? static_cast<int>(weft_min(b.k - done, b.job.tile[K])) : 0;
}

// Starts to copy the stage of a tile that begins at `first_k`.
template <class Element>
WEFT_FN void fetch(block_state &b, int slot, int room, int64_t first_k, bool c_is_staged) {
  const bool wants_c = first_k == (b.job.c_comes_late ? b.job.tile[K] : 0) && !c_is_staged &&
                       !is_zero(b.factors.get<Element>(1));
  ROLLED
  for (int operand = first_k < b.k ? A : C; operand <= (wants_c ? C : B); operand++) {
    copy_operand<way::in>(b, slot, operand, room, first_k, depth_from(b, first_k));
  }
}

// Adds a stage that has arrived to the unit's sums, and those that end with it to C's room.
template <class Unit>
WEFT_FN void sum_stage(Unit &unit, block_state &b, int slot, int room, int64_t done, bool last) {
  const place &p = b.places[slot];
  const tile t = {b.job, b.factors, p.shared, p.lists, p.extents};
  const int depth = depth_from(b, done);
  if (Unit::prepare(t, room, depth)) __syncthreads();
  const turn now = {!Unit::cuts_k || done < WEFT_GEMM_DEPTH, last, b.k == 0};
  const bool ends = last || (Unit::cuts_k && (done + b.job.tile[K]) % WEFT_GEMM_DEPTH == 0);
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
}

// Takes the block's tiles of one segment, from that in slot 0. While a stage is summed, the next is
// on its way to the other room, even if it is the next tile's. The first turn only fetches.
template <class Unit>
WEFT_FN void multiply_tiles(block_state &b, const weft_cuda_work &work, bool c_is_staged) {
  Unit unit = {};
  int slot = WEFT_TILE_PLACES - 1, room = 1;
  ROLLED
  for (int64_t done = -1;; room ^= 1) {
    const bool last = done < 0 || done + b.job.tile[K] >= b.span;
    if (const int coming = last ? after(slot) : slot; b.places[coming].index < b.end) {
      fetch<typename Unit::element>(b, coming, room ^ 1, last ? 0 : done + b.job.tile[K],
                                    c_is_staged);
    }
    end_group_of_copies();
    if (done >= 0) {
      wait_for_copies();
      __syncthreads();
      sum_stage(unit, b, slot, room, done, last);
      __syncthreads();
      if (!last) {
        done += b.job.tile[K];
        continue;
      }
      if (!b.is_followed) copy_operand<way::out>(b, slot, C, 0, 0, 0);
    }
    slot = after(slot), done = 0;
    const int64_t index = b.places[slot].index + gridDim.x;
    const bool goes_on = b.places[slot].index < b.end;
    if (threadIdx.x == 0) b.places[after(slot)].index = index;
    if (index < b.end) locate(b, work, after(slot), index, b.places[slot].c_room ^ 1);
    __syncthreads();
    if (!goes_on) return;
  }
}

// The first segment that ends after `block`. If each has one tile, the first guess is right.
WEFT_FN int64_t segment_of(const weft_cuda_segment *segments, int64_t count, int64_t block) {
  int64_t high = weft_min(block, count - 1), low = 0;
  if (segments[high].end <= block) {
    low = high + 1, high = count - 1;
  } else if (high > 0 && segments[high - 1].end <= block) {
    low = high;
  }
  while (low < high) {
    const int64_t middle = (low + high) >> 1;
    if (segments[middle].end > block) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

template <class Element>
WEFT_FN void begin_segment(block_state &b, const weft_cuda_work &work, int64_t s, int64_t index) {
  const weft_cuda_segment *segment = work.segments ? &work.segments[s] : &work.segment;
  const auto *job =
      reinterpret_cast<const uint64_t *>(work.jobs ? &work.jobs[segment->job] : &work.job);
  ROLLED
  for (uint32_t word = threadIdx.x; word < sizeof b.job / sizeof *job; word += blockDim.x) {
    reinterpret_cast<uint64_t *>(&b.job)[word] = job[word];
  }
  const int rank = static_cast<int>(threadIdx.x);
  if (rank == 0) b.first = segment->first;
  __syncthreads();
  locate(b, work, 0, index, 0);
  if (rank / 2 == WEFT_WARP_SIZE / 2)  // the second warp, while the first locates
    b.factors.read<Element>(rank % 2, rank % 2 ? b.job.beta : b.job.alpha, b.job.conjugate_scalars);
  if (rank == WEFT_WARP_SIZE) {
    b.segment = s, b.places[0].index = index;
    b.end = b.job.is_pipelined ? work.blocks : index + 1;
    b.is_followed = s + 1 < work.segment_count && segment[1].end == segment->end;
    b.k = is_zero(b.factors.get<Element>(0)) ? 0 : b.job.extents[K];
    b.span = b.k > 0 || !b.job.c_comes_late ? b.k : b.job.tile[K] + 1;
  }
  __syncthreads();
}

WEFT_FN bool may_run(const weft_cuda_work &work) {
  const int verdict = work.verdict ? *work.verdict : 0;
  return !(verdict & WEFT_VERDICT_REFUSED) && (verdict || !work.only_if_misaligned);
}

template <class Unit>
static __global__ void __launch_bounds__(WEFT_TILE_MOST_THREADS, Unit::resident_blocks)
    gemm_kernel(const __grid_constant__ weft_cuda_work work) {
  block_state &b = *reinterpret_cast<block_state *>(dynamic_shared());
  if (!may_run(work)) return;
  ROLLED
  for (int64_t block = blockIdx.x; block < work.blocks; block += gridDim.x) {
    int64_t s = work.segments ? segment_of(work.segments, work.segment_count, block) : 0;
    int64_t index = block - (s > 0 ? work.segments[s - 1].end : 0);
    bool follows = false;
    do {
      begin_segment<typename Unit::element>(b, work, s, index);
      multiply_tiles<Unit>(b, work, follows);
      if (work.job.is_pipelined) return;
      s = b.segment + 1, index = b.end - 1, follows = b.is_followed;
    } while (follows);
  }
}

}  // namespace weft

#endif
