/* What the simulator can count of GEMM: memory traffic, bank conflicts, busy warps and overlap.
   With the argument "table" it prints those for every size, and a second may be transposed,
   pointers or interleaved. */
#include <cuda_simulator.h>
#include <stdio.h>

#include "cuda/tower.h"

enum {
  SECTOR = 32,
  WAVEFRONT = 128,
  H100_KIBIBYTES = 227,
  OPERAND_BYTES = 16 << 10,
  BY_POINTERS = 4,
  INTERLEAVED = 8
};

typedef struct {
  double crossings;     /* sectors that blocks touched, over those of A, B and twice C */
  double request_bytes; /* of operands, in the average access by a warp */
  double wavefronts;    /* of shared memory, for each wavefront's worth of those bytes */
  double conflicts;     /* the share of them that were repeats */
  double busy;          /* the share of a block's warps that sum while any does */
  int64_t blocks, stages, overlapped_stages;
} traffic;

/* Of C += A B. Bit 0 of `how` transposes A, and bit 1 B. A pointer counts as part of its matrix. */
static traffic traffic_of(weft_space *space, weft_dtype dtype, int64_t side, int how,
                          int64_t count) {
  const int64_t matrix_bytes = side * side * (int64_t)weft_dtype_size(dtype);
  tower t = make_tower(space, dtype, count ? count : 4 + OPERAND_BYTES / matrix_bytes, side);
  if (how & INTERLEAVED) {
    const tower dense = t;
    t = make_tower(space, dtype, t.count, side);
    weft_view *views[] = {&t.a, &t.b, &t.c};
    for (int o = 0; o < 3; o++)
      *views[o] =
          weft_batch(views[o]->data, dtype, WEFT_DEVICE, WEFT_INTERLEAVED, t.count, side, side);
    assert_done(space, weft_deep_copy(space, t.a, dense.a));
  }
  if (how & 1) t.a = weft_transpose(t.a);
  if (how & 2) t.b = weft_transpose(t.b);
  if (how & BY_POINTERS) t = with_device_arrays(space, t);
  cuda_simulator_start_counting(true);
  assert_done(space, how & BY_POINTERS ? add_by_pointers(space, &t, 1) : add_by_call(space, &t, 1));
  const cuda_simulator_counts counts = cuda_simulator_stop_counting();
  assert_height(space, &t, 1);
  release_memory(space);
  const double bytes = (double)(t.count * (4 * matrix_bytes + (how & BY_POINTERS ? 24 : 0)));
  return (traffic){(double)(counts.read_sectors + counts.written_sectors) * SECTOR / bytes,
                   bytes / (double)counts.requests,
                   (double)counts.wavefronts * WAVEFRONT / bytes,
                   (double)counts.bank_conflicts / (double)counts.wavefronts,
                   (double)counts.busy_warp_turns / (double)counts.warp_turns,
                   counts.last_launch.blocks,
                   counts.stages,
                   counts.overlapped_stages};
}

static const weft_dtype dtypes[] = {WEFT_F16, WEFT_F32, WEFT_F64, WEFT_CF32, WEFT_CF64};

static int print_table(const char *form) {
  const int how = form[0] == 't'   ? 1
                  : form[0] == 'p' ? BY_POINTERS
                  : form[0] == 'i' ? INTERLEAVED
                                   : 0;
  cuda_simulator_become(90, H100_KIBIBYTES);
  weft_space *space = NULL;
  if (weft_space_create("cuda,check_overlap=0", &space) != WEFT_OK)
    return puts(weft_last_error()), 1;
  puts("type  n  crossings  bytes/request  wavefronts  conflicts  busy");
  for (int d = 0; d < COUNT_OF(dtypes); d++) {
    for (int side = 2; side <= 64; side++) {
      const int64_t count =
          4 << (63 -
                __builtin_clzll(1 + OPERAND_BYTES / (weft_dtype_size(dtypes[d]) * side * side)));
      const traffic x =
          traffic_of(space, dtypes[d], side, how, how == INTERLEAVED && count < 8 ? 16 : 2 * count);
      printf("%-4s %2d %10.2f %14.0f %11.1f %9.0f%% %4.0f%%\n", weft_dtype_name(dtypes[d]), side,
             x.crossings, x.request_bytes, x.wavefronts, 100 * x.conflicts, 100 * x.busy);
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
    const traffic x = traffic_of(space, dtype, side, i % 4, 0);
    if (x.crossings < 1 || x.crossings > 1.25 || x.request_bytes < 256 ||
        (dtype <= WEFT_F64 && x.wavefronts > 12)) {
      FAIL("%s %d: %.2f crossings, %.0f bytes a request, %.1f wavefronts", weft_dtype_name(dtype),
           side, x.crossings, x.request_bytes, x.wavefronts);
    }
  }
  for (int d = 0; d < 3; d++) {
    for (int transposed = 0; transposed < 4; transposed++) {
      const traffic x = traffic_of(space, dtypes[d], 64, transposed, 0);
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

TEST(every_warp_sums_and_the_next_tile_is_on_its_way_meanwhile) {
  static const int sides[] = {16, 32, 64};
  cuda_simulator_become(90, H100_KIBIBYTES);
  weft_space *space = open_space("cuda");
  for (int i = 0; i < COUNT_OF(dtypes) * COUNT_OF(sides); i++) {
    const weft_dtype dtype = dtypes[i / COUNT_OF(sides)];
    const int side = sides[i % COUNT_OF(sides)];
    const int64_t count = (512 << 10) / (int64_t)weft_dtype_size(dtype) / side / side;
    const traffic x = traffic_of(space, dtype, side, 0, count);
    if (x.busy < 1 || x.stages < 2 * x.blocks || x.stages - x.overlapped_stages != x.blocks) {
      FAIL("%s %d: %.2f busy; of %d stages in %d blocks, %d overlap", weft_dtype_name(dtype), side,
           x.busy, (int)x.stages, (int)x.blocks, (int)x.overlapped_stages);
    }
  }
  weft_space_destroy(space);
}

/* Repacking an element at a time takes over 9 wavefronts at each of these sizes. */
TEST(halves_are_not_repacked_whatever_k_is) {
  weft_space *space = open_space("cuda");
  for (int side = 24; side <= 56; side += 16)
    assert_true(traffic_of(space, WEFT_F16, side, 0, 0).wavefronts < 7);
  weft_space_destroy(space);
}

TEST(tiny_matrices_by_pointers_share_tiles) {
  weft_space *space = open_space("cuda,check_overlap=0");
  for (int side = 2; side <= 8; side++) {
    const traffic x = traffic_of(space, side % 2 ? WEFT_F32 : WEFT_F64, side, BY_POINTERS, 512);
    if (x.stages > 512 / 8 || x.crossings > 1.01 || x.request_bytes < 100 || x.busy < 0.85) {
      FAIL("%d: %d tiles, %.2f crossings, %.0f bytes a request, %.2f busy", side, (int)x.stages,
           x.crossings, x.request_bytes, x.busy);
    }
  }
  weft_space_destroy(space);
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "table") == 0) return print_table(argc > 2 ? argv[2] : "");
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(up_to_64_each_operand_crosses_memory_once_in_wide_accesses),
      cmocka_unit_test(a_short_inner_loop_of_a_large_batch_still_fills_its_tiles),
      cmocka_unit_test(an_interleaved_batch_is_a_matrix_for_each_thread_without_conflicts),
      cmocka_unit_test(every_warp_sums_and_the_next_tile_is_on_its_way_meanwhile),
      cmocka_unit_test(halves_are_not_repacked_whatever_k_is),
      cmocka_unit_test(tiny_matrices_by_pointers_share_tiles)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
