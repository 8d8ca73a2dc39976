/* The whole table: each form of the call, with each type, under each policy, on each space. */
#include <stdio.h>

#include "support/oracle.h"

enum { ENTRIES = 3, M = 19, N = 11, K = 18 };
typedef enum { STRIDED, PLANNED, POINTERS, GROUPED, GROUPED_PLAN, FORM_COUNT } form;

/* C = 2 A B - C */
static weft_status multiply(weft_space *space, form how, weft_view a, weft_view b, weft_view c) {
  const weft_scalar alpha[] = {weft_real(2), weft_real(2)}, beta[] = {weft_real(-1), weft_real(-1)};
  const void *a_list[ENTRIES], *b_list[ENTRIES];
  void *c_list[ENTRIES];
  for (int e = 0; e < ENTRIES; e++) {
    const int matrix = 2 * e % ENTRIES;
    a_list[e] = weft_select(a, 0, matrix).data;
    b_list[e] = weft_select(b, 0, matrix).data;
    c_list[e] = weft_select(c, 0, matrix).data;
  }
  const weft_gemm_group all = {.count = ENTRIES,
                               .a = weft_select(a, 0, 0),
                               .b = weft_select(b, 0, 0),
                               .c = weft_select(c, 0, 0)};
  weft_gemm_group groups[] = {all, all};
  groups[0].count = 1, groups[1].count = ENTRIES - 1;

  if (how == STRIDED) return weft_gemm(space, *alpha, a, b, *beta, c);
  if (how == POINTERS)
    return weft_gemm_pointers(space, &all, *alpha, a_list, b_list, *beta, c_list);
  if (how == GROUPED)
    return weft_gemm_grouped(space, 2, groups, alpha, a_list, b_list, beta, c_list);
  weft_gemm_plan *plan = NULL;
  weft_status status = how == PLANNED ? weft_gemm_plan_create(space, a, b, c, &plan)
                                      : weft_gemm_plan_create_grouped(space, 2, groups, &plan);
  if (status != WEFT_OK) return status;
  status = how == PLANNED ? weft_gemm_plan_run(plan, *alpha, a.data, b.data, *beta, c.data)
                          : weft_gemm_plan_run_grouped(plan, alpha, a_list, b_list, beta, c_list);
  weft_gemm_plan_destroy(plan);
  return status;
}

/* The only cells that are refused ask for tensor cores that do not exist. */
static bool lacks_unit(weft_space *space, type_set types) {
  const char *settings = weft_space_settings(space);
  return strstr(settings, "math=tensor") &&
         (!has_tensor_cores() || (is_single(types.a) && strstr(settings, "precision=full")));
}

static void check_forms(weft_space *space, type_set types) {
  const layout how[] = {random_layout(3), random_layout(3), {.speed = {0, 2, 1}}};
  const weft_view a = make_operand(SLOT_A, types.a, 3, LIST(ENTRIES, M, K), &how[0]);
  const weft_view b = make_operand(SLOT_B, types.b, 3, LIST(ENTRIES, K, N), &how[1]);
  const weft_view c = make_operand(SLOT_C, types.c, 3, LIST(ENTRIES, M, N), &how[2]);
  number *start = read_values(c);
  for (form f = STRIDED; f < FORM_COUNT; f++) {
    if (lacks_unit(space, types)) {
      assert_fails(multiply(space, f, a, b, c), WEFT_ERROR_UNSUPPORTED, "no tensor cores");
      continue;
    }
    write_values(c, start);
    number *expected = expected_product((number){2, 0}, a, b, (number){-1, 0}, c);
    assert_done(space, multiply(space, f, a, b, c));
    assert_values(c, expected, weft_space_settings(space));
  }
  free(start);
}

TEST(no_form_type_or_policy_is_missing_on_any_space) {
  static const char *const units[] = {"math=auto", "math=float", "math=tensor",
                                      "math=h100", "math=a100",  "reproducible=1"};
  static const char *const precisions[] = {"full", "tf32", "bf16", "f16"};
  for (int u = 0; u < COUNT_OF(units); u++) {
    for (int p = 0; p < COUNT_OF(precisions); p++) {
      char settings[64];
      snprintf(settings, sizeof settings, "%s,precision=%s,gemm_shared=%d", units[u], precisions[p],
               p % 2 * 64);
      /* One precision is enough to show that the other types ignore it. */
      for_each_type_set(settings, p < 2 ? BLAS_TYPES | HALF_TYPES | INTEGER_TYPES : SINGLE_TYPES,
                        check_forms);
    }
  }
}

RUN_SPACE_TESTS(cmocka_unit_test(no_form_type_or_policy_is_missing_on_any_space))
