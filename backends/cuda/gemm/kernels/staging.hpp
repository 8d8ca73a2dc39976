// Copying an operand's part of a tile between global and shared memory.
//
// Neighbouring threads take neighbouring aligned pieces of the room. The room keeps the caller's
// alignment, so whatever the sizes and the pointer, all but the ends of a contiguous run move as
// whole pieces. No byte outside the operand's elements is touched.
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
    if (both % 8 == 0 && length >= 8) {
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

// `depth` elements along k from `first_k`, in room 0 or 1.
template <way Way>
WEFT_FN void copy_operand(const tile &t, int operand, int room, int64_t first_k, int depth) {
  const weft_cuda_operand &x = t.job.operands[operand];
  const weft_cuda_level inner = x.levels[0], middle = x.levels[1], outer = x.levels[2];
  const auto extent_of = [&](int loop) { return loop == K ? depth : t.extents[loop]; };
  const int run_bytes = inner.shared * extent_of(inner.loop), run_count = extent_of(middle.loop);
  const int start = t.shared[operand] + room * x.bytes;
  char *const origin = t.global[operand] + first_k * x.global[K];
  const weft_cuda_divisor pieces =
      x.pieces[(start | middle.shared | outer.shared) % WEFT_PIECE != 0];
  const weft_cuda_divisor runs = x.runs;
  const uint32_t count = pieces.value * runs.value * extent_of(outer.loop);
  ROLLED
  for (uint32_t number = threadIdx.x; number < count; number += blockDim.x) {
    uint32_t plane = number;
    const int piece = take(plane, pieces), run = take(plane, runs);
    const int first = start + run * middle.shared + static_cast<int>(plane) * outer.shared;
    const int edge = (first & -WEFT_PIECE) + piece * WEFT_PIECE;
    const int begin = piece ? edge : first, end = lesser(edge + WEFT_PIECE, first + run_bytes);
    if (run >= run_count) continue;
    char *const line = origin + static_cast<uint32_t>(run) * middle.global + plane * outer.global;
    char *const global = line + (begin - first);
    if (inner.global == 1 && end - begin == WEFT_PIECE &&
        reinterpret_cast<uintptr_t>(global) % WEFT_PIECE == 0) {
      copy_word<Way, WEFT_PIECE>(begin, global);
      continue;
    }
    const int together = inner.global == 1 ? end - begin : x.size;
    ROLLED
    for (int at = begin; at < end; at += together) {
      copy_bytes<Way>(at, line + (at - first) * inner.global, together);
    }
  }
}

// Rounds the f32 in A's and B's rooms to the policy's format, for units that take them as they are.
WEFT_FN void round_operands(const tile &t, int room) {
  ROLLED
  for (int operand = A; operand <= B; operand++) {
    const weft_cuda_operand &x = t.job.operands[operand];
    const int start = x.offset + room * x.bytes;
    ROLLED
    for (int at = 4 * static_cast<int>(threadIdx.x); at < x.bytes;
         at += 4 * static_cast<int>(blockDim.x)) {
      store_shared(start + at, rounded_to(t.job.recipe.format, load_shared<float>(start + at)));
    }
  }
}

}  // namespace weft

#endif
