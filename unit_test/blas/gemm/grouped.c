/* Pointer-array and grouped batches, against the serial loop that defines them. */
#include "support/oracle.h"
#include "support/pinning.h"

enum { MOST_GROUPS = 12, MOST_ENTRIES = 600, ARENA_BYTES = 8 << 20 };

typedef struct {
  int64_t group_count, entry_count;
  weft_gemm_group groups[MOST_GROUPS];
  weft_scalar alpha[MOST_GROUPS], beta[MOST_GROUPS];
  const void *a[MOST_ENTRIES], *b[MOST_ENTRIES];
  void *c[MOST_ENTRIES];
} batch;

/* Every operand lives in the arena, so that one comparison covers them and all their gaps. */
static _Alignas(4096) char arena[ARENA_BYTES], before[ARENA_BYTES], expected[ARENA_BYTES];
static size_t arena_used;

static weft_view with_data(weft_view v, const void *data) {
  v.data = (void *)data;
  return v;
}

/* Room for a matrix like v, filled with small integers. */
static void *place_matrix(weft_view v) {
  const int64_t size = (int64_t)weft_dtype_size(v.dtype);
  int64_t low = 0, high = 1;
  for (int d = 0; d < 2; d++) {
    const int64_t reach = v.extents[d] > 0 ? (v.extents[d] - 1) * v.strides[d] : 0;
    *(reach < 0 ? &low : &high) += reach;
  }
  arena_used += -arena_used % (size_t)size;
  void *data = arena + arena_used - low * size;
  arena_used += (size_t)((high - low) * size);
  assert_true(arena_used <= ARENA_BYTES);
  number *values =
      read_values(make_operand(SLOT_A, v.dtype, 2, v.extents, &(layout){.speed = {0}}));
  write_values(with_data(v, data), values);
  free(values);
  return data;
}

static weft_view random_shape(weft_dtype dtype, int64_t rows, int64_t columns) {
  const layout how = random_layout(2);
  return with_data(make_operand(SLOT_A, dtype, 2, LIST(rows, columns), &how), NULL);
}

/* `c_pool` entries of the group get a C of their own, and the rest share those. */
static void add_group(batch *x, weft_view a, weft_view b, weft_view c, int64_t count,
                      int64_t c_pool) {
  const int64_t g = x->group_count++, first = x->entry_count;
  x->groups[g] = (weft_gemm_group){.count = count, .a = a, .b = b, .c = c};
  x->alpha[g] = weft_complex((double)random_between(-2, 2), is_complex(c.dtype) ? 1 : 0);
  x->beta[g] = weft_real((double)random_between(c_pool < count ? -1 : -3, 1));
  for (int64_t i = 0; i < count; i++) {
    const int64_t e = x->entry_count++;
    x->a[e] = place_matrix(a);
    x->b[e] = place_matrix(b);
    x->c[e] = i < c_pool ? place_matrix(c) : x->c[first + random_between(0, c_pool - 1)];
  }
}

static void start_batch(batch *x) {
  static bool is_pinned;
  if (!is_pinned) pin(arena, ARENA_BYTES);
  is_pinned = true;
  x->group_count = x->entry_count = 0;
  arena_used = 0;
}

static void predict(const batch *x) {
  memcpy(before, arena, arena_used);
  for (int64_t g = 0, e = 0; g < x->group_count; g++) {
    const weft_gemm_group *group = &x->groups[g];
    for (int64_t i = 0; i < group->count; i++, e++) {
      const weft_view c = with_data(group->c, x->c[e]);
      number *values =
          expected_product((number){x->alpha[g].re, x->alpha[g].im}, with_data(group->a, x->a[e]),
                           with_data(group->b, x->b[e]), (number){x->beta[g].re, 0}, c);
      write_values(c, values);
      free(values);
    }
  }
  memcpy(expected, arena, arena_used);
  memcpy(arena, before, arena_used);
}

/* Compared as 4-byte words, with a zero's sign ignored. */
static void assert_as_predicted(void) {
  for (size_t at = 0; at < arena_used; at += 4) {
    uint32_t got, wanted;
    memcpy(&got, arena + at, 4);
    memcpy(&wanted, expected + at, 4);
    if (got != wanted && (got | wanted) != 0x80000000U) FAIL("the arena differs at byte %zu", at);
  }
}

static weft_status run(weft_space *space, const batch *x) {
  return weft_gemm_grouped(space, x->group_count, x->groups, x->alpha, x->a, x->b, x->beta, x->c);
}

static void check_plain_and_planned(weft_space *space, const batch *x) {
  predict(x);
  assert_done(space, run(space, x));
  assert_as_predicted();
  memcpy(arena, before, arena_used);
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create_grouped(space, x->group_count, x->groups, &plan));
  assert_done(space, weft_gemm_plan_run_grouped(plan, x->alpha, x->a, x->b, x->beta, x->c));
  weft_gemm_plan_destroy(plan);
  assert_as_predicted();
}

static void add_random_group(batch *x, weft_dtype dtype, batch_size size, int64_t c_pool) {
  const weft_view a = random_shape(dtype, size.m, size.k), b = random_shape(dtype, size.k, size.n);
  add_group(x, a, b, random_shape(dtype, size.m, size.n), size.count, c_pool);
}

static void check_mixed(weft_space *space, weft_dtype dtype) {
  static batch x;
  for (int trial = 0; trial < 16; trial++) {
    start_batch(&x);
    const int least = trial % 2; /* every other trial has empty matrices and groups */
    for (int64_t g = random_between(1, MOST_GROUPS); g > 0; g--) {
      batch_size size = {.count = random_between(least, 12)};
      size.m = random_between(least, 14), size.n = random_between(least, 14);
      size.k = random_between(0, 14);
      const weft_dtype type =
          trial % 4 == 3 ? (weft_dtype)random_between(WEFT_F32, WEFT_CF64) : dtype;
      add_random_group(&x, type, size, trial % 3 ? size.count : 2);
    }
    check_plain_and_planned(space, &x);
  }
}

TEST(groups_of_mixed_shapes_and_types_are_right) { for_each_target("", check_mixed); }

static void check_lopsided(weft_space *space, weft_dtype dtype) {
  static batch x;
  start_batch(&x); /* one matrix with nearly all the work, which the threads must share */
  add_random_group(&x, dtype, (batch_size){5, 3, 3, 3}, 5);
  add_random_group(&x, dtype, (batch_size){1, 20, 30, 270}, 1);
  add_random_group(&x, dtype, (batch_size){5, 2, 4, 3}, 5);
  check_plain_and_planned(space, &x);

  start_batch(&x); /* and one that is a single column */
  add_random_group(&x, dtype, (batch_size){2, 301, 1, 20}, 1);
  check_plain_and_planned(space, &x);

  start_batch(&x); /* every entry of three groups, with different k, into one C */
  const weft_view c = random_shape(dtype, 16, 17);
  for (int k = 20; k < 23; k++) {
    const weft_view a = random_shape(dtype, 16, k);
    add_group(&x, a, random_shape(dtype, k, 17), c, 4, 1);
  }
  for (int e = 0; e < x.entry_count; e++) x.c[e] = x.c[0];
  check_plain_and_planned(space, &x);
}

TEST(one_costly_chain_is_right_when_threads_share_it) { for_each_target("", check_lopsided); }

static void check_shuffled(weft_space *space, weft_dtype dtype) {
  static batch x;
  start_batch(&x);
  add_random_group(&x, dtype, (batch_size){MOST_ENTRIES, 3, 2, 4}, 90);
  x.beta[0] = weft_real(-1); /* so the order within a chain matters */
  predict(&x);
  assert_done(space, weft_gemm_pointers(space, x.groups, x.alpha[0], x.a, x.b, x.beta[0], x.c));
  assert_as_predicted();
}

TEST(entries_that_share_a_c_run_in_the_callers_order) {
  for_each_target("gemm_prefetch=1", check_shuffled);
}

/* Long evenly spaced runs, broken by a stray pointer, a shared A and a repeated C. */
static void check_runs(weft_space *space, weft_dtype dtype) {
  static batch x;
  static const batch_size sizes[] = {{70, 2, 2, 2}, {70, 3, 4, 5}, {70, 11, 7, 6}};
  for (int trial = 0; trial < 2 * COUNT_OF(sizes); trial++) {
    const batch_size size = sizes[trial / 2];
    const weft_layout order = trial % 2 ? WEFT_ROW_MAJOR : WEFT_COLUMN_MAJOR;
    const weft_view a = weft_matrix(NULL, dtype, operand_memory(), order, size.m, size.k);
    const weft_view b =
        weft_matrix(NULL, dtype, operand_memory(), WEFT_COLUMN_MAJOR, size.k, size.n);
    const weft_view c =
        weft_matrix(NULL, dtype, operand_memory(), WEFT_COLUMN_MAJOR, size.m, size.n);
    start_batch(&x);
    add_group(&x, a, b, c, size.count, size.count);
    for (int e = 0; e < size.count; e++) x.a[e] = place_matrix(a);
    for (int e = 0; e < size.count; e++) x.b[e] = place_matrix(b);
    for (int e = 0; e < size.count; e++) x.c[e] = place_matrix(c);
    x.b[40] = x.b[3];
    for (int e = 44; e < 56; e++) x.a[e] = x.a[0];
    x.c[58] = x.c[57];
    if (trial % 3) x.alpha[0] = weft_real(1), x.beta[0] = weft_real(trial % 3 - 1);
    check_plain_and_planned(space, &x);
  }
}

TEST(evenly_spaced_entries_are_right_around_every_break) { for_each_target("", check_runs); }

/* Blocks of one array, placed at random. The call must be refused exactly when brute force finds a
   C that shares an element with anything but itself. */
TEST(overlap_among_blocks_of_one_array_is_found_exactly) {
  enum { SIDE = 24, GROUPS = 2, EACH = 2, ENTRIES = GROUPS * EACH };
  weft_space *space = open_space("serial");
  int refused = 0;
  for (int trial = 0; trial < 3000; trial++) {
    static batch x;
    double *array = memset(arena, 0, sizeof(double[SIDE][SIDE]));
    const weft_view whole = weft_matrix(array, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, SIDE, SIDE);
    int owner[SIDE * SIDE] = {0}; /* -1 for an input; else which C */
    bool overlaps = false;
    x.group_count = GROUPS;
    for (int e = 0; e < ENTRIES; e++) {
      weft_gemm_group *group = &x.groups[e / EACH];
      if (e % EACH == 0) {
        const int64_t side = 2 + e / EACH, step = random_between(1, 2);
        const weft_view block =
            weft_slice(weft_slice(whole, 0, 0, side, 1), 1, 0, side * step, step);
        *group = (weft_gemm_group){.count = EACH, .a = block, .b = block, .c = block};
        x.alpha[e / EACH] = x.beta[e / EACH] = weft_real(1);
      }
      for (int o = 0; o < 3; o++) {
        const int64_t row = random_between(0, SIDE - 3),
                      at = row * SIDE + random_between(0, SIDE - 6);
        const int name = o < 2 ? -1 : 1 + (int)at * GROUPS + e / EACH;
        *(o == 0 ? &x.a[e] : o == 1 ? &x.b[e] : (const void **)&x.c[e]) = array + at;
        for (int64_t i = 0, side = group->c.extents[0]; i < side * side; i++) {
          int *cell = &owner[at + i / side * SIDE + i % side * group->c.strides[1]];
          overlaps |= *cell != 0 && *cell != name;
          *cell = name;
        }
      }
    }
    assert_int_equal(run(space, &x), overlaps ? WEFT_ERROR_ARGUMENT : WEFT_OK);
    refused += overlaps;
  }
  assert_in_range(refused, 300, 2700);
  weft_space_destroy(space);
}

static void assert_refused_whole(weft_space *space, const batch *x, const char *text) {
  memcpy(before, arena, arena_used);
  assert_refused(run(space, x), text);
  assert_ok(weft_fence(space));
  assert_memory_equal(arena, before, arena_used);
}

TEST(a_bad_last_entry_stops_the_whole_batch) {
  static batch good, x;
  weft_space *space = open_space(testing_cuda() ? "cuda" : "host");
  const weft_view square = weft_matrix(NULL, WEFT_F64, operand_memory(), WEFT_ROW_MAJOR, 3, 3);
  start_batch(&good);
  add_group(&good, square, square, square, 3, 3);
  add_group(&good, square, square, square, 2, 2);

  x = good, x.b[4] = NULL;
  assert_refused_whole(space, &x, "b[4] is NULL");
  x = good, x.a[4] = x.c[1];
  assert_refused_whole(space, &x, "c[1] overlaps a[4]");
  x = good, x.c[4] = (double *)x.c[3] - 1;
  assert_refused_whole(space, &x, "without being exactly the same matrix");
  x = good, x.c[3] = x.c[2], x.groups[1].c = weft_transpose(square);
  assert_refused_whole(space, &x, "without being exactly the same matrix");
  x = good, x.beta[1] = weft_scalar_at(weft_vector(x.c[0], WEFT_F64, WEFT_HOST, 1));
  assert_refused_whole(space, &x, "c[0] overlaps beta[1]");
  x = good, x.alpha[1] = weft_complex(1, 1);
  assert_refused_whole(
      space, &x, "alpha is complex, but the operands are f64; give a real scalar (in group 1)");
  x = good, x.groups[0].reserved[2] = 1;
  assert_refused_whole(space, &x, "reserved is not zero");
  x = good, x.groups[1].count = -1;
  assert_refused_whole(space, &x, "count is -1");
  x = good, x.groups[1].count = INT64_MAX;
  assert_refused_whole(space, &x, "2^60");
  x = good, x.groups[1].a = weft_slice(square, 1, 0, 2, 1);
  assert_refused_whole(space, &x, "a is 3 x 2");
  x = good, x.groups[1].c = weft_reshape(square, 3, LIST(1, 3, 3));
  assert_refused_whole(space, &x, "single matrices");
  x = good, x.group_count = -2;
  assert_refused_whole(space, &x, "group_count is -2");

  assert_refused(weft_gemm_grouped(space, 2, x.groups, x.alpha, x.a, x.b, x.beta, NULL),
                 "c is NULL");
  assert_refused(weft_gemm_grouped(space, 2, NULL, x.alpha, x.a, x.b, x.beta, x.c),
                 "groups is NULL");
  assert_done(space, weft_gemm_grouped(space, 0, NULL, NULL, NULL, NULL, NULL, NULL));
  weft_space_destroy(space);
}

RUN_SPACE_TESTS(cmocka_unit_test(groups_of_mixed_shapes_and_types_are_right),
                cmocka_unit_test(one_costly_chain_is_right_when_threads_share_it),
                cmocka_unit_test(entries_that_share_a_c_run_in_the_callers_order),
                cmocka_unit_test(evenly_spaced_entries_are_right_around_every_break),
                cmocka_unit_test(overlap_among_blocks_of_one_array_is_found_exactly),
                cmocka_unit_test(a_bad_last_entry_stops_the_whole_batch))
