/* The overlap search, against marking every byte. */
#include "core/overlap.h"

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

RUN_TESTS(cmocka_unit_test(overlap_is_found_exactly),
          cmocka_unit_test(parts_of_huge_arrays_are_settled))
