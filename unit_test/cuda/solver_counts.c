/* What the simulator can count of the solvers: memory traffic, launches and workspace. */
#include <cuda_simulator.h>

#include "support/spaces.h"

enum { SECTOR = 32, COUNT = 128 };

/* A layout that is neither of the two is interleaved. */
static cuda_simulator_counts invert(weft_space *space, int64_t n, int order) {
  weft_view v[2];
  for (int i = 0; i < 2; i++) {
    double *data = space_zeros(space, BYTES(double, n *n *COUNT));
    v[i] = order < 2 ? weft_batch(data, WEFT_F64, WEFT_DEVICE,
                                  order ? WEFT_ROW_MAJOR : WEFT_COLUMN_MAJOR, COUNT, n, n)
                     : weft_view_wrap(data, WEFT_F64, WEFT_DEVICE, 3, LIST(COUNT, n, n),
                                      LIST(1, n * COUNT, COUNT));
  }
  const weft_view info =
      weft_vector(space_zeros(space, BYTES(int32_t, COUNT)), WEFT_I32, WEFT_DEVICE, COUNT);
  assert_ok(weft_fence(space));
  cuda_simulator_start_counting(true);
  assert_done(space, weft_inverse(space, v[0], v[1], info));
  const cuda_simulator_counts counts = cuda_simulator_stop_counting();
  release_memory(space);
  return counts;
}

TEST(a_call_is_one_launch_whose_warps_use_whole_sectors_once) {
  weft_space *space = open_space("cuda");
  for (int64_t n = 2; n <= 11; n += n < 5 ? 1 : 3) {
    for (int order = 0; order < 3; order++) {
      const cuda_simulator_counts counts = invert(space, n, order);
      const double sectors =
          (double)(BYTES(double, 2 * n * n * COUNT) + BYTES(int32_t, COUNT)) / SECTOR;
      const double ratio = (double)counts.requested_sectors / sectors;
      if (ratio < 1 || ratio > 1.05)
        FAIL("order %d, layout %d: %.2f requests for each sector", (int)n, order, ratio);
      assert_int_equal(counts.launches, 1);
      assert_int_equal(counts.copies + counts.allocations, 0);
    }
  }
  weft_space_destroy(space);
}

RUN_TESTS(cmocka_unit_test(a_call_is_one_launch_whose_warps_use_whole_sectors_once))
