/* What the simulator can count of levels 1 and 2, and of transposing copies. */
#include <cuda_simulator.h>

#include "support/spaces.h"

enum { SECTOR = 32, WARPS_PIECES = 512, H100_MULTIPROCESSORS = 132 };

static cuda_simulator_counts count_after(weft_space *space, weft_status status) {
  assert_done(space, status);
  return cuda_simulator_stop_counting();
}
#define COUNTS_OF(call) (cuda_simulator_start_counting(true), count_after(space, call))

static weft_view zeros(weft_space *space, weft_dtype dtype, weft_layout layout, int64_t rows,
                       int64_t columns) {
  return weft_matrix(space_zeros(space, rows * columns * (int64_t)weft_dtype_size(dtype)), dtype,
                     WEFT_DEVICE, layout, rows, columns);
}

/* The counted kernels moved these bytes, and each access by a warp was of `each`. */
static void assert_moved(cuda_simulator_counts counts, int64_t bytes, int64_t each) {
  assert_int_equal(counts.requested_sectors * SECTOR, bytes);
  assert_int_equal(counts.requests * each, bytes);
}

SPACE_TEST(long_dense_vectors_move_16_bytes_for_each_thread) {
  enum { ROWS = 64, ROW_BYTES = 2048, ALL_BYTES = ROWS * ROW_BYTES };
  for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_CF64; dtype++) {
    const int64_t length = ROW_BYTES / (int64_t)weft_dtype_size(dtype);
    const weft_view x = zeros(space, dtype, WEFT_ROW_MAJOR, ROWS, length),
                    y = zeros(space, dtype, WEFT_ROW_MAJOR, ROWS, length);
    const weft_view out = weft_select(zeros(space, dtype, WEFT_ROW_MAJOR, 1, ROWS), 0, 0);
    assert_moved(COUNTS_OF(weft_axpy(space, weft_real(2), x, y)), INT64_C(3) * ALL_BYTES,
                 WARPS_PIECES);
    assert_moved(COUNTS_OF(weft_binary(space, WEFT_MUL, x, y, y)), INT64_C(3) * ALL_BYTES,
                 WARPS_PIECES);
    assert_moved(COUNTS_OF(weft_copy(space, x, y)), INT64_C(2) * ALL_BYTES, WARPS_PIECES);
    if (dtype > WEFT_F64) continue;
    assert_moved(COUNTS_OF(weft_dot(space, x, y, out)), INT64_C(2) * ALL_BYTES, WARPS_PIECES);
    assert_moved(COUNTS_OF(weft_asum(space, x, out)), ALL_BYTES, WARPS_PIECES);
  }
}

/* The grid depends on the rows alone while the columns are one chunk, so a few stand for 4096. */
TEST(one_column_major_gemv_of_4096_rows_fills_an_h100_in_whole_sectors) {
  enum { ROWS = 4096, COLUMNS = 128 };
  cuda_simulator_set_multiprocessors(H100_MULTIPROCESSORS);
  weft_space *space = open_space("cuda");
  cuda_simulator_set_multiprocessors(2);
  for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_F64; dtype++) {
    const weft_view a = zeros(space, dtype, WEFT_COLUMN_MAJOR, ROWS, COLUMNS);
    const weft_view x = weft_select(zeros(space, dtype, WEFT_ROW_MAJOR, 1, COLUMNS), 0, 0);
    const weft_view y = weft_select(zeros(space, dtype, WEFT_ROW_MAJOR, 1, ROWS), 0, 0);
    const cuda_simulator_counts counts =
        COUNTS_OF(weft_gemv(space, weft_real(1), a, x, weft_real(0), y));
    const int64_t blocks = counts.last_launch.blocks, size = (int64_t)weft_dtype_size(dtype);
    assert_true(counts.launches == 1 && blocks >= H100_MULTIPROCESSORS);
    assert_int_equal(counts.read_sectors * SECTOR, (ROWS + blocks) * COLUMNS * size);
    assert_int_equal(counts.requests * WARPS_PIECES, 2 * size * ROWS * COLUMNS); /* A, and x */
  }
  release_memory(space);
  weft_space_destroy(space);
}

SPACE_TEST(a_transposing_copy_reads_and_writes_whole_sectors_without_conflicts) {
  for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) {
    const int64_t size = (int64_t)weft_dtype_size(dtype);
    const weft_view by_rows = zeros(space, dtype, WEFT_ROW_MAJOR, 96, 64),
                    by_columns = zeros(space, dtype, WEFT_COLUMN_MAJOR, 96, 64);
    const cuda_simulator_counts counts = COUNTS_OF(weft_deep_copy(space, by_columns, by_rows));
    assert_moved(counts, 2 * size * 96 * 64, 32 * size);
    assert_int_equal(counts.bank_conflicts, 0);
  }
}

RUN_TESTS(cmocka_unit_test(long_dense_vectors_move_16_bytes_for_each_thread),
          cmocka_unit_test(one_column_major_gemv_of_4096_rows_fills_an_h100_in_whole_sectors),
          cmocka_unit_test(a_transposing_copy_reads_and_writes_whole_sectors_without_conflicts))
