// Updates and arithmetic on long dense operands. A thread loads several pieces of X and of Y before
// it needs any, and P and Q are the same all along the first loop. That loop counts pieces.
#ifndef WEFT_BACKENDS_CUDA_BLAS_STREAM_HPP
#define WEFT_BACKENDS_CUDA_BLAS_STREAM_HPP

#include "backends/cuda/blas/pieces.hpp"
#include "blas/elementwise/kernels/arithmetic.h"
#include "blas/elementwise/kernels/update.h"

namespace weft {

// Thread k takes pieces k, k + gap and so on. `load` and `compute` are those of the held type.
template <class Stored, class Load, class Compute>
WEFT_FN void stream(const weft_map *m, int64_t i, int64_t j, int64_t k, Load load,
                    Compute compute) {
  using T = held_as<Stored>;
  constexpr int count = piece<Stored>::count, pieces = WEFT_CUDA_STREAM_PIECES;
  const weft_slot *slots = m->loops.slots;
  const int64_t gap = (m->loops.extents[0] + pieces - 1) / pieces;
  char *at[WEFT_SLOTS];
  weft_locate(&m->loops, i, j, k, at);
  T p[count], q[count];
  p[0] = slots[WEFT_P].access ? load(&slots[WEFT_P], at[WEFT_P]) : T{};
  q[0] = slots[WEFT_Q].access ? load(&slots[WEFT_Q], at[WEFT_Q]) : T{};
  UNROLLED
  for (int e = 1; e < count; e++) p[e] = p[0], q[e] = q[0];

  piece<Stored> in[2][pieces] = {};
  int left = 0;
  UNROLLED
  for (int n = 0; n < pieces; n++) {
    if (k + n * gap >= m->loops.extents[0]) break;
    left++;
    UNROLLED
    for (int o = WEFT_X; o <= WEFT_Y; o++) {
      if (slots[o].access) in[o][n] = load_global<piece<Stored>>(at[o] + n * gap * WEFT_PIECE);
    }
  }
  ROLLED
  for (; left > 0; left--) {
    T x[count], y[count], out[2][count] = {};
    UNROLLED
    for (int e = 0; e < count; e++) {
      x[e] = held(in[WEFT_X][0][e], slots[WEFT_OUT]),
      y[e] = held(in[WEFT_Y][0][e], slots[WEFT_OUT]);
    }
    compute(m->op, count, false, x, y, p, q, out[0], out[1]);
    UNROLLED
    for (int o = WEFT_OUT; o < WEFT_SLOTS; o++) {
      if (slots[o].access) store_global(at[o], piece_of<Stored>(out[o - WEFT_OUT], slots[o]));
      at[o] += gap * WEFT_PIECE;
    }
    UNROLLED
    for (int n = 1; n < pieces; n++) in[0][n - 1] = in[0][n], in[1][n - 1] = in[1][n];
  }
}

}  // namespace weft

#define WEFT_STREAM(name, stored, type)                                                   \
  WEFT_FOR_3D(weft_stream_##name, weft_map, m, i, j, k) {                                 \
    weft::stream<stored>(                                                                 \
        m, i, j, k, [](auto... x) { return weft_load_##type(x...); },                     \
        [](int op, auto... x) {                                                           \
          op >= WEFT_FILL ? weft_update_##type(op, x...) : weft_compute_##type(op, x...); \
        });                                                                               \
  }

WEFT_STREAM(halves, weft::half, f32)
WEFT_STREAM(f32, float, f32)
WEFT_STREAM(f64, double, f64)
WEFT_STREAM(cf32, weft_cf32, cf32)
WEFT_STREAM(cf64, weft_cf64, cf64)

#endif
