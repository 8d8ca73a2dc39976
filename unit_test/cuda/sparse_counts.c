/* What the simulator can count of a block-sparse product: memory traffic, launches and units. */
#include <cuda_simulator.h>
#include <stdio.h>

#include "support/patterns.h"
#include "support/spaces.h"

enum { SECTOR = 32, ROW_LENGTH = 7, BLOCKS_BYTES = 96 << 10 };

typedef struct {
  cuda_simulator_counts counts;
  double blocks_bytes; /* with their indices */
  weft_gemm_info info;
} outcome;

/* Every index is 0 and every element of x is at one address, so that nearly all reads are of the
   blocks and the indices. */
static outcome multiply(weft_space *space, weft_dtype dtype, int64_t side, int64_t columns,
                        weft_layout order) {
  const int64_t size = (int64_t)weft_dtype_size(dtype);
  int64_t rows = 1 + BLOCKS_BYTES / (ROW_LENGTH * side * side * size);
  if (rows > MOST_PATTERN_ROWS) rows = MOST_PATTERN_ROWS;
  pattern *p = random_pattern(rows, ROW_LENGTH, ROW_LENGTH, false);
  memset(p->b, 0, sizeof p->b);
  weft_sparsity *sparsity = sparsity_of(space, p);
  const int64_t blocks_bytes = p->a_count * side * side * size,
                y_bytes = rows * side * columns * size;
  const weft_view blocks = weft_batch(space_zeros(space, blocks_bytes), dtype, WEFT_DEVICE, order,
                                      p->a_count, side, side),
                  x = weft_broadcast(weft_vector(space_zeros(space, size), dtype, WEFT_DEVICE, 1),
                                     2, LIST(side, columns)),
                  y = weft_matrix(space_zeros(space, y_bytes), dtype, WEFT_DEVICE, order,
                                  rows * side, columns);
  outcome found = {.blocks_bytes = (double)blocks_bytes};
  assert_ok(weft_spmv_info(space, sparsity, blocks, x, y, &found.info));
  cuda_simulator_start_counting(true);
  assert_done(space, weft_spmv(space, sparsity, weft_real(1), blocks, x, weft_real(0), y));
  found.counts = cuda_simulator_stop_counting();
  found.blocks_bytes += 4.0 * (double)(p->a_count + rows);
  weft_sparsity_destroy(sparsity);
  release_memory(space);
  return found;
}

static void check_traffic(const char *settings, weft_dtype dtype) {
  static const int sides[] = {3, 5, 8, 16}, widths[] = {1, 3, 16};
  weft_space *space = open_space("cuda,%s", settings);
  for (int i = 0; i < COUNT_OF(sides) * COUNT_OF(widths); i++) {
    const int side = sides[i / COUNT_OF(widths)], columns = widths[i % COUNT_OF(widths)];
    const outcome x =
        multiply(space, dtype, side, columns, i % 2 ? WEFT_ROW_MAJOR : WEFT_COLUMN_MAJOR);
    const double crossings = (double)x.counts.read_sectors * SECTOR / x.blocks_bytes;
    if (crossings < 1 || crossings > 1.15)
      FAIL("%s %d by %d under %s: %.2f crossings", weft_dtype_name(dtype), side, columns, settings,
           crossings);
  }
  weft_space_destroy(space);
}

TEST(each_block_crosses_global_memory_once) {
  check_traffic("math=float", WEFT_F32);
  check_traffic("math=float", WEFT_F64);
  check_traffic("math=tensor", WEFT_F16);
  check_traffic("math=tensor", WEFT_F64);
}

TEST(a_product_is_one_launch_and_uploads_nothing) {
  weft_space *space = open_space("cuda");
  const cuda_simulator_counts counts = multiply(space, WEFT_F64, 16, 3, WEFT_ROW_MAJOR).counts;
  assert_int_equal(counts.launches, 1);
  assert_int_equal(counts.copies + counts.allocations, 0);
  assert_int_equal(counts.waits, 1); /* the test's fence */
  weft_space_destroy(space);
}

TEST(the_policy_alone_chooses_the_unit) {
  static const struct {
    const char *settings;
    weft_dtype dtype;
    const char *unit;
  } cases[] = {{"math=auto", WEFT_F32, "fma"},        {"math=auto", WEFT_F64, "fma"},
               {"math=auto", WEFT_F16, "tensor"},     {"precision=tf32", WEFT_F32, "tensor"},
               {"math=tensor", WEFT_F64, "tensor"},   {"math=float", WEFT_BF16, "fma"},
               {"reproducible=1", WEFT_F16, "fma"},   {"math=h100", WEFT_BF16, "tensor"},
               {"math=a100", WEFT_BF16, "a100_model"}};
  for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
    weft_space *space = open_space("cuda,%s", cases[i / 2].settings);
    const outcome x =
        multiply(space, cases[i / 2].dtype, i % 2 ? 1 : 32, i % 2 ? 1 : 4, WEFT_ROW_MAJOR);
    assert_string_equal(x.info.unit, cases[i / 2].unit);
    assert_int_equal(x.counts.tensor_instructions > 0, strcmp(x.info.unit, "tensor") == 0);
    weft_space_destroy(space);
  }
}

TEST(a_sparsity_on_another_gpu_is_refused) {
  weft_space *first = open_space("cuda,device_id=0"), *second = open_space("cuda,device_id=1");
  weft_sparsity *sparsity = sparsity_of(first, random_pattern(1, 1, 1, false)), *transposed = NULL;
  assert_refused(weft_sparsity_create_transposed(second, sparsity, 9, &transposed),
                 "the sparsity is on device 0, and the space on device 1");
  weft_sparsity_destroy(sparsity);
  weft_space_destroy(first), weft_space_destroy(second);
}

/* Each of CUDA's calls fails in turn. */
TEST(a_failure_of_the_device_leaves_nothing_behind) {
  weft_space *space = open_space("cuda");
  weft_sparsity *sparsity = sparsity_of(space, random_pattern(5, 1, 3, true));
  const int objects = cuda_simulator_live_objects();
  for (int calls = 0, is_done = false; !is_done; calls++) {
    weft_sparsity *transposed = NULL;
    cuda_simulator_fail_after(calls, cudaErrorMemoryAllocation);
    const weft_status status = weft_sparsity_create_transposed(space, sparsity, 9, &transposed);
    is_done = cuda_simulator_fail_after(-1, cudaSuccess);
    assert_int_equal(status, is_done ? WEFT_OK : WEFT_ERROR_MEMORY);
    weft_sparsity_destroy(transposed);
    assert_done(space, WEFT_OK);
    assert_int_equal(cuda_simulator_live_objects(), objects);
  }
  weft_sparsity_destroy(sparsity);
  weft_space_destroy(space);
}

RUN_TESTS(cmocka_unit_test(each_block_crosses_global_memory_once),
          cmocka_unit_test(a_product_is_one_launch_and_uploads_nothing),
          cmocka_unit_test(the_policy_alone_chooses_the_unit),
          cmocka_unit_test(a_sparsity_on_another_gpu_is_refused),
          cmocka_unit_test(a_failure_of_the_device_leaves_nothing_behind))
