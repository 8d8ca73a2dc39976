/* Where the CPU has the bf16 dot instruction, math=auto uses it, and has the bits of math=float. */
#include <fenv.h>
#include <math.h>

#include "support/operand.h"

/* Only in the model of AVX-512. */
extern _Atomic long bf16_dots_modelled __attribute__((weak));

static long dots_so_far(void) { return &bf16_dots_modelled ? bf16_dots_modelled : 0; }

static bool has_dot(weft_space *space) {
#ifdef __x86_64__
  return strstr(weft_space_settings(space), "isa=avx512") &&
         (&bf16_dots_modelled || __builtin_cpu_supports("avx512bf16"));
#else
  return (void)space, false;
#endif
}

static const char *unit_of(weft_space *space, const weft_view *v) {
  weft_gemm_plan *plan = NULL;
  weft_gemm_info info;
  assert_ok(weft_gemm_plan_create(space, v[0], v[1], v[2], &plan));
  assert_ok(weft_gemm_plan_info(plan, 0, &info));
  weft_gemm_plan_destroy(plan);
  assert_false(info.flushes_subnormals);
  return info.unit;
}

static const layout rows = {.speed = {0}};

typedef struct {
  int64_t m, n, k;
  double a_scale, b_scale;
  double odd_one; /* if not 0, the last element of A or B */
  int rounding;
  bool suits_dot; /* in some block */
} trial;

static void compare_with_fmas(weft_space *space, type_set types, trial t, int form) {
  const layout how[] = {
      {.speed = {0, form & 1, 0}}, {.speed = {0, form >> 1 & 1, 0}}, random_layout(3)};
  const weft_view v[] = {
      make_operand(SLOT_A, types.a, 3, LIST(2, t.m, t.k), form < 4 ? how : how + 2),
      make_operand(SLOT_B, types.b, 3, LIST(2, t.k, t.n), how + 1),
      make_operand(SLOT_C, types.c, 3, LIST(2, t.m, t.n), &rows)};
  fill_scaled_fractions(v[0], t.a_scale), fill_scaled_fractions(v[1], t.b_scale);
  fill_scaled_fractions(v[2], t.a_scale * t.b_scale);
  const weft_view odd = v[form % 2];
  if (t.odd_one != 0) {
    fill_values(weft_select(weft_select(odd, 1, odd.extents[1] - 1), 1, odd.extents[2] - 1),
                (number){t.odd_one, 0});
  }
  const bool is_large = t.m >= 32 && t.n >= 32 && t.k >= 32;
  assert_string_equal(unit_of(space, v), is_large && has_dot(space) ? "bf16_dot" : "fma");

  weft_space *fmas = NULL;
  assert_ok(weft_space_derive(space, "math=float", &fmas));
  assert_string_equal(unit_of(fmas, v), "fma");
  number *before = read_values(v[2]), *results[2];
  const long dots = dots_so_far();
  for (int turn = 0; turn < 2; turn++) {
    write_values(v[2], before);
    fesetround(t.rounding);
    assert_ok(weft_gemm(turn ? fmas : space, weft_real(form ? 0.7 : 1), v[0], v[1],
                        weft_real(form == 1 ? 0 : -1.3), v[2]));
    fesetround(FE_TONEAREST);
    results[turn] = read_values(v[2]);
  }
  assert_memory_equal(results[0], results[1], (size_t)element_count(v[2]) * sizeof(number));
  /* Threads cut a matrix into parts, of which only some have the odd element. */
  if (&bf16_dots_modelled && strstr(weft_space_settings(space), "space=serial"))
    assert_int_equal(dots_so_far() > dots, t.suits_dot);
  free(before), free(results[0]), free(results[1]);
  weft_space_destroy(fmas);
}

static void check_trials(weft_space *space, type_set types) {
  static const trial trials[] = {{33, 32, 67, 1, 1, 0, FE_TONEAREST, true},
                                 {32, 35, 289, 0x1p-36, 0x1p57, 0, FE_TONEAREST, true},
                                 {32, 32, 289, 1, 0x1p50, 0x1p-127, FE_TONEAREST, true},
                                 {32, 32, 33, 1, 1, 0x1p-130, FE_TONEAREST, false},
                                 {32, 32, 33, 1, 1, INFINITY, FE_TONEAREST, false},
                                 {32, 32, 32, 0x1p-125, 0x1p100, 0, FE_TONEAREST, false},
                                 {32, 32, 32, 0x1p-62, 0x1p-62, 0, FE_TONEAREST, false},
                                 {32, 32, 32, 1, 1, 0, FE_UPWARD, false},
                                 {4, 4, 4, 1, 1, 0, FE_TONEAREST, false}};
  if (types.a == WEFT_F16 || is_complex(types.a)) return;
  for (int t = 0; t < COUNT_OF(trials); t++) {
    for (int form = 0; form < (has_dot(space) ? 5 : 1); form++)
      compare_with_fmas(space, types, trials[t], form);
  }
}

TEST(the_dot_has_the_bits_of_fmas_and_gives_way_where_it_would_not) {
  for_each_type_set("", HALF_TYPES, check_trials);
  for_each_type_set("precision=bf16", SINGLE_TYPES, check_trials);
}

static void check_subnormals(weft_space *space, type_set types) {
  for (int64_t side = 1; types.a == WEFT_BF16 && side <= 64; side *= 8) {
    const weft_view a = make_operand(SLOT_A, types.a, 2, LIST(side, side), &rows),
                    b = make_operand(SLOT_B, types.b, 2, LIST(side, side), &rows),
                    c = make_operand(SLOT_C, types.c, 2, LIST(side, side), &rows);
    fill_values(a, (number){0x1p-127, 0}), fill_values(b, (number){0x1p100, 0});
    assert_ok(weft_gemm(space, weft_real(1), a, b, weft_real(0), c));
    number *values = read_values(c);
    for (int64_t e = 0; e < side * side; e++) assert_true(values[e].re == (double)side * 0x1p-27);
    free(values);
  }
}

TEST(a_subnormal_operand_counts) { for_each_type_set("", HALF_TYPES, check_subnormals); }

RUN_TESTS(cmocka_unit_test(the_dot_has_the_bits_of_fmas_and_gives_way_where_it_would_not),
          cmocka_unit_test(a_subnormal_operand_counts))
