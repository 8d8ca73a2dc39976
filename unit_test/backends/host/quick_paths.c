/* The host's quick paths for small, interleaved and narrow operands. Each must give the bits, and
   raise the exceptions, of the portable kernels, which other suites check against the stated
   arithmetic. */
#include <math.h>
#include <stdio.h>

#include "support/hazards.h"
#include "support/patterns.h"
#include "support/steps.h"

enum {
  FILL,
  COPY,
  SWAP,
  SCAL,
  AXPY,
  AXPBY,
  ROT,
  DOT,
  DOTC,
  ASUM,
  NRM2,
  IAMAX,
  GEMV,
  GER,
  TRSM,
  GEMM
};

typedef struct {
  int op; /* from above, or a weft_reduce_op */
  weft_scalar p, q;
  weft_view a, x, out;
  bool on_right, is_upper, is_unit;
} call;

static weft_status run(weft_space *space, const call *c) {
  if (c->op == FILL) return weft_fill(space, c->p, c->out);
  if (c->op == COPY || c->op == SWAP)
    return (c->op == COPY ? weft_copy : weft_swap)(space, c->x, c->out);
  if (c->op == SCAL) return weft_scal(space, c->p, c->out);
  if (c->op == AXPY) return weft_axpy(space, c->p, c->x, c->out);
  if (c->op == AXPBY) return weft_axpby(space, c->p, c->x, c->q, c->out);
  if (c->op == ROT) return weft_rot(space, c->x, c->out, c->p, c->q);
  if (c->op == DOT || c->op == DOTC)
    return (c->op == DOT ? weft_dot : weft_dotc)(space, c->x, c->a, c->out);
  if (c->op <= IAMAX)
    return (c->op == ASUM   ? weft_asum
            : c->op == NRM2 ? weft_nrm2
                            : weft_iamax)(space, c->x, c->out);
  if (c->op == GEMV) return weft_gemv(space, c->p, c->a, c->x, c->q, c->out);
  if (c->op == GER) return weft_ger(space, c->p, c->a, c->x, c->out);
  if (c->op == GEMM) return weft_gemm(space, c->p, c->a, c->x, c->q, c->out);
  if (c->op != TRSM) return weft_reduce(space, (weft_reduce_op)c->op, c->x, c->out);
  return weft_trsm(space, c->on_right ? WEFT_RIGHT : WEFT_LEFT,
                   c->is_upper ? WEFT_UPPER : WEFT_LOWER, c->is_unit ? WEFT_UNIT : WEFT_NON_UNIT,
                   c->p, c->a, c->out);
}

static const layout dense = {.speed = {0}};
static weft_space *portable;

static void compare(weft_space *space, const call *c) {
  number *x = read_values(c->x), *out = read_values(c->out);
  const int due = FLAGS_OF(run(portable, c));
  number *expected_x = read_values(c->x), *expected = read_values(c->out);
  if (c->op == SWAP || c->op == ROT) write_values(c->x, x);
  write_values(c->out, out);
  const int raised = FLAGS_OF(run(space, c));
  char what[32];
  snprintf(what, sizeof what, "operation %d", c->op);
  assert_bits(c->x, expected_x, what);
  assert_bits(c->out, expected, what);
  assert_flags(what, space, c->out, raised, due);
  assert_true(gaps_are_untouched(SLOT_C, c->out));
  free(x), free(out);
}

static hazard danger;
static bool has_danger;

/* Fractions, with ties and zeros of both signs among them; or the hazard. */
static weft_view filled(weft_view v) {
  if (has_danger && !is_integer(v.dtype)) {
    fill_with_hazard(v, danger);
    return v;
  }
  if (!is_integer(v.dtype)) fill_fractions(v);
  number *values = read_values(v);
  const int64_t kind = random_between(0, 5), span = INT64_C(1) << 8 * weft_dtype_size(v.dtype) % 32;
  for (int64_t e = 0; e < element_count(v); e++) {
    if (is_integer(v.dtype) && kind > 0) {
      values[e].re =
          (double)(random_between(0, span - 1) - (is_signed_integer(v.dtype) ? span / 2 : 0));
    } else if (!is_integer(v.dtype) && (kind == 0 || (kind == 1 && random_between(0, 1)))) {
      values[e] = (number){random_between(0, 1) ? 0.0 : -0.0, 0};
    }
  }
  write_values(v, values);
  free(values);
  return v;
}

static weft_view operand(int slot, weft_dtype dtype, shape s, layout how) {
  return filled(make_operand(slot, dtype, s.rank, s.extents, &how));
}

static weft_view any_operand(int slot, weft_dtype dtype, shape s) {
  return filled(random_output(slot, dtype, s));
}

static weft_scalar any_scalar(weft_dtype dtype) {
  if (has_danger) return scalar_with_hazard(dtype, danger);
  const double re = (double[]){0, 1, -1, 0.3, -1.7}[random_between(0, 4)];
  return weft_complex(re, is_complex(dtype) && random_between(0, 1) ? 0.6 : 0);
}

static call start(int op, weft_dtype dtype) {
  danger = (hazard)random_between(0, HAZARD_COUNT - 1), has_danger = random_between(0, 2) == 0;
  return (call){op,
                any_scalar(op == ROT ? part_of(dtype) : dtype),
                any_scalar(dtype),
                .on_right = random_between(0, 1),
                .is_upper = random_between(0, 1),
                .is_unit = random_between(0, 1)};
}

static int64_t any_length(int64_t most) {
  return random_between(1, (int64_t[]){5, 20, 70, most}[random_between(0, 3)]);
}

/* A call of level 1 on vectors of this shape. `how` is NULL for any layout. */
static call of_level1(int op, weft_dtype dtype, shape batch, int64_t length, const layout *how) {
  call c = start(op, dtype);
  weft_view *const views[] = {[SLOT_A] = &c.a, [SLOT_B] = &c.x, [SLOT_C] = &c.out};
  for (int slot = SLOT_A; slot <= (op <= ROT ? SLOT_C : SLOT_B); slot++)
    *views[slot] = how ? operand(slot, dtype, with(batch, length), *how)
                       : any_operand(slot, dtype, with(batch, length));
  if (op <= ROT) return c;
  const bool gives_place = op == IAMAX || op == WEFT_ARGMIN || op == WEFT_ARGMAX;
  const weft_dtype wide = is_signed_integer(dtype) ? WEFT_I64
                          : is_integer(dtype)      ? WEFT_U64
                          : is_half(dtype)         ? WEFT_F32
                                                   : dtype;
  c.out = make_operand(SLOT_C,
                       gives_place                        ? WEFT_I64
                       : op == WEFT_MIN || op == WEFT_MAX ? dtype
                       : op == ASUM || op == NRM2         ? part_of(wide)
                                                          : wide,
                       batch.rank, batch.extents, &dense);
  return c;
}

static void check_single_vectors(weft_space *space, weft_dtype dtype) {
  for (int turn = 0; turn < 13 * 40; turn++) {
    const int op = turn % 13 == 12 ? WEFT_SUM : turn % 13;
    const call c = of_level1(op, dtype, (shape){0}, any_length(turn < 13 * 8 ? 9000 : 300),
                             turn % 2 ? &dense : NULL);
    compare(space, &c);
  }
}

TEST(one_vector_goes_straight_to_a_kernel_with_the_same_bits) {
  for_each_target("", check_single_vectors);
}

static void check_single_matrices(weft_space *space, weft_dtype dtype) {
  for (int turn = 0; turn < 300; turn++) {
    call c = start(GEMV + turn % 4, dtype);
    const int64_t m = any_length(90), n = any_length(40),
                  k = c.op == GEMM ? random_between(1, 34)
                      : c.on_right ? n
                                   : m;
    const shape of_m = {1, {m}}, of_n = {1, {n}}, whole = {2, {m, n}};
    if (c.op == GEMM && strstr(weft_space_settings(space), "isa=generic"))
      continue; /* it need not fuse */
    has_danger = has_danger && c.op != TRSM;
    c.a = any_operand(SLOT_A, dtype,
                      c.op == GEMV  ? whole
                      : c.op == GER ? of_m
                                    : (shape){2, {c.op == GEMM ? m : k, k}});
    c.x = any_operand(SLOT_B, dtype, c.op == GEMM ? (shape){2, {k, n}} : of_n);
    c.out = any_operand(SLOT_C, dtype, c.op == GEMV ? of_m : whole);
    for (int64_t i = 0; c.op == TRSM && i < k; i++)
      fill_values(weft_select(weft_select(c.a, 0, i), 0, i), (number){3, 1});
    compare(space, &c);
  }
}

TEST(one_matrix_goes_straight_to_a_kernel_with_the_same_bits) {
  for_each_target("", check_single_matrices);
}

static void check_tiny_gemv(weft_space *space, weft_dtype dtype) {
  for (int turn = 0; turn < 9 * 12; turn++) {
    call c = start(GEMV, dtype);
    const int64_t count = random_between(2, 12), m = 2 + turn % 3, n = 2 + turn / 3 % 3;
    c.a = any_operand(SLOT_A, dtype, (shape){3, {count, m, n}});
    c.x = any_operand(SLOT_B, dtype, (shape){2, {count, n}});
    c.out = operand(SLOT_C, dtype, (shape){2, {count, m}}, (layout){.pad = {turn % 2}});
    compare(space, &c);
  }
}

TEST(batches_of_tiny_gemv_have_the_same_bits) { for_each_target("", check_tiny_gemv); }

static void check_interleaved(weft_space *space, weft_dtype dtype) {
  static const int ops[] = {SCAL, AXPY, AXPBY, DOT, DOTC, WEFT_SUM, ASUM, NRM2};
  for (int turn = 0; turn < 20 * COUNT_OF(ops); turn++) {
    const shape batch = {1, {turn < 8 ? 4 : random_between(2, turn % 3 ? 9 : 34)}};
    call c =
        of_level1(ops[turn % COUNT_OF(ops)], dtype, batch,
                  turn < 8 ? 4100 + turn * 9 : random_between(14, 300), &(layout){.speed = {1}});
    const weft_view each[] = {operand(SLOT_D, dtype, batch, dense),
                              operand(SLOT_E, dtype, batch, dense)};
    c.p = weft_scalar_each(&each[0]);
    if (turn % 5) c.q = weft_scalar_each(&each[1]);
    compare(space, &c);
  }
}

TEST(interleaved_vectors_with_their_own_factors_have_the_same_bits) {
  for_each_target("", check_interleaved);
}

static void check_narrow(weft_space *space) {
  static const int ops[] = {WEFT_SUM, WEFT_MIN, WEFT_MAX, WEFT_ARGMIN, WEFT_ARGMAX, SCAL, AXPY,
                            AXPBY,    ROT,      DOT,      ASUM,        NRM2,        IAMAX};
  static const weft_dtype dtypes[] = {WEFT_F16, WEFT_BF16, WEFT_I8, WEFT_U8, WEFT_I16, WEFT_U16};
  for (int t = 0; t < COUNT_OF(dtypes); t++) {
    for (int turn = 0; turn < 20 * (is_half(dtypes[t]) ? COUNT_OF(ops) : 5); turn++) {
      const call c =
          of_level1(ops[turn / 20], dtypes[t], (shape){1, {random_between(1, 2)}},
                    turn % 20 < 2 ? random_between(4000, 4300) : any_length(400), &dense);
      compare(space, &c);
    }
  }
}

TEST(narrow_types_have_the_same_bits) { for_each_blas_space("", check_narrow); }

/* Every finite value, times factors that bring some of them to just either side of overflow. */
static void check_every_half(weft_space *space) {
  for (weft_dtype dtype = WEFT_F16; dtype <= WEFT_BF16; dtype++) {
    const uint16_t largest = dtype == WEFT_F16 ? 0x7BFF : 0x7F7F;
    const float edge = dtype == WEFT_F16 ? 65520.0F / 65504 : 511.0F / 510;
    const double factors[] = {nextafterf(nextafterf(edge, 0), 0), nextafterf(edge, 2), 1.5, 0x1p-9,
                              nanf("0x3FFFFF")};
    for (int f = 0; f < COUNT_OF(factors); f++) {
      const call c = {SCAL, weft_real(factors[f]), .x = vector_of(SLOT_B, dtype, 1, NULL),
                      .out = vector_of(SLOT_C, dtype, largest + 1, NULL)};
      for (int bits = 0; bits <= largest; bits++) ((uint16_t *)c.out.data)[bits] = (uint16_t)bits;
      compare(space, &c);
    }
  }
}

TEST(halves_round_to_even_and_overflow_at_the_same_place) {
  for_each_blas_space("", check_every_half);
}

static void check_exact_sums(weft_space *space) {
  for (int turn = 0; turn < 60; turn++) {
    const weft_view x =
        random_output(SLOT_A, turn % 4 ? WEFT_F64 : WEFT_F32,
                      turn % 3 ? (shape){1, {any_length(9000)}} : (shape){2, {70, any_length(90)}});
    const int64_t most = x.dtype == WEFT_F64 ? 1024 : 128,
                  top = turn % 5 ? random_between(-most, most) : most, range = any_length(2 * most);
    number *values = read_values(x);
    for (int64_t e = 0; e < element_count(x); e++)
      values[e].re = ldexp(values[e].re, (int)(top - random_between(0, range)));
    if (turn % 7 == 0) values[0].re = turn % 2 ? NAN : -INFINITY;
    write_values(x, values);
    free(values);
    weft_exact_sum expected = {{0}}, found = {{0}};
    assert_ok(weft_exact_sum_add(portable, x, &expected));
    fesetround(turn % 2 ? FE_UPWARD : FE_TONEAREST);
    const int raised = FLAGS_OF(weft_exact_sum_add(space, x, &found));
    fesetround(FE_TONEAREST);
    assert_int_equal(raised, 0);
    assert_memory_equal(&found, &expected, sizeof found);
  }
}

TEST(the_exact_sum_has_the_same_words_over_any_range_and_in_any_rounding_mode) {
  for_each_blas_space("", check_exact_sums);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_vector_goes_straight_to_a_kernel_with_the_same_bits),
      cmocka_unit_test(one_matrix_goes_straight_to_a_kernel_with_the_same_bits),
      cmocka_unit_test(batches_of_tiny_gemv_have_the_same_bits),
      cmocka_unit_test(interleaved_vectors_with_their_own_factors_have_the_same_bits),
      cmocka_unit_test(narrow_types_have_the_same_bits),
      cmocka_unit_test(halves_round_to_even_and_overflow_at_the_same_place),
      cmocka_unit_test(the_exact_sum_has_the_same_words_over_any_range_and_in_any_rounding_mode)};
  if (weft_space_create("serial,isa=generic,reproducible=1", &portable) != WEFT_OK) return 1;
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  weft_space_destroy(portable);
  return failures;
}
