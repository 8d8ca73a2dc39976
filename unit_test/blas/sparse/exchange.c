/* Gathering by a sparsity's indices, and adding back by its transpose. */
#include "support/patterns.h"
#include "support/steps.h"

static shape items(int64_t count, int64_t width) {
  return width ? (shape){2, {count, width}} : (shape){1, {count}};
}

static void check_round_trip(weft_space *space, weft_dtype dtype) {
  for (int turn = 0; turn < 8; turn++) {
    const pattern *p = random_pattern(random_between(0, 40), 0, 9, false);
    const int64_t entries = p->starts[p->rows], width = turn % 2 ? random_between(1, 5) : 0,
                  each = width + !width;
    weft_sparsity *sparsity = sparsity_of(space, p), *transposed = NULL;
    assert_ok(weft_sparsity_create_transposed(space, sparsity, p->b_count, &transposed));

    const weft_view x = random_output(SLOT_A, dtype, items(p->b_count, width));
    weft_view values = random_output(SLOT_B, dtype, items(entries, width));
    number *nodes = read_values(x), *expected = read_values(values);
    for (int64_t at = 0; at < entries * each; at++)
      expected[at] = nodes[p->b[at / each] * each + at % each];
    assert_done(space, weft_gather(space, sparsity, x, values));
    assert_holds("gather", space, SLOT_B, values, expected);

    values = random_output(SLOT_B, dtype, items(entries, width));
    number *terms = read_values(values);
    for (int64_t at = 0; at < entries * each; at++) {
      number *sum = &nodes[p->b[at / each] * each + at % each];
      *sum =
          (number){rounded(dtype, sum->re + terms[at].re), rounded(dtype, sum->im + terms[at].im)};
    }
    assert_done(space, weft_scatter_add(space, transposed, values, x));
    assert_holds("scatter_add", space, SLOT_A, x, nodes);
    free(terms);
    weft_sparsity_destroy(sparsity), weft_sparsity_destroy(transposed);
  }
}

TEST(both_have_the_bits_of_the_serial_loop_in_any_layout) { for_each_target("", check_round_trip); }

static void check_places(weft_space *space) {
  const weft_view x = vector_of(SLOT_A, WEFT_I16, 3, (number[]){{10, 0}, {20, 0}, {30, 0}}),
                  values = vector_of(SLOT_B, WEFT_I16, 3, (number[]){{7, 0}, {7, 0}, {7, 0}});
  weft_sparsity *sparsity = NULL;
  assert_ok(weft_sparsity_create(space, I32_LIST(1, 3), weft_none(), I32_LIST(1, 2, 0), &sparsity));
  assert_done(space, weft_gather(space, sparsity, x, values));
  assert_memory_equal(values.data, ((int16_t[]){7, 30, 10}), 6);
  weft_sparsity_destroy(sparsity);
  assert_ok(weft_sparsity_create_from_pairs(space, 1, 2, I32_LIST(2, 1, 2), I32_LIST(3, 2, 2),
                                            &sparsity));
  assert_done(space, weft_gather(space, sparsity, x, values));
  assert_memory_equal(values.data, ((int16_t[]){30, 20, 20}), 6);
  weft_sparsity_destroy(sparsity);
}

TEST(a_value_has_the_place_of_its_entry_or_its_pair) { for_each_blas_space("", check_places); }

static void check_refusals(weft_space *space) {
  const weft_view x = vector_of(SLOT_A, WEFT_F64, 3, NULL),
                  values = vector_of(SLOT_B, WEFT_F64, 4, NULL);
  const weft_view halves = vector_of(SLOT_C, WEFT_F16, 7, NULL);
  number *before = read_values(values);
  weft_sparsity *plain = NULL, *listed = NULL, *transposed = NULL;
  assert_ok(weft_sparsity_create(space, I32_LIST(0, 4), weft_none(), I32_LIST(0, 2, 1, 2), &plain));
  assert_ok(weft_sparsity_create(space, I32_LIST(0, 2), I32_LIST(0, 0), I32_LIST(0, 2), &listed));
  assert_ok(weft_sparsity_create_transposed(space, listed, 3, &transposed));
  assert_refused(weft_gather(space, NULL, x, values), "sparsity is NULL");
  assert_refused(weft_gather(space, listed, x, values), "was given an a_index");
  assert_refused(weft_gather(space, transposed, x, values), "was given an a_index");
  assert_refused(weft_gather(space, plain, weft_slice(x, 0, 0, 2, 1), values), "b_index[1] is 2");
  assert_refused(weft_gather(space, plain, values, x), "starts[1] is 4");
  assert_refused(weft_gather(space, plain, values, values), "values overlaps x");
  assert_refused(weft_gather(space, plain, halves, values), "x is f16 and values is f64");
  assert_refused(weft_gather(space, plain, x, weft_reshape(values, 2, LIST(4, 1))),
                 "both must be vectors");
  assert_refused(weft_gather(space, plain, x, weft_read_only(values)), "weft_read_only");
  assert_refused(weft_scatter_add(space, plain, values, x), "give the transpose");
  assert_fails(weft_scatter_add(space, transposed, weft_slice(halves, 0, 0, 4, 1),
                                weft_slice(halves, 0, 4, 7, 1)),
               WEFT_ERROR_UNSUPPORTED, "y is f16");
  assert_holds("refused", space, SLOT_B, values, before);
  weft_sparsity_destroy(plain), weft_sparsity_destroy(listed), weft_sparsity_destroy(transposed);
}

TEST(bad_input_is_refused_with_the_output_unchanged) { for_each_blas_space("", check_refusals); }

RUN_SPACE_TESTS(cmocka_unit_test(both_have_the_bits_of_the_serial_loop_in_any_layout),
                cmocka_unit_test(a_value_has_the_place_of_its_entry_or_its_pair),
                cmocka_unit_test(bad_input_is_refused_with_the_output_unchanged))
