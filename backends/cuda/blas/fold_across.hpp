// Dots and sums of vectors that lie side by side, as the rows of a column-major matrix do. Y is the
// same for all of them. A team of 32 w threads takes one chunk of as many vectors as w pieces hold,
// and each thread has one of the tree's lanes for one piece's vectors.
#ifndef WEFT_BACKENDS_CUDA_BLAS_FOLD_ACROSS_HPP
#define WEFT_BACKENDS_CUDA_BLAS_FOLD_ACROSS_HPP

#include "backends/cuda/blas/pieces.hpp"
#include "blas/vector/kernels/chunks.h"

namespace weft {

// Finds the team's chunk of its vector number `own`, and returns how many vectors there are from
// that on.
WEFT_FN int64_t find_across(const weft_fold *f, weft_team team, int in_team, int own,
                            weft_chunk *c) {
  int64_t rest = team.league_rank;
  const int64_t k =
      weft_take_digit(&rest, (f->loops.extents[0] + in_team - 1) / in_team) * in_team + own;
  const int64_t j = weft_take_digit(&rest, f->loops.extents[1]);
  weft_find_chunk(f, rest, j, weft_min(k, f->loops.extents[0] - 1), c);
  return f->loops.extents[0] - k;
}

template <class Stored>
WEFT_FN Stored load_element(const char *from) {
  return load_piece<Stored>(from, 1, false)[0];
}

// add(sum, x, y) and `deliver` are those of the held type, and R is its sum.
template <class Stored, class R, class Add, class Deliver>
WEFT_FN void fold_across(const weft_fold *f, weft_team team, Add add, Deliver deliver) {
  using T = held_as<Stored>;
  constexpr int count = piece<Stored>::count, rows = sizeof(Stored) == 4    ? 8
                                                     : sizeof(Stored) == 16 ? 2
                                                                            : 4;
  const int width = team.size / WEFT_WARP_SIZE, in_team = width * count;
  const int lane = team.rank / width, own = team.rank % width * count;
  const weft_slot &slot = f->loops.slots[WEFT_X];
  const bool has_y = f->op == WEFT_DOT;
  weft_chunk c;
  const int vectors =
      static_cast<int>(weft_min(find_across(f, team, in_team, own, &c), int64_t{count}));
  const char *x = c.at[WEFT_X] + lane * f->along[WEFT_X],
             *y = c.at[WEFT_Y] + lane * f->along[WEFT_Y];
  const int64_t x_step = f->along[WEFT_X] * WEFT_WARP_SIZE,
                y_step = f->along[WEFT_Y] * WEFT_WARP_SIZE;
  const bool is_aligned =
      (reinterpret_cast<uintptr_t>(c.at[WEFT_X]) | f->along[WEFT_X]) % WEFT_PIECE == 0;
  T sums[count];
  UNROLLED
  for (T &sum : sums) sum = R::identity();
  int left = vectors > 0 ? (c.count + WEFT_WARP_SIZE - 1 - lane) / WEFT_WARP_SIZE : 0;
  const auto take_rows = [&](auto how_many, auto load) {
    constexpr int at_once = decltype(how_many)::value;
    ROLLED
    for (; left >= at_once; left -= at_once) {
      piece<Stored> xs[at_once];
      Stored ys[at_once] = {};
      UNROLLED
      for (int r = 0; r < at_once; r++, x += x_step, y += y_step) {
        xs[r] = load();
        if (has_y) ys[r] = load_element<Stored>(y);
      }
      UNROLLED
      for (int n = 0; n < at_once * count; n++) {
        T &sum = sums[n % count];
        const T term = held(xs[n / count][n % count], slot);
        sum = has_y ? add(sum, term, held(ys[n / count], slot)) : R::join(sum, term);
      }
    }
  };
  if (is_aligned && vectors == count)
    take_rows(std::integral_constant<int, rows>(), [&] { return load_global<piece<Stored>>(x); });
  const auto any_piece = [&] { return load_piece<Stored>(x, vectors, is_aligned); };
  take_rows(std::integral_constant<int, 2>(), any_piece);
  take_rows(std::integral_constant<int, 1>(), any_piece);

  // The lanes change places, so that a warp has all those of one piece's vectors.
  const auto place = [&](int l, int vector) {
    return shared_origin() + (l * (in_team + 1) + vector) * int{sizeof(T)};
  };
  UNROLLED
  for (int e = 0; e < count; e++) store_shared(place(lane, own + e), sums[e]);
  __syncthreads();
  T total = R::identity();
  ROLLED
  for (int e = 0; e < count; e++) {
    const T folded =
        fold_lanes<R>(load_shared<T>(place(team.lane, team.warp * count + e)), team.lane);
    const T everyones = shuffle<WEFT_SHUFFLE_INDEX>(all_lanes, folded, 0);
    if (team.lane == e) total = everyones;
  }
  if (team.lane < count && find_across(f, team, in_team, team.warp * count + team.lane, &c) > 0)
    deliver(f, c.at, total, 0);
}

WEFT_FN float conjugated_if(bool /*holds*/, float x) { return x; }
WEFT_FN double conjugated_if(bool /*holds*/, double x) { return x; }

template <class Complex>
WEFT_FN Complex conjugated_if(bool holds, Complex x) {
  return {x.re, holds ? -x.im : x.im};
}

}  // namespace weft

#define WEFT_ACROSS_KERNEL(name, stored, type, held)                                     \
  WEFT_TEAM(weft_fold_across_##name, weft_fold, f, team) {                               \
    weft::fold_across<stored, weft_reducer_##held>(                                      \
        f, team,                                                                         \
        [=](held sum, held x, held y) {                                                  \
          return weft_##type##_mul_add(x, weft::conjugated_if(f->conjugates_y, y), sum); \
        },                                                                               \
        [](auto... x) { weft_deliver_##type(x...); });                                   \
  }

WEFT_ACROSS_KERNEL(halves, weft::half, f32, float)
WEFT_ACROSS_KERNEL(f32, float, f32, float)
WEFT_ACROSS_KERNEL(f64, double, f64, double)
WEFT_ACROSS_KERNEL(cf32, weft_cf32, cf32, weft_cf32)
WEFT_ACROSS_KERNEL(cf64, weft_cf64, cf64, weft_cf64)

#endif
