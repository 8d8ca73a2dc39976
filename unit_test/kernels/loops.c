#include "kernels/loops.h"

#include "support/spaces.h"

static void check_visits(weft_space *space, int rank, box b) {
  const int64_t count = b.lengths[0] * b.lengths[1] * b.lengths[2];
  b.visits = space_zeros(space, BYTES(int, count));
  weft_range r[3];
  for (int d = 0; d < 3; d++) r[d] = weft_between(b.first[d], b.first[d] + b.lengths[d]);
  if (rank == 1) assert_ok(visit_line(space, r[2], b));
  if (rank == 2) assert_ok(visit_plane(space, r[1], r[2], b));
  if (rank == 3) assert_ok(visit_box(space, r[0], r[1], r[2], b));
  const int *visits = from_space(space, b.visits, BYTES(int, count));
  for (int64_t i = 0; i < count; i++) assert_int_equal(visits[i], 1);
  release_memory(space);
}

SPACE_TEST(every_index_runs_once) {
  const int64_t lengths[] = {0, 1, 2, 7, 33, 257, 100003};
  const int64_t firsts[] = {0, -5, (INT64_C(1) << 31) - 9, INT64_C(1) << 40};
  for (int l = 0; l < COUNT_OF(lengths); l++) {
    for (int f = 0; f < COUNT_OF(firsts); f++) {
      check_visits(space, 1, (box){NULL, {0, 0, firsts[f]}, {1, 1, lengths[l]}});
    }
  }
}

SPACE_TEST(every_index_of_a_box_runs_once) {
  const int64_t shapes[][3] = {{1, 1, 1},     {3, 5, 7},     {2, 1, 300}, {1, 70001, 1},
                               {70001, 1, 1}, {1, 1, 70001}, {130, 3, 2}, {4, 0, 4},
                               {0, 4, 4},     {4, 4, 0},     {19, 41, 67}};
  for (int s = 0; s < COUNT_OF(shapes); s++) {
    const int64_t *n = shapes[s];
    check_visits(space, 3, (box){NULL, {-2, INT64_C(1) << 33, 1}, {n[0], n[1], n[2]}});
    check_visits(space, 2, (box){NULL, {0, -3, 9}, {1, n[0] * n[1], n[2]}});
  }
}

SPACE_TEST(views_are_indexed_by_their_strides) {
  const int64_t bytes = BYTES(double, 60);
  const double *x = random_doubles(60);
  const weft_memory memory = weft_space_memory(space);
  const weft_view from =
      weft_batch(to_space(space, x, bytes), WEFT_F64, memory, WEFT_ROW_MAJOR, 3, 4, 5);
  const two_views views = {
      weft_slice(from, 1, 3, -1, -1),
      weft_batch(space_zeros(space, bytes), WEFT_F64, memory, WEFT_COLUMN_MAJOR, 5, 3, 4)};
  assert_ok(rotate_axes(space, weft_upto(3), weft_upto(4), weft_upto(5), views));
  const double *to = from_space(space, views.to.data, bytes);
  for (int n = 0; n < 60; n++) {
    const int i = n / 20, j = n / 5 % 4, k = n % 5;
    assert_true(to[k * 12 + j * 3 + i] == x[i * 20 + (3 - j) * 5 + k]);
  }
}

SPACE_TEST(arithmetic_is_ieee_and_unfused) {
  enum { COUNT = 1000 };
  const double *x = random_doubles(COUNT + 1);
  const formula f = {to_space(space, x, BYTES(double, COUNT + 1)),
                     space_zeros(space, BYTES(double, COUNT) * 5)};
  assert_ok(evaluate_all(space, weft_upto(5), weft_upto(COUNT), f));
  const double *out = from_space(space, f.out, BYTES(double, COUNT) * 5);
  for (int i = 0; i < 5 * COUNT; i++)
    assert_true(out[i] == evaluate(x[i / 5], x[i / 5 + 1], i % 5));
}

SPACE_TEST(bad_ranges_are_refused) {
  const box b = {NULL, {0}, {0}};
  const weft_range huge = weft_upto(INT64_C(1) << 40);
  assert_refused(visit_line(NULL, weft_upto(1), b), "visit_line: space is NULL");
  assert_refused(visit_line(space, weft_upto(-1), b), "visit_line: a range is from 0 to -1");
  assert_refused(visit_plane(space, weft_upto(0), weft_between(5, 2), b), "end before it begins");
  assert_refused(visit_line(space, weft_upto(INT64_MAX), b), "2^60");
  assert_refused(visit_line(space, weft_between(INT64_MIN, 0), b), "2^60");
  assert_refused(visit_plane(space, huge, huge, b), "more than 2^60 indices");
  assert_ok(visit_box(space, huge, huge, weft_upto(0), b));
}

SPACE_TEST(declared_views_are_checked) {
  const weft_range one = weft_upto(1);
  const weft_view good = weft_batch(space_zeros(space, 8), WEFT_F64, weft_space_memory(space),
                                    WEFT_ROW_MAJOR, 1, 1, 1);
  two_views v = {good, good};
  v.to.memory = testing_cuda() ? WEFT_HOST : WEFT_DEVICE;
  assert_refused(rotate_axes(space, one, one, one, v), "rotate_axes: to is in WEFT_");
  v.to = weft_select(good, 0, 0);
  assert_refused(rotate_axes(space, one, one, one, v),
                 "f64 of rank 2, but the kernel declares f64 of rank 3");
  v.to = weft_select(good, 0, 9);
  assert_refused(rotate_axes(space, one, one, one, v), "rotate_axes: to ");
  v.to = good;
  v.from.dtype = WEFT_CF32;
  assert_refused(rotate_axes(space, one, one, one, v), "from is cf32");
  v.from = weft_conj(v.from);
  assert_refused(rotate_axes(space, one, one, one, v), "from is conjugated");
  v.from = good;
  v.from.data = NULL;
  assert_refused(rotate_axes(space, one, one, one, v), "from has NULL data");
}

static void launch_verbosely(void) {
  weft_space *space = open_space("%s,verbose=2", testing_cuda() ? "cuda" : "serial");
  const box b = {space_zeros(space, BYTES(int, 6)), {0}, {1, 2, 3}};
  assert_ok(visit_plane(space, weft_upto(2), weft_upto(3), b));
  release_memory(space);
  weft_space_destroy(space);
}

/* As in a program that was compiled before the library had the space's instruction set. */
static void launch_with_only_a_baseline(weft_space *space) {
  weft_kernel older = *visit_line_weft_kernel();
  for (int variant = WEFT_HOST_BASELINE + 1; variant < WEFT_HOST_VARIANTS; variant++)
    older.host[variant] = NULL;
  const box b = {space_zeros(space, BYTES(int, 9)), {0}, {1, 1, 9}};
  assert_ok(weft_launch_loop(space, &older, &b, (weft_range[]){weft_upto(9)}));
  const int *visits = from_space(space, b.visits, BYTES(int, 9));
  for (int i = 0; i < 9; i++) assert_int_equal(visits[i], 1);
  release_memory(space);
}

TEST(a_kernel_without_a_newer_entry_runs_its_baseline) {
  for_each_space("", launch_with_only_a_baseline);
}

TEST(a_launch_is_logged_on_request) {
  assert_non_null(strstr(captured_stderr(launch_verbosely),
                         "weft: kernel name=visit_plane pattern=for count=6 "));
}

RUN_SPACE_TESTS(cmocka_unit_test(every_index_runs_once),
                cmocka_unit_test(every_index_of_a_box_runs_once),
                cmocka_unit_test(views_are_indexed_by_their_strides),
                cmocka_unit_test(arithmetic_is_ieee_and_unfused),
                cmocka_unit_test(bad_ranges_are_refused),
                cmocka_unit_test(declared_views_are_checked),
                cmocka_unit_test(a_kernel_without_a_newer_entry_runs_its_baseline),
                cmocka_unit_test(a_launch_is_logged_on_request))
