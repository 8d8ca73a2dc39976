/* The BLAS that kernels call, for one member and for teams of any size. */
#include "kernels/blas.h"

#include <complex.h>

#include "support/spaces.h"
#include "support/steps.h"

enum { COUNT = 3 };

/* In the order of one member, or for `lanes` of 32 that of a team's dot. */
static number sum_of(weft_dtype t, int lanes, int64_t n, const number *x, int64_t x_stride,
                     const number *y, int64_t y_stride, bool conjugates) {
  number sums[32] = {{0, 0}};
  for (int64_t i = 0; i < n; i++) {
    const number u = x[i * x_stride];
    sums[i % lanes] = mul_add(t, conjugates ? conjugate(u) : u, y[i * y_stride], sums[i % lanes]);
  }
  for (int d = lanes / 2; d > 0; d /= 2) {
    for (int l = 0; l < d; l++)
      sums[l] = (number){rounded(t, sums[l].re + sums[l + d].re),
                         rounded(t, sums[l].im + sums[l + d].im)};
  }
  return sums[0];
}

static void follow(weft_dtype t, const steps *s, int lanes, const number *a, const number *b,
                   number *c, number *y, number *dots) {
  const number alpha = {s->alpha.re, s->alpha.im}, beta = {s->beta.re, s->beta.im}, zero = {0, 0};
  const int64_t m = s->m, n = s->n;
  for (int64_t e = 0; e < m * n; e++) {
    c[e] = plus_scaled(
        t, plus_scaled(t, zero, sum_of(t, 1, s->k, a + e / n, m, b + e % n, n, false), alpha), c[e],
        beta);
  }
  for (int64_t i = 0; i < m; i++)
    y[i] = plus_scaled(t, plus_scaled(t, zero, sum_of(t, 1, n, c + i * n, 1, b, 1, false), alpha),
                       y[i], beta);
  for (int64_t i = 0; i < m; i++) c[i * n] = plus_scaled(t, c[i * n], y[m - 1 - i], alpha);
  for (int d = 0; d < 2; d++) dots[d] = sum_of(t, lanes, m, c, n, y, 1, d);
}

static int64_t bytes_of(weft_view v) { return v.extents[0] * (int64_t)weft_dtype_size(v.dtype); }

/* A `size` of -1 is for members alone. */
static void check_steps(weft_space *space, weft_dtype t, int size, weft_cf64 alpha,
                        weft_cf64 beta) {
  static weft_status (*const alone[])(weft_space *, weft_range, steps) = {
      weft_f32_alone, weft_f64_alone, weft_cf32_alone, weft_cf64_alone};
  static weft_status (*const together[])(weft_space *, weft_league, steps) = {
      weft_f32_together, weft_f64_together, weft_cf32_together, weft_cf64_together};
  const int64_t m = random_between(1, 50), n = random_between(1, 6), k = random_between(1, 6),
                lengths[] = {m * k, k * n, m * n, m, 2};
  weft_view v[5];
  number *values[5];
  for (int o = 0; o < 5; o++) {
    v[o] = vector_of(o, t, COUNT * lengths[o], NULL);
    fill_fractions(v[o]);
    if (o <= SLOT_B ? alpha.re == 0 : beta.re == 0) fill_values(v[o], (number){NAN, NAN});
    values[o] = read_values(v[o]);
  }
  if (!is_complex(t)) alpha.im = beta.im = 0;
  /* The host runs on the operands themselves, which are against pages that fault. */
  void *data[5];
  for (int o = 0; o < 5; o++)
    data[o] = testing_cuda() ? to_space(space, v[o].data, bytes_of(v[o])) : v[o].data;
  const steps s = {data[0], data[1], data[2], data[3], data[4], m, n, k, alpha, beta};
  for (int64_t i = 0; i < COUNT; i++) {
    follow(t, &s, size < 0 ? 1 : 32, values[0] + i * m * k, values[1] + i * k * n,
           values[2] + i * m * n, values[3] + i * m, values[4] + 2 * i);
  }
  assert_done(space, size < 0 ? alone[t - WEFT_F32](space, weft_upto(COUNT), s)
                              : together[t - WEFT_F32](space, weft_teams(COUNT, size, 0), s));
  for (int o = 0; o < 5; o++) {
    if (testing_cuda())
      memcpy(v[o].data, from_space(space, data[o], bytes_of(v[o])), (size_t)bytes_of(v[o]));
    assert_holds("fused steps", space, o, v[o], values[o]);
  }
  release_memory(space);
}

static void check_sizes(weft_space *space, weft_dtype t) {
  static const int sizes[] = {-1, WEFT_AUTO_TEAM_SIZE, 7, 45};
  const weft_cf64 zero = {0, 0}, alpha = {0.75, -1.5}, beta = {-2.5, 0.25};
  for (int s = 0; s < COUNT_OF(sizes); s++) {
    check_steps(space, t, sizes[s], alpha, beta);
    check_steps(space, t, sizes[s], zero, beta);
    check_steps(space, t, sizes[s], alpha, zero);
  }
}

TEST(fused_steps_have_the_stated_bits_for_any_team_and_skip_terms_of_zero) {
  for_each_target("", check_sizes);
}

TEST(complex_numbers_are_laid_out_as_those_of_c) {
  const float _Complex narrow[] = {1 + 2 * I, 3 + 4 * I};
  const double _Complex wide[] = {1 + 2 * I, 3 + 4 * I};
  const weft_cf32 our_narrow[] = {{1, 2}, {3, 4}};
  const weft_cf64 our_wide[] = {{1, 2}, {3, 4}};
  assert_true(sizeof narrow == sizeof our_narrow &&
              _Alignof(weft_cf32) == _Alignof(float _Complex));
  assert_true(sizeof wide == sizeof our_wide && _Alignof(weft_cf64) == _Alignof(double _Complex));
  assert_memory_equal(narrow, our_narrow, sizeof narrow);
  assert_memory_equal(wide, our_wide, sizeof wide);
}

RUN_SPACE_TESTS(
    cmocka_unit_test(fused_steps_have_the_stated_bits_for_any_team_and_skip_terms_of_zero),
    cmocka_unit_test(complex_numbers_are_laid_out_as_those_of_c))
