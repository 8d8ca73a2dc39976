// A copy whose source is dense along another axis than its destination. A team reads a tile along
// the one axis into shared memory, and writes it along the other, so that both fill whole sectors.
#ifndef WEFT_BACKENDS_CUDA_TRANSPOSE_HPP
#define WEFT_BACKENDS_CUDA_TRANSPOSE_HPP

#include "backends/cuda/copy_kernel.h"
#include "backends/cuda/ptx.hpp"
#include "blas/operands/loops.h"

namespace weft {

struct copy_tile {
  char *dst;
  const char *src;
  int extents[2];
};

// The source's elements are aligned Words.
template <class Word>
WEFT_FN void transpose(const weft_strided_copy *a, const copy_tile &t, int rank) {
  constexpr int each = (1 << WEFT_TRANSPOSE_TILE_BITS) / WEFT_TRANSPOSE_THREADS;
  const weft_copy_axis *axis = a->axes.at;
  const int k_bits = a->tile_bits[0], j_bits = a->tile_bits[1];
  // The odd pitch spreads a column over the banks.
  const auto place = [=](int k, int j) {
    return shared_origin() + ((k << j_bits) + k + j) * int{sizeof(Word)};
  };
  Word words[each] = {};
  UNROLLED
  for (int n = 0; n < each; n++) {
    const int number = rank + n * WEFT_TRANSPOSE_THREADS, k = number >> j_bits,
              j = number - (k << j_bits);
    if (k < t.extents[0] && j < t.extents[1])
      words[n] = load_global<Word>(t.src + k * axis[0].src + j * axis[1].src);
  }
  UNROLLED
  for (int n = 0; n < each; n++) {
    const int number = rank + n * WEFT_TRANSPOSE_THREADS, k = number >> j_bits;
    store_shared(place(k, number - (k << j_bits)), words[n]);
  }
  __syncthreads();
  const bool is_plain = a->to.dtype == a->from.dtype && !a->conjugate &&
                        reinterpret_cast<uintptr_t>(a->dst) % sizeof(Word) == 0;
  ROLLED
  for (int number = rank; number < 1 << WEFT_TRANSPOSE_TILE_BITS;
       number += WEFT_TRANSPOSE_THREADS) {
    const int j = number >> k_bits, k = number - (j << k_bits);
    if (k >= t.extents[0] || j >= t.extents[1]) continue;
    const Word word = load_shared<Word>(place(k, j));
    char *const to = t.dst + k * axis[0].dst + j * axis[1].dst;
    weft_element x = {0, 0};
    memcpy(&x, &word, sizeof word);
    is_plain ? store_global(to, word) : weft_store_copy(a, to, x);
  }
}

}  // namespace weft

WEFT_TEAM_OF(int{WEFT_TRANSPOSE_THREADS}, weft_copy_tiles, weft_strided_copy, a, team) {
  weft::copy_tile t;
  int64_t rest = team.league_rank, first[2];
  UNROLLED
  for (int d = 0; d < 2; d++) {
    const int64_t extent = a->axes.at[d].extent, side = int64_t{1} << a->tile_bits[d];
    first[d] = weft_take_digit(&rest, (extent + side - 1) >> a->tile_bits[d]) * side;
    t.extents[d] = static_cast<int>(weft_min(extent - first[d], side));
  }
  weft_locate_copy(a, rest, first[1], first[0], &t.dst, &t.src);
  if (a->from.size == 1) weft::transpose<uint8_t>(a, t, team.rank);
  if (a->from.size == 2) weft::transpose<uint16_t>(a, t, team.rank);
  if (a->from.size == 4) weft::transpose<uint32_t>(a, t, team.rank);
  if (a->from.size == 8) weft::transpose<uint64_t>(a, t, team.rank);
  if (a->from.size == 16) weft::transpose<weft_element>(a, t, team.rank);
}

#endif
