/* Where the policy promises it, a GPU has the host's bits. On hardware this is also the test of the
   tensor-core model, over the whole range of each format. */
#include <math.h>
#include <stdio.h>

#include "support/oracle.h"

static const char *host_policy;

/* Mostly near 2^middle, but with zeros, and now and then an infinity or a NaN. */
static void fill_widely(weft_view v, int middle, int spread) {
  fill_fractions(v);
  number *x = read_values(v);
  for (int64_t e = 0; e < element_count(v); e++) {
    const int kind = (int)random_between(0, 4000);
    double scale = ldexp(1, middle + (int)random_between(-spread, spread));
    if (kind < 300) scale = kind == 0 ? INFINITY : kind == 1 ? NAN : 0;
    x[e] = (number){x[e].re * scale, x[e].im * scale};
  }
  write_values(v, x);
  free(x);
}

static void compare(weft_space *space, weft_scalar alpha, const weft_view v[3], weft_scalar beta) {
  weft_space *host = open_space("serial,reproducible=1,%s", host_policy);
  number *start = read_values(v[2]);
  assert_done(space, weft_gemm(space, alpha, v[0], v[1], beta, v[2]));
  number *found = read_values(v[2]);
  write_values(v[2], start);
  assert_ok(weft_gemm(host, alpha, v[0], v[1], beta, v[2]));
  number *expected = read_values(v[2]);
  for (int64_t e = 0; e < element_count(v[2]); e++) {
    if (is_identical(found[e].re, expected[e].re) && is_identical(found[e].im, expected[e].im))
      continue;
    FAIL("%s with k = %d on %s: (%a, %a), where the host has (%a, %a)", weft_dtype_name(v[0].dtype),
         (int)v[0].extents[2], weft_space_settings(space), found[e].re, found[e].im, expected[e].re,
         expected[e].im);
  }
  free(start), free(found), free(expected);
  weft_space_destroy(host);
}

static void check_sizes(weft_space *space, type_set types, int64_t longest) {
  const bool is_f16 = types.a == WEFT_F16 || strstr(host_policy, "=f16");
  const int top = is_f16 ? 14 : types.a == WEFT_F64 || types.a == WEFT_CF64 ? 1022 : 126;
  /* Ordinary, widely spread, subnormal, with a subnormal product, near overflow, and with products
     that vanish. */
  const int ranges[][2] = {{0, 1},       {0, 7},       {-top - 2, 4}, {-top / 2 - 4, 4},
                           {top / 2, 2}, {-top + 4, 1}};
  const batch_size sizes[] = {{5, 3, 3, 3}, {2, 16, 16, 32}, {1, 35, 9, 21}, {1, 8, 5, longest}};
  for (int i = 0; i < COUNT_OF(sizes) * COUNT_OF(ranges); i++) {
    const batch_size s = sizes[i % COUNT_OF(sizes)];
    const int *range = ranges[i / COUNT_OF(sizes)];
    const layout how[] = {random_layout(3), random_layout(3), random_layout(3)};
    const weft_view v[] = {make_operand(SLOT_A, types.a, 3, LIST(s.count, s.m, s.k), &how[0]),
                           make_operand(SLOT_B, types.b, 3, LIST(s.count, s.k, s.n), &how[1]),
                           make_operand(SLOT_C, types.c, 3, LIST(s.count, s.m, s.n), &how[2])};
    fill_widely(v[0], range[0], range[1]);
    fill_widely(v[1], range[0] < -top ? 0 : range[0], range[1]);
    fill_widely(v[2], 0, 2);
    const double im = is_complex(types.c) ? 0.3 : 0;
    compare(space, weft_complex(0.7, im), v, weft_complex(-1.3, im));
    compare(space, weft_real(0), v, weft_complex(-1.3, im));
    compare(space, weft_real(-1), v, weft_real(0));
  }
}

static void check_any_depth(weft_space *space, type_set types) { check_sizes(space, types, 530); }
static void check_one_chain(weft_space *space, type_set types) { check_sizes(space, types, 256); }

static void check_policy(const char *math, const char *precision, unsigned sets) {
  char policy[64];
  snprintf(policy, sizeof policy, "math=%s,precision=%s", math, precision);
  host_policy = policy;
  for_each_type_set(policy, sets, check_any_depth);
  host_policy = NULL;
}

static void check_math(const char *math) {
  check_policy(math, "full", BLAS_TYPES | HALF_TYPES);
  check_policy(math, "tf32", SINGLE_TYPES);
  check_policy(math, "bf16", SINGLE_TYPES);
  check_policy(math, "f16", SINGLE_TYPES);
}

TEST(float_and_reproducible_have_the_hosts_bits) {
  check_math("float");
  host_policy = "";
  for_each_type_set("reproducible=1", BLAS_TYPES | HALF_TYPES, check_any_depth);
}

/* On one of these GPUs, one of these is its tensor cores and the other the software model. */
TEST(h100_has_the_hosts_bits) { check_math("h100"); }
TEST(a100_has_the_hosts_bits) { check_math("a100"); }

TEST(f64_tensor_cores_are_a_chain_of_fmas) {
  if (!has_tensor_cores()) skip();
  host_policy = "";
  for_each_type_set("math=tensor", BLAS_TYPES & ~SINGLE_TYPES, check_one_chain);
}

RUN_SPACE_TESTS(cmocka_unit_test(float_and_reproducible_have_the_hosts_bits),
                cmocka_unit_test(h100_has_the_hosts_bits),
                cmocka_unit_test(a100_has_the_hosts_bits),
                cmocka_unit_test(f64_tensor_cores_are_a_chain_of_fmas))
