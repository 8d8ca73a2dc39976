/* Each operation against MPC and MPFR over the whole range of each type, and against the C library
   at zeros, infinities, NaN and branch cuts. every_space.c shows that all spaces agree with these
   bits. An argument gives more samples, and prints the largest errors. */
#include <complex.h>
#include <float.h>
#include <math.h>
#include <mpc.h>
#include <stdio.h>

#include "blas/elementwise/operations.h"

enum { BITS = 80 };
static long samples = 1500;
static bool prints;

static void real_reference(int op, mpfr_ptr z, mpfr_ptr x, mpfr_ptr y) {
  static int (*const functions[])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
      mpfr_sqrt, mpfr_rec_sqrt, mpfr_exp,   mpfr_log,  mpfr_sin,  mpfr_cos,
      mpfr_tan,  mpfr_sinh,     mpfr_cosh,  mpfr_tanh, mpfr_asin, mpfr_acos,
      mpfr_atan, mpfr_asinh,    mpfr_acosh, mpfr_atanh};
  if (op < WEFT_ADD) functions[op - WEFT_SQRT](z, x, MPFR_RNDN);
  if (op == WEFT_RSQRT && mpfr_zero_p(x))
    mpfr_ui_div(z, 1, x, MPFR_RNDN); /* IEEE 754 keeps the sign */
  if (op == WEFT_POW) mpfr_pow(z, x, y, MPFR_RNDN);
  if (op == WEFT_ATAN2) mpfr_atan2(z, x, y, MPFR_RNDN);
}

/* MPC takes minutes to round a quotient or a tangent whose parts differ greatly in size, so those
   are put together from parts that are each exact to BITS. */
static void divide(mpc_ptr z, mpc_ptr x, mpc_ptr y) {
  mpfr_t norm;
  mpfr_init2(norm, BITS);
  mpfr_fmma(norm, mpc_realref(y), mpc_realref(y), mpc_imagref(y), mpc_imagref(y), MPFR_RNDN);
  mpc_conj(y, y, MPC_RNDNN);
  mpc_mul(z, x, y, MPC_RNDNN);
  mpc_div_fr(z, z, norm, MPC_RNDNN);
  mpfr_clear(norm);
}

/* (sinh 2x + i sin 2y) / (2 sinh^2 x + 2 cos^2 y), with x held where MPFR's exponents suffice. */
static void hyperbolic_tangent(mpfr_ptr re, mpfr_ptr im, mpfr_ptr x, mpfr_ptr y) {
  mpfr_t sinh, cosh, sin, cos;
  mpfr_inits2(BITS, sinh, cosh, sin, cos, NULL);
  mpfr_set_d(x, fmax(-1e4, fmin(1e4, mpfr_get_d(x, MPFR_RNDN))), MPFR_RNDN);
  mpfr_sinh(sinh, x, MPFR_RNDN), mpfr_cosh(cosh, x, MPFR_RNDN),
      mpfr_sin_cos(sin, cos, y, MPFR_RNDN);
  mpfr_mul(re, sinh, cosh, MPFR_RNDN), mpfr_mul(im, sin, cos, MPFR_RNDN);
  mpfr_fmma(cos, sinh, sinh, cos, cos, MPFR_RNDN);
  mpfr_div(re, re, cos, MPFR_RNDN), mpfr_div(im, im, cos, MPFR_RNDN);
  mpfr_clears(sinh, cosh, sin, cos, NULL);
}

/* It may change x and y. */
static void complex_reference(int op, mpc_ptr z, mpc_ptr x, mpc_ptr y) {
  static int (*const functions[WEFT_ATANH + 1])(mpc_ptr, mpc_srcptr, mpc_rnd_t) = {
      [WEFT_NEG] = mpc_neg,    [WEFT_CONJ] = mpc_conj,   [WEFT_SQUARE] = mpc_sqr,
      [WEFT_SQRT] = mpc_sqrt,  [WEFT_EXP] = mpc_exp,     [WEFT_LOG] = mpc_log,
      [WEFT_SIN] = mpc_sin,    [WEFT_COS] = mpc_cos,     [WEFT_SINH] = mpc_sinh,
      [WEFT_COSH] = mpc_cosh,  [WEFT_ASIN] = mpc_asin,   [WEFT_ACOS] = mpc_acos,
      [WEFT_ATAN] = mpc_atan,  [WEFT_ASINH] = mpc_asinh, [WEFT_ACOSH] = mpc_acosh,
      [WEFT_ATANH] = mpc_atanh};
  mpfr_ptr re = mpc_realref(z), im = mpc_imagref(z);
  if (op <= WEFT_ATANH && functions[op]) functions[op](z, x, MPC_RNDNN);
  if (op == WEFT_ABS) mpc_abs(re, x, MPFR_RNDN);
  if (op == WEFT_ARG) mpc_arg(re, x, MPFR_RNDN);
  if (op == WEFT_REAL) mpc_real(re, x, MPFR_RNDN);
  if (op == WEFT_IMAG) mpc_imag(re, x, MPFR_RNDN);
  if (op == WEFT_RSQRT) mpc_sqrt(x, x, MPC_RNDNN);
  if (op == WEFT_RECIPROCAL || op == WEFT_RSQRT) mpc_set_ui(y, 1, MPC_RNDNN), divide(z, y, x);
  if (op == WEFT_TANH) hyperbolic_tangent(re, im, mpc_realref(x), mpc_imagref(x));
  if (op == WEFT_TAN) hyperbolic_tangent(im, re, mpc_imagref(x), mpc_realref(x));
  if (op == WEFT_ADD) mpc_add(z, x, y, MPC_RNDNN);
  if (op == WEFT_SUB) mpc_sub(z, x, y, MPC_RNDNN);
  if (op == WEFT_MUL_CONJ) mpc_conj(y, y, MPC_RNDNN);
  if (op == WEFT_MUL || op == WEFT_MUL_CONJ) mpc_mul(z, x, y, MPC_RNDNN);
  if (op == WEFT_DIV) divide(z, x, y);
  if (op == WEFT_POW)
    mpc_log(z, x, MPC_RNDNN), mpc_mul(z, z, y, MPC_RNDNN), mpc_exp(z, z, MPC_RNDNN);
  if (op == WEFT_POLAR)
    mpfr_sin_cos(im, re, mpc_realref(y), MPFR_RNDN), mpc_mul_fr(z, z, mpc_realref(x), MPC_RNDNN);
}

static long double complex reference(int op, weft_dtype dtype, number x, number y) {
  mpc_t z, p, q;
  mpc_init2(z, BITS), mpc_init2(p, BITS), mpc_init2(q, BITS);
  mpc_set_ui(z, 0, MPC_RNDNN), mpc_set_d_d(p, x.re, x.im, MPC_RNDNN),
      mpc_set_d_d(q, y.re, y.im, MPC_RNDNN);
  if (!is_complex(dtype) &&
      ((op >= WEFT_SQRT && op <= WEFT_ATANH) || op == WEFT_POW || op == WEFT_ATAN2)) {
    real_reference(op, mpc_realref(z), mpc_realref(p), mpc_realref(q));
  } else {
    complex_reference(op, z, p, q);
  }
  long double complex result;
  const long double parts[] = {mpfr_get_ld(mpc_realref(z), MPFR_RNDN),
                               mpfr_get_ld(mpc_imagref(z), MPFR_RNDN)};
  memcpy(&result, parts, sizeof result);
  mpc_clear(z), mpc_clear(p), mpc_clear(q);
  return result;
}

/* The error's modulus in ulps of the exact result's. A part that overflows or underflows when its
   true value does not is an infinite error, unless the operation may `cancel`. */
static double ulps_between(number found, long double complex exact, bool single, bool cancels) {
  const long double most = single ? FLT_MAX : DBL_MAX, least = single ? FLT_MIN : DBL_MIN;
  long double got[] = {found.re, found.im}, wanted[] = {creall(exact), cimagl(exact)};
  for (int p = 0; p < 2; p++) {
    if (isnan(wanted[p]) != isnan(got[p])) return INFINITY;
    if (isnan(wanted[p])) got[p] = wanted[p] = 0;
    if (!cancels && got[p] == 0 && fabsl(wanted[p]) >= least) return INFINITY;
    if (isinf(got[p])) got[p] = copysignl(most, got[p]);
    if (fabsl(wanted[p]) > most) wanted[p] = copysignl(most, wanted[p]);
  }
  const long double size = fmaxl(cancels ? cabsl(exact) : hypotl(wanted[0], wanted[1]), least);
  return (double)(hypotl(got[0] - wanted[0], got[1] - wanted[1]) /
                  ldexpl(single ? FLT_EPSILON : DBL_EPSILON, ilogbl(size)));
}

/* The operations' values at poles and zeros are the next test's. */
static double largest_error(const operation *o, weft_dtype dtype) {
  const bool is_complex_power = o->op == WEFT_POW && is_complex(dtype);
  const double bound = is_complex(dtype) ? o->complex_ulps : o->real_ulps;
  double largest = 0;
  for (long s = 0; s < samples; s++) {
    const number x = awkward_number(dtype);
    number y = awkward_number(dtype);
    if (o->op == WEFT_POW && s % 2 && !is_complex(dtype)) { /* a result that is in range */
      y.re = (double)random_between(-999, 999) / (is_single(dtype) ? 11.3 : 1.35) /
             log(fabs(x.re) + 1e-300);
      y.re = is_single(dtype) ? (float)y.re : y.re;
    }
    const double power = is_complex_power ? hypot(y.re, y.im) * cabs(clog(x.re + I * x.im)) : 0;
    const bool divides = o->op == WEFT_RECIPROCAL || o->op == WEFT_RSQRT || o->op == WEFT_DIV;
    const number divisor = o->op == WEFT_DIV ? y : x;
    if (!(power < 600) || !isfinite(y.re) || (divides && divisor.re == 0 && divisor.im == 0))
      continue;
    const number found = apply_to_numbers(o->op, dtype, x, y);
    const double error =
        ulps_between(found, reference(o->op, dtype, x, y), is_single(dtype), is_complex_power) /
        (1 + power);
    /* The reference has 64 bits by now. */
    if (error > bound + 0x1p-10) {
      FAIL("%s of %s (%a, %a) and (%a, %a) is (%a, %a): %g ulp", o->name, weft_dtype_name(dtype),
           x.re, x.im, y.re, y.im, found.re, found.im, error);
    }
    largest = fmax(largest, error);
  }
  return largest;
}

TEST(every_operation_is_within_its_bound_over_the_whole_range) {
  for (const operation *o = operations; o < operations + operation_count; o++) {
    if (prints) printf("%-10s", o->name);
    for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) {
      const double error = takes(o, dtype) ? largest_error(o, dtype) : NAN;
      if (prints) printf(" %5.2f%s", error, dtype == WEFT_CF64 ? "\n" : ""), fflush(stdout);
    }
  }
}

static bool is_like(double found, double expected, bool any_sign) {
  if (expected == 0 || !isfinite(expected))
    return any_sign ? is_same_part(fabs(found), fabs(expected)) : is_same_part(found, expected);
  return fabs(found - expected) <= 1e-6 * fabs(expected);
}

static double complex complex_of(number z) {
  double complex same;
  memcpy(&same, &z, sizeof same);
  return same;
}

/* Beside an infinite or NaN argument, Annex G leaves the sign open of a part whose twin is NaN. */
TEST(special_values_and_branch_cuts_are_as_annexes_f_and_g_say) {
  static double complex (*const of_complex[])(double complex) = {
      csqrt, NULL,  cexp,  clog,  csin,  ccos,   ctan,   csinh,
      ccosh, ctanh, casin, cacos, catan, casinh, cacosh, catanh};
  static double (*const of_real[])(double) = {sqrt, NULL, exp,  log,  sin,  cos,   tan,   sinh,
                                              cosh, tanh, asin, acos, atan, asinh, acosh, atanh};
  for (int i = 0; i < SPECIAL_COUNT * SPECIAL_COUNT * 2; i++) {
    const number z = {special_value(i % SPECIAL_COUNT),
                      special_value(i / SPECIAL_COUNT % SPECIAL_COUNT)},
                 y = {z.im, 0};
    const bool single = i >= SPECIAL_COUNT * SPECIAL_COUNT;
    const weft_dtype real = single ? WEFT_F32 : WEFT_F64, both = single ? WEFT_CF32 : WEFT_CF64;
    for (int op = WEFT_SQRT; op <= WEFT_ATANH; op++) {
      if (op == WEFT_RSQRT) continue;
      const double complex expected = of_complex[op - WEFT_SQRT](complex_of(z));
      const number found = apply_to_numbers(op, both, z, z);
      const bool is_open =
          isnan(z.re) || isnan(z.im) || isnan(creal(expected)) || isnan(cimag(expected)) ||
          (isinf(z.re) && isinf(z.im) && op >= WEFT_EXP && op <= WEFT_TANH && op != WEFT_LOG);
      if (!is_like(found.re, creal(expected), is_open) ||
          !is_like(found.im, cimag(expected), is_open)) {
        FAIL("%s(%g, %g) is (%g, %g), not (%g, %g)", operations[op - 1].name, z.re, z.im, found.re,
             found.im, creal(expected), cimag(expected));
      }
      if (!is_like(apply_to_numbers(op, real, z, z).re, of_real[op - WEFT_SQRT](z.re), false))
        FAIL("%s(%g)", operations[op - 1].name, z.re);
    }
    assert_true(is_like(apply_to_numbers(WEFT_ABS, both, z, z).re, cabs(complex_of(z)), false));
    assert_true(is_like(apply_to_numbers(WEFT_ARG, both, z, z).re, carg(complex_of(z)), false));
    assert_true(is_like(apply_to_numbers(WEFT_ATAN2, real, z, y).re, atan2(z.re, z.im), false));
    if (!is_like(apply_to_numbers(WEFT_POW, real, z, y).re, pow(z.re, z.im), false))
      FAIL("pow(%g, %g)", z.re, z.im);
  }
}

typedef enum { ZERO, FINITE, INFINITE, UNDEFINED } kind;

static kind kind_of(number z) {
  if (isinf(z.re) || isinf(z.im)) return INFINITE;
  return isnan(z.re) || isnan(z.im) ? UNDEFINED : z.re == 0 && z.im == 0 ? ZERO : FINITE;
}

TEST(products_and_quotients_of_infinities_and_zeros_are_as_annex_g_says) {
  static const kind products[3][3] = {
      {ZERO, ZERO, UNDEFINED}, {ZERO, FINITE, INFINITE}, {UNDEFINED, INFINITE, INFINITE}};
  for (int i = 0; i < SPECIAL_COUNT * SPECIAL_COUNT * SPECIAL_COUNT * SPECIAL_COUNT; i++) {
    double parts[4];
    for (int p = 0, rest = i; p < 4; p++, rest /= SPECIAL_COUNT)
      parts[p] = special_value(rest % SPECIAL_COUNT);
    const number x = {parts[0], parts[1]}, y = {parts[2], parts[3]};
    if (kind_of(x) == UNDEFINED || kind_of(y) == UNDEFINED) continue;
    for (weft_dtype dtype = WEFT_CF32; dtype <= WEFT_CF64; dtype++) {
      assert_int_equal(kind_of(apply_to_numbers(WEFT_MUL, dtype, x, y)),
                       products[kind_of(x)][kind_of(y)]);
      assert_int_equal(kind_of(apply_to_numbers(WEFT_DIV, dtype, x, y)),
                       products[kind_of(x)][INFINITE - kind_of(y)]);
      assert_int_equal(kind_of(apply_to_numbers(WEFT_RECIPROCAL, dtype, y, y)),
                       INFINITE - kind_of(y));
    }
  }
}

TEST(results_that_a_type_can_hold_are_exact) {
  for (int i = 0; i < 2000; i++) {
    const number z = {(double)random_between(1, 2000), (double)random_between(-2000, 2000)},
                 w = awkward_number(WEFT_CF64);
    const number square = {z.re * z.re - z.im * z.im, 2 * z.re * z.im};
    const number root = apply_to_numbers(WEFT_SQRT, WEFT_CF64, square, z),
                 quotient = apply_to_numbers(WEFT_DIV, WEFT_CF64, square, z);
    assert_true(root.re == z.re && root.im == z.im && quotient.re == z.re && quotient.im == z.im);
    assert_true(apply_to_numbers(WEFT_POW, WEFT_F64, z, (number){4, 0}).re ==
                z.re * z.re * z.re * z.re);
    assert_true(apply_to_numbers(WEFT_MUL_CONJ, WEFT_CF64, w, w).im == 0);
  }
}

/* z^n for a whole n, with zeros signed as a product's are. Returns whether `dtype` holds it. */
static bool whole_power(number z, long n, weft_dtype dtype, long double complex *power) {
  mpc_t exact, factor;
  mpc_init2(exact, 400), mpc_init2(factor, 400);
  mpc_set_d_d(factor, z.re, z.im, MPC_RNDNN);
  mpc_set(exact, factor, MPC_RNDNN);
  int inexact = 0;
  for (int bit = 62 - __builtin_clzl((unsigned long)labs(n)); bit >= 0; bit--) {
    inexact |= mpc_sqr(exact, exact, MPC_RNDNN);
    if (labs(n) >> bit & 1) inexact |= mpc_mul(exact, exact, factor, MPC_RNDNN);
  }
  if (n < 0) {
    inexact |= mpc_norm(mpc_realref(factor), exact, MPFR_RNDN);
    mpc_conj(exact, exact, MPC_RNDNN);
    inexact |= mpc_div_fr(exact, exact, mpc_realref(factor), MPC_RNDNN);
  }
  long double parts[2];
  for (int p = 0; p < 2; p++) {
    mpfr_ptr part = p ? mpc_imagref(exact) : mpc_realref(exact);
    parts[p] = mpfr_get_ld(part, MPFR_RNDN);
    inexact |= mpfr_cmp_d(part, is_single(dtype) ? (float)parts[p] : (double)parts[p]);
  }
  memcpy(power, parts, sizeof parts);
  mpc_clear(exact), mpc_clear(factor);
  return !inexact;
}

/* Returns whether the type holds the power. */
static bool check_whole_power(number z, long n, weft_dtype dtype) {
  long double complex exact;
  const bool is_held = whole_power(z, n, dtype, &exact);
  const number found = apply_to_numbers(WEFT_POW, dtype, z, (number){(double)n, 0});
  const double bound = is_held ? 0 : is_complex(dtype) && z.re != 0 && z.im != 0 ? 1 : 2;
  if (ulps_between(found, exact, is_single(dtype), false) > bound) {
    FAIL("%s (%a, %a)^%ld is (%a, %a), not (%La, %La)", weft_dtype_name(dtype), z.re, z.im, n,
         found.re, found.im, creall(exact), cimagl(exact));
  }
  return is_held;
}

TEST(whole_powers_that_a_type_can_hold_are_exact) {
  for (weft_dtype dtype = WEFT_F32; dtype <= WEFT_CF64; dtype++) {
    const int digits = is_single(dtype) ? 24 : 53, range = is_single(dtype) ? 149 : 1074;
    int held = 0;
    for (long s = 0; s < 10 * samples; s++) {
      const int bits = (int)random_between(0, s % 2 ? 3 : digits / 2);
      const int64_t most = INT64_C(1) << bits;
      const long size = random_between(1, bits ? digits / bits + 1 : 2 * range),
                 n = random_between(0, 3) ? size : -size;
      const int scale = s % 3 ? 0 : (int)(random_between(-range, range - 3 * digits) / size);
      const number z = {ldexp((double)random_between(-most, most), scale),
                        is_complex(dtype) ? ldexp((double)random_between(-most, most), scale) : 0};
      if (z.re != 0 || z.im != 0) held += check_whole_power(z, n, dtype);
    }
    assert_true(held > 3 * samples);
  }
}

TEST(whole_powers_overflow_and_underflow_only_where_the_true_parts_do) {
  for (long s = 0; s < 10 * samples; s++) {
    const weft_dtype dtype = s % 2 ? WEFT_CF64 : WEFT_CF32;
    const number z = awkward_number(dtype);
    const long size = random_between(1, s % 7 ? 5 : 1 << 24);
    if (z.re != 0 && z.im != 0 && fabs((double)size * log(hypot(z.re, z.im))) < 9000)
      check_whole_power(z, random_between(0, 1) ? size : -size, dtype);
  }
}

int main(int argc, char **argv) {
  prints = argc > 1;
  if (prints) samples = strtol(argv[1], NULL, 10);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_operation_is_within_its_bound_over_the_whole_range),
      cmocka_unit_test(special_values_and_branch_cuts_are_as_annexes_f_and_g_say),
      cmocka_unit_test(products_and_quotients_of_infinities_and_zeros_are_as_annex_g_says),
      cmocka_unit_test(results_that_a_type_can_hold_are_exact),
      cmocka_unit_test(whole_powers_that_a_type_can_hold_are_exact),
      cmocka_unit_test(whole_powers_overflow_and_underflow_only_where_the_true_parts_do)};
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  mpfr_free_cache();
  return failures;
}
