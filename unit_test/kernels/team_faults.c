#include "kernels/team_faults.h"

#include "support/spaces.h"

static weft_status run_and_wait(weft_space *space, int size, plan p) {
  const weft_status status = blunder(space, weft_teams(9, size, 16), p);
  return status == WEFT_OK ? weft_fence(space) : status;
}

static void expect_fault(weft_space *space, int size, mistake which, const char *text) {
  assert_fails(run_and_wait(space, size, (plan){which, space_zeros(space, sizeof(int))}),
               WEFT_ERROR_DEVICE, text);
  assert_non_null(strstr(weft_last_error(), "blunder: the kernel was abandoned"));

  const plan innocent = {NO_MISTAKE, space_zeros(space, sizeof(int))};
  assert_ok(run_and_wait(space, size, innocent));
  assert_int_equal(*(int *)from_space(space, innocent.finished, sizeof(int)), 9);
}

static void shuffle_at_automatic_size(weft_space *space) {
  expect_fault(space, WEFT_AUTO_TEAM_SIZE, SHUFFLE, "a team of automatic size");
  expect_fault(space, WEFT_AUTO_TEAM_SIZE, VOTE, "a team of automatic size");
}

TEST(a_warp_call_in_a_team_of_automatic_size_is_an_error) {
  for_each_space("", shuffle_at_automatic_size);
  for_each_space("team_size=32", shuffle_at_automatic_size);
}

SPACE_TEST(a_bad_argument_in_a_kernel_is_an_error_and_the_space_lives_on) {
  for (int size = 1; size <= 40; size += 39) {
    expect_fault(space, size, BAD_WIDTH, "width");
    expect_fault(space, size, WITHOUT_OWN_LANE, "leave out its own");
    expect_fault(space, size, BAD_ROOT, "root");
    expect_fault(space, size, GREEDY, "more scratch than the launch gave");
  }
}

SPACE_TEST(a_nest_that_only_a_team_of_one_could_run_is_an_error_at_any_size) {
  for (mistake which = REDUCTION_IN_A_REDUCTION; which <= TEAM_LOOP_IN_A_WARP_LOOP; which++) {
    for (int size = WEFT_AUTO_TEAM_SIZE; size <= 40; size += 40) {
      const weft_status status =
          nest_badly(space, weft_teams(2, size, 0), (plan){which, space_zeros(space, sizeof(int))});
      assert_fails(status == WEFT_OK ? weft_fence(space) : status, WEFT_ERROR_DEVICE,
                   "inside another's");
    }
  }
}

static void miss_meetings(weft_space *space) {
  for (int size = 2; size <= 70; size += 34) {
    expect_fault(space, size, EARLY_RETURN, "never reach");
    expect_fault(space, size, LATE_RETURN, "never reach");
    expect_fault(space, size, HALF_A_SHUFFLE, "never reach");
    expect_fault(space, size, TWO_BARRIERS, "different barriers");
    expect_fault(space, size, SHUFFLE_AND_VOTE, "different barriers");
    assert_non_null(strstr(weft_last_error(), " at line "));
  }
}

TEST(on_the_host_a_barrier_that_some_never_reach_is_an_error) {
  if (testing_cuda()) skip();
  for_each_space("", miss_meetings);
}

TEST(on_the_host_a_stack_overrun_is_an_error) {
  if (testing_cuda()) skip();
  int finished = 0;
  weft_space *space = open_space("serial,team_stack=16");
  assert_fails(use_much_stack(space, weft_teams(2, 4, 0), (plan){NO_MISTAKE, &finished}),
               WEFT_ERROR_DEVICE, "raise team_stack");
  weft_space_destroy(space);
  space = open_space("serial");
  assert_ok(use_much_stack(space, weft_teams(2, 4, 0), (plan){NO_MISTAKE, &finished}));
  assert_int_equal(finished, 8);
  weft_space_destroy(space);
}

SPACE_TEST(bad_leagues_are_refused) {
  const plan p = {NO_MISTAKE, NULL};
  assert_refused(blunder(space, weft_teams(-1, 1, 0), p), "blunder: the league has -1 teams");
  assert_refused(blunder(space, weft_teams(INT64_C(1) << 31, 1, 0), p), "2147483648 teams");
  assert_refused(blunder(space, weft_teams(1, 1025, 0), p), "the team size is 1025");
  assert_refused(blunder(space, weft_teams(1, -4, 0), p), "the team size is -4");
  assert_refused(blunder(space, weft_teams(1, 1, WEFT_MAX_SCRATCH_BYTES + 1), p),
                 "blunder: a team's scratch is 65537 bytes");
  assert_refused(blunder(space, weft_teams(1, 1, -1), p), "scratch is -1");
  assert_ok(blunder(space, weft_teams(0, 8, 0), p));
}

RUN_SPACE_TESTS(cmocka_unit_test(a_warp_call_in_a_team_of_automatic_size_is_an_error),
                cmocka_unit_test(a_bad_argument_in_a_kernel_is_an_error_and_the_space_lives_on),
                cmocka_unit_test(on_the_host_a_barrier_that_some_never_reach_is_an_error),
                cmocka_unit_test(on_the_host_a_stack_overrun_is_an_error),
                cmocka_unit_test(a_nest_that_only_a_team_of_one_could_run_is_an_error_at_any_size),
                cmocka_unit_test(bad_leagues_are_refused))
