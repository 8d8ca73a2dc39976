// A fold of a chunk by part of a warp: see blas/vector/kernels/fold.h. Each thread has as many
// neighbouring lanes as a piece has elements, so a row of the 32 lanes is one access for each
// thread.
#ifndef WEFT_BACKENDS_CUDA_BLAS_FOLD_BY_PIECES_HPP
#define WEFT_BACKENDS_CUDA_BLAS_FOLD_BY_PIECES_HPP

#include "backends/cuda/blas/pieces.hpp"
#include "blas/vector/kernels/chunks.h"

namespace weft {

// It loads `Rows` rows of `Inputs` operands at once. `team.lanes` are the threads that share the
// chunk.
template <class Stored, int Inputs, int Rows, class R, class Step>
WEFT_FN typename R::value fold_pieces(const weft_fold *f, weft_team team, const weft_chunk *c,
                                      held_as<Stored> *loaded, Step step) {
  constexpr int count = piece<Stored>::count, size = sizeof(Stored),
                threads = WEFT_WARP_SIZE / count;
  const weft_slot &slot = f->loops.slots[WEFT_X];
  typename R::value lanes[count];
  UNROLLED
  for (auto &lane : lanes) lane = R::identity();
  int row = 0;
  ROLLED
  for (; Rows > 0 && row + Rows * WEFT_WARP_SIZE <= c->count; row += Rows * WEFT_WARP_SIZE) {
    const int first = row + team.lane * count;
    piece<Stored> in[Inputs * Rows + 1];
    UNROLLED
    for (int n = 0; n < Inputs * Rows; n++) {
      in[n] = load_global<piece<Stored>>(c->at[n % Inputs] + ptrdiff_t{first} * size +
                                         ptrdiff_t{n / Inputs} * WEFT_WARP_SIZE * size);
    }
    UNROLLED
    for (int n = 0; n < Rows * count; n++) {
      const int r = n / count, e = n % count;
      UNROLLED
      for (int o = 0; o < Inputs; o++) loaded[o] = held(in[r * Inputs + o][e], slot);
      step(first + r * WEFT_WARP_SIZE + e, lanes[e]);
    }
  }
  ROLLED
  for (int first = row + team.lane * count; first < c->count; first += WEFT_WARP_SIZE) {
    piece<Stored> in[Inputs];
    UNROLLED
    for (int o = 0; o < Inputs; o++) {
      in[o] = load_piece<Stored>(c->at[o] + ptrdiff_t{first} * size, c->count - first);
    }
    UNROLLED
    for (int e = 0; e < count; e++) {
      UNROLLED
      for (int o = 0; o < Inputs; o++) loaded[o] = held(in[o][e], slot);
      if (first + e < c->count) step(first + e, lanes[e]);
    }
  }
  ROLLED
  for (int distance = threads / 2; distance > 0; distance /= 2) {
    UNROLLED
    for (auto &lane : lanes)
      lane = R::join(lane, shuffle<WEFT_SHUFFLE_DOWN>(team.lanes, lane, distance, threads));
  }
  UNROLLED
  for (int n = count - 1; n > 0; n--) {  // the rest of the tree, whose distances are powers of two
    const int distance = n >= 4 ? 4 : n >= 2 ? 2 : 1;
    lanes[n - distance] = R::join(lanes[n - distance], lanes[n]);
  }
  return shuffle<WEFT_SHUFFLE_INDEX>(team.lanes, lanes[0], 0, threads);
}

// Only real types have kernels that fold by pieces.
template <int Inputs, int Rows, class R, class T, class Step>
WEFT_FN typename R::value fold_by_pieces(bool widens, const weft_fold *f, weft_team team,
                                         const weft_chunk *c, T *loaded, Step step) {
  if constexpr (std::is_same_v<T, float>) {
    if (widens) return fold_pieces<half, Inputs, Rows / 2, R>(f, team, c, loaded, step);
  }
  if constexpr (std::is_floating_point_v<T>) {
    return fold_pieces<T, Inputs, Rows, R>(f, team, c, loaded, step);
  } else {
    return R::identity();
  }
}

}  // namespace weft

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define WEFT_FOLD_BY_PIECES(kind, reducer, variable, ...)              \
  variable = weft::fold_by_pieces < (kind) == WEFT_READS_BOTH ? 2 : 1, \
  (kind) == WEFT_READS_X      ? 8                                      \
  : (kind) == WEFT_READS_BOTH ? 4                                      \
                              : 0,                                     \
  WEFT_PASTE(weft_reducer_, reducer) >                                 \
      (way == WEFT_WIDENING_BY_PIECES, f, team, c, loaded,             \
       [&](int i, WEFT_VALUE(reducer) & variable) { __VA_ARGS__; });
// NOLINTEND(bugprone-macro-parentheses)

#endif
