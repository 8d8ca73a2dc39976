/* Block-sparse products give the exact answer on small integers, in every type, layout and form. */
#include <math.h>
#include <stdio.h>

#include "support/patterns.h"

enum { ALL_TYPES = BLAS_TYPES | HALF_TYPES | INTEGER_TYPES };

static const layout dense = {.speed = {0}};

static weft_scalar scalar(number x) { return weft_complex(x.re, x.im); }

static number random_scalar(weft_dtype dtype) {
  const double re = (double)random_between(-1, 2);
  return (number){re, is_complex(dtype) ? (double)random_between(-1, 1) : 0};
}

static weft_view operand(int slot, weft_dtype dtype, int64_t count, int64_t rows, int64_t columns) {
  const layout how = random_layout(3);
  return make_operand(slot, dtype, 3, LIST(count, rows, columns), &how);
}

static void check_indexed(weft_space *space, type_set types, const pattern *p, int64_t m, int64_t n,
                          int64_t k) {
  const weft_view a = operand(SLOT_A, types.a, p->a_count, m, k),
                  b = operand(SLOT_B, types.b, p->b_count, k, n),
                  c = operand(SLOT_C, types.c, p->rows, m, n);
  const number alpha = random_scalar(types.c), beta = random_scalar(types.c);
  number *expected = exact_indexed_product(p, alpha, a, b, beta, c);
  if (beta.re == 0 && beta.im == 0) fill_values(c, (number){NAN, NAN});
  if (alpha.re == 0 && alpha.im == 0) fill_values(a, (number){NAN, NAN});
  weft_sparsity *sparsity = sparsity_of(space, p);
  assert_done(space, weft_gemm_indexed(space, sparsity, scalar(alpha), a, b, scalar(beta), c));
  weft_sparsity_destroy(sparsity);
  char what[400];
  snprintf(what, sizeof what, "%s %dx%dx%d on %s", weft_dtype_name(types.a), (int)m, (int)n, (int)k,
           weft_space_settings(space));
  assert_values(c, expected, what);
  assert_true(element_count(c) == 0 || gaps_are_untouched(SLOT_C, c));
}

static void check_random_products(weft_space *space, type_set types) {
  for (int i = 0; i < 24; i++) {
    const int64_t side = i % 4 ? 6 : 20, m = random_between(1, side), n = random_between(1, side);
    check_indexed(space, types, random_pattern(random_between(1, 9), i % 3 > 0, 5, i % 2), m,
                  i % 5 ? n : 1, random_between(1, side));
  }
}

TEST(any_blocks_in_any_layout_give_the_exact_product) {
  for_each_type_set("", ALL_TYPES, check_random_products);
  if (!testing_cuda()) for_each_type_set("gemm_generate=1", ALL_TYPES, check_random_products);
  if (has_tensor_cores())
    for_each_type_set("math=tensor", ALL_TYPES & ~SINGLE_TYPES, check_random_products);
}

/* Wider than a tile or a thread block, deeper than a cut, empty, and many. */
static void check_edges(weft_space *space, type_set types) {
  const int64_t sizes[][5] = {{2, 2, 150, 35, 2}, {1, 2, 3, 140, 3}, {2, 2, 300, 1, 2},
                              {2, 3, 2, 3, 300},  {2, 1, 1, 1, 700}, {300, 2, 1, 1, 1},
                              {3, 2, 0, 2, 2},    {3, 2, 2, 0, 2},   {3, 2, 2, 2, 0},
                              {0, 2, 2, 2, 2}};
  for (int i = 0; i < COUNT_OF(sizes); i++) {
    const int64_t *s = sizes[i];
    check_indexed(space, types, random_pattern(s[0], 1, s[1], i % 2), s[2], s[3], s[4]);
  }
}

TEST(blocks_may_be_large_or_empty) {
  for_each_type_set("", 0x2D5, check_edges);
  if (!testing_cuda()) for_each_type_set("gemm_generate=1", 0x2D5, check_edges);
}

/* The batch of a vector's or matrix's blocks of rows. */
static weft_view as_batch(weft_view v, int64_t count) {
  return weft_reshape(v, 3, LIST(count, v.extents[0] / count, v.rank == 2 ? v.extents[1] : 1));
}

static weft_view vectors(int slot, weft_dtype dtype, int64_t rows, int64_t columns) {
  const int rank = columns > 0 ? 2 : 1;
  const layout how = random_layout(rank);
  return make_operand(slot, dtype, rank, LIST(rows, columns), &how);
}

static void check_spmv(weft_space *space, type_set types) {
  for (int64_t columns = 0; columns < 10; columns++) {
    const pattern *p = random_pattern(random_between(1, 12), 0, 4, columns % 3 == 2);
    const int64_t m = random_between(1, 7), k = random_between(1, 7);
    const weft_view blocks = operand(SLOT_A, types.a, p->a_count, m, k),
                    x = vectors(SLOT_B, types.b, p->b_count * k, columns),
                    y = vectors(SLOT_C, types.c, p->rows * m, columns);
    weft_sparsity *sparsity = sparsity_of(space, p);
    for (int call = 0; call < 2; call++) {
      number *expected = exact_indexed_product(p, (number){2, 0}, blocks, as_batch(x, p->b_count),
                                               (number){-1, 0}, as_batch(y, p->rows));
      assert_done(space, weft_spmv(space, sparsity, weft_real(2), blocks, x, weft_real(-1), y));
      assert_values(y, expected, "y");
      fill_values(blocks, (number){3, 1});
    }
    assert_true(gaps_are_untouched(SLOT_C, y));
    weft_sparsity_destroy(sparsity);
  }
}

TEST(spmv_takes_any_vectors_and_new_values_with_no_set_up) {
  for_each_type_set("", 0x23F, check_spmv);
}

/* Against the conjugate transpose of the dense matrix. */
static void check_transposed(weft_space *space, weft_dtype dtype) {
  for (int i = 0; i < 4; i++) {
    const pattern *p = random_pattern(7, 0, 4, i % 2);
    const int64_t m = 3, k = 2, columns = p->b_count + 1;
    const weft_view blocks = operand(SLOT_A, dtype, p->a_count, m, k),
                    x = vectors(SLOT_B, dtype, p->rows * m, 2),
                    y = vectors(SLOT_C, dtype, columns * k, 2);
    const weft_view whole = make_operand(SLOT_D, dtype, 2, LIST(p->rows * m, columns * k), &dense);
    number *sums = calloc((size_t)element_count(whole), sizeof *sums), *given = read_values(blocks);
    for (int64_t row = 0; row < p->rows; row++) {
      for (int64_t at = p->starts[row] * m * k; at < p->starts[row + 1] * m * k; at++) {
        const int64_t e = at / (m * k), inside = at % (m * k);
        number *to = &sums[(row * m + inside / k) * columns * k + p->b[e] * k + inside % k];
        to->re += given[p->a[e] * m * k + inside].re, to->im += given[p->a[e] * m * k + inside].im;
      }
    }
    write_values(whole, sums);
    free(sums), free(given);
    weft_sparsity *sparsity = sparsity_of(space, p), *transposed = NULL;
    assert_ok(weft_sparsity_create_transposed(space, sparsity, columns, &transposed));
    weft_sparsity_destroy(sparsity);
    number *expected = expected_product(
        (number){1, 0}, weft_transpose(i < 2 ? whole : weft_conj(whole)), x, (number){2, 0}, y);
    assert_done(space,
                weft_spmv(space, transposed, weft_real(1),
                          weft_transpose(i < 2 ? blocks : weft_conj(blocks)), x, weft_real(2), y));
    assert_values(y, expected, "y");
    weft_sparsity_destroy(transposed);
  }
}

TEST(the_transposed_and_conjugate_transposed_products_use_the_same_blocks) {
  for_each_target("", check_transposed);
}

static void check_sum(weft_space *space, type_set types) {
  const int64_t sizes[][4] = {
      {0, 3, 2, 2}, {1, 1, 1, 1}, {9, 4, 5, 3}, {130, 2, 3, 5}, {3, 50, 7, 4}};
  for (int i = 0; i < COUNT_OF(sizes); i++) {
    const int64_t count = sizes[i][0], m = sizes[i][1], n = sizes[i][2], k = sizes[i][3];
    pattern *p = random_pattern(1, count, count, false);
    memcpy(p->b, p->a, sizeof p->b);
    const weft_view a = operand(SLOT_A, types.a, count, m, k),
                    b = operand(SLOT_B, types.b, count, k, n),
                    c = operand(SLOT_C, types.c, 1, m, n);
    number *expected = exact_indexed_product(p, (number){-1, 0}, a, b, (number){2, 0}, c);
    assert_done(space,
                weft_gemm_sum(space, weft_real(-1), a, b, weft_real(2), weft_select(c, 0, 0)));
    assert_values(c, expected, "c");
  }
}

TEST(a_dense_batch_is_summed_into_one_matrix) {
  for_each_type_set("", ALL_TYPES, check_sum);
  if (!testing_cuda()) for_each_type_set("gemm_generate=1", ALL_TYPES, check_sum);
}

/* Moves a dense operand, whose slot has room after it, one byte on. */
static weft_view moved_by_a_byte(weft_view v, int direction) {
  const size_t bytes = (size_t)element_count(v) * weft_dtype_size(v.dtype);
  v.data = memmove((char *)v.data + direction, v.data, bytes);
  return v;
}

static void check_misaligned(weft_space *space, type_set types) {
  const layout first = {.guard_before = true};
  for (int64_t n = 1; n <= 5; n += 4) {
    const pattern *p = random_pattern(4, 1, 3, false);
    const weft_view a = make_operand(SLOT_A, types.a, 3, LIST(p->a_count, 3, 2), &first),
                    b = make_operand(SLOT_B, types.b, 3, LIST(p->b_count, 2, n), &first),
                    c = make_operand(SLOT_C, types.c, 3, LIST(p->rows, 3, n), &first);
    number *expected = exact_indexed_product(p, (number){1, 0}, a, b, (number){1, 0}, c);
    weft_sparsity *sparsity = sparsity_of(space, p);
    const weft_view odd_c = moved_by_a_byte(c, 1);
    assert_done(space, weft_gemm_indexed(space, sparsity, weft_real(1), moved_by_a_byte(a, 1),
                                         moved_by_a_byte(b, 1), weft_real(1), odd_c));
    assert_values(moved_by_a_byte(odd_c, -1), expected, "c");
    weft_sparsity_destroy(sparsity);
  }
}

TEST(pointers_need_no_alignment) {
  for_each_type_set("", ALL_TYPES, check_misaligned);
  for_each_type_set("math=a100", HALF_TYPES, check_misaligned);
}

static weft_view filled(int slot, weft_dtype dtype, int rank, const int64_t *extents,
                        const double *reals) {
  const weft_view v = make_operand(slot, dtype, rank, extents, &dense);
  number values[16];
  for (int64_t e = 0; e < element_count(v); e++) values[e] = (number){reals[e], 0};
  write_values(v, values);
  return v;
}

static void assert_reals(weft_view v, const double *reals) {
  number *expected = read_values(v);
  for (int64_t e = 0; e < element_count(v); e++) expected[e] = (number){reals[e], 0};
  assert_bits(v, expected, "y");
}

static void check_unsorted_repeated_and_empty(weft_space *space, type_set types) {
  weft_sparsity *sparsity = NULL;
  assert_ok(
      weft_sparsity_create(space, I32_LIST(0, 3, 3), weft_none(), I32_LIST(1, 0, 1), &sparsity));
  const weft_view blocks = filled(SLOT_A, types.a, 3, LIST(3, 2, 2),
                                  (double[]){1, 2, 3, 4, 1, 0, 0, 1, 10, 0, 0, 10}),
                  x = filled(SLOT_B, types.b, 1, LIST(4), (double[]){1, 2, 3, 4}),
                  y = filled(SLOT_C, types.c, 1, LIST(4), (double[]){1, 1, 1, 1});
  assert_done(space, weft_spmv(space, sparsity, weft_real(1), blocks, x, weft_real(2), y));
  assert_reals(y, (double[]){44, 69, 2, 2});
  weft_sparsity_destroy(sparsity);
}

TEST(columns_may_be_unsorted_or_repeated_and_rows_empty) {
  for_each_type_set("", ALL_TYPES, check_unsorted_repeated_and_empty);
}

static void check_no_blocks(weft_space *space, type_set types) {
  weft_sparsity *sparsity = NULL;
  assert_ok(weft_sparsity_create(space, I32_LIST(0, 0), weft_none(), i32_list(NULL, 0), &sparsity));
  const weft_view blocks = weft_batch(NULL, types.a, operand_memory(), WEFT_ROW_MAJOR, 0, 2, 2),
                  x = filled(SLOT_B, types.b, 1, LIST(2), (double[]){1, 2}),
                  y = filled(SLOT_C, types.c, 1, LIST(2), (double[]){NAN, NAN});
  assert_done(space, weft_spmv(space, sparsity, weft_real(-1), blocks, x, weft_real(0), y));
  assert_reals(y, (double[]){0, 0});
  weft_sparsity_destroy(sparsity);
}

TEST(a_matrix_with_no_blocks_clears_y) { for_each_type_set("", ALL_TYPES, check_no_blocks); }

static double expected_element;

static void check_rounding(weft_space *space) {
  weft_sparsity *sparsity = NULL;
  assert_ok(weft_sparsity_create(space, I32_LIST(0, 1), weft_none(), I32_LIST(0), &sparsity));
  const double e = 1 + 0x1p-20, r = expected_element;
  const weft_view blocks = filled(SLOT_A, WEFT_F32, 3, LIST(1, 2, 2), (double[]){e, e, e, e}),
                  x = filled(SLOT_B, WEFT_F32, 2, LIST(2, 2), (double[]){1, 0, 0, 1}),
                  y = make_operand(SLOT_C, WEFT_F32, 2, LIST(2, 2), &dense);
  assert_done(space, weft_spmv(space, sparsity, weft_real(1), blocks, x, weft_real(0), y));
  assert_reals(y, (double[]){r, r, r, r});
  weft_sparsity_destroy(sparsity);
}

TEST(f32_blocks_are_rounded_only_if_the_policy_says_so) {
  expected_element = 1 + 0x1p-20;
  for_each_blas_space("precision=full", check_rounding);
  for_each_blas_space("precision=full,math=h100", check_rounding);
  expected_element = 1;
  for_each_blas_space("precision=f16", check_rounding);
  for_each_blas_space("precision=f16,math=float", check_rounding);
}

RUN_SPACE_TESTS(
    cmocka_unit_test(any_blocks_in_any_layout_give_the_exact_product),
    cmocka_unit_test(blocks_may_be_large_or_empty),
    cmocka_unit_test(spmv_takes_any_vectors_and_new_values_with_no_set_up),
    cmocka_unit_test(the_transposed_and_conjugate_transposed_products_use_the_same_blocks),
    cmocka_unit_test(a_dense_batch_is_summed_into_one_matrix),
    cmocka_unit_test(pointers_need_no_alignment),
    cmocka_unit_test(columns_may_be_unsorted_or_repeated_and_rows_empty),
    cmocka_unit_test(a_matrix_with_no_blocks_clears_y),
    cmocka_unit_test(f32_blocks_are_rounded_only_if_the_policy_says_so))
