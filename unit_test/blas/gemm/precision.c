/* The precision policy: what each setting rounds, what a plan says of it, and that this is true. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>

#include "support/formats.h"
#include "support/oracle.h"
#include "support/paths.h"

static const layout rows = {.speed = {0}};

static weft_view matrix_of(int slot, weft_dtype dtype, int64_t m, int64_t n, double value) {
  const weft_view v = make_operand(slot, dtype, 2, LIST(m, n), &rows);
  fill_values(v, (number){value, 0});
  return v;
}

static double first_of(weft_view v) {
  number *values = read_values(v);
  const double first = values[0].re;
  free(values);
  return first;
}

/* The first element of a product of constant matrices. */
static double product_of(weft_space *space, type_set types, int64_t k, double x, double y) {
  const weft_view c = matrix_of(SLOT_C, types.c, 17, 17, 0);
  assert_done(space, weft_gemm(space, weft_real(1), matrix_of(SLOT_A, types.a, 17, k, x),
                               matrix_of(SLOT_B, types.b, k, 17, y), weft_real(0), c));
  return first_of(c);
}

/* The largest error of a random product, as a share of the bound in `claim`, or its plan's. */
static double share_of_bound(weft_space *space, type_set types, int64_t k, double a_scale,
                             double b_scale, const weft_gemm_info *claim) {
  enum { M = 19, N = 6 };
  const weft_view v[] = {matrix_of(SLOT_A, types.a, M, k, 0), matrix_of(SLOT_B, types.b, k, N, 0),
                         matrix_of(SLOT_C, types.c, M, N, 0)};
  fill_scaled_fractions(v[0], a_scale);
  fill_scaled_fractions(v[1], b_scale);
  const weft_gemm_info info = claim ? *claim : plan_info_of(space, v[0], v[1], v[2]);
  assert_done(space, weft_gemm(space, weft_real(1), v[0], v[1], weft_real(0), v[2]));
  number *x = read_values(v[0]), *y = read_values(v[1]), *z = read_values(v[2]);
  double largest = 0;
  for (int64_t e = 0; e < (int64_t)M * N; e++) {
    long double re = 0, im = 0, bound = info.absolute_error;
    for (int64_t l = 0; l < k; l++) {
      const number p = x[e / N * k + l], q = y[l * N + e % N];
      const long double size_p = hypot(p.re, p.im), size_q = hypot(q.re, q.im);
      re += (long double)p.re * q.re - (long double)p.im * q.im;
      im += (long double)p.re * q.im + (long double)p.im * q.re;
      bound += info.relative_error * size_p * size_q + info.operand_underflow * (size_p + size_q);
    }
    const double share =
        (double)((fabsl(z[e].re - re) > fabsl(z[e].im - im) ? fabsl(z[e].re - re)
                                                            : fabsl(z[e].im - im)) /
                 bound);
    if (!(share <= largest)) largest = share;
  }
  free(x), free(y), free(z);
  return largest;
}

static void check_bounds(weft_space *space, type_set types) {
  const bool is_f16 = types.a == WEFT_F16 || strstr(weft_space_settings(space), "precision=f16");
  const double tiny = is_f16 ? 0x1p-16 : 0x1p-128, large = is_f16 ? 0x1p8 : 0x1p60;
  const double scales[][2] = {{1, 1}, {tiny, large}, {tiny, tiny}, {sqrt(tiny), sqrt(tiny)}};
  const int64_t depths[] = {1, 2, 23, 300};
  for (int i = 0; i < 16; i++) {
    const double share =
        share_of_bound(space, types, depths[i / 4], scales[i % 4][0], scales[i % 4][1], NULL);
    if (!(share <= 1))
      FAIL("case %d of %s: %g of the bound on %s", i, weft_dtype_name(types.a), share,
           weft_space_settings(space));
  }
  assert_true(share_of_bound(space, types, 1, 1, 1, NULL) > 0.01 || is_half(types.a));
}

TEST(every_policy_keeps_within_its_plans_bound_which_is_not_slack) {
  static const char *const maths[] = {"auto", "float", "h100", "a100"}, *const precisions[] = {
                                                                            "full", "tf32", "bf16",
                                                                            "f16"};
  for (int m = 0; m < COUNT_OF(maths); m++) {
    char settings[64];
    for (int p = 0; p < COUNT_OF(precisions); p++) {
      snprintf(settings, sizeof settings, "math=%s,precision=%s", maths[m], precisions[p]);
      for_each_type_set(settings, p ? SINGLE_TYPES : BLAS_TYPES | HALF_TYPES, check_bounds);
    }
  }
}

TEST(a_bound_fails_when_the_format_is_the_next_narrower) {
  static const char *const precisions[] = {"full", "tf32", "bf16"};
  const type_set f32 = {WEFT_F32, WEFT_F32, WEFT_F32};
  for (int p = 0; p < 2; p++) {
    weft_space *claimed = open_space("precision=%s", precisions[p]),
               *used = open_space("precision=%s", precisions[p + 1]);
    const weft_view square = matrix_of(SLOT_A, WEFT_F32, 8, 8, 0);
    const weft_gemm_info claim = plan_info_of(claimed, square, square, square);
    assert_true(share_of_bound(claimed, f32, 8, 1, 1, &claim) <= 1 &&
                share_of_bound(used, f32, 8, 1, 1, &claim) > 1);
    weft_space_destroy(claimed);
    weft_space_destroy(used);
  }
}

static const float_format *expected_format;

/* Times the identity, each operand comes out as it was multiplied. */
static void check_rounding(weft_space *space, type_set types) {
  enum { SIDE = 64 };
  const double special[] = {1 + 0x1p-20, 1 + 0x1p-11, -1 - 0x1p-11, 1 + 0x3p-11,
                            1 + 0x1p-8,  1 + 0x3p-8,  0x3p-25,      65519};
  for (int side = SLOT_A; side <= SLOT_B; side++) {
    const weft_view x = matrix_of(side, types.a, SIDE, SIDE, 0),
                    identity = matrix_of(1 - side, types.a, SIDE, SIDE, 0);
    const weft_view c = matrix_of(SLOT_C, types.c, SIDE, SIDE, 0);
    fill_values(
        weft_view_wrap(identity.data, types.a, identity.memory, 1, LIST(SIDE), LIST(SIDE + 1)),
        (number){1, 0});
    fill_fractions(x);
    for (int s = 0; s < COUNT_OF(special); s++)
      fill_values(weft_select(weft_select(x, 0, s), 0, s), (number){special[s], -special[s]});
    number *expected = read_values(x);
    for (int e = 0; expected_format && is_single(types.a) && e < SIDE * SIDE; e++) {
      expected[e] = (number){round_to(*expected_format, expected[e].re),
                             round_to(*expected_format, expected[e].im)};
    }
    assert_done(space, weft_gemm(space, weft_real(1), side ? identity : x, side ? x : identity,
                                 weft_real(0), c));
    assert_values(c, expected, weft_space_settings(space));
  }
}

TEST(full_loses_nothing_and_each_narrow_precision_rounds_f32_alone) {
  static const char *const settings[] = {"precision=full", "math=h100", "precision=TF32",
                                         "precision=bf16", "precision=half"};
  const float_format *const formats[] = {NULL, NULL, &tf32_format, &bf16_format, &f16_format};
  for (int s = 0; s < COUNT_OF(settings); s++) {
    expected_format = formats[s];
    for_each_type_set(settings[s], BLAS_TYPES | HALF_TYPES, check_rounding);
  }
}

static void check_overflow(weft_space *space, type_set types) {
  assert_true(product_of(space, types, 1, 65520, 1) == INFINITY);
  assert_true(isnan(product_of(space, types, 1, NAN, 1)));
}

TEST(precision_f16_overflows_to_infinity) {
  for_each_type_set("precision=f16", SINGLE_TYPES, check_overflow);
}

static void check_long_sums(weft_space *space, type_set types) {
  assert_true(product_of(space, types, 4096, 1, 1) == 4096);
  if (types.a == WEFT_BF16 && !strstr(weft_space_settings(space), "math=a100")) {
    assert_true(product_of(space, types, 1, 0x1p-127, 0x1p100) == 0x1p-27);
  }
  /* alpha stays wide, and the result is rounded once: 3 alpha is just past a tie of each type. */
  const double tie = 3 + (types.a == WEFT_F16 ? 0x1p-10 : 0x1p-7),
               alpha = (float)((tie + 0x1p-19) / 3);
  const weft_view c = matrix_of(SLOT_C, types.c, 1, 1, 0);
  assert_done(space, weft_gemm(space, weft_real(alpha), matrix_of(SLOT_A, types.a, 1, 3, 1),
                               matrix_of(SLOT_B, types.b, 3, 1, 1), weft_real(0), c));
  assert_true(first_of(c) == (types.c == WEFT_F32 ? (float)(3 * alpha) : 2 * tie - 3));
}

TEST(halves_are_summed_in_f32_and_rounded_once) {
  for_each_type_set("", HALF_TYPES, check_long_sums);
  for_each_type_set("math=float", HALF_TYPES, check_long_sums);
  for_each_type_set("math=a100", HALF_TYPES, check_long_sums);
}

static void check_integers(weft_space *space, type_set types) {
  enum { K = 70001 };
  const double x = types.a == WEFT_I8 ? -128 : 255, y = types.b == WEFT_I8 ? -128 : 255;
  const weft_view a = matrix_of(SLOT_A, types.a, 9, K, x), b = matrix_of(SLOT_B, types.b, K, 2, y),
                  c = matrix_of(SLOT_C, WEFT_I32, 9, 2, 1000);
  const int32_t alpha = 123456789;
  assert_done(space, weft_gemm(space, weft_scalar_at(weft_vector(&alpha, WEFT_I32, WEFT_HOST, 1)),
                               a, b, weft_real(INT32_MIN + 1.0), c));
  assert_true(first_of(c) ==
              (int32_t)((uint32_t)(int64_t)(x * y * K) * (uint32_t)alpha + 1000 * 0x80000001U));
  assert_refused(weft_gemm(space, weft_real(0.5), a, b, weft_real(0), c),
                 "alpha is not a whole number");
  assert_refused(weft_gemm(space, weft_real(1), a, b, weft_real(0x1p31), c),
                 "beta is not a whole number");
  assert_refused(weft_gemm(space, weft_real(NAN), a, b, weft_real(0), c),
                 "alpha is not a whole number");
  assert_refused(weft_gemm(space, weft_scalar_at(weft_vector(&x, WEFT_F64, WEFT_HOST, 1)), a, b,
                           weft_real(0), c),
                 "a view of i32");
}

TEST(integers_never_saturate_and_wrap_modulo_2_to_the_32) {
  for_each_type_set("", INTEGER_TYPES, check_integers);
}

static void check_callers_modes_with(weft_space *space, type_set types, double scale) {
  const weft_view a = matrix_of(SLOT_A, types.a, 40, 30, 0),
                  b = matrix_of(SLOT_B, types.b, 30, 20, 0),
                  c = matrix_of(SLOT_C, types.c, 40, 20, 0);
  const weft_gemm_group group = {.count = 1, .a = a, .b = b, .c = c};
  fill_fractions(a);
  fill_fractions(b);
  const weft_scalar alpha = weft_real(scale), beta = weft_real(0);
  assert_done(space, weft_gemm(space, alpha, a, b, beta, c));
  for (int grouped = 0; grouped <= 1; grouped++) {
    number *nearest = read_values(c);
    fesetround(FE_DOWNWARD);
    const weft_status status =
        grouped ? weft_gemm_pointers(space, &group, alpha, (const void *[]){a.data},
                                     (const void *[]){b.data}, beta, &c.data)
                : weft_gemm(space, alpha, a, b, beta, c);
    assert_ok(weft_fence(space));
    const int afterwards = fegetround();
    fesetround(FE_TONEAREST);
    assert_true(status == WEFT_OK && afterwards == FE_DOWNWARD);
    assert_values(c, nearest, weft_space_settings(space));
  }
}

static void check_callers_modes(weft_space *space, type_set types) {
  check_callers_modes_with(space, types, 1);
  check_callers_modes_with(space, types, 0.7);
}

TEST(reproducible_and_the_models_set_the_callers_rounding_aside) {
  for_each_type_set("reproducible=1", BLAS_TYPES | HALF_TYPES, check_callers_modes);
  for_each_type_set("math=h100", HALF_TYPES, check_callers_modes);
}

TEST(what_cannot_be_honoured_names_what_can) {
  weft_space *space = NULL;
  assert_fails(weft_space_create("math=tensor,reproducible=yes", &space), WEFT_ERROR_CONFIG,
               "use math auto, float, h100 or a100");
  space = open_space("math=tensor");
  const weft_view a = matrix_of(SLOT_A, WEFT_F16, 2, 2, 1),
                  c = matrix_of(SLOT_C, WEFT_F32, 2, 2, 5);
  assert_fails(weft_gemm(space, weft_real(1), a, a, weft_real(0), c), WEFT_ERROR_UNSUPPORTED,
               "no tensor cores for f16 operands; use math auto or float, or h100");
  assert_refused(
      weft_gemm(space, weft_real(1), a, matrix_of(SLOT_B, WEFT_BF16, 2, 2, 1), weft_real(0), c),
      "a is f16, b is bf16 and c is f32; give");
  assert_true(first_of(c) == 5);
  weft_space_destroy(space);
}

static void multiply_verbosely(void) {
  weft_space *space = open_space("serial,verbose=2,precision=tf32,math=h100");
  product_of(space, (type_set){WEFT_F32, WEFT_F32, WEFT_F32}, 8, 1, 1);
  weft_space_destroy(space);
}

TEST(the_log_explains_the_arithmetic) {
  const char *log = captured_stderr(multiply_verbosely);
  assert_non_null(strstr(log, " path=converted "));
  assert_non_null(
      strstr(log, " unit=h100_model operands=tf32 accumulator=f32 flushes=0 error=978e-6,"));
}

RUN_SPACE_TESTS(cmocka_unit_test(every_policy_keeps_within_its_plans_bound_which_is_not_slack),
                cmocka_unit_test(a_bound_fails_when_the_format_is_the_next_narrower),
                cmocka_unit_test(full_loses_nothing_and_each_narrow_precision_rounds_f32_alone),
                cmocka_unit_test(precision_f16_overflows_to_infinity),
                cmocka_unit_test(halves_are_summed_in_f32_and_rounded_once),
                cmocka_unit_test(integers_never_saturate_and_wrap_modulo_2_to_the_32),
                cmocka_unit_test(reproducible_and_the_models_set_the_callers_rounding_aside),
                cmocka_unit_test(what_cannot_be_honoured_names_what_can),
                cmocka_unit_test(the_log_explains_the_arithmetic))
