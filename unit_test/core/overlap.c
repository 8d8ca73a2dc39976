/* The overlap search and the check of grouped batches, against marking every byte. */
#include "core/view/overlap.h"

#include "support/testing.h"

enum { ROOM = 8192, TRIALS = 20000 };
static char room[ROOM];
static unsigned char marks[2][ROOM];

static weft_view random_view(void) {
  static const weft_dtype types[] = {WEFT_U8, WEFT_F16, WEFT_F32, WEFT_F64};
  int64_t extents[3], strides[3];
  for (int d = 0; d < 3; d++) {
    extents[d] = random_between(1, 4);
    strides[d] = random_between(-25, 25);
  }
  const weft_dtype dtype = types[random_between(0, 3)];
  return weft_view_wrap(room + ROOM / 2 + random_between(-60, 60), dtype, WEFT_HOST, 3, extents,
                        strides);
}

/* Returns whether any byte was marked twice. */
static bool mark(weft_view v, unsigned char *marked) {
  const int64_t size = (int64_t)weft_dtype_size(v.dtype), origin = (char *)v.data - room;
  bool twice = false;
  memset(marked, 0, ROOM);
  for (int64_t i = 0; i < v.extents[0]; i++) {
    for (int64_t j = 0; j < v.extents[1]; j++) {
      for (int64_t k = 0; k < v.extents[2]; k++) {
        const int64_t at = origin + (i * v.strides[0] + j * v.strides[1] + k * v.strides[2]) * size;
        twice |= marked[at];
        memset(marked + at, 1, (size_t)size);
      }
    }
  }
  return twice;
}

TEST(overlap_is_found_exactly) {
  int selves = 0, pairs = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    const weft_view x = random_view(), y = random_view();
    const bool self = mark(x, marks[0]);
    mark(y, marks[1]);
    unsigned char pair = 0;
    for (int i = 0; i < ROOM; i++) pair |= marks[0][i] & marks[1][i];
    assert_int_equal(weft_find_self_overlap(&x), self ? WEFT_OVERLAPPING : WEFT_DISJOINT);
    assert_int_equal(weft_find_overlap(&x, x.data, &y, y.data),
                     pair ? WEFT_OVERLAPPING : WEFT_DISJOINT);
    selves += self;
    pairs += pair;
  }
  assert_in_range(selves, TRIALS / 20, TRIALS / 20 * 19);
  assert_in_range(pairs, TRIALS / 20, TRIALS / 20 * 19);
}

TEST(parts_of_huge_arrays_are_settled) {
  const weft_view whole =
      weft_view_wrap(room, WEFT_F64, WEFT_HOST, 4, LIST(1 << 24, 999, 1001, 3), NULL);
  const weft_view parts[][2] = {
      {weft_select(whole, 3, 0), weft_select(whole, 3, 2)},
      {weft_slice(whole, 2, 0, 500, 1), weft_slice(whole, 2, 500, 1001, 1)},
      {weft_slice(whole, 0, 0, 1 << 24, 6), weft_slice(whole, 0, 1, 1 << 24, 4)}};
  for (int i = 0; i < COUNT_OF(parts); i++) {
    const weft_view *x = &parts[i][0], *y = &parts[i][1];
    assert_int_equal(weft_find_overlap(x, x->data, y, y->data), WEFT_DISJOINT);
    assert_int_equal(weft_find_overlap(x, x->data, &whole, whole.data), WEFT_OVERLAPPING);
  }
}

/* A grouped batch whose operands are all in one array of floats. */
enum { MOST_GROUPS = 4096, MOST_ENTRIES = 1 << 17, ARRAY_LENGTH = 40 * MOST_ENTRIES };
static float array[ARRAY_LENGTH];
static struct {
  int64_t group_count, entry_count;
  weft_gemm_group groups[MOST_GROUPS];
  weft_scalar ones[MOST_GROUPS];
  const void *a[MOST_ENTRIES], *b[MOST_ENTRIES];
  void *c[MOST_ENTRIES];
} batch;

static weft_view shape_of(weft_dtype dtype, int64_t rows, int64_t columns, const int64_t *strides) {
  return weft_view_wrap(NULL, dtype, WEFT_HOST, 2, LIST(rows, columns), strides);
}

static void add_group(weft_view a, weft_view b, weft_view c) {
  batch.ones[batch.group_count] = weft_real(1);
  batch.groups[batch.group_count++] = (weft_gemm_group){.a = a, .b = b, .c = c};
}

static void add_entry(const void *a, const void *b, void *c) {
  const int64_t e = batch.entry_count++;
  batch.groups[batch.group_count - 1].count++;
  batch.a[e] = a, batch.b[e] = b, batch.c[e] = c;
}

static weft_status run_batch(weft_space *space) {
  return weft_gemm_grouped(space, batch.group_count, batch.groups, batch.ones, batch.a, batch.b,
                           batch.ones, batch.c);
}

/* Who has each float of the array's first CELLS: nobody, an input, or else a C's number from 1. */
enum { CELLS = 1 << 14, NOBODY = 0, INPUT = -1 };
static int owners[CELLS];

/* Returns whether all of the matrix's cells were free or `owner`'s. It takes them if `takes`. */
static bool claim(const weft_view *v, int64_t at, int owner, bool takes) {
  const int64_t parts = (int64_t)(weft_dtype_size(v->dtype) / sizeof(float));
  bool is_free = true;
  for (int64_t i = 0; i < v->extents[0] * v->extents[1] * parts; i++) {
    const int64_t row = i / parts % v->extents[0], column = i / parts / v->extents[0];
    int *cell = &owners[at + (row * v->strides[0] + column * v->strides[1]) * parts + i % parts];
    is_free &= *cell == NOBODY || *cell == owner;
    if (takes) *cell = owner;
  }
  return is_free;
}

/* Puts the matrix where it overlaps nothing, or if it is `careless` anywhere. */
static float *place(const weft_view *v, int owner, int64_t spread, bool careless, bool *overlaps) {
  int64_t at = 0;
  for (int tries = 0; tries < (careless ? 1 : 200); tries++) {
    at = CELLS / 2 + random_between(-spread, spread);
    if (claim(v, at, owner, false)) break;
  }
  *overlaps |= !claim(v, at, owner, true);
  return array + at;
}

static weft_view random_matrix(weft_dtype dtype, int64_t rows, int64_t columns, int64_t pitch) {
  const int64_t step = random_between(0, 2) ? 1 : random_between(2, 3);
  const int64_t far = random_between(0, 3) ? pitch : pitch + random_between(1, 9);
  const int64_t strides[] = {random_between(0, 3) ? step : -step,
                             random_between(0, 3) ? far : -far};
  if (random_between(0, 7) == 0) return shape_of(dtype, rows, columns, NULL);
  return rows > 4 || random_between(0, 1)
             ? shape_of(dtype, rows, columns, strides)
             : shape_of(dtype, rows, columns, LIST(strides[1], strides[0]));
}

/* The matrices are packed among each other, and one of them is put down without looking. Every
   fourth batch has dense Cs in order, which are not sorted. */
static bool make_random_batch(bool in_order) {
  const int64_t pitch = random_between(120, 160), spread = random_between(2000, 4000);
  int64_t until_careless = random_between(0, 120), next_in_order = CELLS / 2 - spread;
  bool overlaps = false;
  memset(owners, NOBODY, sizeof owners);
  batch.group_count = batch.entry_count = 0;
  for (int64_t groups = random_between(1, 6); groups > 0; groups--) {
    const weft_dtype dtype = random_between(0, 3) ? WEFT_F32 : WEFT_CF32;
    const int64_t m = random_between(0, 7) ? random_between(1, 4) : random_between(30, 40);
    const int64_t n = random_between(1, 4), k = random_between(1, 3);
    const weft_view a = random_matrix(dtype, m, k, pitch), b = random_matrix(dtype, k, n, pitch);
    const weft_view c = in_order ? shape_of(dtype, m, n, NULL) : random_matrix(dtype, m, n, pitch);
    add_group(a, b, c);
    for (int64_t i = 0, count = random_between(1, m > 4 ? 2 : 16); i < count; i++) {
      const int owner = (int)batch.entry_count + 1;
      float *own = i > 0 && random_between(0, 7) == 0 ? batch.c[batch.entry_count - 1] : NULL;
      if (!own && in_order) {
        while (!claim(&c, next_in_order, owner, false)) next_in_order++;
        claim(&c, next_in_order, owner, true);
        own = array + next_in_order;
        next_in_order += 2 * m * n + random_between(0, 20);
      }
      if (!own) own = place(&c, owner, spread, until_careless-- == 0, &overlaps);
      const float *first = place(&a, INPUT, spread, until_careless-- == 0, &overlaps);
      add_entry(first, place(&b, INPUT, spread, until_careless-- == 0, &overlaps), own);
    }
  }
  return overlaps;
}

TEST(a_grouped_batch_is_refused_exactly_when_a_c_shares_memory) {
  enum { BATCHES = 3000 };
  weft_space *space = open_space("serial");
  int refused = 0;
  for (int trial = 0; trial < BATCHES; trial++) {
    const bool overlaps = make_random_batch(trial % 4 == 0);
    assert_int_equal(run_batch(space), overlaps ? WEFT_ERROR_ARGUMENT : WEFT_OK);
    refused += overlaps;
  }
  assert_in_range(refused, BATCHES / 20, BATCHES / 2);
  weft_space_destroy(space);
}

/* Entry i of group g has its C at first + (i * groups + g) * step. A has C's strides, and lies
   `to_a` from it; or if that is 0, apart from all the Cs. */
typedef struct {
  int64_t groups, rows, columns, strides[2], first, step, to_a;
} layout;

static void add_layout(const layout *how, int64_t count) {
  static const float ones[16] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
  for (int64_t g = 0; g < how->groups; g++) {
    const int64_t m = how->rows - g % 2, n = how->columns - g % 3;
    add_group(shape_of(WEFT_F32, m, 4, how->to_a ? how->strides : NULL),
              shape_of(WEFT_F32, 4, n, NULL), shape_of(WEFT_F32, m, n, how->strides));
    for (int64_t i = 0, each = count / how->groups; i < each; i++) {
      const int64_t shuffled = g % 2 || how->step < 0 ? i * 40503 % each : i;
      float *c = array + how->first + (shuffled * how->groups + g) * how->step;
      add_entry(how->to_a ? c + how->to_a : ones, ones, c);
    }
  }
}

/* Trying every pair in these batches would take longer than the test's time limit. */
TEST(interleaved_batches_are_checked_without_trying_every_pair) {
  const int64_t n = MOST_ENTRIES;
  const layout layouts[] = {
      {1, 4, 4, {2, 8 * n}, 0, 8, 0},              /* the real parts of a tall matrix */
      {1, 4, 4, {2, 8 * n}, 1, 8, -1},             /* its imaginary parts, from the real ones */
      {1, 4, 4, {2, 8 * n + 1}, 0, 8, 0},          /* an odd pitch */
      {1, 2, 4, {2, 4 * n + 1}, 0, 4, 0},          /* another */
      {1, 4, 4, {n, 4 * n + 1}, 0, 1, 0},          /* an interleaved batch with padding */
      {1, 4, 4, {8 * n + 1, 2 * n}, 0, 2, 1},      /* by rows, with the As between the Cs */
      {1, 4, 4, {-2, -8 * n}, 32 * n - 1, -8, -1}, /* backwards, and shuffled */
      {4096, 4, 4, {2, 8 * n + 3}, 0, 8, 1},       /* mixed sizes */
      {1, 4, 1, {1, 8 * n}, 4 * n, 4, -4 * n}};    /* dense Cs, in order, in a gap of every A */
  weft_space *space = open_space("serial");
  for (int i = 0; i < COUNT_OF(layouts); i++) {
    batch.group_count = batch.entry_count = 0;
    add_layout(&layouts[i], n);
    assert_ok(run_batch(space));
    batch.a[n - 1] = batch.c[n / 2];
    assert_refused(run_batch(space), "overlaps a[131071]");
  }

  /* Two arrays with different pitches, in the even and the odd floats of the same memory. */
  batch.group_count = batch.entry_count = 0;
  add_layout(&(layout){1, 4, 4, {2, 4 * n}, 0, 8, 0}, n / 2);
  add_layout(&(layout){1, 4, 4, {2, 6 * n + 2}, 1, 8, 0}, n / 2);
  assert_ok(run_batch(space));
  batch.c[n - 1] = (float *)batch.c[n - 1] - 1;
  assert_refused(run_batch(space), "without being exactly the same matrix");
  weft_space_destroy(space);
}

/* Each C is two floats, of which the second is in a place of its own above all the first ones. */
TEST(thousands_of_different_strides_in_one_array_are_too_irregular) {
  static const float one = 1;
  weft_space *space = open_space("serial");
  batch.group_count = batch.entry_count = 0;
  for (int64_t g = 0; g < MOST_GROUPS; g++) {
    add_group(shape_of(WEFT_F32, 2, 1, LIST(0, 0)), shape_of(WEFT_F32, 1, 1, NULL),
              shape_of(WEFT_F32, 2, 1, LIST(MOST_GROUPS + g, 0)));
    add_entry(&one, &one, array + g);
  }
  assert_refused(run_batch(space), "too irregular to tell");
  batch.group_count = 1000;
  assert_ok(run_batch(space));
  weft_space_destroy(space);
}

RUN_TESTS(cmocka_unit_test(overlap_is_found_exactly),
          cmocka_unit_test(parts_of_huge_arrays_are_settled),
          cmocka_unit_test(a_grouped_batch_is_refused_exactly_when_a_c_shares_memory),
          cmocka_unit_test(interleaved_batches_are_checked_without_trying_every_pair),
          cmocka_unit_test(thousands_of_different_strides_in_one_array_are_too_irregular))
