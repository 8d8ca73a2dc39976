// Copying an operand's part of a tile between global and shared memory.
//
// Neighbouring threads take neighbouring aligned pieces of the room. A room that need not be
// aligned keeps the caller's alignment, so whatever the sizes, all but the ends of a contiguous run
// move as whole pieces. No byte outside the operand's elements is touched.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_STAGING_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_STAGING_HPP

#include "backends/cuda/gemm/kernels/tile.hpp"

namespace weft {

enum class way { in, out };

template <way Way, int Bytes>
WEFT_FN void copy_word(int shared, char *global) {
  if constexpr (Way == way::in) {
    copy_to_shared<Bytes>(shared, global);
  } else {
    copy_from_shared<Bytes>(shared, global);
  }
}

// In the widest words that both addresses allow.
template <way Way>
WEFT_FN void copy_bytes(int shared, char *global, int length) {
  ROLLED
  while (length > 0) {
    const auto both = static_cast<uint32_t>(shared | reinterpret_cast<uintptr_t>(global));
    int word = 1;
    if (both % 16 == 0 && length >= 16) {
      word = 16, copy_word<Way, 16>(shared, global);
    } else if (both % 8 == 0 && length >= 8) {
      word = 8, copy_word<Way, 8>(shared, global);
    } else if (both % 4 == 0 && length >= 4) {
      word = 4, copy_word<Way, 4>(shared, global);
    } else if (both % 2 == 0 && length >= 2) {
      word = 2, copy_word<Way, 2>(shared, global);
    } else {
      copy_word<Way, 1>(shared, global);
    }
    shared += word, global += word, length -= word;
  }
}

// One operand's loops, as far as this tile and stage go.
struct box {
  uint64_t global;
  int shared, run_bytes, runs, planes;
  int list;  // the address of a pointer for each plane, or 0
};

WEFT_FN char *at_address(uint64_t address) {
  return reinterpret_cast<char *>(address);  // NOLINT(performance-no-int-to-ptr)
}

// A dense batch is usually one run. All three copies do the same, in more instructions each.
template <way Way>
WEFT_FN void copy_one_run(const box &b) {
  const int head = weft_min(-b.shared & (WEFT_PIECE - 1), b.run_bytes);
  const int tail = head + ((b.run_bytes - head) & -WEFT_PIECE);
  const int rank = static_cast<int>(threadIdx.x),
            stride = static_cast<int>(blockDim.x) * WEFT_PIECE;
  ROLLED
  for (int at = head + rank * WEFT_PIECE; at < tail; at += stride) {
    copy_word<Way, WEFT_PIECE>(b.shared + at, at_address(b.global + static_cast<uint32_t>(at)));
  }
  if (rank < 2) {
    const int at = rank ? tail : 0;
    copy_bytes<Way>(b.shared + at, at_address(b.global + at), rank ? b.run_bytes - tail : head);
  }
}

// With Whole, every run is made of pieces that are aligned on both sides, unless a pointer in
// the list is not.
template <way Way, bool Whole>
WEFT_FN void copy_runs(const weft_cuda_operand &x, const box &b) {
  const weft_cuda_level inner = x.levels[0], middle = x.levels[1], outer = x.levels[2];
  const bool is_ragged =
      !Whole && ((b.shared | x.list_mask | middle.shared | outer.shared) & (WEFT_PIECE - 1));
  const weft_cuda_divisor pieces = x.pieces[is_ragged], runs = x.runs;
  const uint32_t count = pieces.value * runs.value * b.planes;
  ROLLED
  for (uint32_t number = threadIdx.x; number < count; number += blockDim.x) {
    uint32_t plane = number;
    const int offset = take(plane, pieces) * WEFT_PIECE, run = take(plane, runs);
    const uint64_t start =
        b.list ? load_shared<uint64_t>(b.list + static_cast<int>(plane) * 8) : plane * outer.global;
    const int first = b.shared + run * middle.shared + static_cast<int>(plane) * outer.shared +
                      (Whole ? 0 : static_cast<int>(start) & x.list_mask);
    char *const line = at_address(b.global + start + static_cast<uint32_t>(run) * middle.global);
    if constexpr (Whole) {
      if (run >= b.runs || offset >= b.run_bytes) continue;
      if (start % WEFT_PIECE == 0) {
        copy_word<Way, WEFT_PIECE>(first + offset, line + static_cast<uint32_t>(offset));
      } else {
        copy_bytes<Way>(first + offset, line + static_cast<uint32_t>(offset), WEFT_PIECE);
      }
    } else if (run < b.runs) {
      const int edge = (first & -WEFT_PIECE) + offset;
      const int begin = offset ? edge : first,
                end = weft_min(edge + WEFT_PIECE, first + b.run_bytes);
      const int together = inner.global == 1 ? end - begin : x.size;
      ROLLED
      for (int at = begin; at < end; at += together) {
        copy_bytes<Way>(at, line + (at - first) * inner.global, together);
      }
    }
  }
}

// `depth` elements along k from `first_k`, in room 0 or 1 of A or B.
template <way Way>
WEFT_FN void copy_operand(const block_state &state, int slot, int operand, int room,
                          int64_t first_k, int depth) {
  const place &p = state.places[slot];
  const weft_cuda_operand &x = state.job.operands[operand];
  const weft_cuda_level *levels = x.levels;
  const auto extent_at = [&](int level) {
    return levels[level].loop == K ? depth : p.extents[levels[level].loop];
  };
  const box b = {p.global[operand] + first_k * x.global[K],
                 p.shared[operand] + (operand == C ? 0 : room * x.room_step),
                 levels[0].shared * extent_at(0),
                 extent_at(1),
                 extent_at(2),
                 p.lists[operand]};
  const auto low_bits = static_cast<int>(b.global);
  if (x.is_one_run && !((low_bits ^ b.shared) & (WEFT_PIECE - 1))) {
    copy_one_run<Way>(b);
  } else if (x.has_whole_steps && !((low_bits | b.shared | b.run_bytes) & (WEFT_PIECE - 1))) {
    copy_runs<Way, true>(x, b);
  } else {
    copy_runs<Way, false>(x, b);
  }
}

// For a unit that takes f32 as it is: rounds A's and B's rooms to the policy's format. Returns
// whether there was any need.
template <class Element>
WEFT_FN bool round_operands(const tile &t, int room) {
  const bool rounds = Element::is_single && t.job.recipe.format != WEFT_FORMAT_F32;
  ROLLED
  for (int operand = A; rounds && operand <= B; operand++) {
    const weft_cuda_operand &x = t.job.operands[operand];
    const int start = shared_origin() + x.offset + room * x.room_step;
    ROLLED
    for (int at = 4 * static_cast<int>(threadIdx.x); at < x.bytes;
         at += 4 * static_cast<int>(blockDim.x)) {
      store_shared(start + at, rounded_to(t.job.recipe.format, load_shared<float>(start + at)));
    }
  }
  return rounds;
}

}  // namespace weft

#endif
