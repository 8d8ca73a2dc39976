// A piece is 16 aligned bytes of neighbouring elements, which are one access.
#ifndef WEFT_BACKENDS_CUDA_BLAS_PIECES_HPP
#define WEFT_BACKENDS_CUDA_BLAS_PIECES_HPP

#include "backends/cuda/blas/sizes.h"
#include "backends/cuda/ptx.hpp"
#include "blas/operands/loops.h"

namespace weft {

// An f16 or a bf16, as its slot says.
struct half {
  uint16_t bits;
};

template <class Stored>
using held_as = std::conditional_t<std::is_same_v<Stored, half>, float, Stored>;

template <class Stored>
struct piece {
  static constexpr int count = WEFT_PIECE / sizeof(Stored);
  uint32_t words[4];

  __device__ __forceinline__ Stored operator[](int i) const {
    if constexpr (std::is_same_v<Stored, half>) {
      return {static_cast<uint16_t>(words[i / 2] >> i % 2 * 16)};
    } else {
      Stored x;
      memcpy(&x, &words[i * 4 / count], sizeof x);
      return x;
    }
  }
};

// The piece at `from`, of which only the first `count` elements need exist. The others are zero.
template <class Stored>
WEFT_FN piece<Stored> load_piece(const char *from, int count, bool is_aligned = true) {
  piece<Stored> p = {};
  if (is_aligned && count >= p.count) return load_global<piece<Stored>>(from);
  constexpr int word = alignof(Stored), parts = sizeof(Stored) / word;
  UNROLLED
  for (int n = 0; n < p.count * parts; n++) {
    if (n >= count * parts) break;
    const auto x = load_global<
        std::conditional_t<word == 2, uint16_t, std::conditional_t<word == 4, uint32_t, uint64_t>>>(
        from + ptrdiff_t{n} * word);
    p.words[n * word / 4] |= static_cast<uint32_t>(x) << n * word % 4 * 8;
    if constexpr (word == 8) p.words[2 * n + 1] = static_cast<uint32_t>(x >> 32);
  }
  return p;
}

template <class Stored>
WEFT_FN held_as<Stored> held(Stored x, const weft_slot &slot) {
  if constexpr (std::is_same_v<Stored, half>) {
    return slot.stored == WEFT_F16 ? to_f32(weft_f16{x.bits}) : weft_f32_from_bf16({x.bits});
  } else {
    return x;
  }
}

template <class Stored>
WEFT_FN piece<Stored> piece_of(const held_as<Stored> (&x)[piece<Stored>::count],
                               const weft_slot &slot) {
  piece<Stored> p = {};
  if constexpr (std::is_same_v<Stored, half>) {
    UNROLLED
    for (int i = 0; i < p.count; i++) {
      const uint32_t bits = slot.stored == WEFT_F16 ? to_f16(x[i]).bits : to_bf16(x[i]).bits;
      p.words[i / 2] |= bits << i % 2 * 16;
    }
  } else {
    memcpy(&p, x, sizeof p);
  }
  return p;
}

}  // namespace weft

#endif
