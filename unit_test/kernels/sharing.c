/* One space among many callers, and one space split into many. */
#include "kernels/sharing.h"

#include <pthread.h>

#include "support/spaces.h"

enum { CALLERS = 6, ROUNDS = 10, COUNT = 20000, TEAMS = 4, MEMBERS = 40 };

typedef struct {
  weft_space *space;
  number own;
  bool right;
} caller;

static void *call_often(void *context) {
  caller *c = context;
  c->right = true;
  for (int round = 0; round < ROUNDS; round++) {
    int64_t sum = 0;
    c->right &= repeat_by_members(c->space, weft_teams(TEAMS, MEMBERS, 0), c->own) == WEFT_OK;
    c->right &= repeat(c->space, weft_upto(COUNT), c->own, &sum) == WEFT_OK;
    c->right &= sum == COUNT * c->own.value;
  }
  return NULL;
}

static void call_at_once(weft_space *const spaces[CALLERS]) {
  pthread_t threads[CALLERS];
  caller callers[CALLERS];
  for (int t = 0; t < CALLERS; t++) {
    callers[t] = (caller){spaces[t], {t + 1, space_zeros(spaces[t], sizeof(int64_t))}, false};
  }
  for (int t = 0; t < CALLERS; t++)
    assert_int_equal(pthread_create(&threads[t], NULL, call_often, &callers[t]), 0);
  for (int t = 0; t < CALLERS; t++) pthread_join(threads[t], NULL);
  for (int t = 0; t < CALLERS; t++) {
    assert_true(callers[t].right);
    const int64_t *total = from_space(spaces[t], callers[t].own.out, sizeof(int64_t));
    assert_int_equal(*total, (t + 1) * ROUNDS * TEAMS * MEMBERS);
  }
}

SPACE_TEST(many_callers_share_a_space) {
  call_at_once((weft_space *[]){space, space, space, space, space, space});
}

SPACE_TEST(the_parts_of_a_space_work_at_once) {
  weft_space *parts[CALLERS];
  assert_ok(weft_space_split(space, CALLERS, NULL, parts));
  call_at_once(parts);
  for (int p = 0; p < CALLERS; p++) weft_space_destroy(parts[p]);
}

static void assert_split(int threads, const int weights[3], const int expected[3]) {
  weft_space *whole = open_space("openmp,num_threads=%d", threads), *parts[3];
  assert_ok(weft_space_split(whole, 3, weights, parts));
  weft_space_destroy(whole);
  for (int p = 0; p < 3; p++) {
    assert_int_equal(weft_space_num_threads(parts[p]), expected[p]);
    weft_space_destroy(parts[p]);
  }
}

TEST(threads_are_divided_by_weight) {
  if (!has_openmp()) skip();
  assert_split(12, NULL, (int[]){4, 4, 4});
  assert_split(8, NULL, (int[]){3, 2, 3});
  assert_split(12, (int[]){1, 2, 3}, (int[]){2, 4, 6});
  assert_split(6, (int[]){INT32_MAX, 1, 1}, (int[]){4, 1, 1});
  assert_split(6, (int[]){1, 1, 1000}, (int[]){1, 1, 4});
  assert_split(2, NULL, (int[]){1, 1, 1});
}

SPACE_TEST(a_bad_split_is_refused) {
  weft_space *parts[2] = {space, space};
  assert_refused(weft_space_split(space, 0, NULL, parts), "count is 0");
  assert_refused(weft_space_split(space, 2, (int[]){1, 0}, parts), "weights[1] is 0");
  assert_true(!parts[0] && !parts[1]);
  assert_refused(weft_space_split(NULL, 2, NULL, parts), "parent is NULL");
  assert_refused(weft_space_split(space, 2, NULL, NULL), "parts is NULL");
}

RUN_SPACE_TESTS(cmocka_unit_test(many_callers_share_a_space),
                cmocka_unit_test(the_parts_of_a_space_work_at_once),
                cmocka_unit_test(threads_are_divided_by_weight),
                cmocka_unit_test(a_bad_split_is_refused))
