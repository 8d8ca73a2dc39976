// A thread block's moves between memory and its matrices' rooms.
#ifndef WEFT_BACKENDS_CUDA_SOLVE_MOVES_HPP
#define WEFT_BACKENDS_CUDA_SOLVE_MOVES_HPP

#include "backends/cuda/ptx.hpp"
#include "backends/cuda/solve/job.h"

namespace weft {

// A transfer's three indices and the matrix's, as the digits of one number. A thread moves on by
// adding with carries, which spares it a division for each element.
struct digits {
  static constexpr int count = WEFT_TRANSFER_RANK + 1;
  uint32_t at[count];

  WEFT_FN digits of(uint32_t number, const digits &radices) {
    digits x;
    UNROLLED
    for (int d = 0; d + 1 < count; d++) x.at[d] = number % radices.at[d], number /= radices.at[d];
    x.at[count - 1] = number;
    return x;
  }

  __device__ void add(const digits &step, const digits &radices) {
    uint32_t carry = 0;
    UNROLLED
    for (int d = 0; d < count; d++) {
      at[d] += step.at[d] + carry;
      carry = d + 1 < count && at[d] >= radices.at[d];
      if (carry) at[d] -= radices.at[d];
    }
  }
};

template <class Word>
WEFT_FN Word load_word(const char *from) {
  if (reinterpret_cast<uintptr_t>(from) % sizeof(Word) == 0) return load_global<Word>(from);
  Word x = 0;
  for (size_t i = 0; i < sizeof x; i++) x |= Word{load_global<uint8_t>(from + i)} << 8 * i;
  return x;
}

template <class Word>
WEFT_FN void store_word(char *to, Word x) {
  if (reinterpret_cast<uintptr_t>(to) % sizeof x == 0) return store_global(to, x);
  for (size_t i = 0; i < sizeof x; i++) store_global(to + i, static_cast<uint8_t>(x >> 8 * i));
}

// A Word has the bits of a real.
template <bool Stores, class Word>
WEFT_FN void move_element(const weft_transfer &t, char *in_memory, Word *in_room) {
  if (t.parts == 0 && Stores) store_word(in_memory, static_cast<uint32_t>(*in_room));
  if (t.parts == 0 && !Stores) *in_room = static_cast<int32_t>(load_word<uint32_t>(in_memory));
  for (int part = 0; part < t.parts; part++, in_memory += sizeof(Word)) {
    const Word sign = static_cast<Word>(part == 1 && t.conjugates) << (8 * sizeof(Word) - 1);
    if (Stores) store_word<Word>(in_memory, in_room[part] ^ sign);
    if (!Stores) in_room[part] = load_word<Word>(in_memory) ^ sign;
  }
}

// Moves `count` matrices from `first` on. In an interleaved batch, the matrix is the fastest digit.
template <bool Stores, class Word>
WEFT_FN void move(const weft_cuda_solver_job &job, const weft_transfer &t, int64_t first, int count,
                  Word *rooms) {
  const bool is_interleaved = t.batch_steps[0] > 0 && t.batch_steps[0] < t.steps[0];
  digits radices;
  UNROLLED
  for (int d = 0; d < digits::count; d++) {
    radices.at[d] = is_interleaved
                        ? (d > 0 ? t.extents[d > 0 ? d - 1 : 0] : count)
                        : (d < WEFT_TRANSFER_RANK ? t.extents[d % WEFT_TRANSFER_RANK] : count);
  }
  const digits step = digits::of(blockDim.x * blockDim.y, radices);
  for (digits x = digits::of(threadIdx.y * blockDim.x + threadIdx.x, radices);
       x.at[WEFT_TRANSFER_RANK] < radices.at[WEFT_TRANSFER_RANK]; x.add(step, radices)) {
    const uint32_t matrix = is_interleaved ? x.at[0] : x.at[WEFT_TRANSFER_RANK];
    int64_t offset = weft_batch_offset(&job.of, &t, first + matrix);
    int32_t place = t.at, height = t.height;
    UNROLLED
    for (int d = 0; d < WEFT_TRANSFER_RANK; d++) {
      const auto i = static_cast<int32_t>(is_interleaved ? x.at[d + 1] : x.at[d]);
      offset += i * t.steps[d], place += i * t.places[d], height += i * t.slopes[d];
    }
    if (height >= 0)
      move_element<Stores>(t, t.data + offset, rooms + matrix * job.room_step + place);
  }
}

}  // namespace weft

#endif
