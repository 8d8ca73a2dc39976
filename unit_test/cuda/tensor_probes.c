/* What the simulator and the GEMM kernels assume of fragments. If GEMM is wrong on a GPU, these say
   whether that is why. gemm_as_host.c tests the rounding of the narrow formats. */
#include "cuda/tensor_probes.h"

#include <cuda_runtime_api.h>

#include "support/testing.h"

static void run(tensor_probe which, lane_registers lanes[32]) {
  if (!has_tensor_cores()) skip();
  const size_t bytes = 32 * sizeof *lanes;
  lane_registers *on_device = NULL;
  assert_int_equal(cudaMalloc((void **)&on_device, bytes), cudaSuccess);
  assert_int_equal(cudaMemcpyAsync(on_device, lanes, bytes, cudaMemcpyDefault, NULL), cudaSuccess);
  assert_int_equal(launch_tensor_probe(which, on_device), cudaSuccess);
  assert_int_equal(cudaMemcpyAsync(lanes, on_device, bytes, cudaMemcpyDefault, NULL), cudaSuccess);
  assert_int_equal(cudaStreamSynchronize(NULL), cudaSuccess);
  assert_int_equal(cudaFree(on_device), cudaSuccess);
}

static uint32_t bits_in(tensor_probe which, int value) {
  if (which == PROBE_F16) return weft_f16_from_f64(value).bits;
  if (which == PROBE_BF16) return weft_bf16_from_f64(value).bits;
  return which == PROBE_TF32 ? weft_bits_of_f32((float)value) : (uint8_t)value;
}

static void check_layout(tensor_probe which, int per_word) {
  int a[16][32], b[32][8];
  for (int i = 0; i < 16 * 32; i++) {
    a[i / 32][i % 32] = (int)random_between(-100, 100);
    b[i / 8 % 32][i % 8] = (int)random_between(0, 200);
  }
  lane_registers lanes[32] = {{.a = {0}}};
  for (int i = 0; i < 32 * 4 * per_word; i++) {
    const int lane = i % 32, r = i / 32 % 4, place = i / 128, g = lane / 4, t = lane % 4;
    const int shift = 32 / per_word * place;
    lanes[lane].a[r] |= bits_in(which, a[g + r % 2 * 8][(t + r / 2 * 4) * per_word + place])
                        << shift;
    if (r < 2) lanes[lane].b[r] |= bits_in(which, b[(t + r * 4) * per_word + place][g]) << shift;
    if (which == PROBE_I8) lanes[lane].c[r] = INT32_MAX; /* from where it must wrap */
  }
  run(which, lanes);
  for (int i = 0; i < 32 * 4; i++) {
    const int lane = i % 32, r = i / 32, row = lane / 4 + r / 2 * 8, column = lane % 4 * 2 + r % 2;
    int sum = 0;
    for (int k = 0; k < 8 * per_word; k++) sum += a[row][k] * b[k][column];
    assert_int_equal(lanes[lane].c[r],
                     which == PROBE_I8 ? (uint32_t)sum + INT32_MAX : weft_bits_of_f32((float)sum));
  }
}

TEST(fragments_are_laid_out_as_the_manual_says) {
  check_layout(PROBE_F16, 2);
  check_layout(PROBE_BF16, 2);
  check_layout(PROBE_TF32, 1);
  check_layout(PROBE_I8, 4);
}

TEST(doubles_are_fused_in_ascending_k) {
  double a[16][8], b[8][8], c[16][8];
  for (int i = 0; i < 16 * 8; i++) {
    double *const all[] = {&a[i / 8][i % 8], &b[i / 8 % 8][i % 8], &c[i / 8][i % 8]};
    for (int o = 0; o < 3; o++) *all[o] = (double)random_between(-999999, 999999) / 7;
  }
  lane_registers lanes[32] = {{.a = {0}}};
  for (int i = 0; i < 32 * 4; i++) {
    const int lane = i % 32, r = i / 32, g = lane / 4, t = lane % 4;
    lanes[lane].wide_a[r] = a[g + r % 2 * 8][t + r / 2 * 4];
    lanes[lane].wide_b[r % 2] = b[t + r % 2 * 4][g];
    lanes[lane].wide_c[r] = c[g + r / 2 * 8][2 * t + r % 2];
  }
  run(PROBE_F64, lanes);
  for (int i = 0; i < 32 * 4; i++) {
    const int lane = i % 32, r = i / 32, row = lane / 4 + r / 2 * 8, column = lane % 4 * 2 + r % 2;
    double sum = c[row][column];
    for (int k = 0; k < 8; k++) sum = fma(a[row][k], b[k][column], sum);
    assert_memory_equal(&lanes[lane].wide_c[r], &sum, sizeof sum);
  }
}

/* Each half-word holds its own number, 64 block + 8 row + column. */
TEST(ldmatrix_deals_rows_or_columns_to_groups_of_four_lanes) {
  for (tensor_probe which = PROBE_BLOCKS; which <= PROBE_TRANSPOSED; which++) {
    lane_registers lanes[32] = {{.a = {0}}};
    for (uint32_t word = 0; word < 128; word++)
      lanes[word / 4].a[word % 4] = 2 * word | (2 * word + 1) << 16;
    run(which, lanes);
    for (uint32_t i = 0; i < 128; i++) {
      const uint32_t lane = i % 32, block = i / 32, g = lane / 4, t = lane % 4;
      const uint32_t first = 64 * block + (which == PROBE_BLOCKS ? 8 * g + 2 * t : 16 * t + g);
      assert_int_equal(lanes[lane].c[block], first | (first + (which == PROBE_BLOCKS ? 1 : 8))
                                                         << 16);
    }
  }
}

RUN_SPACE_TESTS(cmocka_unit_test(fragments_are_laid_out_as_the_manual_says),
                cmocka_unit_test(doubles_are_fused_in_ascending_k),
                cmocka_unit_test(ldmatrix_deals_rows_or_columns_to_groups_of_four_lanes))
