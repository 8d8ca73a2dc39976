/* What the block-sparse calls refuse, and what they tell the log. */
#include "support/patterns.h"

static const layout dense = {.speed = {0}};
static weft_space *space;
static weft_sparsity *sparsity; /* of 2 rows, 3 blocks and 3 columns */
static weft_view blocks, x, y;

static weft_status create(int base, weft_view starts, weft_view a_index, weft_view b_index) {
  weft_sparsity *made = sparsity;
  const weft_status status =
      weft_sparsity_create_based(space, base, starts, a_index, b_index, &made);
  assert_null(made);
  return status;
}

static weft_view i64_list(const int64_t *indices, int64_t count) {
  return weft_vector(indices, WEFT_I64, WEFT_HOST, count);
}

TEST(bad_indices_are_refused_with_their_position_and_value) {
  const weft_view none = weft_none(), three = I32_LIST(0, 1, 2), starts = I32_LIST(0, 1, 3);
  assert_refused(create(0, I32_LIST(0, 2, 1, 3), none, three),
                 "starts[2] is 1, which is less than the 2 before it");
  assert_refused(create(0, I32_LIST(2, 9, 1), none, three),
                 "starts[2] is 1, which is less than the 9");
  assert_refused(create(0, I32_LIST(-1, 3), none, three), "starts[0] is -1, which is negative");
  assert_refused(create(0, I32_LIST(0, 1, 5), none, three),
                 "starts[2] is 5, but b_index has only 3");
  assert_refused(create(0, I32_LIST(1, 2, 4), none, three), "use weft_sparsity_create_based");
  assert_refused(create(0, starts, none, I32_LIST(0, 1, -7)),
                 "b_index[2] is -7, which is negative");
  assert_refused(create(0, starts, I32_LIST(0, -2, 1), three), "a_index[1] is -2");
  assert_refused(create(1, I32_LIST(1, 4), none, three),
                 "b_index[0] is 0, and these indices count from 1");
  assert_refused(create(0, starts, none, i64_list(LIST(0, INT64_C(1) << 32, 0), 3)),
                 "b_index[1] is 4294967296, and an index must be less than 2^31");
  assert_refused(create(0, i64_list(LIST(0, INT64_MIN), 2), none, three),
                 "starts[1] is -9223372036854775808");
}

/* As on an MPI rank that owns no rows. */
TEST(an_empty_output_overlaps_nothing) {
  const weft_scalar one = weft_real(1);
  const weft_view none = weft_batch(NULL, WEFT_F64, operand_memory(), WEFT_COLUMN_MAJOR, 0, 2, 3);
  weft_sparsity *no_rows = NULL;
  assert_ok(weft_sparsity_create(space, I32_LIST(0), weft_none(), i32_list(NULL, 0), &no_rows));
  assert_done(space, weft_spmv(space, no_rows, one, none, x, one, weft_slice(y, 0, 0, 0, 1)));
  assert_done(space,
              weft_diagonal_blocks(space, no_rows, none,
                                   weft_broadcast(weft_slice(y, 0, 0, 1, 1), 3, LIST(0, 2, 3))));
  weft_sparsity_destroy(no_rows);
  assert_done(space,
              weft_spmv(space, sparsity, one, blocks,
                        weft_matrix(NULL, WEFT_F64, operand_memory(), WEFT_ROW_MAJOR, 9, 0), one,
                        weft_matrix(NULL, WEFT_F64, operand_memory(), WEFT_ROW_MAJOR, 4, 0)));
}

TEST(pairs_in_the_order_of_their_rows_take_no_more_memory_than_starts) {
  weft_sparsity *sorted = NULL;
  weft_sparsity_info from_pairs, from_starts;
  assert_ok(
      weft_sparsity_create_from_pairs(space, 0, 2, I32_LIST(0, 1, 1), I32_LIST(2, 1, 0), &sorted));
  assert_ok(weft_sparsity_describe(sorted, &from_pairs));
  assert_ok(weft_sparsity_describe(sparsity, &from_starts));
  assert_int_equal(from_pairs.bytes, from_starts.bytes);
  weft_sparsity_destroy(sorted);
}

TEST(lists_of_the_wrong_kind_are_refused) {
  const weft_view none = weft_none(), three = I32_LIST(0, 1, 2), starts = I32_LIST(0, 1, 3);
  assert_refused(create(2, starts, none, three), "base is 2");
  assert_refused(create(0, i32_list(NULL, 0), none, three), "starts is empty");
  assert_refused(create(0, starts, none, none), "cannot be left out");
  assert_refused(create(0, starts, none, i32_list(NULL, 3)), "b_index has NULL data");
  assert_refused(create(0, starts, I32_LIST(0, 1), three),
                 "a_index has 2 elements and b_index has 3");
  assert_refused(create(0, starts, none, weft_vector(three.data, WEFT_F32, WEFT_HOST, 3)),
                 "b_index is f32 of rank 1");
  assert_refused(create(0, weft_reshape(starts, 2, LIST(1, 3)), none, three),
                 "starts is i32 of rank 2");
  assert_refused(create(0, weft_broadcast(I32_LIST(0), 1, LIST(INT64_C(1) << 40)), none, three),
                 "the number of rows is 1099511627775");
  assert_refused(weft_sparsity_create(space, starts, none, three, NULL), "sparsity is NULL");
  weft_sparsity *made = NULL;
  assert_refused(weft_sparsity_create(NULL, starts, none, three, &made), "space is NULL");
}

TEST(pairs_and_transposes_must_fit_their_matrix) {
  const weft_view rows = I32_LIST(1, 4, 2),
                  many = weft_broadcast(I32_LIST(0), 1, LIST(INT64_C(1) << 31));
  weft_sparsity *made = sparsity;
  assert_refused(weft_sparsity_create_from_pairs(space, 0, 4, rows, rows, &made),
                 "rows[1] is 4, but the matrix has only 4 rows of blocks");
  assert_null(made);
  assert_refused(weft_sparsity_create_from_pairs(space, 1, 4, rows, I32_LIST(1, 1, 0), &made),
                 "columns[2] is 0");
  assert_refused(weft_sparsity_create_from_pairs(space, 0, 5, rows, I32_LIST(1), &made),
                 "rows has 3 elements and columns has 1");
  assert_refused(weft_sparsity_create_from_pairs(space, 0, -1, rows, rows, &made),
                 "row_count is -1");
  assert_refused(weft_sparsity_create_from_pairs(space, 0, 1, many, many, &made),
                 "the number of pairs is 2147483648");
  assert_refused(weft_sparsity_create_transposed(space, sparsity, 2, &made),
                 "b_index[1] is 2, but the matrix has only 2 columns of blocks");
  assert_refused(weft_sparsity_create_transposed(space, NULL, 2, &made), "sparsity is NULL");
  assert_ok(weft_sparsity_create_transposed(space, sparsity, 3, &made));
  assert_refused(weft_spmv(space, made, weft_real(1), weft_transpose(blocks),
                           weft_slice(y, 0, 0, 2, 1), weft_real(0), x),
                 "row 1 of the sparsity that was transposed has a block, but x has only 1");
  weft_sparsity_destroy(made);
}

static weft_status spmv(weft_view given_blocks, weft_view given_x, weft_view given_y) {
  return weft_spmv(space, sparsity, weft_real(1), given_blocks, given_x, weft_real(0), given_y);
}

TEST(a_product_is_refused_before_anything_is_written) {
  number *before = read_values(y);
  const weft_scalar one = weft_real(1);
  const weft_view b = weft_reshape(x, 3, LIST(3, 3, 1)), c = weft_reshape(y, 3, LIST(2, 2, 1));
  assert_refused(spmv(blocks, weft_slice(x, 0, 0, 6, 1), y),
                 "b_index[1] is 2, but x has only 2 blocks of rows");
  assert_refused(spmv(weft_slice(blocks, 0, 0, 2, 1), x, y),
                 "starts[2] is 3, but blocks has only 2 matrices");
  assert_refused(spmv(blocks, weft_slice(x, 0, 0, 8, 1), y), "a multiple of a block's columns");
  assert_refused(spmv(blocks, x, weft_slice(y, 0, 0, 2, 1)), "each of the sparsity's 2 rows");
  assert_refused(spmv(blocks, weft_select(b, 2, 0), y), "must both be vectors");
  assert_refused(spmv(weft_select(blocks, 0, 0), x, y), "blocks has rank 2");
  assert_refused(spmv(blocks, x, weft_read_only(y)), "y is from weft_read_only");
  assert_refused(spmv(blocks, x, weft_slice(x, 0, 5, 9, 1)), "y overlaps x");
  assert_refused(spmv(blocks, x, weft_broadcast(weft_slice(y, 0, 0, 1, 1), 1, LIST(4))),
                 "y overlaps itself");
  assert_refused(spmv(blocks, weft_vector(x.data, WEFT_F32, x.memory, 9), y),
                 "blocks is f64, x is f32 and y is f64");
  assert_refused(spmv(blocks, weft_vector(NULL, WEFT_F64, x.memory, 9), y), "x has NULL data");
  assert_refused(weft_spmv(space, NULL, one, blocks, x, one, y), "sparsity is NULL");
  assert_refused(weft_spmv(space, sparsity, weft_complex(0, 1), blocks, x, one, y), "alpha");
  assert_refused(
      weft_spmv(space, sparsity, one, blocks, x, weft_scalar_at(weft_select(y, 0, 1)), y),
      "y overlaps beta");
  assert_refused(weft_gemm_indexed(space, sparsity, one, blocks, weft_slice(b, 0, 0, 2, 1), one, c),
                 "b_index[1] is 2, but b has only 2 matrices");
  assert_refused(weft_gemm_indexed(space, sparsity, one, blocks, b, one, weft_slice(c, 0, 0, 1, 1)),
                 "c has 1 matrices, but the sparsity has 2 rows");
  assert_refused(weft_gemm_indexed(space, sparsity, one, blocks, weft_transpose(b), one, c),
                 "m x k, k x n");
  assert_refused(weft_gemm_sum(space, one, blocks, b, one, c), "c has rank 3");
  assert_refused(
      weft_gemm_sum(space, one, blocks, weft_slice(b, 0, 0, 2, 1), one, weft_select(c, 0, 0)),
      "the same number of matrices");
  const weft_view element = weft_select(x, 0, 0);
  assert_refused(
      weft_gemm_sum(space, one, weft_broadcast(element, 3, LIST(1, 2, 1 << 30)),
                    weft_broadcast(element, 3, LIST(1, 1 << 30, 1)), one, weft_select(c, 0, 0)),
      "less than 2^30");
  assert_values(y, before, "y");
}

TEST(the_diagonal_needs_an_output_that_matches) {
  const weft_view out = make_operand(SLOT_D, WEFT_F64, 3, LIST(2, 2, 3), &dense);
  number *before = read_values(out);
  assert_refused(weft_diagonal_blocks(space, sparsity, blocks, weft_transpose(out)),
                 "out is 2 x 3 x 2");
  assert_refused(weft_diagonal_blocks(space, sparsity, weft_slice(blocks, 0, 0, 1, 1), out),
                 "blocks has only 1 matrices");
  assert_refused(weft_diagonal_blocks(space, sparsity, blocks, weft_read_only(out)),
                 "weft_read_only");
  assert_refused(weft_diagonal_blocks(space, sparsity, blocks, weft_slice(blocks, 0, 1, 3, 1)),
                 "out overlaps blocks");
  assert_refused(
      weft_diagonal_blocks(space, sparsity, blocks,
                           weft_batch(out.data, WEFT_F32, out.memory, WEFT_ROW_MAJOR, 2, 2, 3)),
      "blocks is f64 and out is f32");
  assert_values(out, before, "out");
}

TEST(a_policy_that_the_space_cannot_honour_is_refused) {
  weft_space *strict = NULL;
  assert_ok(weft_space_derive(space, "math=tensor", &strict));
  weft_view single[] = {blocks, x, y};
  for (int o = 0; o < 3; o++) single[o].dtype = WEFT_F32;
  assert_fails(
      weft_spmv(strict, sparsity, weft_real(1), single[0], single[1], weft_real(0), single[2]),
      WEFT_ERROR_UNSUPPORTED, "no tensor cores for f32");
  weft_space_destroy(strict);
}

TEST(a_sparsity_serves_only_spaces_that_reach_it) {
  if (!testing_cuda()) skip();
  weft_space *host = open_space("serial");
  assert_refused(weft_spmv(host, sparsity, weft_real(1), blocks, x, weft_real(0), y),
                 "created on the cuda space, and this is the serial space");
  weft_space_destroy(host);
}

static void multiply_with_a_log(void) {
  weft_space *logged = NULL;
  assert_ok(weft_space_derive(space, "verbose=2", &logged));
  assert_ok(weft_spmv(logged, sparsity, weft_real(1), blocks, x, weft_real(0), y));
  weft_space_destroy(logged);
}

TEST(the_log_has_the_shape_and_the_arithmetic) {
  const char *log = captured_stderr(multiply_with_a_log);
  assert_non_null(strstr(log,
                         "weft: sparse name=weft_spmv type=f64 a_type=f64 b_type=f64 m=2 n=1 k=3 "
                         "rows=2 entries=3 longest_row=2 space="));
  assert_non_null(strstr(log, " unit=fma operands=f64 accumulator=f64 flushes=0 error=889e-18,0,"));
}

int main(void) {
  skip_without_gpu();
  space = open_space(testing_cuda() ? "cuda,device_id=0" : "host");
  assert_ok(
      weft_sparsity_create(space, I32_LIST(0, 2, 3), weft_none(), I32_LIST(0, 2, 1), &sparsity));
  blocks = make_operand(SLOT_A, WEFT_F64, 3, LIST(3, 2, 3), &dense);
  x = make_operand(SLOT_B, WEFT_F64, 1, LIST(9), &dense);
  y = make_operand(SLOT_C, WEFT_F64, 1, LIST(4), &dense);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bad_indices_are_refused_with_their_position_and_value),
      cmocka_unit_test(an_empty_output_overlaps_nothing),
      cmocka_unit_test(pairs_in_the_order_of_their_rows_take_no_more_memory_than_starts),
      cmocka_unit_test(lists_of_the_wrong_kind_are_refused),
      cmocka_unit_test(pairs_and_transposes_must_fit_their_matrix),
      cmocka_unit_test(a_product_is_refused_before_anything_is_written),
      cmocka_unit_test(the_diagonal_needs_an_output_that_matches),
      cmocka_unit_test(a_policy_that_the_space_cannot_honour_is_refused),
      cmocka_unit_test(a_sparsity_serves_only_spaces_that_reach_it),
      cmocka_unit_test(the_log_has_the_shape_and_the_arithmetic)};
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  weft_sparsity_destroy(sparsity);
  weft_space_destroy(space);
  return failures;
}
