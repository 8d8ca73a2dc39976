/* What the simulator can count of GEMM: memory traffic, bank conflicts, launches and waits. With
   the argument "table" it prints the first two for every size. */
#include <cuda_simulator.h>
#include <stdio.h>

#include "cuda/tower.h"

enum { SECTOR = 32, WAVEFRONT = 128, H100_KIBIBYTES = 227, OPERAND_BYTES = 16 << 10 };

typedef struct {
  double crossings;     /* sectors that blocks touched, over those of A, B and twice C */
  double request_bytes; /* of operands, in the average access by a warp */
  double wavefronts;    /* of shared memory, for each wavefront's worth of those bytes */
  double conflicts;     /* the share of them that were repeats */
} traffic;

/* Of C += A B. Bit 0 of `transposed` is A's, and bit 1 B's. */
static traffic traffic_of(weft_space *space, weft_dtype dtype, int64_t side, int transposed) {
  const int64_t matrix_bytes = side * side * (int64_t)weft_dtype_size(dtype);
  tower t = make_tower(space, dtype, 4 + OPERAND_BYTES / matrix_bytes, side);
  if (transposed & 1) t.a = weft_transpose(t.a);
  if (transposed & 2) t.b = weft_transpose(t.b);
  cuda_simulator_start_counting(true);
  assert_done(space, add_by_call(space, &t, 1));
  const cuda_simulator_counts counts = cuda_simulator_stop_counting();
  assert_height(space, &t, 1);
  release_memory(space);
  const double bytes = 4.0 * (double)(t.count * matrix_bytes);
  return (traffic){(double)(counts.read_sectors + counts.written_sectors) * SECTOR / bytes,
                   bytes / (double)counts.requests, (double)counts.wavefronts * WAVEFRONT / bytes,
                   (double)counts.bank_conflicts / (double)counts.wavefronts};
}

static const weft_dtype dtypes[] = {WEFT_F16, WEFT_F32, WEFT_F64, WEFT_CF32, WEFT_CF64};

static int print_table(void) {
  cuda_simulator_become(90, H100_KIBIBYTES);
  weft_space *space = NULL;
  if (weft_space_create("cuda", &space) != WEFT_OK) return puts(weft_last_error()), 1;
  puts("type  n  crossings  bytes/request  wavefronts  conflicts");
  for (int d = 0; d < COUNT_OF(dtypes); d++) {
    for (int side = 2; side <= 64; side++) {
      const traffic x = traffic_of(space, dtypes[d], side, 0);
      printf("%-4s %2d %10.2f %14.0f %11.1f %9.0f%%\n", weft_dtype_name(dtypes[d]), side,
             x.crossings, x.request_bytes, x.wavefronts, 100 * x.conflicts);
    }
  }
  weft_space_destroy(space);
  return 0;
}

/* An H100's shared memory has about 12 turns in the time that its global memory, at 80% of its
   speed, takes to move a wavefront's bytes. The real types keep within that. */
TEST(up_to_64_each_operand_crosses_memory_once_in_wide_accesses) {
  static const int sides[] = {2, 3, 5, 8, 12, 16, 23, 32, 33, 63, 64};
  cuda_simulator_become(90, H100_KIBIBYTES);
  weft_space *space = open_space("cuda");
  for (int i = 0; i < COUNT_OF(dtypes) * COUNT_OF(sides); i++) {
    const weft_dtype dtype = dtypes[i / COUNT_OF(sides)];
    const int side = sides[i % COUNT_OF(sides)];
    const traffic x = traffic_of(space, dtype, side, i % 4);
    if (x.crossings < 1 || x.crossings > 1.25 || x.request_bytes < 256 ||
        (dtype <= WEFT_F64 && x.wavefronts > 12)) {
      FAIL("%s %d: %.2f crossings, %.0f bytes a request, %.1f wavefronts", weft_dtype_name(dtype),
           side, x.crossings, x.request_bytes, x.wavefronts);
    }
  }
  for (int d = 0; d < 3; d++) {
    for (int transposed = 0; transposed < 4; transposed++) {
      const traffic x = traffic_of(space, dtypes[d], 64, transposed);
      assert_true(x.crossings == 1 && x.request_bytes == 512 && x.conflicts < 0.1);
    }
  }
  weft_space_destroy(space);
}

SPACE_TEST(a_short_inner_loop_of_a_large_batch_still_fills_its_tiles) {
  const weft_view v =
      weft_view_wrap(NULL, WEFT_F64, WEFT_DEVICE, 4, LIST(1000, 3, 16, 16), LIST(1024, 256, 16, 1));
  assert_true(info_of_tower(space, &(tower){.a = v, .b = v, .c = v}).workspace_bytes >
              BYTES(double, 256) * 3 * 3);
}

TEST(an_interleaved_batch_is_a_matrix_for_each_thread_without_conflicts) {
  weft_space *space = open_space("cuda");
  tower t = make_tower(space, WEFT_F32, 1024, 4);
  t.a = weft_batch(t.a.data, WEFT_F32, WEFT_DEVICE, WEFT_INTERLEAVED, 1024, 4, 4);
  t.b = weft_batch(t.b.data, WEFT_F32, WEFT_DEVICE, WEFT_INTERLEAVED, 1024, 4, 4);
  t.c = weft_batch(t.c.data, WEFT_F32, WEFT_DEVICE, WEFT_INTERLEAVED, 1024, 4, 4);
  assert_string_equal(info_of_tower(space, &t).path, "interleaved");
  cuda_simulator_start_counting(true);
  assert_done(space, add_by_call(space, &t, 1));
  const cuda_simulator_counts counts = cuda_simulator_stop_counting();
  assert_int_equal(counts.requested_sectors * SECTOR, BYTES(float, 4 * t.count * 16));
  assert_int_equal(counts.bank_conflicts, 0);
  release_memory(space);
  weft_space_destroy(space);
}

SPACE_TEST(hundreds_of_groups_of_mixed_sizes_are_a_few_launches_and_a_plan_never_waits) {
  enum { GROUPS = 600, SIZES = 20 };
  static weft_gemm_group groups[GROUPS];
  static weft_scalar ones[GROUPS];
  static const void *a[GROUPS], *b[GROUPS];
  static void *c[GROUPS];
  tower towers[SIZES];
  for (int s = 0; s < SIZES; s++) towers[s] = make_tower(space, WEFT_F64, GROUPS / SIZES, s + 1);
  for (int g = 0; g < GROUPS; g++) {
    const tower *t = &towers[g % SIZES];
    groups[g] = t->group, groups[g].count = 1, ones[g] = weft_real(1);
    a[g] = t->a_list[g / SIZES], b[g] = t->b_list[g / SIZES], c[g] = t->c_list[g / SIZES];
  }
  cuda_simulator_start_counting(false);
  assert_ok(weft_gemm_grouped(space, GROUPS, groups, ones, a, b, ones, c));
  assert_in_range(cuda_simulator_stop_counting().launches, 1, 3);

  weft_gemm_plan *grouped = NULL, *strided = NULL;
  assert_ok(weft_gemm_plan_create_grouped(space, GROUPS, groups, &grouped));
  assert_ok(weft_gemm_plan_create(space, towers->a, towers->b, towers->c, &strided));
  for (int run = 0; run < 4; run++) {
    if (run != 1) assert_ok(weft_fence(space)); /* so that run finds its pinned memory in use */
    cuda_simulator_start_counting(false);
    assert_ok(weft_gemm_plan_run_grouped(grouped, ones, a, b, ones, c));
    assert_ok(add_by_plan(strided, towers, 0));
    const cuda_simulator_counts counts = cuda_simulator_stop_counting();
    assert_true(counts.allocations == 0 && counts.waits == 0 && counts.copies == (run != 1));
    assert_in_range(counts.launches, 2, run == 1 ? 20 : 5);
  }
  weft_gemm_plan_destroy(grouped);
  weft_gemm_plan_destroy(strided);
  for (int s = 0; s < SIZES; s++) assert_height(space, &towers[s], 5);
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "table") == 0) return print_table();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(up_to_64_each_operand_crosses_memory_once_in_wide_accesses),
      cmocka_unit_test(a_short_inner_loop_of_a_large_batch_still_fills_its_tiles),
      cmocka_unit_test(an_interleaved_batch_is_a_matrix_for_each_thread_without_conflicts),
      cmocka_unit_test(
          hundreds_of_groups_of_mixed_sizes_are_a_few_launches_and_a_plan_never_waits)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
