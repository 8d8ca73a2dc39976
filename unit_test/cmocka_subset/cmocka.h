/* As much of cmocka's interface as the suites use, for a cross build that has no cmocka for its
   target. The first failure ends the program. */
#ifndef WEFT_UNIT_TEST_CMOCKA_SUBSET_H
#define WEFT_UNIT_TEST_CMOCKA_SUBSET_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
  const char *name;
  void (*run)(void **);
  int (*set_up)(void **), (*tear_down)(void **);
};
#define cmocka_unit_test(test) \
  { #test, test, NULL, NULL }
#define cmocka_unit_test_setup_teardown(test, set_up, tear_down) \
  { #test, test, set_up, tear_down }

#define fail_msg(...) \
  (printf("%s:%d: ", __FILE__, __LINE__), printf(__VA_ARGS__), puts(""), exit(1))
#define assert_true(condition) ((condition) ? (void)0 : fail_msg("%s", #condition))
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_true((pointer) == NULL)
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_int_equal(x, y) assert_true((long long)(x) == (long long)(y))
#define assert_in_range(x, low, high) assert_true((x) >= (low) && (x) <= (high))
#define assert_string_equal(x, y) assert_true(strcmp(x, y) == 0)
#define assert_memory_equal(x, y, size) assert_true(memcmp(x, y, size) == 0)
#define skip()       \
  do {               \
    puts("skipped"); \
    return;          \
  } while (0)

static inline int run_each(const struct CMUnitTest *tests, size_t count) {
  for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
    void *state = NULL;
    puts(test->name);
    assert_true(!test->set_up || test->set_up(&state) == 0);
    test->run(&state);
    assert_true(!test->tear_down || test->tear_down(&state) == 0);
  }
  return 0;
}
#define cmocka_run_group_tests(tests, set_up, tear_down) \
  run_each(tests, sizeof(tests) / sizeof(*(tests)))

#endif
