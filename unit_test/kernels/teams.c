#include "kernels/teams.h"

#include "support/order.h"
#include "support/spaces.h"

static const int sizes[] = {1, 2, 7, 31, 32, 33, 64, 129, 180, 1000, 1024};

SPACE_TEST(members_know_their_place_and_count_each_other) {
  enum { TEAMS = 5 };
  for (int s = 0; s < COUNT_OF(sizes); s++) {
    const int size = sizes[s];
    const int64_t bytes = BYTES(findings, TEAMS) * size;
    const survey a = {NULL, space_zeros(space, bytes)};
    const int64_t scratch = WEFT_SCRATCH_BYTES(char, 3) + WEFT_SCRATCH_BYTES(int, size);
    assert_ok(count_members(space, weft_teams(TEAMS, size, scratch), a));
    const findings *all = from_space(space, a.out, bytes);
    for (int i = 0; i < TEAMS * size; i++) {
      const findings f = all[i];
      const int rank = i % size;
      assert_true(f.league_rank == i / size && f.league_size == TEAMS && f.size == size);
      assert_true(f.rank == rank && f.warp == rank / 32 && f.lane == rank % 32);
      assert_true(f.any == 1 && f.ones == size && f.twos == 2 * size);
      assert_true(f.before == rank && f.warp_before == rank % 32);
      assert_true(f.from_last == 10 * (size - 1) && f.from_warp == rank / 32 * 32);
      assert_int_equal(f.once, (rank == 0) + 2 * (rank % 32 == 0));
      assert_int_equal(f.neighbour, (rank + 1) % size + 10000 * (i / size));
    }
  }
}

SPACE_TEST(members_values_are_joined_in_the_fixed_order) {
  static double inclusive[1024], exclusive[1024], of_warp[32], unused[32];
  for (int s = 0; s < COUNT_OF(sizes); s++) {
    const int size = sizes[s];
    const double *x = random_doubles(size);
    const survey a = {to_space(space, x, BYTES(double, size)),
                      space_zeros(space, BYTES(findings, size))};
    assert_ok(join_members(space, weft_teams(1, size, 0), a));
    const findings *all = from_space(space, a.out, BYTES(findings, size));
    row_scan(0, x, size, inclusive, exclusive);
    for (int rank = 0; rank < size; rank++) {
      const int first = rank / 32 * 32, lanes = weft_min(size - first, 32);
      row_scan(0, x + first, lanes, of_warp, unused);
      assert_true(all[rank].sum == team_sum(x, size));
      assert_true(all[rank].warp_sum == team_sum(x + first, lanes));
      assert_true(all[rank].through == inclusive[rank] && all[rank].exclusive == exclusive[rank]);
      assert_true(all[rank].warp_through == of_warp[rank - first]);
    }
  }
}

static const int nested_sizes[] = {WEFT_AUTO_TEAM_SIZE, 1, 7, 32, 45, 180, 1024};

SPACE_TEST(nested_loops_run_each_index_once) {
  for (int s = 0; s < COUNT_OF(nested_sizes); s++) {
    const table t = {.rows = 9, .length = 37, .visits = space_zeros(space, BYTES(int, 333))};
    assert_ok(visit_cells(space, weft_teams(1, nested_sizes[s], 0), t));
    const int *visits = from_space(space, t.visits, BYTES(int, 333));
    for (int i = 0; i < 333; i++) assert_int_equal(visits[i], 7);
  }
}

SPACE_TEST(nested_sums_have_the_same_bits_at_every_size) {
  enum { ROWS = 3, LONGEST = 140001 };
  const int64_t lengths[] = {0, 1, 20, 100, 4096, 4097, LONGEST};
  const double *x = random_doubles((int64_t)ROWS * LONGEST);
  table t = {.x = to_space(space, x, BYTES(double, ROWS) * LONGEST), .rows = ROWS};
  for (int l = 0; l < COUNT_OF(lengths); l++) {
    t.length = lengths[l];
    double expected[2 * ROWS];
    for (int r = 0; r < ROWS; r++)
      expected[r] = expected[ROWS + r] = tree_sum(x + r * t.length, t.length);
    for (int s = 0; s < COUNT_OF(nested_sizes); s++) {
      double *sums = t.sums = space_zeros(space, sizeof expected);
      assert_ok(sum_rows_by_team(space, weft_teams(ROWS, nested_sizes[s], 0), t));
      t.sums += ROWS;
      assert_ok(sum_rows_by_warp(space, weft_teams(1, nested_sizes[s], 0), t));
      assert_memory_equal(from_space(space, sums, sizeof expected), expected, sizeof expected);
    }
  }
}

SPACE_TEST(nested_scans_have_the_same_bits_at_every_size) {
  enum { ROWS = 4, LENGTH = 150 };
  const double *x = random_doubles((int64_t)ROWS * LENGTH);
  double expected[ROWS][LENGTH], totals[ROWS], unused[LENGTH];
  totals[0] = row_scan(0, x, LENGTH, unused, expected[0]);
  for (int64_t r = 1; r < ROWS; r++)
    totals[r] = row_scan(0, x + r * LENGTH, LENGTH, expected[r], unused);
  for (int s = 0; s < COUNT_OF(nested_sizes); s++) {
    const table t = {
        to_space(space, x, sizeof expected), ROWS, LENGTH, space_zeros(space, sizeof totals),
        space_zeros(space, sizeof expected), NULL};
    assert_ok(scan_rows(space, weft_teams(1, nested_sizes[s], 0), t));
    assert_memory_equal(from_space(space, t.prefixes, sizeof expected), expected, sizeof expected);
    assert_memory_equal(from_space(space, t.sums, sizeof totals), totals, sizeof totals);
  }
}

SPACE_TEST(a_body_can_have_local_arrays_and_continue) {
  enum { LENGTH = 1000 };
  const double *x = random_doubles(LENGTH);
  const table t = {
      to_space(space, x, BYTES(double, LENGTH)), 1,   LENGTH, space_zeros(space, sizeof(double)),
      space_zeros(space, BYTES(double, LENGTH)), NULL};
  assert_ok(use_local_arrays(space, weft_teams(1, WEFT_AUTO_TEAM_SIZE, 0), t));
  const double *doubled = from_space(space, t.prefixes, BYTES(double, LENGTH));
  for (int j = 0; j < LENGTH; j++) assert_true(doubled[j] == 2 * x[j]);
  assert_true(*(double *)from_space(space, t.sums, sizeof(double)) == 2 * tree_sum(x, LENGTH));
}

static void use_all_the_scratch(weft_space *space) {
  enum { LENGTH = WEFT_MAX_SCRATCH_BYTES / sizeof(double), TEAMS = 20 };
  double *x = random_doubles(LENGTH);
  x[100] = x[7000] = 1e9;
  const table t = {.x = to_space(space, x, WEFT_MAX_SCRATCH_BYTES),
                   .length = LENGTH,
                   .sums = space_zeros(space, BYTES(double, TEAMS))};
  assert_ok(find_peak_in_scratch(
      space, weft_teams(TEAMS, WEFT_AUTO_TEAM_SIZE, WEFT_MAX_SCRATCH_BYTES), t));
  const double *peaks = from_space(space, t.sums, BYTES(double, TEAMS));
  for (int team = 0; team < TEAMS; team++) assert_true(peaks[team] == LENGTH - 1 - 7000);
}

TEST(a_team_can_have_all_the_scratch) {
  for_each_space("", use_all_the_scratch);
  for_each_space("team_size=50", use_all_the_scratch);
}

static void expect_teams_of_five(weft_space *space) {
  const survey a = {NULL, space_zeros(space, BYTES(findings, 5))};
  assert_ok(count_members(space, weft_teams(1, WEFT_AUTO_TEAM_SIZE, 64), a));
  assert_int_equal(((findings *)from_space(space, a.out, sizeof(findings)))->ones, 5);
}

TEST(a_setting_overrides_the_automatic_size) {
  for_each_space("team_size=5", expect_teams_of_five);
}

SPACE_TEST(loops_over_a_box_run_each_combination_once) {
  for (int s = 0; s < COUNT_OF(nested_sizes); s++) {
    const table t = {.rows = 5, .length = 11, .visits = space_zeros(space, BYTES(int, 66))};
    assert_ok(visit_box(space, weft_teams(1, nested_sizes[s], 0), t));
    const int *visits = from_space(space, t.visits, BYTES(int, 66));
    for (int i = 0; i < 66; i++) assert_int_equal(visits[i], i / 11 == 2 ? 5 : 35);
  }
}

SPACE_TEST(a_league_can_pass_65535_teams) {
  enum { TEAMS = 65537 };
  const double *x = random_doubles(TEAMS);
  const table t = {.x = to_space(space, x, BYTES(double, TEAMS)),
                   .length = 1,
                   .sums = space_zeros(space, BYTES(double, TEAMS))};
  assert_ok(sum_rows_by_team(space, weft_teams(TEAMS, 2, 0), t));
  assert_memory_equal(from_space(space, t.sums, BYTES(double, TEAMS)), x, sizeof(double) * TEAMS);
}

RUN_SPACE_TESTS(cmocka_unit_test(members_know_their_place_and_count_each_other),
                cmocka_unit_test(members_values_are_joined_in_the_fixed_order),
                cmocka_unit_test(nested_loops_run_each_index_once),
                cmocka_unit_test(loops_over_a_box_run_each_combination_once),
                cmocka_unit_test(nested_sums_have_the_same_bits_at_every_size),
                cmocka_unit_test(nested_scans_have_the_same_bits_at_every_size),
                cmocka_unit_test(a_body_can_have_local_arrays_and_continue),
                cmocka_unit_test(a_team_can_have_all_the_scratch),
                cmocka_unit_test(a_setting_overrides_the_automatic_size),
                cmocka_unit_test(a_league_can_pass_65535_teams))
