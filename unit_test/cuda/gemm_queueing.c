/* GEMM on device memory: queue order, threads, and addresses that the device cannot use. */
#include <pthread.h>

#include "cuda/tower.h"

SPACE_TEST(every_form_takes_more_matrices_than_a_grid_has_rows) {
  const tower t = make_tower(space, WEFT_F32, 70001, 2);
  assert_ok(add_by_call(space, &t, 1));
  assert_height(space, &t, 1);
  if (getenv("TEST_IS_SERIALISED")) return;
  assert_ok(add_by_pointers(space, &t, 2));
  assert_height(space, &t, 3);
}

SPACE_TEST(scalars_are_read_in_queue_order_from_any_memory) {
  const tower t = make_tower(space, WEFT_CF32, 3, 20), maker = make_tower(space, WEFT_F64, 2, 3);
  const weft_view three = weft_select(weft_select(weft_select(maker.c, 0, 1), 0, 0), 0, 0);
  assert_ok(add_by_call(space, &maker, 1));
  assert_ok(weft_gemm(space, weft_scalar_at(three), t.a, t.b, weft_real(0), t.c));
  assert_ok(add_by_call(space, &maker, 1));
  assert_ok(weft_gemm_pointers(space, &t.group, weft_real(1), t.a_list, t.b_list,
                               weft_scalar_at(three), t.c_list));
  assert_height(space, &t, 3 * 6 + 1);

  /* i times -i, from a conjugated view at an odd address and then from the host. */
  weft_cf32 unit = {0, 1};
  char bytes[1 + sizeof unit] = {0};
  memcpy(bytes + 1, &unit, sizeof unit);
  const weft_view odd =
      weft_vector((char *)to_space(space, bytes, sizeof bytes) + 1, WEFT_CF32, WEFT_DEVICE, 1);
  const weft_scalar zero =
      weft_scalar_at(weft_vector(space_zeros(space, 4), WEFT_I32, WEFT_DEVICE, 1));
  assert_ok(weft_gemm(space, zero, t.a, t.b, weft_scalar_at(weft_conj(odd)), t.c));
  assert_ok(weft_gemm(space, zero, t.a, t.b,
                      weft_scalar_at(weft_vector(&unit, WEFT_CF32, WEFT_HOST, 1)), t.c));
  unit.im = 5;
  assert_height(space, &t, 19);
}

/* Each call's table is likely to be where the last one's was. */
SPACE_TEST(a_plain_calls_long_table_is_read_before_it_is_freed) {
  const tower first = make_tower(space, WEFT_F32, 2800, 1),
              second = make_tower(space, WEFT_F32, 2800, 1);
  assert_ok(add_by_pointers(space, &first, 1));
  assert_ok(add_by_pointers(space, &second, 2));
  assert_height(space, &first, 1);
  assert_height(space, &second, 2);
}

typedef struct {
  weft_gemm_plan *strided, *grouped;
  tower own;
  int failures;
} caller;

static void *call_often(void *context) {
  caller *c = context;
  for (int run = 1; run <= 3; run++) {
    c->failures += add_by_plan(c->strided, &c->own, run) != WEFT_OK;
    c->failures += add_by_grouped_plan(c->grouped, &c->own, run) != WEFT_OK;
  }
  return NULL;
}

SPACE_TEST(threads_share_plans_and_no_run_spoils_the_table_of_another) {
  caller callers[3];
  pthread_t threads[COUNT_OF(callers)];
  for (int i = 0; i < COUNT_OF(callers); i++)
    callers[i] = (caller){.own = make_tower(space, WEFT_F32, 2800, 2)};
  const tower *t = &callers->own;
  assert_ok(weft_gemm_plan_create(space, t->a, t->b, t->c, &callers->strided));
  assert_ok(weft_gemm_plan_create_grouped(space, 1, &t->group, &callers->grouped));
  for (int i = 1; i < COUNT_OF(callers); i++)
    callers[i].strided = callers->strided, callers[i].grouped = callers->grouped;
  for (int i = 0; i < COUNT_OF(callers); i++)
    assert_int_equal(pthread_create(&threads[i], NULL, call_often, &callers[i]), 0);
  for (int i = 0; i < COUNT_OF(callers); i++) pthread_join(threads[i], NULL);
  weft_gemm_plan_destroy(callers->strided);
  weft_gemm_plan_destroy(callers->grouped);
  for (int i = 0; i < COUNT_OF(callers); i++) {
    assert_int_equal(callers[i].failures, 0);
    assert_height(space, &callers[i].own, 12);
  }
}

/* f16 and f32 operands need different kernels. With beta = 2 the order shows. */
SPACE_TEST(a_chain_keeps_its_order_when_its_entries_need_different_kernels) {
  const tower single = make_tower(space, WEFT_F32, 4, 12),
              half = make_tower(space, WEFT_F16, 4, 12);
  weft_gemm_group groups[] = {single.group, half.group, half.group, single.group};
  groups[1].c = groups[2].c = single.group.c;
  const weft_scalar alpha[] = {weft_real(1), weft_real(3), weft_real(5), weft_real(7)};
  const weft_scalar beta[] = {weft_real(0), weft_real(2), weft_real(2), weft_real(2)};
  const void *a[16], *b[16];
  void *c[16];
  for (int e = 0; e < 16; e++) {
    const tower *t = e >= 4 && e < 12 ? &half : &single;
    a[e] = t->a_list[e % 4], b[e] = t->b_list[e % 4], c[e] = single.c_list[e % 4];
  }
  assert_ok(weft_gemm_grouped(space, 4, groups, alpha, a, b, beta, c));
  assert_height(space, &single, ((1 * 2 + 3) * 2 + 5) * 2 + 7);
}

SPACE_TEST(an_address_in_the_wrong_memory_is_refused_and_nothing_is_written) {
  const tower t = make_tower(space, WEFT_F64, 5, 3);
  double *host = host_zeros(BYTES(double, t.count * 9));
  tower bad = t;
  bad.b.data = host;
  assert_refused(add_by_call(space, &bad, 1), "b is marked WEFT_DEVICE, but");
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create(space, t.a, t.b, t.c, &plan));
  assert_refused(add_by_plan(plan, &bad, 1), "is in ordinary host memory");
  weft_gemm_plan_destroy(plan);
  assert_refused(weft_gemm(space, weft_scalar_at(weft_vector(t.a.data, WEFT_F64, WEFT_HOST, 1)),
                           t.a, t.b, weft_real(1), t.c),
                 "alpha is marked WEFT_HOST, but");

  bad = t;
  bad.c_list = to_space(space, t.c_list, BYTES(void *, t.count));
  assert_refused(add_by_pointers(space, &bad, 1),
                 "the array c is in device memory and the array a is not");
  t.a_list[3] = host;
  assert_refused(add_by_pointers(space, &t, 1), "a[3] is marked WEFT_DEVICE, but");
  assert_height(space, &t, 0);
}

RUN_SPACE_TESTS(cmocka_unit_test(every_form_takes_more_matrices_than_a_grid_has_rows),
                cmocka_unit_test(scalars_are_read_in_queue_order_from_any_memory),
                cmocka_unit_test(a_plain_calls_long_table_is_read_before_it_is_freed),
                cmocka_unit_test(threads_share_plans_and_no_run_spoils_the_table_of_another),
                cmocka_unit_test(a_chain_keeps_its_order_when_its_entries_need_different_kernels),
                cmocka_unit_test(an_address_in_the_wrong_memory_is_refused_and_nothing_is_written))
