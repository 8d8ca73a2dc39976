/* The calls that write vectors, and ger, for every type and space. */
#include <math.h>

#include "support/pinning.h"
#include "support/steps.h"

enum { FILL, COPY, SWAP, SCAL, AXPY, AXPBY, ROT, CALL_COUNT };
static const char *const names[] = {"fill", "copy", "swap", "scal", "axpy", "axpby", "rot"};

static weft_status call(weft_space *space, int which, weft_scalar p, weft_view x, weft_scalar q,
                        weft_view y) {
  if (which == FILL) return weft_fill(space, p, y);
  if (which == COPY) return weft_copy(space, x, y);
  if (which == SWAP) return weft_swap(space, x, y);
  if (which == SCAL) return weft_scal(space, p, y);
  if (which == AXPY) return weft_axpy(space, p, x, y);
  return which == AXPBY ? weft_axpby(space, p, x, q, y) : weft_rot(space, x, y, p, q);
}

static void step(int which, weft_dtype dtype, number p, number *x, number q, number *y) {
  const number u = *x, v = *y;
  if (which == FILL) *y = p;
  if (which == COPY || which == SWAP) *y = u;
  if (which == SWAP) *x = v;
  if (which == SCAL) *y = scaled(dtype, v, p);
  if (which == AXPY) *y = plus_scaled(dtype, v, u, p);
  if (which == AXPBY) *y = plus_scaled(dtype, scaled(dtype, v, q), u, p);
  if (which != ROT) return;
  *x = mul_add(dtype, v, q, scaled(dtype, u, p));
  *y = mul_add(dtype, u, (number){-q.re, q.im}, scaled(dtype, v, p));
}

static void check_on(weft_space *space, int which, shape batch, weft_view x, weft_view y) {
  const weft_dtype dtype = y.dtype;
  const int64_t length = y.extents[y.rank - 1];
  const shape whole = with(batch, length);
  factor p, q;
  random_factor(SLOT_C, which == ROT ? part_of(dtype) : dtype, batch, &p);
  random_factor(SLOT_D, dtype, batch, &q);
  number *u = values_over(x, whole), *v = read_values(y);
  for (int64_t e = 0; e < element_count(y); e++)
    step(which, dtype, p.values[e / length], &u[e], q.values[e / length], &v[e]);
  const int64_t copies = device_copy_count();
  assert_done(space, call(space, which, p.scalar, x, q.scalar, y));
  assert_true(!testing_cuda() || element_count(y) == 0 || device_copy_count() > copies);
  assert_holds(names[which], space, SLOT_B, y, v);
  if (which == SWAP || which == ROT)
    assert_holds(names[which], space, SLOT_A, x, u);
  else
    free(u);
  free(p.values), free(q.values);
}

static void check_call(weft_space *space, int which, weft_dtype dtype, int64_t length) {
  const shape batch = random_batch(300 / (length + 1) + 1), whole = with(batch, length);
  const weft_view x = which == SWAP || which == ROT ? random_output(SLOT_A, dtype, whole)
                                                    : random_input(SLOT_A, dtype, whole, 1);
  check_on(space, which, batch, x, random_output(SLOT_B, dtype, whole));
}

static void check_table(weft_space *space) {
  for (int which = 0; which < CALL_COUNT; which++) {
    for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_CF64; dtype++) {
      for (int turn = 0; turn < 12; turn++)
        check_call(space, which, dtype, turn == 0 ? 601 : random_between(0, 40));
    }
    check_call(space, which, WEFT_F32, 8200);
    for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) {
      for (int64_t length = 256; length < 330; length += 23)
        check_on(space, which, (shape){0}, dense_vector(SLOT_A, dtype, length),
                 dense_vector(SLOT_B, dtype, length));
    }
  }
}

TEST(each_call_has_the_stated_bits_for_every_type_layout_and_form_of_scalar) {
  for_each_blas_space("", check_table);
}

static void check_ger(weft_space *space) {
  for (int turn = 0; turn < 90; turn++) {
    const weft_dtype dtype = (weft_dtype)(WEFT_F16 + turn % 6);
    const int64_t m = random_between(0, turn < 6 ? 600 : 20),
                  n = random_between(0, turn < 6 ? 3 : 20);
    const shape batch = random_batch(turn < 6 ? 1 : 6);
    const weft_view x = random_input(SLOT_A, dtype, with(batch, m), 1),
                    y = random_input(SLOT_B, dtype, with(batch, n), 1);
    const weft_view a = random_output(SLOT_C, dtype, with(with(batch, m), n));
    factor alpha;
    random_factor(SLOT_D, dtype, batch, &alpha);
    number *u = values_over(x, with(batch, m)), *v = values_over(y, with(batch, n)),
           *w = read_values(a);
    for (int64_t e = 0; e < element_count(a); e++) {
      const int64_t b = e / (m * n);
      w[e] = mul_add(dtype, u[e / n], scaled(dtype, v[b * n + e % n], alpha.values[b]), w[e]);
    }
    assert_done(space, weft_ger(space, alpha.scalar, x, y, a));
    assert_holds("ger", space, SLOT_C, a, w);
    free(u), free(v), free(alpha.values);
  }
}

TEST(ger_adds_an_outer_product_in_any_layout) { for_each_blas_space("", check_ger); }

static void assert_real_parts(weft_space *space, weft_view v, double first, double second,
                              double third) {
  assert_ok(weft_fence(space));
  number *found = read_values(v);
  const double expected[] = {first, second, third};
  for (int e = 0; e < 3; e++)
    assert_true(isnan(expected[e]) ? isnan(found[e].re) : found[e].re == expected[e]);
  free(found);
}

static void check_zero_factors(weft_space *space, weft_dtype dtype) {
  const number odd[] = {{NAN, 0}, {INFINITY, 0}, {1, 0}}, plain[] = {{1, 0}, {2, 0}, {3, 0}};
  const weft_scalar zero = weft_real(0), two = weft_real(2);
  const weft_view x = vector_of(SLOT_A, dtype, 3, odd), y = vector_of(SLOT_B, dtype, 3, plain);
  assert_ok(weft_axpy(space, zero, x, y));
  assert_ok(weft_axpby(space, zero, x, two, y));
  assert_ok(weft_ger(space, zero, x, weft_slice(x, 0, 0, 1, 1), weft_reshape(y, 2, LIST(3, 1))));
  assert_real_parts(space, y, 2, 4, 6);
  assert_ok(weft_scal(space, two, x));
  assert_real_parts(space, x, NAN, INFINITY, 2);
  assert_true(only_value(weft_select(x, 0, 1)).im == 0);
  assert_ok(weft_scal(space, zero, x));
  assert_real_parts(space, x, NAN, NAN, 0);
  assert_ok(weft_axpby(space, two, y, zero, x));
  assert_real_parts(space, x, 4, 8, 12);
  assert_ok(weft_axpy(space, two, x, x));
  assert_ok(weft_swap(space, x, x));
  assert_real_parts(space, x, 12, 24, 36);
}

TEST(scal_by_zero_keeps_nan_and_other_zero_factors_drop_their_term) {
  for_each_target("", check_zero_factors);
}

static void check_bits(weft_space *space) {
  static const struct {
    weft_dtype dtype;
    double value;
    uint64_t bits;
  } cases[] = {{WEFT_F16, 1 + 0x1p-11 + 0x1p-30, 0x3C01},
               {WEFT_BF16, -2, 0xC000},
               {WEFT_I8, -128, 0x80},
               {WEFT_U16, 65535, 0xFFFF},
               {WEFT_I32, -1, UINT32_MAX},
               {WEFT_U64, 0x1p63, UINT64_C(1) << 63}};
  const uint64_t signalling = 0x7C017C017C017C01;
  for (int c = 0; c < COUNT_OF(cases); c++) {
    const size_t size = weft_dtype_size(cases[c].dtype);
    weft_view v[3];
    for (int o = 0; o < 3; o++) v[o] = vector_of(o, cases[c].dtype, 7, NULL);
    memcpy(weft_select(v[1], 0, 6).data, &signalling, size);
    assert_ok(weft_fill(space, weft_real(cases[c].value), v[0]));
    assert_ok(weft_swap(space, v[0], v[1]));
    assert_done(space, weft_copy(space, v[0], weft_slice(v[2], 0, 6, -1, -1)));
    assert_memory_equal(weft_select(v[1], 0, 6).data, &cases[c].bits, size);
    assert_memory_equal(v[2].data, &signalling, size);
  }
}

TEST(narrow_types_and_integers_are_filled_with_one_rounding_and_moved_as_bits) {
  for_each_blas_space("", check_bits);
}

static void check_host_scalar(weft_space *space) {
  const int32_t three = 3;
  const weft_view x = vector_of(SLOT_A, WEFT_CF32, 3, (number[]){{1, 0}, {2, 0}, {3, 0}});
  assert_ok(weft_scal(space, weft_scalar_at(weft_vector(&three, WEFT_I32, WEFT_HOST, 1)), x));
  assert_real_parts(space, x, 3, 6, 9);
}

TEST(one_scalar_may_be_in_host_memory_on_any_space) { for_each_blas_space("", check_host_scalar); }

static void check_refusals(weft_space *space) {
  const layout dense = {.speed = {0}};
  const weft_view a = make_operand(SLOT_A, WEFT_F64, 2, LIST(2, 3), &dense),
                  y = vector_of(SLOT_B, WEFT_F64, 3, (number[]){{1, 0}, {2, 0}, {3, 0}});
  const weft_view x = weft_select(a, 0, 0), single = vector_of(SLOT_C, WEFT_F32, 3, NULL),
                  whole = vector_of(SLOT_D, WEFT_I32, 3, NULL);
  const weft_scalar one = weft_real(1);
  assert_refused(weft_axpy(space, one, weft_slice(x, 0, 0, 1, 1), y),
                 "x is 1 and y is 3; the vectors must have one length");
  assert_refused(weft_axpy(space, one, a, y), "x is 2 x 3, which cannot be broadcast to y, 3");
  assert_refused(weft_copy(space, single, y), "x is f32 and y is f64");
  assert_refused(weft_swap(space, y, a), "must have the same extents");
  assert_refused(weft_copy(space, weft_slice(y, 0, 2, -1, -1), y), "y overlaps x");
  assert_refused(weft_rot(space, y, y, one, one), "y overlaps x");
  assert_refused(weft_scal(space, weft_scalar_at(weft_select(y, 0, 0)), y), "x overlaps alpha");
  assert_refused(weft_scal(space, weft_complex(1, 1), y), "alpha is complex");
  assert_refused(weft_scal(space, weft_scalar_at(x), y), "weft_scalar_each");
  assert_refused(weft_scal(space, weft_scalar_each(&y), a),
                 "the batch of alpha (3) cannot be broadcast to that of x (2)");
  assert_refused(weft_scal(space, weft_scalar_each(&single), y), "alpha is a view of f32; use f64");
  assert_refused(weft_scal(space, weft_scalar_each(NULL), y), "weft_scalar_each(NULL)");
  assert_refused(
      weft_gemm(space, weft_scalar_each(&y), weft_slice(a, 1, 0, 2, 1), weft_slice(a, 1, 0, 1, 1),
                one, weft_reshape(weft_slice(y, 0, 0, 2, 1), 2, LIST(2, 1))),
      "takes one value");
  assert_refused(weft_ger(space, one, y, y, a), "x needs an element for each row");
  assert_refused(weft_ger(space, one, weft_select(a, 1, 0), y, a), "a overlaps x");
  assert_refused(weft_ger(space, one, x, x, y), "a has rank 1; a matrix needs 2 or more");
  assert_refused(weft_fill(NULL, one, y), "space is NULL");
  assert_refused(weft_fill(space, weft_real(0x1p31), whole), "which i32 cannot hold");
  assert_refused(weft_fill(space, weft_real(0.5), whole), "which i32 cannot hold");
  for (int which = SCAL; which < CALL_COUNT; which++) {
    assert_fails(call(space, which, one, whole, one, whole), WEFT_ERROR_UNSUPPORTED, "is i32");
  }
  assert_real_parts(space, y, 1, 2, 3);
}

TEST(mismatches_and_overlaps_are_refused_with_the_output_unchanged) {
  for_each_blas_space("", check_refusals);
}

RUN_SPACE_TESTS(
    cmocka_unit_test(each_call_has_the_stated_bits_for_every_type_layout_and_form_of_scalar),
    cmocka_unit_test(ger_adds_an_outer_product_in_any_layout),
    cmocka_unit_test(scal_by_zero_keeps_nan_and_other_zero_factors_drop_their_term),
    cmocka_unit_test(narrow_types_and_integers_are_filled_with_one_rounding_and_moved_as_bits),
    cmocka_unit_test(one_scalar_may_be_in_host_memory_on_any_space),
    cmocka_unit_test(mismatches_and_overlaps_are_refused_with_the_output_unchanged))
