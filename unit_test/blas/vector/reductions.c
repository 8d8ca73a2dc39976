/* The calls that reduce vectors, gemv among them, for every type and space. */
#include <math.h>

#include "support/steps.h"

enum { DOT = WEFT_ARGMAX + 1, DOTC, ASUM, NRM2, IAMAX, CHUNK = 4096, LANES = 32 };
static const char *const names[] = {"sum", "product", "min",  "max",  "argmin", "argmax",
                                    "dot", "dotc",    "asum", "nrm2", "iamax"};

static weft_status call(weft_space *space, int op, weft_view x, weft_view y, weft_view out) {
  if (op == DOT || op == DOTC) return (op == DOT ? weft_dot : weft_dotc)(space, x, y, out);
  if (op < DOT) return weft_reduce(space, (weft_reduce_op)op, x, out);
  return (op == ASUM ? weft_asum : op == NRM2 ? weft_nrm2 : weft_iamax)(space, x, out);
}

static bool gives_place(int op) { return op == WEFT_ARGMIN || op == WEFT_ARGMAX || op == IAMAX; }

static number joined(int op, weft_dtype t, number x, number y) {
  if (op != WEFT_PRODUCT) return (number){rounded(t, x.re + y.re), rounded(t, x.im + y.im)};
  return (number){rounded(t, rounded(t, x.re * y.re) - rounded(t, x.im * y.im)),
                  rounded(t, rounded(t, x.re * y.im) + rounded(t, x.im * y.re))};
}

/* The fixed tree, for up to CHUNK chunks. */
static number chunk_of(int op, weft_dtype t, int64_t n, const number *x, const number *y) {
  number lanes[LANES];
  for (int l = 0; l < LANES; l++) lanes[l] = (number){op == WEFT_PRODUCT, 0};
  for (int64_t i = 0; i < n; i++) {
    number *lane = &lanes[i % LANES];
    if (op == DOT || op == DOTC) {
      *lane = mul_add(t, op == DOT ? x[i] : conjugate(x[i]), y[i], *lane);
    } else if (op == NRM2) {
      *lane = (number){fused(t, x[i].re, x[i].re, lane->re), fused(t, x[i].im, x[i].im, lane->im)};
    } else {
      *lane = joined(op, t, *lane, op == ASUM ? (number){fabs(x[i].re), fabs(x[i].im)} : x[i]);
    }
  }
  for (int d = LANES / 2; d > 0; d /= 2) {
    for (int l = 0; l < d; l++) lanes[l] = joined(op, t, lanes[l], lanes[l + d]);
  }
  return lanes[0];
}

static number extreme_of(int op, weft_dtype t, int64_t n, const number *x) {
  const double sign = op == WEFT_MIN || op == WEFT_ARGMIN ? -1 : 1;
  double best = -INFINITY, place = -1;
  for (int64_t i = 0; i < n; i++) {
    const double key = op == IAMAX ? rounded(t, fabs(x[i].re) + fabs(x[i].im)) : sign * x[i].re;
    if (key > best) best = key, place = (double)i;
  }
  return (number){gives_place(op) ? place : sign * best, 0};
}

static number result_of(int op, weft_dtype t, int64_t n, const number *x, const number *y) {
  if ((op >= WEFT_MIN && op <= WEFT_ARGMAX) || op == IAMAX) return extreme_of(op, t, n, x);
  number chunks[8];
  int64_t count = 0;
  for (int64_t at = 0; at < n; at += CHUNK)
    chunks[count++] = chunk_of(op, t, n - at < CHUNK ? n - at : CHUNK, x + at, y + at);
  const number total = chunk_of(op == WEFT_PRODUCT ? op : WEFT_SUM, t, count, chunks, chunks);
  const double size = rounded(t, total.re + total.im);
  return op == ASUM ? (number){size, 0} : op == NRM2 ? (number){rounded(t, sqrt(size)), 0} : total;
}

static weft_dtype random_result_type(int op, weft_dtype dtype) {
  if (gives_place(op)) return WEFT_I64;
  if (is_half(dtype) && random_between(0, 1)) return WEFT_F32;
  return op == ASUM || op == NRM2 ? part_of(dtype) : dtype;
}

/* Near 1, so that a product of many stays in range. */
static void bring_near_one(weft_view x) {
  number *values = read_values(x);
  for (int64_t e = 0; e < element_count(x); e++)
    values[e] = (number){1 + values[e].re / 16, values[e].im / 16};
  write_values(x, values);
  free(values);
}

static void check_on(weft_space *space, int op, shape batch, weft_view x, weft_view y) {
  const weft_dtype dtype = x.dtype;
  const int64_t length = x.extents[x.rank - 1];
  const shape whole = with(batch, length);
  const weft_view out = random_output(SLOT_C, random_result_type(op, dtype), batch);
  if (op == WEFT_PRODUCT) bring_near_one(x);
  number *u = read_values(x), *v = values_over(y, whole), *expected = read_values(out);
  for (int64_t b = 0; b < element_count(out); b++)
    expected[b] = result_of(op, dtype, length, u + b * length, v + b * length);
  assert_done(space, call(space, op, x, y, out));
  assert_holds(names[op - WEFT_SUM], space, SLOT_C, out, expected);
  free(u), free(v);
}

static void check_call(weft_space *space, int op, weft_dtype dtype, int64_t length, int64_t most) {
  const shape batch = random_batch(most), whole = with(batch, length);
  const weft_view x = random_output(SLOT_A, dtype, whole);
  check_on(space, op, batch, x, random_input(SLOT_B, dtype, whole, 1));
}

static void check_table(weft_space *space) {
  for (int op = WEFT_SUM; op <= IAMAX; op++) {
    for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_CF64; dtype++) {
      if (is_complex(dtype) && op >= WEFT_MIN && op <= WEFT_ARGMAX) {
        const weft_view none = weft_vector(NULL, dtype, operand_memory(), 0);
        assert_fails(call(space, op, none, none, none), WEFT_ERROR_UNSUPPORTED, "has no order");
        continue;
      }
      for (int turn = 0; turn < 12; turn++)
        check_call(space, op, dtype, random_between(0, 3 << turn / 2), 21);
      check_call(space, op, dtype, random_between(CHUNK - 1, CHUNK + 99), 2);
      for (int64_t length = CHUNK + 1; dtype >= WEFT_F32 && length < CHUNK + 64; length += 26)
        check_on(space, op, (shape){0}, dense_vector(SLOT_A, dtype, length),
                 dense_vector(SLOT_B, dtype, length));
    }
  }
}

TEST(each_reduction_has_the_fixed_tree_for_every_type_and_layout) {
  for_each_blas_space("", check_table);
}

static void check_product(weft_space *space, weft_dtype dtype, int64_t m, int64_t n, int64_t most) {
  const shape batch = random_batch(most), matrices = with(with(batch, m), n);
  const weft_view a = random_input(SLOT_A, dtype, matrices, 2),
                  x = random_input(SLOT_B, dtype, with(batch, n), 1);
  const weft_view y = random_output(SLOT_C, random_result_type(DOT, dtype), with(batch, m));
  factor alpha, beta;
  random_factor(SLOT_D, dtype, batch, &alpha), random_factor(SLOT_E, dtype, batch, &beta);
  number *u = values_over(a, matrices), *v = values_over(x, with(batch, n)), *w = read_values(y);
  for (int64_t e = 0; e < element_count(y); e++) {
    if (is_zero(beta.values[e / m])) w[e].re = NAN;
  }
  write_values(y, w);
  for (int64_t e = 0; e < element_count(y); e++) {
    const number sum = result_of(DOT, dtype, n, u + e * n, v + e / m * n);
    w[e] = plus_scaled(dtype, scaled(dtype, sum, alpha.values[e / m]), w[e], beta.values[e / m]);
  }
  assert_done(space, weft_gemv(space, alpha.scalar, a, x, beta.scalar, y));
  assert_holds("gemv", space, SLOT_C, y, w);
  free(u), free(v), free(alpha.values), free(beta.values);
}

static void check_products(weft_space *space) {
  for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_CF64; dtype++) {
    for (int n = 0; n <= 34; n++) check_product(space, dtype, random_between(0, 19), n, 4);
    for (int turn = 0; turn < 12; turn++)
      check_product(space, dtype, random_between(1, 70),
                    turn % 2 ? random_between(17, 32) : random_between(33, 330), 1);
  }
}

TEST(gemv_is_a_dot_for_each_row_and_ignores_y_if_beta_is_zero) {
  for_each_blas_space("", check_products);
}

/* Vectors that lie between each other's elements, in numbers and lengths that pass every block. */
static void check_across(weft_space *space, weft_dtype dtype) {
  static const int64_t shapes[][2] = {{1100, 35}, {9, CHUNK + 3}, {70, 5}, {13, 32}, {13, 290}};
  static const int ops[] = {DOT, DOTC, WEFT_SUM, ASUM, NRM2};
  for (int s = 0; s < COUNT_OF(shapes); s++) {
    const int64_t count = shapes[s][0], n = shapes[s][1];
    const weft_view x = make_operand(SLOT_A, dtype, 2, shapes[s], &(layout){.speed = {1}});
    const weft_view y =
        make_operand(SLOT_B, dtype, 2, shapes[s], &(layout){.speed = {1}, .repeated = {s % 2}});
    fill_fractions(x), fill_fractions(y);
    number *u = read_values(x), *v = read_values(y);
    for (int o = 0; o < COUNT_OF(ops); o++) {
      const weft_view out = vector_of(SLOT_C, random_result_type(ops[o], dtype), count, NULL);
      number *expected = read_values(out);
      for (int64_t b = 0; b < count; b++)
        expected[b] = result_of(ops[o], dtype, n, u + b * n, v + b * n);
      assert_done(space, call(space, ops[o], x, y, out));
      assert_holds(names[ops[o] - WEFT_SUM], space, SLOT_C, out, expected);
    }
    free(u), free(v);
  }
}

TEST(interleaved_vectors_have_the_same_tree) { for_each_target("", check_across); }

RUN_SPACE_TESTS(cmocka_unit_test(each_reduction_has_the_fixed_tree_for_every_type_and_layout),
                cmocka_unit_test(gemv_is_a_dot_for_each_row_and_ignores_y_if_beta_is_zero),
                cmocka_unit_test(interleaved_vectors_have_the_same_tree))
