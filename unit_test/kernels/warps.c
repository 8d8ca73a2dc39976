#include "kernels/warps.h"

#include "support/order.h"
#include "support/spaces.h"

static int expected_source(shuffling s, int size, int rank, int kind) {
  const int lane = rank % 32, segment = lane / s.width * s.width;
  const int wanted[] = {segment + s.by % s.width, lane - s.by, lane + s.by, lane ^ s.by};
  const int source = wanted[kind], lowest = kind == 3 ? 0 : segment;
  if (source < lowest || source >= segment + s.width) return rank;
  return s.mask >> source & 1 && rank - lane + source < size ? rank - lane + source : rank;
}

static void check_shuffles(weft_space *space, int size, shuffling s) {
  s.out = space_zeros(space, BYTES(fetched, size));
  assert_ok(shuffle_all(space, weft_teams(1, size, 0), s));
  const fetched *all = from_space(space, s.out, BYTES(fetched, size));
  for (int rank = 0; rank < size; rank++) {
    const fetched f = all[rank];
    if (!(s.mask >> rank % 32 & 1)) continue;
    for (int kind = 0; kind < 4; kind++)
      assert_int_equal(f.lanes[kind], expected_source(s, size, rank, kind));
    assert_true(f.narrow == -f.lanes[2] && f.wide == 1e100 * f.lanes[1]);
    assert_true(f.number.re == 0.5 * f.lanes[3] && f.number.im == -f.lanes[3]);
  }
  release_memory(space);
}

SPACE_TEST(shuffles_fetch_from_the_right_lane) {
  const int distances[] = {0, 1, 2, 5, 16, 31, 32, 37};
  for (int width = 1; width <= 32; width *= 2) {
    for (int d = 0; d < COUNT_OF(distances); d++) {
      check_shuffles(space, 75, (shuffling){distances[d], width, UINT32_MAX, NULL});
      check_shuffles(space, 64, (shuffling){distances[d], width, 0x7A0F3C6E, NULL});
    }
  }
  check_shuffles(space, 1, (shuffling){1, 32, UINT32_MAX, NULL});
}

SPACE_TEST(votes_and_matches_cover_the_active_lanes) {
  enum { SIZE = 71 };
  const polling p = {space_zeros(space, BYTES(votes, SIZE))};
  assert_ok(vote(space, weft_teams(1, SIZE, WEFT_SCRATCH_BYTES(uint32_t, SIZE)), p));
  const votes *all = from_space(space, p.out, BYTES(votes, SIZE));
  for (int rank = 0; rank < SIZE; rank++) {
    const votes v = all[rank];
    const int lane = rank % 32, lanes = rank < 64 ? 32 : SIZE - 64;
    const uint32_t active = UINT32_MAX >> (32 - lanes);
    assert_int_equal(v.active, active);
    assert_int_equal(v.ballot, 0xB6DB6DB6 & active);
    assert_true(v.any && !v.none && v.all && !v.most && v.uniform && !v.split);
    assert_int_equal(v.same, 0x11111111U << lane % 4 & active);
    assert_true(v.all_same == active && v.all_different == 0);
    assert_int_equal(
        v.half, lane % 2 ? (uint32_t)(lane + 2 < lanes ? lane + 2 : lane) : 0x55555554 & active);
    assert_int_equal(v.from_memory, rank - lane + (lane == 0));
  }
}

SPACE_TEST(a_declared_size_is_the_automatic_one) {
  const double *x = random_doubles(96);
  const summing s = {to_space(space, x, BYTES(double, 96)), space_zeros(space, BYTES(double, 3))};
  assert_ok(warp_sum(space, weft_teams(3, WEFT_AUTO_TEAM_SIZE, 0), s));
  const double *sums = from_space(space, s.out, BYTES(double, 3));
  for (int64_t team = 0; team < 3; team++) assert_true(sums[team] == tree_sum(x + 32 * team, 32));
  assert_ok(warp_sum(space, weft_teams(3, 32, 0), s));
  assert_refused(warp_sum(space, weft_teams(3, 64, 0), s),
                 "warp_sum: the team size is 64, but the kernel declares 32");
}

RUN_SPACE_TESTS(cmocka_unit_test(shuffles_fetch_from_the_right_lane),
                cmocka_unit_test(votes_and_matches_cover_the_active_lanes),
                cmocka_unit_test(a_declared_size_is_the_automatic_one))
