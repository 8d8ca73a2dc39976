/* A row has the bits of GEMM on its blocks side by side, under every policy and on every space. */
#include <math.h>
#include <stdio.h>

#include "support/hazards.h"
#include "support/patterns.h"

static char reference[128]; /* the settings of the host's GEMM that must agree */
static int64_t deepest = 700;

/* The generic kernels are the only ones that do not fuse. */
static weft_space *reference_for(weft_space *space) {
  const bool is_generic = !testing_cuda() && strstr(weft_space_settings(space), "isa=generic");
  return open_space("serial,gemm_generate=0,%s,%s", is_generic ? "isa=generic" : "reproducible=1",
                    reference);
}

typedef struct {
  const pattern *of;
  weft_view a, b, c;
} problem;

static problem make_problem(type_set types, const pattern *p, int64_t m, int64_t n, int64_t k) {
  const layout how[] = {random_layout(3), random_layout(3), random_layout(3)};
  const problem x = {p, make_operand(SLOT_A, types.a, 3, LIST(p->a_count, m, k), &how[0]),
                     make_operand(SLOT_B, types.b, 3, LIST(p->b_count, k, n), &how[1]),
                     make_operand(SLOT_C, types.c, 3, LIST(p->rows, m, n), &how[2])};
  fill_fractions(x.a), fill_fractions(x.b), fill_fractions(x.c);
  return x;
}

static void compare(weft_space *space, const problem *x, number alpha, number beta, int calls) {
  if (!is_complex(x->c.dtype)) alpha.im = beta.im = 0;
  weft_space *host = reference_for(space);
  weft_sparsity *sparsity = sparsity_of(space, x->of);
  number *start = read_values(x->c);
  number *expected = product_side_by_side(host, x->of, alpha, x->a, x->b, beta, x->c);
  char what[400];
  snprintf(what, sizeof what, "%s %dx%dx%d on %s", weft_dtype_name(x->a.dtype),
           (int)x->c.extents[1], (int)x->c.extents[2], (int)x->a.extents[2],
           weft_space_settings(space));
  for (const size_t bytes = (size_t)element_count(x->c) * sizeof *expected; calls > 0; calls--) {
    write_values(x->c, start);
    assert_done(space, weft_gemm_indexed(space, sparsity, weft_complex(alpha.re, alpha.im), x->a,
                                         x->b, weft_complex(beta.re, beta.im), x->c));
    assert_bits(x->c, memcpy(malloc(bytes), expected, bytes), what);
  }
  free(start), free(expected);
  weft_sparsity_destroy(sparsity);
  weft_space_destroy(host);
}

/* Cuts fall inside a block, between two, several to a block, and at the very end of a row. */
static void check_rows(weft_space *space, type_set types) {
  const int64_t sizes[][5] = {{3, 1, 3, 0, 9},    {5, 3, 5, 1, 3},   {4, 2, 13, 15, 45},
                              {2, 1, 16, 15, 18}, {17, 9, 7, 0, 5},  {2, 2, 64, 4, 4},
                              {1, 2, 300, 1, 2},  {33, 32, 20, 2, 3}};
  for (int i = 0; i < COUNT_OF(sizes); i++) {
    const int64_t *s = sizes[i];
    if (s[2] * s[4] > deepest || (getenv("TEST_IS_SLOW") && s[0] > 32)) continue;
    const problem x = make_problem(types, random_pattern(s[0] > 16 ? 2 : 5, s[3], s[4], i % 3 == 0),
                                   s[0], s[1], s[2]);
    compare(space, &x, (number){0.7, 0.3}, (number){-1.3, 0.2}, 1);
    compare(space, &x, (number){i % 2 ? -1 : 1, 0}, (number){i % 2 ? 0 : 1, 0}, 1);
  }
}

static void check_policy(const char *math, const char *host_math, const char *precision,
                         unsigned sets) {
  char policy[128];
  snprintf(reference, sizeof reference, "math=%s,precision=%s", host_math, precision);
  snprintf(policy, sizeof policy, "math=%s,precision=%s", math, precision);
  for_each_type_set(policy, sets, check_rows);
  snprintf(policy, sizeof policy, "math=%s,precision=%s,gemm_generate=1", math, precision);
  if (!testing_cuda() && strcmp(precision, "full") == 0)
    for_each_type_set(policy, sets, check_rows);
}

static void check_math(const char *math, unsigned stored_sets) {
  check_policy(math, math, "full", stored_sets);
  check_policy(math, math, "tf32", SINGLE_TYPES);
  check_policy(math, math, "bf16", SINGLE_TYPES);
  check_policy(math, math, "f16", SINGLE_TYPES);
}

TEST(fmas_have_gemms_bits) { check_math("float", BLAS_TYPES | HALF_TYPES); }

/* On one of these GPUs, one of these is its tensor cores and the other the software model. */
TEST(h100_has_gemms_bits) { check_math("h100", HALF_TYPES); }
TEST(a100_has_gemms_bits) { check_math("a100", HALF_TYPES); }

TEST(by_default_the_blas_types_have_the_same_bits_on_every_space) {
  check_policy("auto", "float", "full", BLAS_TYPES);
  if (!testing_cuda()) check_policy("auto", "float", "bf16", SINGLE_TYPES);
}

TEST(f64_tensor_cores_are_a_chain_of_fmas) {
  if (!has_tensor_cores()) skip();
  deepest = 256;
  check_policy("tensor", "float", "full", BLAS_TYPES & ~SINGLE_TYPES);
  deepest = 700;
}

/* An empty row must not meet alpha, and no sum may follow a row that ends at a cut. */
static void check_special_scalars(weft_space *space, type_set types) {
  const problem x = make_problem(types, random_pattern(8, 0, 2, false), 2, 2, 256);
  for (int i = 0; i < 4; i++) {
    fill_values(x.c, (number){-0.0, 0});
    fill_values(x.a, (number){i < 2 ? 0.25 : 0, 0});
    fill_values(x.b, (number){1, 0});
    compare(space, &x, (number){i < 2 ? INFINITY : -1, 0}, (number){i % 2, 0}, 1);
  }
}

TEST(infinite_scalars_and_signed_zeros_are_as_in_gemm) {
  snprintf(reference, sizeof reference, "math=float");
  for_each_type_set("math=float", 0x35, check_special_scalars);
  if (!testing_cuda()) for_each_type_set("gemm_generate=1", 0x35, check_special_scalars);
}

/* Enough calls for both heats, so that every variant runs on slices of the rows. */
static void check_race(weft_space *space, type_set types) {
  if (strstr(weft_space_settings(space), "isa=generic")) return;
  const problem x = make_problem(types, random_pattern(120, 1, 28, false), 12, 3, 12);
  weft_sparsity *sparsity = sparsity_of(space, x.of);
  weft_gemm_info info = {.kernel = ""};
  for (int turn = 0; turn < 200 && strcmp(info.kernel, "raced") != 0; turn++) {
    fill_fractions(x.c);
    compare(space, &x, (number){1, 0}, (number){1, 0}, 40);
    assert_ok(weft_gemm_indexed_info(space, sparsity, x.a, x.b, x.c, &info));
  }
  assert_string_equal(info.kernel, "raced");
  assert_string_equal(info.path, "indexed");
  weft_sparsity_destroy(sparsity);
}

TEST(a_race_changes_no_bit) {
  if (testing_cuda()) skip();
  snprintf(reference, sizeof reference, "math=float");
  for_each_type_set("gemm_prefetch=1", 0x4, check_race);
}

static void check_flags(weft_space *space, weft_dtype dtype) {
  for (int i = 0; i < 30; i++) {
    const hazard danger = (hazard)(i % HAZARD_COUNT);
    const problem x =
        make_problem((type_set){dtype, dtype, dtype}, random_pattern(3, 1, 3, false),
                     random_between(1, 7), random_between(1, 3), random_between(1, 3));
    fill_with_hazard(x.a, danger), fill_with_hazard(x.b, danger);
    weft_sparsity *sparsity = sparsity_of(space, x.of);
    const int raised =
        FLAGS_OF(weft_gemm_indexed(space, sparsity, weft_real(1), x.a, x.b, weft_real(0), x.c));
    assert_flags("weft_gemm_indexed", space, x.c, raised, flags_shown_by(x.c, danger));
    weft_sparsity_destroy(sparsity);
  }
}

TEST(only_true_exceptions_are_raised) {
  if (testing_cuda()) skip();
  for_each_target("", check_flags);
  for_each_target("gemm_generate=1", check_flags);
  assert_both_outcomes_were_tried();
}

/* Against sums in long double, whose own error is far less. */
static void check_bound(weft_space *space, type_set types) {
  const problem x = make_problem(types, random_pattern(3, 30, 60, false), 3, 4, 5);
  weft_sparsity *sparsity = sparsity_of(space, x.of);
  weft_gemm_info info;
  assert_ok(weft_gemm_indexed_info(space, sparsity, x.a, x.b, x.c, &info));
  assert_done(space, weft_gemm_indexed(space, sparsity, weft_real(1), x.a, x.b, weft_real(0), x.c));
  number *a = read_values(x.a), *b = read_values(x.b), *c = read_values(x.c);
  double closest = 0;
  for (int64_t at = 0; at < element_count(x.c); at++) {
    const int64_t row = at / 12, i = at / 4 % 3, j = at % 4;
    long double sum = 0, size = 0, operands = 0;
    for (int64_t k = x.of->starts[row] * INT64_C(5); k < x.of->starts[row + 1] * INT64_C(5); k++) {
      const long double p = a[(k / 5 * 3 + i) * 5 + k % 5].re;
      const long double q = b[(x.of->b[k / 5] * INT64_C(5) + k % 5) * 4 + j].re;
      sum += p * q, size += fabsl(p * q), operands += fabsl(p) + fabsl(q);
    }
    const long double bound =
        info.relative_error * size + info.operand_underflow * operands + info.absolute_error;
    closest = fmax(closest, (double)(fabsl(c[at].re - sum) / bound));
  }
  if (closest > 1 || closest < 1e-5) FAIL("the error is %g of %s's bound", closest, info.unit);
  free(a), free(b), free(c);
  weft_sparsity_destroy(sparsity);
}

TEST(the_reported_bound_holds) {
  for_each_type_set("", 0x55, check_bound);
  for_each_type_set("precision=tf32", 0x1, check_bound);
  for_each_type_set("precision=f16,math=a100", 0x1, check_bound);
}

RUN_SPACE_TESTS(cmocka_unit_test(fmas_have_gemms_bits), cmocka_unit_test(h100_has_gemms_bits),
                cmocka_unit_test(a100_has_gemms_bits),
                cmocka_unit_test(by_default_the_blas_types_have_the_same_bits_on_every_space),
                cmocka_unit_test(f64_tensor_cores_are_a_chain_of_fmas),
                cmocka_unit_test(infinite_scalars_and_signed_zeros_are_as_in_gemm),
                cmocka_unit_test(a_race_changes_no_bit),
                cmocka_unit_test(only_true_exceptions_are_raised),
                cmocka_unit_test(the_reported_bound_holds))
