/* GEMM against the exact oracle, over space x instruction set x type x layout x path. */
#include "support/oracle.h"
#include "support/paths.h"

#define ROWS       \
  {                \
    .speed = { 0 } \
  }
#define COLUMNS          \
  {                      \
    .speed = { 0, 2, 1 } \
  }
#define LANES            \
  {                      \
    .speed = { 2, 1, 0 } \
  }

static const layout layouts[][3] = {
    {COLUMNS, COLUMNS, COLUMNS},
    {ROWS, ROWS, ROWS},
    {ROWS, COLUMNS, COLUMNS},
    {COLUMNS, ROWS, COLUMNS},
    {ROWS, ROWS, COLUMNS},
    {LANES, LANES, LANES},
    /* padded */
    {{.pad = {2, 3}}, {.pad = {0, 1}}, {.pad = {1, 5}}},
    /* conjugated, each in turn and then all */
    {{.conjugated = true}, ROWS, ROWS},
    {COLUMNS, {.conjugated = true}, COLUMNS},
    {ROWS, ROWS, {.conjugated = true}},
    {{.speed = {2}, .conjugated = true}, {.speed = {2}, .conjugated = true}, LANES},
    /* reversed */
    {{.reversed = {true, true, true}},
     {.reversed = {false, true}},
     {.reversed = {true, false, true}}},
    /* no unit stride anywhere */
    {{.pad = {0, 0, 1}}, {.pad = {0, 0, 2}}, {.pad = {0, 0, 1}}},
    /* one operand for the whole batch, with the others plain and then interleaved */
    {{.speed = {0, 2, 1}, .repeated = {true}}, COLUMNS, COLUMNS},
    {{.repeated = {true}}, ROWS, ROWS},
    {{.repeated = {true}}, LANES, LANES},
    {LANES, {.repeated = {true}}, LANES},
    /* every row of A, and every column of B, the same */
    {{.repeated = {false, true}}, {.repeated = {false, false, true}}, COLUMNS},
    /* only C interleaved */
    {ROWS, COLUMNS, LANES},
};

static const number scalars[][2] = {{{1, 0}, {1, 0}},  {{1, 0}, {0, 0}},  {{-2, 0}, {3, 0}},
                                    {{2, -1}, {0, 0}}, {{1, 0}, {-1, 2}}, {{3, 1}, {1, 0}},
                                    {{0, 0}, {2, -3}}};

static void check_sizes(weft_space *space, type_set types, const batch_size *sizes, int count) {
  static int turn; /* the scalars go round at their own pace, and so meet every layout */
  for (int s = 0; s < count; s++) {
    for (int l = 0; l < COUNT_OF(layouts); l++) {
      const number *pair = scalars[turn++ % COUNT_OF(scalars)];
      check_mixed_batch(space, types, sizes[s], layouts[l], pair[0], pair[1]);
    }
  }
}

static void check_small(weft_space *space, type_set types) {
  static const batch_size sizes[] = {{37, 1, 1, 1}, {70, 2, 2, 2},  {35, 3, 3, 3}, {33, 4, 4, 4},
                                     {34, 5, 5, 5}, {19, 7, 13, 5}, {5, 1, 9, 6},  {3, 23, 17, 19}};
  check_sizes(space, types, sizes, COUNT_OF(sizes));
  assert_hint_was_taken(space);
}

static void check_small_in_child(weft_space *space, type_set types) {
  check_in_child(check_small, space, types);
}

TEST(every_layout_is_right_on_every_path) {
  static const char *const hints[] = {"",
                                      "gemm_prefetch=1",
                                      "gemm_path=registers",
                                      "gemm_path=direct",
                                      "gemm_path=packed,gemm_prefetch=1",
                                      "gemm_path=interleaved",
                                      "gemm_path=blocked,gemm_block=1"};
  static const char *const gpu_hints[] = {"",
                                          "math=float",
                                          "math=float,gemm_path=tiny",
                                          "math=float,gemm_path=tiled",
                                          "gemm_block=4,gemm_shared=1",
                                          "gemm_shared=64"};
  for (int h = 0; h < (testing_cuda() ? COUNT_OF(gpu_hints) : COUNT_OF(hints)); h++) {
    for_each_type_set((testing_cuda() ? gpu_hints : hints)[h], BLAS_TYPES, check_small_in_child);
  }
}

static void check_long(weft_space *space, type_set types) {
  /* Past the length of one chain, past a block of A, and past a stage of C. */
  static const batch_size sizes[] = {{1, 9, 7, 600}, {2, 141, 11, 10}};
  check_sizes(space, types, sizes, COUNT_OF(sizes));
}

TEST(long_sides_are_right_in_every_layout) {
  for_each_type_set("gemm_block=48", BLAS_TYPES, check_long);
}

static void check_wide(weft_space *space, weft_dtype dtype) {
  static const layout staged[3] = {COLUMNS, COLUMNS, {.speed = {0, 2, 1}, .pad = {0, 1}}};
  check_batch(space, dtype, (batch_size){1, 3, 2300, 257}, layouts[0], scalars[2][0],
              scalars[2][1]);
  check_batch(space, dtype, (batch_size){1, 130, 530, 2}, staged, scalars[2][0], scalars[2][1]);
  assert_hint_was_taken(space);
}

TEST(more_columns_than_the_workspace_holds_are_right) {
  for_each_kernel_set(testing_cuda() ? "gemm_path=tiled,gemm_cublas=off" : "gemm_path=blocked",
                      check_wide);
}

static void check_random(weft_space *space, type_set types) {
  for (int trial = 0; trial < 150; trial++) {
    const int rank = (int)random_between(2, trial % 10 == 0 ? WEFT_MAX_RANK : 4);
    const int64_t longest = rank > 4 ? 5 : trial % 3 == 0 ? 40 : 9;
    int64_t extents[3][WEFT_MAX_RANK];
    for (int d = 0; d < rank - 2; d++) {
      extents[2][d] = random_between(1, rank > 4 ? 2 : 5);
      for (int o = 0; o < 2; o++) extents[o][d] = random_between(0, 3) ? extents[2][d] : 1;
    }
    extents[0][rank - 2] = extents[2][rank - 2] = random_between(1, longest);
    extents[1][rank - 1] = extents[2][rank - 1] = random_between(1, longest);
    extents[0][rank - 1] = extents[1][rank - 2] = random_between(0, longest);
    weft_view views[3];
    for (int o = 0; o < 3; o++) {
      const int dropped = o < 2 && random_between(0, 3) == 0 ? (int)random_between(0, rank - 2) : 0;
      const layout how = random_layout(rank - dropped);
      views[o] = make_operand(o, (weft_dtype[]){types.a, types.b, types.c}[o], rank - dropped,
                              extents[o] + dropped, &how);
    }
    const number *pair = scalars[random_between(0, COUNT_OF(scalars) - 1)];
    check_gemm(space, pair[0], views[0], views[1], pair[1], views[2]);
  }
}

TEST(random_shapes_strides_and_broadcasts_are_right) {
  for_each_type_set("", BLAS_TYPES, check_random);
}

static void check_converted(weft_space *space, type_set types) {
  check_small(space, types);
  check_long(space, types);
  check_random(space, types);
  /* More than one block each way. */
  check_mixed_batch(space, types, (batch_size){1, 150, 290, 3}, layouts[random_between(0, 4)],
                    scalars[2][0], scalars[2][1]);
}

/* The operands are small integers, so every unit is exact. */
TEST(narrow_types_and_precisions_are_right_in_every_layout) {
  for_each_type_set("", HALF_TYPES | INTEGER_TYPES, check_converted);
  for_each_type_set("precision=bf16,gemm_prefetch=1", SINGLE_TYPES, check_converted);
  for_each_type_set("precision=tf32,math=h100", SINGLE_TYPES, check_converted);
}

/* Under math=auto, tensor cores get only the shapes that suit them. Without gemm_shared, a real
   GPU would spread these few matrices one to a block. */
TEST(each_of_a_gpus_units_is_right_in_every_layout) {
  if (!testing_cuda()) skip();
  for_each_type_set("math=float,gemm_shared=64", HALF_TYPES | INTEGER_TYPES, check_small);
  for_each_type_set("math=float", BLAS_TYPES, check_long);
  for_each_type_set("math=a100", HALF_TYPES, check_small);
  if (!has_tensor_cores()) return;
  for_each_type_set("math=tensor,gemm_shared=64",
                    (BLAS_TYPES & ~SINGLE_TYPES) | HALF_TYPES | INTEGER_TYPES, check_small);
  for_each_type_set("math=tensor,precision=f16,gemm_shared=64", SINGLE_TYPES, check_small);
}

RUN_SPACE_TESTS(cmocka_unit_test(narrow_types_and_precisions_are_right_in_every_layout),
                cmocka_unit_test(each_of_a_gpus_units_is_right_in_every_layout),
                cmocka_unit_test(every_layout_is_right_on_every_path),
                cmocka_unit_test(long_sides_are_right_in_every_layout),
                cmocka_unit_test(more_columns_than_the_workspace_holds_are_right),
                cmocka_unit_test(random_shapes_strides_and_broadcasts_are_right))
