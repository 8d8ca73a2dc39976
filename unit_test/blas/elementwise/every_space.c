/* The table of operation x type x space, in every layout, against the functions of numbers. */
#include <math.h>

#include "blas/elementwise/operations.h"

/* Stretches of ordinary values, which whole vectors take the quick way, lie between the others. */
static number *awkward_values(weft_view v) {
  fill_scaled_fractions(v, 4);
  number *x = read_values(v);
  for (int64_t e = 0; e < element_count(v); e++) {
    if (element_count(v) > 64 && e % 256 < 45) continue;
    x[e] = awkward_number(v.dtype);
    if (random_between(0, 15) == 0)
      x[e].re = special_value((int)random_between(0, SPECIAL_COUNT - 1));
    if (random_between(0, 15) == 0)
      x[e].im = special_value((int)random_between(0, SPECIAL_COUNT - 1));
  }
  write_values(v, x);
  free(x);
  return read_values(v);
}

static void assert_as_numbers(weft_space *space, const operation *o, weft_view x, weft_view y,
                              weft_view out) {
  free(awkward_values(x)), free(awkward_values(y));
  number *p = read_values(weft_broadcast(x, out.rank, out.extents)),
         *q = read_values(weft_broadcast(y, out.rank, out.extents));
  assert_done(space, apply(space, o->op, x, y, out));
  number *found = read_values(out);
  for (int64_t e = 0; e < element_count(out); e++) {
    const number expected = as_stored(out.dtype, apply_to_numbers(o->op, x.dtype, p[e], q[e]));
    if (is_same_part(found[e].re, expected.re) &&
        (!is_complex(out.dtype) || is_same_part(found[e].im, expected.im)))
      continue;
    FAIL("%s of %s (%a, %a) and (%a, %a) is (%a, %a), not (%a, %a), on %s", o->name,
         weft_dtype_name(x.dtype), p[e].re, p[e].im, q[e].re, q[e].im, found[e].re, found[e].im,
         expected.re, expected.im, weft_space_settings(space));
  }
  free(p), free(q), free(found);
}

static void check_layouts(weft_space *space, const operation *o, weft_dtype dtype) {
  const weft_dtype result = result_type(o->op, dtype);
  const layout dense = {.speed = {0}};
  const int64_t length = o->op % 4 == 1 ? 523 : 110; /* some are several strips */
  const weft_view x = make_operand(SLOT_A, dtype, 1, &length, &dense),
                  y = make_operand(SLOT_B, dtype, 1, &length, &dense);
  assert_as_numbers(space, o, x, y, make_operand(SLOT_C, result, 1, &length, &dense));
  if (result == dtype) assert_as_numbers(space, o, x, y, o->op >= WEFT_ADD && o->op % 2 ? y : x);

  const int rank = (int)random_between(0, 5);
  int64_t extents[3][WEFT_MAX_RANK];
  weft_view v[3];
  for (int slot = SLOT_C; slot >= 0; slot--) {
    for (int d = 0; d < rank; d++) {
      extents[slot][d] = slot == SLOT_C         ? random_between(1, 7 - rank)
                         : random_between(0, 3) ? extents[SLOT_C][d]
                                                : 1;
    }
    const int dropped = slot == SLOT_C ? 0 : (int)random_between(0, rank / 2);
    const layout how = random_layout(rank - dropped);
    v[slot] = make_operand(slot, slot == SLOT_C ? result : dtype, rank - dropped,
                           extents[slot] + dropped, &how);
  }
  assert_as_numbers(space, o, v[0], v[1], v[2]);
  assert_true(gaps_are_untouched(SLOT_C, v[2]));
}

static void check_floating_table(weft_space *space) {
  for (const operation *o = operations; o < operations + operation_count; o++) {
    for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_U64; dtype++) {
      const weft_view none = weft_vector(NULL, dtype, operand_memory(), 0);
      if (takes(o, dtype)) {
        check_layouts(space, o, dtype);
      } else {
        assert_fails(apply(space, o->op, none, none, none), WEFT_ERROR_UNSUPPORTED, "takes only");
      }
    }
  }
}

TEST(each_floating_operation_has_the_same_bits_for_every_layout_and_space) {
  for_each_blas_space("", check_floating_table);
}

__extension__ typedef __int128 wide;

static wide integer_at(weft_view v, int64_t i) {
  const int size = (int)weft_dtype_size(v.dtype), spare = 64 - 8 * size;
  uint64_t bits = 0;
  memcpy(&bits, (char *)v.data + i * v.strides[0] * size, (size_t)size);
  return !is_signed_integer(v.dtype) ? (wide)bits : (wide)((int64_t)(bits << spare) >> spare);
}

static wide clamped(wide x, wide low, wide high) {
  return (x < low ? low : x) > high ? high : x < low ? low : x;
}

static void check_integers(weft_space *space) {
  enum { LENGTH = 2101 };
  for (int turn = 0; turn < 16; turn++) {
    const weft_dtype dtype = (weft_dtype)(WEFT_I8 + turn % 8);
    const int64_t size = (int64_t)weft_dtype_size(dtype), step = 1 + turn / 8;
    unsigned char *bytes = make_operand(SLOT_A, WEFT_U8, 1, LIST(4 * step * LENGTH * size),
                                        &(layout){.guard_before = true})
                               .data;
    for (int64_t i = 0; i < 4 * step * LENGTH * size; i++)
      bytes[i] = (unsigned char)random_between(0, 255);
    weft_view v[4];
    for (int o = 0; o < 4; o++)
      v[o] = weft_view_wrap(bytes + o * step * LENGTH * size, dtype, operand_memory(), 1,
                            LIST(LENGTH), &step);
    const wide least = turn % 2 ? 0 : -((wide)1 << (8 * size - 1)),
               most = least + ((wide)1 << 8 * size) - 1;
    for (int op = WEFT_MINIMUM; op <= WEFT_SUB_SATURATING + 1; op++) {
      const bool clamps = op > WEFT_SUB_SATURATING;
      const weft_status status = clamps ? weft_ternary(space, WEFT_CLAMP, v[0], v[1], v[2], v[3])
                                        : apply(space, op, v[0], v[1], v[3]);
      assert_int_equal(status, size > 2 && op >= WEFT_ADD_SATURATING && !clamps
                                   ? WEFT_ERROR_UNSUPPORTED
                                   : WEFT_OK);
      assert_ok(weft_fence(space));
      for (int64_t i = 0; status == WEFT_OK && i < LENGTH; i++) {
        const wide x = integer_at(v[0], i), y = integer_at(v[1], i);
        const wide expected[] = {x < y ? x : y, x > y ? x : y, clamped(x + y, least, most),
                                 clamped(x - y, least, most), clamped(x, y, integer_at(v[2], i))};
        assert_true(integer_at(v[3], i) == expected[op - WEFT_MINIMUM]);
      }
    }
  }
}

TEST(integers_are_ordered_by_value_and_saturate) { for_each_blas_space("", check_integers); }

static void check_order(weft_space *space) {
  const layout dense = {.speed = {0}};
  for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_F64; dtype++) {
    const weft_view x = make_operand(SLOT_A, dtype, 1, LIST(5), &dense),
                    y = make_operand(SLOT_B, dtype, 1, LIST(5), &dense);
    const weft_view out = make_operand(SLOT_C, dtype, 2, LIST(3, 5), &dense);
    write_values(x, (number[]){{-3, 0}, {NAN, 0}, {1, 0}, {-0.0, 0}, {7, 0}});
    write_values(y, (number[]){{2, 0}, {1, 0}, {NAN, 0}, {0, 0}, {1, 0}});
    assert_ok(weft_binary(space, WEFT_MINIMUM, x, y, weft_select(out, 0, 0)));
    assert_ok(weft_binary(space, WEFT_MAXIMUM, x, y, weft_select(out, 0, 1)));
    assert_done(space, weft_ternary(space, WEFT_CLAMP, x, weft_select(y, 0, 3),
                                    weft_select(y, 0, 0), weft_select(out, 0, 2)));
    const double expected[] = {-3, NAN, NAN, -0.0, 1, 2, NAN, NAN, 0, 7, 0, NAN, 1, 0, 2};
    number *found = read_values(out);
    for (int e = 0; e < COUNT_OF(expected); e++)
      assert_true(is_same_part(found[e].re, expected[e]));
    free(found);
  }
}

TEST(real_minima_and_maxima_keep_nan_and_order_the_zeros) { for_each_blas_space("", check_order); }

static void check_field_cases(weft_space *space) {
  static const struct {
    int op;
    number x, y, expected;
  } cases[] = {{WEFT_DIV, {0, 0}, {1e-36, 0}, {0, 0}},
               {WEFT_RECIPROCAL, {1e20, 1e20}, {0, 0}, {5e-21, -5e-21}},
               {WEFT_RECIPROCAL, {2e38, 2e38}, {0, 0}, {2.5e-39, -2.5e-39}},
               {WEFT_RECIPROCAL, {0, 0}, {0, 0}, {INFINITY, 0}},
               {WEFT_RECIPROCAL, {INFINITY, 0}, {0, 0}, {0, 0}},
               {WEFT_RECIPROCAL, {INFINITY, INFINITY}, {0, 0}, {0, 0}},
               {WEFT_SQRT, {-4, -0.0}, {0, 0}, {0, -2}},
               {WEFT_SQRT, {-4, 0}, {0, 0}, {0, 2}}};
  const layout dense = {.speed = {0}};
  for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
    weft_view v[3];
    for (int o = 0; o < 3; o++)
      v[o] = make_operand(o, i % 2 ? WEFT_CF64 : WEFT_CF32, 1, LIST(37), &dense);
    fill_values(v[0], cases[i / 2].x), fill_values(v[1], cases[i / 2].y);
    assert_done(space, apply(space, cases[i / 2].op, v[0], v[1], v[2]));
    const number expected = cases[i / 2].expected;
    number *found = read_values(v[2]);
    for (int e = 0; e < 37; e++) {
      assert_true(found[e].re == expected.re || fabs(found[e].re / expected.re - 1) < 1e-6);
      assert_true(found[e].im == expected.im || fabs(found[e].im / expected.im - 1) < 1e-6);
    }
    free(found);
  }
}

TEST(what_other_libraries_get_wrong_is_right_at_every_position) {
  for_each_blas_space("", check_field_cases);
}

static void check_whole_powers(weft_space *space) {
  static const struct {
    number z;
    double n;
    number power;
  } cases[] = {{{-5, 0}, 2, {25, -0.0}},
               {{-5, -0.0}, 3, {-125, -0.0}},
               {{-2, 0}, -3, {-0.125, -0.0}},
               {{0, 1}, 2, {-1, 0}},
               {{-0.0, 2}, 3, {0, -8}},
               {{0, -2}, -1, {0, 0.5}},
               {{1, 2}, 1, {1, 2}},
               {{1, 2}, 10, {237, -3116}},
               {{1, 1}, -3, {-0.25, -0.25}},
               {{1, -1}, 254, {0, 0x1p127}},
               {{0x1p60, 0x1p-140}, 2, {0x1p120, 0x1p-79}},
               {{0, 1}, 0x1p100, {1, -0.0}},
               {{-2, 0}, 0x1p40, {INFINITY, -0.0}},
               {{-INFINITY, 0}, 3, {-INFINITY, 0}},
               {{-0.0, -0.0}, 1, {-0.0, -0.0}},
               {{NAN, 1}, 0, {1, 0}}};
  for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
    weft_view v[3];
    for (int o = 0; o < 3; o++)
      v[o] = make_operand(o, i % 2 ? WEFT_CF64 : WEFT_CF32, 1, LIST(3), &(layout){.speed = {0}});
    fill_values(v[0], cases[i / 2].z), fill_values(v[1], (number){cases[i / 2].n, 0});
    assert_done(space, weft_binary(space, WEFT_POW, v[0], v[1], v[2]));
    number *found = read_values(v[2]);
    const number power = found[2], expected = cases[i / 2].power;
    free(found);
    if (!is_same_part(power.re, expected.re) || !is_same_part(power.im, expected.im))
      FAIL("case %d gives (%a, %a)", i / 2, power.re, power.im);
  }
}

TEST(whole_powers_are_exact_and_their_zeros_have_signs) {
  for_each_blas_space("", check_whole_powers);
}

static void check_unaligned(weft_space *space) {
  char *bytes = make_operand(SLOT_A, WEFT_U8, 1, LIST(200), &(layout){.guard_before = true}).data;
  const double values[] = {3, 4, 0, -2, -5, 12}, expected[] = {5, 2, 13};
  memcpy(bytes + 1, values, sizeof values);
  assert_done(space,
              weft_unary(space, WEFT_ABS, weft_vector(bytes + 1, WEFT_CF64, operand_memory(), 3),
                         weft_vector(bytes + 102, WEFT_F64, operand_memory(), 3)));
  assert_memory_equal(bytes + 102, expected, sizeof expected);
}

TEST(pointers_need_no_alignment) { for_each_blas_space("", check_unaligned); }

static void check_refusals(weft_space *space) {
  const layout dense = {.speed = {0}};
  const weft_view x = make_operand(SLOT_A, WEFT_CF64, 2, LIST(3, 3), &dense),
                  single = make_operand(SLOT_B, WEFT_CF32, 1, LIST(3), &dense);
  const weft_view out = make_operand(SLOT_C, WEFT_CF64, 2, LIST(3, 3), &dense),
                  row = weft_select(out, 0, 0);
  fill_values(out, (number){5, 6});
  assert_refused(weft_unary(space, WEFT_EXP, x, row),
                 "x is 3 x 3, which cannot be broadcast to out, 3");
  assert_refused(weft_binary(space, WEFT_ADD, x, single, out), "x is cf64 and y is cf32");
  assert_refused(weft_unary(space, WEFT_ABS, x, out), "out is cf64, but WEFT_ABS of cf64 is f64");
  assert_refused(weft_unary(space, (weft_unary_op)WEFT_ADD, x, out),
                 "from WEFT_RECIPROCAL (1) to WEFT_ATANH (24)");
  assert_refused(weft_unary(space, WEFT_NEG, weft_transpose(out), out), "out overlaps x");
  assert_refused(weft_binary(space, WEFT_MUL, x, row, out), "out overlaps y");
  assert_refused(weft_unary(space, WEFT_ABS, out, weft_real_part(out)), "out overlaps x");
  assert_refused(weft_unary(space, WEFT_NEG, x, weft_broadcast(row, 2, x.extents)),
                 "out overlaps itself");
  assert_refused(weft_unary(space, WEFT_NEG, weft_vector(NULL, WEFT_CF64, x.memory, 3), out),
                 "x has NULL data");
  assert_refused(weft_unary(NULL, WEFT_NEG, x, out), "space is NULL");
  assert_fails(weft_binary(space, WEFT_MINIMUM, x, x, out), WEFT_ERROR_UNSUPPORTED,
               "WEFT_MINIMUM takes only f16 bf16 f32 f64 i8");
  assert_done(space,
              weft_unary(space, WEFT_NEG, weft_slice(x, 0, 0, 0, 1), weft_slice(out, 0, 0, 0, 1)));
  number *found = read_values(out);
  for (int e = 0; e < 9; e++) assert_true(found[e].re == 5 && found[e].im == 6);
  free(found);
}

TEST(mismatches_and_partial_overlaps_are_refused_with_the_output_unchanged) {
  for_each_blas_space("", check_refusals);
}

RUN_SPACE_TESTS(
    cmocka_unit_test(each_floating_operation_has_the_same_bits_for_every_layout_and_space),
    cmocka_unit_test(integers_are_ordered_by_value_and_saturate),
    cmocka_unit_test(real_minima_and_maxima_keep_nan_and_order_the_zeros),
    cmocka_unit_test(what_other_libraries_get_wrong_is_right_at_every_position),
    cmocka_unit_test(whole_powers_are_exact_and_their_zeros_have_signs),
    cmocka_unit_test(pointers_need_no_alignment),
    cmocka_unit_test(mismatches_and_partial_overlaps_are_refused_with_the_output_unchanged))
