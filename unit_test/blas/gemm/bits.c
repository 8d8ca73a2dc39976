/* Rounding: the arithmetic is that of docs/precision.md, whatever the path, layout or threads. */
#include <fenv.h>
#include <math.h>

#include "support/oracle.h"
#include "support/paths.h"

static bool single, fused;

static double rounded(double x) { return single ? (float)x : x; }

static double multiply_add(double x, double y, double z) {
  if (!fused) return rounded(rounded(x * y) + z);
  return single ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
}

/* sum + factor * x, or with no sum, factor * x. */
static number add_scaled(number factor, number x, const number *sum) {
  number r = {rounded(factor.re * x.re), rounded(factor.re * x.im)};
  if (sum)
    r = (number){multiply_add(factor.re, x.re, sum->re), multiply_add(factor.re, x.im, sum->im)};
  if (factor.im == 0) return r;
  return (number){multiply_add(-factor.im, x.im, r.re), multiply_add(factor.im, x.re, r.im)};
}

static number documented_element(number alpha, const number *row, const number *column,
                                 batch_size size, number beta, number c) {
  for (int64_t first = 0; first < size.k; first += 256, beta = (number){1, 0}) {
    double rr = 0, ii = 0, ri = 0, ir = 0;
    for (int64_t l = first; l < size.k && l < first + 256; l++) {
      const number x = row[l], y = column[l * size.n];
      rr = multiply_add(x.re, y.re, rr);
      ii = multiply_add(x.im, y.im, ii);
      ri = multiply_add(x.re, y.im, ri);
      ir = multiply_add(x.im, y.re, ir);
    }
    const number product = add_scaled(alpha, (number){rounded(rr - ii), rounded(ir + ri)}, NULL);
    c = add_scaled(beta, c, &product);
  }
  return c;
}

static void check_bits_of(weft_space *space, type_set types, batch_size size, const layout *how) {
  const weft_dtype dtype = is_half(types.c) ? WEFT_F32 : types.c;
  const weft_view a = make_operand(SLOT_A, types.a, 3, LIST(size.count, size.m, size.k), &how[0]);
  const weft_view b = make_operand(SLOT_B, types.b, 3, LIST(size.count, size.k, size.n), &how[1]);
  const weft_view c = make_operand(SLOT_C, types.c, 3, LIST(size.count, size.m, size.n), &how[2]);
  fill_fractions(a);
  fill_fractions(b);
  fill_fractions(c);
  single = is_single(dtype);
  fused = !strstr(weft_space_settings(space), "isa=generic") ||
          strstr(weft_space_settings(space), "reproducible=1");
  number alpha = {1, 0}, beta = {(double)random_between(0, 1), 0};
  if (random_between(0, 1)) {
    alpha = (number){rounded(0.7), is_complex(dtype) ? rounded(-0.3) : 0};
    beta = (number){rounded(1.3), is_complex(dtype) ? rounded(0.9) : 0};
  }
  number *x = read_values(a), *y = read_values(b), *z = read_values(c);
  for (int64_t e = 0; e < element_count(c); e++) {
    const number *column = y + e / (size.m * size.n) * size.k * size.n + e % size.n;
    z[e] = as_stored(types.c,
                     documented_element(alpha, x + e / size.n * size.k, column, size, beta, z[e]));
  }
  note_path(space, a, b, c);
  assert_done(space, weft_gemm(space, weft_complex(alpha.re, alpha.im), a, b,
                               weft_complex(beta.re, beta.im), c));
  assert_values(c, z, weft_space_settings(space));
  free(x);
  free(y);
}

static void check_bits(weft_space *space, type_set types) {
  static const batch_size sizes[] = {{41, 2, 2, 2},   {41, 3, 3, 3}, {41, 4, 4, 4},
                                     {9, 7, 5, 6},    {3, 9, 8, 8},  {2, 7, 16, 24},
                                     {2, 37, 19, 23}, {1, 5, 6, 530}};
  const layout rows = {.speed = {0}}, lanes = {.speed = {2, 1, 0}};
  for (int s = 0; s < COUNT_OF(sizes); s++) {
    check_bits_of(space, types, sizes[s], (layout[]){rows, rows, rows});
    check_bits_of(space, types, sizes[s], (layout[]){lanes, lanes, lanes});
    layout how[3];
    for (int o = 0; o < 3; o++) how[o] = random_layout(3);
    check_bits_of(space, types, sizes[s], how);
  }
  assert_hint_was_taken(space);
}

/* Enough products with a few rows and a column-major C that the host computes their transposes. */
static void check_few_rows(weft_space *space, type_set types) {
  static const batch_size sizes[] = {
      {12, 1, 45, 40}, {8, 3, 70, 33}, {3, 2, 150, 60}, {9, 5, 32, 50}};
  for (int s = 0; s < COUNT_OF(sizes); s++) {
    for (int form = 0; form < 4; form++) {
      const layout a = {.speed = {0, 1 + 2 * (form & 1), 2}, .conjugated = (s + form) % 2};
      const layout b = {.speed = {0, 1 + (form & 2), 2}, .conjugated = (s + form) / 2 % 2};
      check_bits_of(space, types, sizes[s],
                    (layout[]){a, b, {.speed = {0, 2, 1}, .pad = {0, 0, 1}}});
    }
  }
}

TEST(short_columns_have_the_documented_bits) {
  if (testing_cuda()) skip();
  for_each_type_set("", BLAS_TYPES, check_few_rows);
}

/* A GPU's f64 would otherwise go to its tensor cores. */
TEST(every_path_has_the_documented_bits) {
  static const char *const host[] = {"", "gemm_path=packed", "gemm_path=blocked"};
  static const char *const gpu[] = {"math=float", "math=float,gemm_path=tiny",
                                    "math=float,gemm_path=tiled,gemm_shared=1"};
  for (int h = 0; h < COUNT_OF(host); h++) {
    for_each_type_set((testing_cuda() ? gpu : host)[h], BLAS_TYPES, check_bits);
  }
}

TEST(reproducible_gives_them_to_the_portable_kernels_and_to_halves) {
  for_each_type_set("reproducible=1", BLAS_TYPES | HALF_TYPES, check_bits);
  for_each_type_set(
      testing_cuda() ? "reproducible=1,gemm_path=tiny" : "reproducible=1,gemm_path=packed",
      BLAS_TYPES, check_bits);
  for_each_type_set(
      testing_cuda() ? "reproducible=1,gemm_path=tiled" : "reproducible=1,gemm_path=blocked",
      BLAS_TYPES, check_bits);
  for_each_type_set("math=float", HALF_TYPES, check_bits);
}

/* 80 x 80 times 80 x 3500 on these threads, as values that the caller frees. */
static number *wide_product(weft_view a, weft_view b, weft_view c, int threads) {
  weft_space *space = open_space("num_threads=%d", threads);
  assert_done(space, weft_gemm(space, weft_real(1), a, b, weft_real(0), c));
  weft_space_destroy(space);
  return read_values(c);
}

static void compare_thread_counts(weft_dtype dtype, int rounding) {
  if (testing_cuda()) skip();
  const layout rows = {.speed = {0}};
  const weft_view a = make_operand(SLOT_A, dtype, 2, LIST(80, 80), &rows);
  const weft_view b = make_operand(SLOT_B, dtype, 2, LIST(80, 3500), &rows);
  const weft_view c = make_operand(SLOT_C, dtype, 2, LIST(80, 3500), &rows);
  fill_fractions(a);
  fill_fractions(b);
  const size_t bytes = (size_t)element_count(c) * sizeof(number);
  number *nearest = wide_product(a, b, c, 8); /* and the workers now exist, rounding to nearest */
  fesetround(rounding);
  number *one = wide_product(a, b, c, 1);
  static const int counts[] = {2, 3, 8};
  int same = 0;
  for (int i = 0; i < COUNT_OF(counts); i++) {
    number *many = wide_product(a, b, c, counts[i]);
    same += memcmp(one, many, bytes) == 0;
    free(many);
  }
  assert_int_equal(fegetround(), rounding);
  fesetround(FE_TONEAREST);
  assert_int_equal(same, COUNT_OF(counts));
  assert_int_equal(memcmp(one, nearest, bytes) == 0, rounding == FE_TONEAREST);
  free(one);
  free(nearest);
}

TEST(the_bits_do_not_depend_on_the_thread_count) { compare_thread_counts(WEFT_F64, FE_TONEAREST); }

TEST(workers_round_as_the_caller_does) { compare_thread_counts(WEFT_F32, FE_UPWARD); }

RUN_SPACE_TESTS(cmocka_unit_test(short_columns_have_the_documented_bits),
                cmocka_unit_test(every_path_has_the_documented_bits),
                cmocka_unit_test(reproducible_gives_them_to_the_portable_kernels_and_to_halves),
                cmocka_unit_test(the_bits_do_not_depend_on_the_thread_count),
                cmocka_unit_test(workers_round_as_the_caller_does))
