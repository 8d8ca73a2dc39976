/* The ways to make a sparsity, its size, and its diagonal. */
#include <malloc.h>
#include <math.h>

#include "support/patterns.h"
#include "support/spaces.h"

static const layout dense = {.speed = {0}};

/* The sparsity multiplies as the pattern does, in the pattern's order. It is destroyed. */
static void assert_is_pattern(weft_space *space, weft_sparsity *sparsity, const pattern *p) {
  const weft_view a = make_operand(SLOT_A, WEFT_F32, 3, LIST(p->a_count, 2, 3), &dense),
                  b = make_operand(SLOT_B, WEFT_F32, 3, LIST(p->b_count, 3, 2), &dense),
                  c = make_operand(SLOT_C, WEFT_F32, 3, LIST(p->rows, 2, 2), &dense);
  fill_fractions(a), fill_fractions(b);
  weft_space *host = open_space("serial,reproducible=1");
  number *expected = product_side_by_side(host, p, (number){1, 0}, a, b, (number){0, 0}, c);
  weft_space_destroy(host);
  assert_done(space, weft_gemm_indexed(space, sparsity, weft_real(1), a, b, weft_real(0), c));
  assert_bits(c, expected, "c");
  weft_sparsity_destroy(sparsity);
}

/* A list with `base` added, of either type and any stride, in the host's memory or the space's. */
static weft_view any_list(weft_space *space, const int32_t *indices, int64_t count, int base) {
  const int64_t size = random_between(0, 1) ? 4 : 8, stride = random_between(1, 2);
  const bool is_backwards = random_between(0, 1), is_on_host = random_between(0, 1);
  char *data = host_zeros(count * stride * size + 1);
  for (int64_t i = 0; i < count; i++) {
    memcpy(data + (is_backwards ? count - 1 - i : i) * stride * size, &(int64_t){indices[i] + base},
           (size_t)size);
  }
  const weft_view v =
      weft_view_wrap(is_on_host ? data : to_space(space, data, count * stride * size + 1),
                     size == 4 ? WEFT_I32 : WEFT_I64,
                     is_on_host ? WEFT_HOST : weft_space_memory(space), 1, &count, &stride);
  return is_backwards && count > 0 ? weft_slice(v, 0, count - 1, -1, -1) : v;
}

static void check_lists(weft_space *space) {
  for (int i = 0; i < 12; i++) {
    const pattern *p = random_pattern(random_between(1, 9), 0, 6, i % 3 == 0);
    const int64_t entries = p->starts[p->rows];
    const int base = i % 2;
    weft_sparsity *sparsity = NULL;
    assert_ok(weft_sparsity_create_based(
        space, base, any_list(space, p->starts, p->rows + 1, base),
        p->has_a_index ? any_list(space, p->a, entries, base) : weft_none(),
        any_list(space, p->b, entries, base), &sparsity));
    release_memory(space);
    assert_is_pattern(space, sparsity, p);
  }
}

TEST(indices_may_have_either_type_any_stride_and_either_base_and_are_copied) {
  for_each_space("reproducible=1", check_lists);
}

static void check_later_rows(weft_space *space) {
  for (int has_a_index = 0; has_a_index < 2; has_a_index++) {
    pattern *p = random_pattern(6, 1, 4, has_a_index);
    const int64_t entries = p->starts[6];
    p->b[0] = p->b[entries - 1] = -1;
    weft_sparsity *sparsity = NULL, *transposed = NULL, *twice = NULL;
    for (int32_t e = p->starts[2]; e < p->starts[5]; e++) p->b[e] = 0; /* so that it is sorted */
    assert_ok(weft_sparsity_create(space, i32_list(p->starts + 2, 4),
                                   has_a_index ? i32_list(p->a, entries) : weft_none(),
                                   i32_list(p->b, entries), &sparsity));
    assert_ok(weft_sparsity_create_transposed(space, sparsity, 1, &transposed));
    assert_ok(weft_sparsity_create_transposed(space, transposed, 3, &twice));
    weft_sparsity_destroy(transposed);
    p->rows = 3;
    memmove(p->starts, p->starts + 2, 4 * sizeof *p->starts);
    assert_is_pattern(space, sparsity, p);
    assert_is_pattern(space, twice, p);
    p->starts[0] = 0;
  }
}

TEST(a_slice_of_the_starts_takes_some_rows_and_reads_no_other_index) {
  for_each_space("reproducible=1", check_later_rows);
}

static void check_pairs(weft_space *space) {
  for (int i = 0; i < 8; i++) {
    pattern *p = random_pattern(7, 0, 5, false);
    const int32_t entries = p->starts[p->rows];
    int32_t rows[64], columns[64], next[7];
    memcpy(next, p->starts, sizeof next);
    /* The rows are shuffled together, unless they are to stay sorted. Each keeps its own order. */
    for (int32_t e = 0; e < entries; e++) {
      int32_t row = i < 2 ? 0 : (int32_t)random_between(0, 6);
      while (next[row] == p->starts[row + 1]) row = (row + 1) % 7;
      rows[e] = row, columns[e] = p->b[next[row]], p->a[next[row]++] = e;
    }
    weft_sparsity *sparsity = NULL;
    assert_ok(weft_sparsity_create_from_pairs(space, i % 2, 7,
                                              any_list(space, rows, entries, i % 2),
                                              any_list(space, columns, entries, i % 2), &sparsity));
    assert_is_pattern(space, sparsity, p);
  }
}

TEST(pairs_may_be_in_any_order_and_each_row_sums_in_theirs) {
  for_each_space("reproducible=1", check_pairs);
}

TEST(a_sparsity_outlives_its_space_and_serves_another) {
  const char *name = testing_cuda() ? "cuda,device_id=0" : "host";
  weft_space *first = open_space("%s", name), *second = open_space("%s,reproducible=1", name);
  const pattern *p = random_pattern(5, 1, 4, true);
  weft_sparsity *sparsity = sparsity_of(first, p);
  weft_space_destroy(first);
  assert_is_pattern(second, sparsity, p);
  weft_space_destroy(second);
}

static void check_diagonal(weft_space *space, type_set types) {
  for (int i = 0; i < 6; i++) {
    pattern *p = random_pattern(6, 0, 5, i % 2);
    for (int32_t e = 0; e < p->starts[6]; e++) p->b[e] = (int32_t)random_between(0, 4);
    const int64_t m = random_between(1, i ? 4 : 20), k = random_between(1, i ? 4 : 20);
    const layout how[] = {random_layout(3), random_layout(3)};
    const weft_view blocks = make_operand(SLOT_A, types.a, 3, LIST(p->a_count, m, k), &how[0]),
                    out = make_operand(SLOT_C, types.c, 3, LIST(6, m, k), &how[1]);
    number *given = read_values(blocks), *expected = calloc((size_t)(6 * m * k), sizeof *expected);
    for (int64_t row = 0; row < 6; row++) {
      for (int64_t at = p->starts[row] * m * k; at < p->starts[row + 1] * m * k; at++) {
        const int64_t e = at / (m * k), inside = at % (m * k);
        if (p->b[e] != row) continue;
        expected[row * m * k + inside].re += given[p->a[e] * m * k + inside].re;
        expected[row * m * k + inside].im += given[p->a[e] * m * k + inside].im;
      }
    }
    free(given);
    weft_sparsity *sparsity = sparsity_of(space, p);
    assert_done(space, weft_diagonal_blocks(space, sparsity, blocks, out));
    assert_values(out, expected, "out");
    assert_true(gaps_are_untouched(SLOT_C, out));
    weft_sparsity_destroy(sparsity);
  }
}

TEST(diagonal_blocks_are_copied_added_if_repeated_and_zero_if_absent) {
  for_each_type_set("", BLAS_TYPES | HALF_TYPES | INTEGER_TYPES, check_diagonal);
}

static void check_diagonal_rounding(weft_space *space) {
  const weft_view blocks = make_operand(SLOT_A, WEFT_F32, 3, LIST(5, 1, 1), &dense),
                  out = make_operand(SLOT_C, WEFT_F32, 3, LIST(2, 1, 1), &dense);
  write_values(blocks, (number[]){{1, 0}, {0x1p-24, 0}, {0x1p-24, 0}, {NAN, 0}, {1 + 0x1p-20, 0}});
  weft_sparsity *sparsity = NULL;
  assert_ok(weft_sparsity_create(space, I32_LIST(0, 3, 5), weft_none(), I32_LIST(0, 0, 0, 0, 1),
                                 &sparsity));
  assert_done(space, weft_diagonal_blocks(space, sparsity, blocks, out));
  assert_true(((float *)out.data)[0] == 1 && ((float *)out.data)[1] == 1 + 0x1p-20F);
  weft_sparsity_destroy(sparsity);
}

TEST(the_diagonal_is_summed_in_its_own_type_whatever_the_policy) {
  for_each_blas_space("precision=bf16", check_diagonal_rounding);
}

static int64_t heap_bytes(void) {
  const struct mallinfo2 heap = mallinfo2();
  return (int64_t)(heap.uordblks + heap.hblkhd);
}

/* A set-up that took more than linear time would not finish: the pairs come in the worst order for
   an insertion, and one row has half of them. */
TEST(ten_million_blocks_take_under_16_bytes_each) {
  enum { BLOCKS = 10000000, ROWS = 1000000 };
  if (getenv("TEST_IS_SLOW")) skip();
  weft_space *space = open_space(testing_cuda() ? "cuda,device_id=0" : "host");
  int32_t *rows = host_zeros(BYTES(int32_t, BLOCKS)), *columns = host_zeros(BYTES(int32_t, BLOCKS));
  for (int32_t e = 0; e < BLOCKS; e++)
    rows[e] = e % 2 ? 0 : ROWS - 1 - e / 10, columns[e] = (BLOCKS - e) % ROWS;
  weft_sparsity *sparsity = NULL, *transposed = NULL;
  const int64_t before = heap_bytes();
  assert_ok(weft_sparsity_create_from_pairs(space, 0, ROWS, i32_list(rows, BLOCKS),
                                            i32_list(columns, BLOCKS), &sparsity));
  assert_true(heap_bytes() - before < INT64_C(16) * BLOCKS);
  assert_ok(weft_sparsity_create_transposed(space, sparsity, ROWS, &transposed));
  weft_sparsity_info info;
  assert_ok(weft_sparsity_describe(sparsity, &info));
  assert_true(info.rows == ROWS && info.entries == BLOCKS && info.longest_row == BLOCKS / 2 + 5);
  assert_true(info.a_count == BLOCKS && info.b_count == ROWS);
  assert_in_range(info.bytes, INT64_C(8) * BLOCKS, INT64_C(9) * BLOCKS);

  const weft_memory memory = weft_space_memory(space);
  const weft_view one = weft_vector(to_space(space, &(float){1}, 4), WEFT_F32, memory, 1);
  const weft_view y = weft_vector(space_zeros(space, BYTES(float, ROWS)), WEFT_F32, memory, ROWS);
  assert_ok(weft_spmv(space, transposed, weft_real(1), weft_broadcast(one, 3, LIST(BLOCKS, 1, 1)),
                      weft_broadcast(one, 1, LIST(ROWS)), weft_real(0), y));
  const float *counts = from_space(space, y.data, BYTES(float, ROWS));
  for (int i = 0; i < ROWS; i++) assert_true(counts[i] == 10);
  weft_sparsity_destroy(sparsity), weft_sparsity_destroy(transposed);
  release_memory(space);
  weft_space_destroy(space);
}

RUN_SPACE_TESTS(
    cmocka_unit_test(indices_may_have_either_type_any_stride_and_either_base_and_are_copied),
    cmocka_unit_test(a_slice_of_the_starts_takes_some_rows_and_reads_no_other_index),
    cmocka_unit_test(pairs_may_be_in_any_order_and_each_row_sums_in_theirs),
    cmocka_unit_test(a_sparsity_outlives_its_space_and_serves_another),
    cmocka_unit_test(diagonal_blocks_are_copied_added_if_repeated_and_zero_if_absent),
    cmocka_unit_test(the_diagonal_is_summed_in_its_own_type_whatever_the_policy),
    cmocka_unit_test(ten_million_blocks_take_under_16_bytes_each))
