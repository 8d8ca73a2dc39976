/* Every edge of every kernel, with each operand hard against a page that faults. */
#include <fenv.h>

#include "support/oracle.h"
#include "support/paths.h"

static const number endings[][2] = {{{1, 0}, {1, 0}}, {{1, 0}, {0, 0}}, {{2, 1}, {-3, 2}}};

static const char *smallest_path(void) {
  return testing_cuda() ? "math=float,gemm_path=tiny" : "gemm_path=registers";
}

/* Bit 0 of `form` makes A row-major, bit 1 B, and bit 2 moves the guard pages to the front. */
static void check_form(weft_space *space, weft_dtype dtype, batch_size size, int form, int ending) {
  layout how[3];
  for (int o = 0; o < 3; o++) {
    how[o] = (layout){.speed = {0, o < 2 && (form >> o & 1) ? 0 : 2, 1}, .guard_before = form & 4};
  }
  check_batch(space, dtype, size, how, endings[ending][0], endings[ending][1]);
}

static void check_cube(weft_space *space, weft_dtype dtype) {
  for (int m = 1; m <= 17; m++) {
    for (int n = 1; n <= 17; n++) {
      for (int k = 1; k <= 17; k++) {
        check_form(space, dtype, (batch_size){1, m, n, k}, n % 2 ? k % 8 : 0, (n + k) % 3);
      }
    }
  }
}

TEST(every_shape_to_17_stays_inside_its_operands) { for_each_kernel_set("", check_cube); }

static void check_small_shapes(weft_space *space, weft_dtype dtype) {
  for (int m = 1; m <= 8; m++) {
    for (int k = 1; k <= 8; k++) {
      for (int form = 0; form < 8; form++) {
        for (int ending = 0; ending < COUNT_OF(endings); ending++) {
          check_form(space, dtype, (batch_size){2, m, 2, k}, form, ending);
        }
      }
    }
  }
}

TEST(every_shape_to_8_is_right_in_every_form) { for_each_kernel_set("", check_small_shapes); }

static void check_short_depths(weft_space *space, weft_dtype dtype) {
  for (int m = 1; m <= 33; m++) {
    for (int k = 1; k <= (m <= 16 ? 17 : 8); k++) {
      for (int ending = 0; ending < COUNT_OF(endings); ending++)
        check_form(space, dtype, (batch_size){2, m, 7, k}, (m + k) % 2 + ending % 2 * 4, ending);
    }
  }
}

TEST(a_short_k_is_right_at_every_height) { for_each_kernel_set("", check_short_depths); }

static void check_end_to_end(weft_space *space, weft_dtype dtype) {
  for (int m = 1; m <= 8; m++) {
    for (int k = 1; k <= 8; k++) {
      for (int ending = 0; ending < COUNT_OF(endings); ending++) {
        check_form(space, dtype, (batch_size){3, m, 1, k}, 0, ending);
        check_form(space, dtype, (batch_size){6, m, 3, k}, (m + k) % 2 * 4, ending);
      }
    }
  }
}

TEST(matrices_that_lie_end_to_end_leave_their_neighbours_alone) {
  for_each_kernel_set("", check_end_to_end);
}

/* The two large elements are in no product together. */
TEST(a_dense_batch_raises_no_overflow_of_its_own) {
  float a[8][2][3], b[8][2], c[8][3] = {{0}};
  for (int i = 0; i < 8 * 6; i++) a[i / 6][i / 3 % 2][i % 3] = i % 6 == 3 ? 1e30F : 1;
  for (int i = 0; i < 8; i++) b[i][0] = 1e30F, b[i][1] = 1;
  weft_space *space = open_space("serial");
  feclearexcept(FE_ALL_EXCEPT);
  assert_ok(weft_gemm(space, weft_real(1),
                      weft_batch(a, WEFT_F32, WEFT_HOST, WEFT_COLUMN_MAJOR, 8, 3, 2),
                      weft_batch(b, WEFT_F32, WEFT_HOST, WEFT_COLUMN_MAJOR, 8, 2, 1), weft_real(1),
                      weft_batch(c, WEFT_F32, WEFT_HOST, WEFT_COLUMN_MAJOR, 8, 3, 1)));
  assert_false(fetestexcept(FE_OVERFLOW | FE_INVALID));
  assert_true(c[4][0] == 2 * 1e30F && c[4][1] == 1e30F);
  weft_space_destroy(space);
}

/* The low half of 0.7's bits, taken twice, is a number near 1e185. */
static void check_spare_lanes(weft_space *space, weft_dtype dtype) {
  const layout by_columns = {.speed = {0, 2, 1}};
  for (int64_t m = 1; m <= 3; m++) {
    for (int64_t k = 1; k <= 3; k++) {
      const weft_view a = make_operand(SLOT_A, dtype, 3, LIST(40, m, k), &by_columns);
      const weft_view b = make_operand(SLOT_B, dtype, 3, LIST(40, k, m), &by_columns);
      const weft_view c = make_operand(SLOT_C, dtype, 3, LIST(40, m, m), &by_columns);
      fill_values(a, (number){0.7, 0.7}), fill_values(b, (number){0.7, 0.7});
      note_path(space, a, b, c);
      feclearexcept(FE_ALL_EXCEPT);
      assert_ok(weft_gemm(space, weft_real(1), a, b, weft_real(1), c));
      assert_false(fetestexcept(FE_OVERFLOW | FE_INVALID));
    }
  }
  assert_hint_was_taken(space);
}

TEST(spare_lanes_of_registers_raise_no_exception) {
  for_each_kernel_set(smallest_path(), check_spare_lanes);
}

/* 81 rows are more than a strip of the longest vectors, and only short tiles are wider than 9. */
static void check_tiles(weft_space *space, weft_dtype dtype) {
  for (int m = 1; m <= 81; m++) {
    for (int n = 1; n <= (m <= 32 ? 13 : 9); n++) {
      for (int ending = 0; ending < COUNT_OF(endings); ending++) {
        check_form(space, dtype, (batch_size){2, m, n, 9 + (m + n) % 4}, (int)random_between(0, 7),
                   ending);
      }
    }
  }
}

TEST(every_tile_is_right_at_every_height) { for_each_kernel_set("", check_tiles); }

/* Padding keeps the smallest of these from being converted as one long run. */
static void check_short_halves(weft_space *space, type_set types) {
  static const int64_t depths[] = {1, 7, 8, 9, 16, 17, 40, 63, 64, 65};
  for (int m = 1; m <= 33; m++) {
    for (int d = 0; d < COUNT_OF(depths); d++) {
      const number *ending = endings[(m + d) % 3];
      const layout how = {
          .speed = {0, 2, 1}, .pad = {0, 0, (int)random_between(0, 1)}, .guard_before = d % 3 == 1};
      const int64_t n = d % 2 ? random_between(1, 33) : 31; /* 31 takes a panel of every width */
      check_mixed_batch(space, types, (batch_size){2, m, n, depths[d]}, (layout[]){how, how, how},
                        ending[0], ending[1]);
    }
  }
}

TEST(halves_are_right_at_every_height_and_depth) {
  if (testing_cuda()) skip();
  for_each_type_set("math=float", HALF_TYPES, check_short_halves);
}

/* The tallest strips at the full depth of a block, in one block of rows and in two. */
static void check_deep_halves(weft_space *space, type_set types) {
  static const batch_size sizes[] = {
      {1, 80, 4, 256}, {2, 65, 3, 205}, {1, 144, 2, 300}, {1, 287, 9, 262}};
  const layout by_rows = {.speed = {0, 0, 1}}, by_columns = {.speed = {0, 2, 1}};
  for (int s = 0; s < COUNT_OF(sizes); s++) {
    check_mixed_batch(space, types, sizes[s], (layout[]){by_rows, by_columns, by_columns},
                      endings[s % 3][0], endings[s % 3][1]);
  }
}

TEST(a_transposed_half_matrix_is_packed_inside_the_workspace) {
  if (testing_cuda()) skip();
  for_each_type_set("math=float", HALF_TYPES, check_deep_halves);
}

/* Long enough to be cut into chunks, or into strips. */
static void check_long_batches(weft_space *space, weft_dtype dtype) {
  for (int turn = 0; turn < 12; turn++) {
    const int64_t m = random_between(1, 70), n = turn ? random_between(1, 30) : 901;
    const int64_t k = random_between(1, 20), count = 1 + 13000 / (m * n + (m + n) * k);
    check_form(space, dtype, (batch_size){count, m, n, k}, turn % 8, turn % 3);
    check_form(space, dtype, (batch_size){2, 384 + 7 * (int64_t)turn, k, turn ? 3 : 300}, turn % 8,
               turn % 3);
  }
}

TEST(tiles_cover_a_long_batch) { for_each_kernel_set("", check_long_batches); }

static void check_registers(weft_space *space, weft_dtype dtype) {
  static const int64_t counts[] = {2, 17, 67};
  for (int m = 1; m <= 6; m++) {
    for (int n = 1; n <= 6; n++) {
      for (int k = 1; k <= 5; k++) {
        for (int form = 0; form < 4; form++) {
          const batch_size size = {counts[random_between(0, 2)], m, n, k};
          check_form(space, dtype, size, form, (int)random_between(0, 2));
        }
      }
    }
  }
  assert_hint_was_taken(space);
}

TEST(matrices_in_registers_stay_inside_the_batch) {
  for_each_kernel_set(smallest_path(), check_registers);
}

/* A shared A makes one long product; a long product in each matrix runs in the same way. */
static void check_shared_registers(weft_space *space, weft_dtype dtype) {
  for (int m = 1; m <= 5; m++) {
    for (int k = 1; k <= 5; k++) {
      for (int turn = 0; turn < 8; turn++) {
        const number *ending = endings[(m + k + turn) % 3];
        layout how[3] = {
            {.speed = {0, turn & 4 ? 0 : 2, 1}}, {.speed = {0, 2, 1}}, {.speed = {0, 2, 1}}};
        how[turn % 2].repeated[0] = true;
        const batch_size size = {random_between(32, 70), m, random_between(1, 5), k};
        check_batch(space, dtype, size, how, ending[0], ending[1]);
      }
      check_form(space, dtype, (batch_size){3, m, random_between(32, 200), k}, k % 2, m % 3);
    }
  }
  const layout columns = {.speed = {0, 2, 1}}, shared = {.speed = {0, 2, 1}, .repeated = {true}};
  forget_paths();
  if (!testing_cuda() && lanes_of(space, dtype) < 4) return; /* no 2 x 2 matrix fits a register */
  check_batch(space, dtype, (batch_size){40, 2, 2, 2}, (layout[]){columns, shared, columns},
              endings[0][0], endings[0][1]);
  assert_hint_was_taken(space);
}

TEST(registers_take_a_shared_operand) {
  for_each_kernel_set(smallest_path(), check_shared_registers);
}

static void check_lanes(weft_space *space, weft_dtype dtype) {
  const layout lanes = {.speed = {2, 1, 0}};
  for (int count = 2; count <= 34; count++) {
    for (int m = 1; m <= 4; m++) {
      for (int n = 1; n <= 5; n++) {
        const number *pair = endings[(count + m + n) % 3];
        check_batch(space, dtype, (batch_size){count, m, n, 1 + count % 5},
                    (layout[]){lanes, lanes, lanes}, pair[0], pair[1]);
      }
    }
  }
}

static void check_packed_lanes(weft_space *space, weft_dtype dtype) {
  const layout lanes = {.speed = {2, 1, 0}}, back = {.speed = {2}, .reversed = {false, true}};
  const layout padded = {.speed = {2, 1, 0}, .pad = {0, 13}};
  for (int e = 0; e < COUNT_OF(endings); e++) {
    check_batch(space, dtype, (batch_size){1024, 7, 5, 6}, (layout[]){back, back, lanes},
                endings[e][0], endings[e][1]);
    check_batch(space, dtype, (batch_size){499, 4, 9, 3}, (layout[]){padded, padded, padded},
                endings[e][0], endings[e][1]);
  }
}

TEST(interleaved_batches_with_power_of_two_strides_are_right) {
  for_each_target("", check_packed_lanes);
}

TEST(interleaved_batches_of_every_length_are_right) { for_each_kernel_set("", check_lanes); }

RUN_SPACE_TESTS(cmocka_unit_test(every_shape_to_17_stays_inside_its_operands),
                cmocka_unit_test(every_shape_to_8_is_right_in_every_form),
                cmocka_unit_test(a_short_k_is_right_at_every_height),
                cmocka_unit_test(matrices_that_lie_end_to_end_leave_their_neighbours_alone),
                cmocka_unit_test(a_dense_batch_raises_no_overflow_of_its_own),
                cmocka_unit_test(tiles_cover_a_long_batch),
                cmocka_unit_test(every_tile_is_right_at_every_height),
                cmocka_unit_test(halves_are_right_at_every_height_and_depth),
                cmocka_unit_test(a_transposed_half_matrix_is_packed_inside_the_workspace),
                cmocka_unit_test(matrices_in_registers_stay_inside_the_batch),
                cmocka_unit_test(spare_lanes_of_registers_raise_no_exception),
                cmocka_unit_test(registers_take_a_shared_operand),
                cmocka_unit_test(interleaved_batches_with_power_of_two_strides_are_right),
                cmocka_unit_test(interleaved_batches_of_every_length_are_right))
