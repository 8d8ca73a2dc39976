/* GEMM on the host raises the floating-point exceptions of its true arithmetic, and no others. */
#include <math.h>

#include "support/hazards.h"

static int turns;

static layout layout_of_kind(int64_t kind) {
  if (kind == 0) return random_layout(3);
  if (kind == 1) return (layout){.speed = {2, 1, 0}}; /* interleaved */
  return (layout){.speed = {0, kind == 2 && random_between(0, 1) ? 0 : 2, 1}};
}

static void multiply_hazards(weft_space *space, type_set types) {
  for (int turn = 0; turn < turns; turn++) {
    const int64_t side = (int64_t[]){2, 3, 5, 8, 9, 20, 40}[turn % 7], kind = random_between(0, 4);
    const int64_t m = random_between(1, side), n = random_between(1, side < 20 ? side : 6),
                  k = turn % 50 == 3 ? 260 : random_between(0, side),
                  count = side <= 5 && k <= side ? random_between(32, 42) : random_between(1, 5);
    const layout how[] = {layout_of_kind(kind), layout_of_kind(kind), layout_of_kind(kind)};
    const int64_t shared = random_between(0, 5);
    const weft_view a = make_operand(SLOT_A, types.a, 3, LIST(shared == 0 ? 1 : count, m, k), how),
                    b = make_operand(SLOT_B, types.b, 3, LIST(shared == 1 ? 1 : count, k, n),
                                     how + 1),
                    c = make_operand(SLOT_C, types.c, 3, LIST(count, m, n), how + 2);
    const hazard danger = (hazard)random_between(0, HAZARD_COUNT - 1);
    fill_with_hazard(a, danger), fill_with_hazard(b, danger), fill_with_hazard(c, danger);
    const weft_scalar alpha = scalar_with_hazard(types.c, danger),
                      beta = scalar_with_hazard(types.c, danger);
    const int raised = FLAGS_OF(weft_gemm(space, alpha, a, b, beta, c));
    assert_flags("gemm", space, c, raised, flags_shown_by(c, danger));
  }
}

TEST(the_flags_are_those_that_the_result_shows) {
  turns = 210;
  for_each_type_set("", BLAS_TYPES | HALF_TYPES, multiply_hazards);
  assert_both_outcomes_were_tried();
  turns /= 5;
  for_each_type_set("reproducible=1", BLAS_TYPES, multiply_hazards);
  for_each_type_set("precision=bf16", SINGLE_TYPES, multiply_hazards);
  for_each_type_set("gemm_path=blocked", BLAS_TYPES, multiply_hazards);
  assert_both_outcomes_were_tried();
}

static weft_view filled(int slot, weft_dtype dtype, int64_t side, double value) {
  const weft_view v = make_operand(slot, dtype, 2, LIST(side, side), &(layout){0});
  fill_values(v, (number){value, 0});
  return v;
}

static int flags_of_product(weft_space *space, type_set types, int64_t side, double x, double y) {
  const weft_view a = filled(SLOT_A, types.a, side, x), b = filled(SLOT_B, types.b, side, y),
                  c = filled(SLOT_C, types.c, side, 0);
  return FLAGS_OF(weft_gemm(space, weft_real(1), a, b, weft_real(0), c));
}

static void check_idle_lanes(weft_space *space, type_set types) {
  if (is_complex(types.c)) return;
  assert_int_equal(flags_of_product(space, types, 1, 2, INFINITY), 0);
  assert_int_equal(flags_of_product(space, types, 33, 2, INFINITY), 0);
  assert_int_equal(flags_of_product(space, types, 33, 0, INFINITY), FE_INVALID);
}

TEST(an_infinity_raises_invalid_only_if_it_meets_a_zero) {
  for_each_type_set("", BLAS_TYPES | HALF_TYPES, check_idle_lanes);
}

/* Each of these is the least number that its format rounds to infinity, and then the one before. */
static void check_rounding_of_c(weft_space *space, type_set types) {
  if (types.c == WEFT_F32) return;
  const float least = types.c == WEFT_F16 ? 65520 : 0x1.FFp127F;
  for (int below = 0; below < 2; below++) {
    for (int64_t side = 1; side <= 8; side += 7) {
      const weft_scalar alpha = weft_real(below ? nextafterf(least, 0) : least);
      const weft_view a = filled(SLOT_A, types.a, side, 1 / (double)side),
                      b = filled(SLOT_B, types.b, side, -1), c = filled(SLOT_C, types.c, side, 0);
      assert_int_equal(FLAGS_OF(weft_gemm(space, alpha, a, b, weft_real(0), c)),
                       below ? 0 : FE_OVERFLOW);
    }
  }
}

static void check_rounding_of_operands(weft_space *space, type_set types) {
  const char *settings = weft_space_settings(space);
  const float least = strstr(settings, "precision=f16")    ? 65520
                      : strstr(settings, "precision=bf16") ? 0x1.FFp127F
                                                           : 0x1.FFEp127F;
  if (is_complex(types.c)) return;
  assert_int_equal(flags_of_product(space, types, 1, least, 0.5), FE_OVERFLOW);
  assert_int_equal(flags_of_product(space, types, 1, nextafterf(least, 0), 0.5), 0);
}

TEST(rounding_to_a_narrow_format_raises_overflow_just_when_it_overflows) {
  for_each_type_set("", HALF_TYPES, check_rounding_of_c);
  for_each_type_set("precision=tf32", SINGLE_TYPES, check_rounding_of_operands);
  for_each_type_set("precision=bf16", SINGLE_TYPES, check_rounding_of_operands);
  for_each_type_set("precision=f16", SINGLE_TYPES, check_rounding_of_operands);
}

static void square_with_one_huge_corner(weft_space *space) {
  const weft_view a = filled(SLOT_A, WEFT_F64, 256, 1), c = filled(SLOT_C, WEFT_F64, 256, 0);
  fill_values(weft_select(weft_select(a, 0, 255), 0, 255), (number){1e200, 0});
  assert_int_equal(FLAGS_OF(weft_gemm(space, weft_real(1), a, a, weft_real(0), c)), FE_OVERFLOW);
  const weft_gemm_group group = {.count = 1, .a = a, .b = a, .c = c};
  const void *input = a.data;
  assert_int_equal(FLAGS_OF(weft_gemm_pointers(space, &group, weft_real(1), &input, &input,
                                               weft_real(0), &c.data)),
                   FE_OVERFLOW);
}

TEST(an_overflow_on_a_worker_reaches_the_caller) {
  for_each_blas_space("", square_with_one_huge_corner);
}

static void square_with_traps_on(weft_space *space) {
  const weft_view a = filled(SLOT_A, WEFT_F64, 131, INFINITY), c = filled(SLOT_C, WEFT_F64, 131, 0);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(PROMISED_FLAGS); /* most Arm CPUs cannot trap, and there the flags tell */
  const weft_status status = weft_gemm(space, weft_real(1), a, a, weft_real(0), c);
  fedisableexcept(PROMISED_FLAGS);
  assert_ok(status);
  assert_int_equal(fetestexcept(PROMISED_FLAGS), 0);
  assert_true(*(double *)c.data == INFINITY);
}

TEST(traps_can_be_left_on) { for_each_blas_space("", square_with_traps_on); }

static void check_model(weft_space *space, type_set types) {
  assert_int_equal(flags_of_product(space, types, 3, 0, INFINITY), 0);
}

TEST(a_tensor_core_model_raises_nothing) {
  for_each_type_set("math=h100", HALF_TYPES, check_model);
}

RUN_TESTS(cmocka_unit_test(the_flags_are_those_that_the_result_shows),
          cmocka_unit_test(an_infinity_raises_invalid_only_if_it_meets_a_zero),
          cmocka_unit_test(rounding_to_a_narrow_format_raises_overflow_just_when_it_overflows),
          cmocka_unit_test(an_overflow_on_a_worker_reaches_the_caller),
          cmocka_unit_test(traps_can_be_left_on),
          cmocka_unit_test(a_tensor_core_model_raises_nothing))
