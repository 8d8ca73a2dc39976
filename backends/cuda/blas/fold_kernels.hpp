// The kernels that fold many chunks of dense aligned vectors, at the tree's lowest level.
#ifndef WEFT_BACKENDS_CUDA_BLAS_FOLD_KERNELS_HPP
#define WEFT_BACKENDS_CUDA_BLAS_FOLD_KERNELS_HPP

#include "blas/vector/kernels/fold.h"

#define WEFT_PIECES_KERNEL(name, stored, type, way)                                             \
  WEFT_TEAM_OF(WEFT_OWN_TEAM, weft_fold_by_pieces_##name, weft_fold, f, team) {                 \
    constexpr int threads = WEFT_WARP_SIZE / weft::piece<stored>::count;                        \
    weft_chunk c;                                                                               \
    if (f->is_above ||                                                                          \
        !weft_find_numbered_chunk(f, (team.league_rank * team.size + team.rank) / threads, &c)) \
      return;                                                                                   \
    team.lanes = ((1U << threads) - 1) << (team.lane & -threads);                               \
    team.lane %= threads;                                                                       \
    weft_fold_##type(way, f, team, &c);                                                         \
  }

WEFT_PIECES_KERNEL(halves, weft::half, f32, WEFT_WIDENING_BY_PIECES)
WEFT_PIECES_KERNEL(f32, float, f32, WEFT_BY_PIECES)
WEFT_PIECES_KERNEL(f64, double, f64, WEFT_BY_PIECES)

#endif
