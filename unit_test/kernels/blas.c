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

/* Its elements lie at the end of a slot, by rows or by columns, and `step` apart. */
static weft_view matrix_in(int slot, weft_dtype t, int64_t rows, int64_t columns, int64_t step,
                           bool by_rows, weft_view *all) {
  *all = vector_of(slot, t, rows * columns * step, NULL);
  fill_fractions(*all);
  return weft_view_wrap(all->data, t, all->memory, 2, LIST(rows, columns),
                        by_rows ? LIST(columns * step, step) : LIST(step, rows * step));
}

static void check_product(weft_space *space, weft_dtype t, int turn) {
  static weft_status (*const kernels[])(weft_space *, weft_league, product) = {
      weft_f32_any_product, weft_f64_any_product, weft_cf32_any_product, weft_cf64_any_product};
  const bool is_tiny = turn % 8 == 0;
  const int64_t m = is_tiny ? 3 : random_between(1, 35),
                n = is_tiny ? 3 : random_between(1, turn % 2 ? 35 : 2),
                k = is_tiny ? 3 : random_between(1, turn % 5 ? 16 : 70),
                sides[][2] = {{m, k}, {k, n}, {m, n}};
  const number alpha = {turn % 3 ? 1 : -0.75, is_complex(t) && turn % 6 == 0 ? 0.5 : 0},
               beta = {turn % 7 % 3, is_complex(t) && turn % 7 == 2 ? -1.5 : 0};
  product s = {.m = m,
               .n = n,
               .k = k,
               .alpha = {alpha.re, alpha.im},
               .beta = {beta.re, beta.im},
               .conjugates = (int)random_between(0, 3)};
  weft_view all[3], v[3];
  void *data[3];
  for (int o = 0; o < 3; o++) {
    v[o] = matrix_in(o, t, sides[o][0], sides[o][1], is_tiny || random_between(0, 7) ? 1 : 2,
                     is_tiny || random_between(0, 1), &all[o]);
    data[o] = testing_cuda() ? to_space(space, all[o].data, bytes_of(all[o])) : all[o].data;
    memcpy(s.strides[o], v[o].strides, sizeof s.strides[o]);
  }
  s.a = data[0], s.b = data[1], s.c = data[2];
  number *a = read_values(v[0]),
         *b = read_values(s.conjugates & WEFT_CONJ_B ? weft_conj(v[1]) : v[1]),
         *c = read_values(all[2]);
  for (int64_t e = 0; e < m * n; e++) {
    number *at = &c[e / n * s.strides[2][0] + e % n * s.strides[2][1]];
    const number sum = sum_of(t, 1, k, a + e / n * k, 1, b + e % n, n, s.conjugates & WEFT_CONJ_A);
    *at = plus_scaled(t, plus_scaled(t, (number){0, 0}, sum, alpha), *at, beta);
  }
  assert_done(space, kernels[t - WEFT_F32](space, weft_teams(1, turn % 4 ? 1 : 7, 0), s));
  if (testing_cuda())
    memcpy(all[2].data, from_space(space, s.c, bytes_of(all[2])), (size_t)bytes_of(all[2]));
  assert_holds("product", space, SLOT_C, all[2], c);
  free(a), free(b), release_memory(space);
}

static void check_products(weft_space *space, weft_dtype t) {
  for (int turn = 0; turn < (testing_cuda() ? 24 : 160); turn++) check_product(space, t, turn);
}

TEST(products_have_the_stated_bits_with_any_strides_and_conjugates) {
  for_each_target("", check_products);
}

TEST(the_plain_product_rounds_as_mul_add_does) {
  const double *x = random_doubles(4);
  const weft_cf64 found = weft_cf64_mul_plain(weft_cf64_of(x[0], x[1]), weft_cf64_of(x[2], x[3]));
  const number expected =
      mul_add(WEFT_CF64, (number){x[0], x[1]}, (number){x[2], x[3]}, (number){0, 0});
  assert_true(found.re == expected.re && found.im == expected.im);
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
    cmocka_unit_test(products_have_the_stated_bits_with_any_strides_and_conjugates),
    cmocka_unit_test(the_plain_product_rounds_as_mul_add_does),
    cmocka_unit_test(complex_numbers_are_laid_out_as_those_of_c))
