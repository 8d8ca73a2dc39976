/* weft_read_only and weft_none. */
#include <stdio.h>

#include "support/testing.h"

enum { N = 2, ELEMENTS = N * N * N };

static const double first[ELEMENTS] = {4, 1, 2, 5, 6, 3, 1, 7};
static double kept[ELEMENTS], other[ELEMENTS], third[ELEMENTS];
static weft_space *space;

static weft_view batch_of(const double *data) {
  return weft_batch(data, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, N, N, N);
}
static weft_view inner(weft_view v) { return weft_select(v, 0, 0); }

static void assert_kept(weft_status status, const char *name) {
  char text[64];
  snprintf(text, sizeof text, ": %s is from weft_read_only", name);
  assert_refused(status, text);
  assert_memory_equal(kept, first, sizeof kept);
}

TEST(swapping_the_arguments_of_a_copy_is_refused) {
  const weft_view source = weft_read_only(batch_of(kept)), target = batch_of(other);
  memset(other, 0, sizeof other);
  assert_kept(weft_copy(space, target, source), "y");
  assert_kept(weft_deep_copy(space, source, target), "dst");
  assert_ok(weft_copy(space, source, target));
  assert_memory_equal(other, first, sizeof first);
  memset(other, 0, sizeof other);
  assert_ok(weft_deep_copy(space, target, source));
  assert_memory_equal(other, first, sizeof first);
}

TEST(every_form_of_gemm_refuses_a_read_only_c) {
  const weft_view a = batch_of(other), c = weft_read_only(batch_of(kept));
  const weft_scalar one = weft_real(1);
  const weft_gemm_group group = {.count = 1, .a = inner(a), .b = inner(a), .c = inner(c)};
  const void *const inputs[] = {other};
  void *const outputs[] = {kept};
  weft_gemm_plan *plan = NULL;
  assert_kept(weft_gemm(space, one, a, a, one, c), "c");
  assert_kept(weft_gemm(space, one, group.a, group.b, one, group.c), "c");
  assert_kept(weft_gemm_plan_create(space, a, a, c, &plan), "c");
  assert_kept(weft_gemm_plan_create_grouped(space, 1, &group, &plan), "c");
  assert_kept(weft_gemm_pointers(space, &group, one, inputs, inputs, one, outputs), "c");
  assert_kept(weft_gemm_grouped(space, 1, &group, &one, inputs, inputs, &one, outputs), "c");
  assert_ok(weft_gemm(space, one, inner(c), inner(c), weft_real(0), inner(batch_of(third))));
  assert_true(third[0] == 4 * 4 + 1 * 2);
}

TEST(every_other_call_refuses_a_read_only_output) {
  const weft_view a = batch_of(other), x = inner(batch_of(third)),
                  matrices = weft_read_only(batch_of(kept));
  const weft_view y = inner(matrices), sums = inner(y);
  const weft_scalar two = weft_real(2);
  assert_kept(weft_fill(space, two, y), "x");
  assert_kept(weft_scal(space, two, y), "x");
  assert_kept(weft_axpy(space, two, x, y), "y");
  assert_kept(weft_axpby(space, two, x, two, y), "y");
  assert_kept(weft_swap(space, x, y), "y");
  assert_kept(weft_swap(space, y, y), "x");
  assert_kept(weft_rot(space, y, x, two, two), "x");
  assert_kept(weft_dot(space, x, x, sums), "out");
  assert_kept(weft_nrm2(space, x, sums), "out");
  assert_kept(weft_reduce(space, WEFT_MAX, x, sums), "out");
  assert_kept(weft_unary(space, WEFT_NEG, x, y), "out");
  assert_kept(weft_binary(space, WEFT_ADD, y, x, y), "out");
  assert_kept(weft_ternary(space, WEFT_CLAMP, x, x, x, y), "out");
  assert_kept(weft_gemv(space, two, a, x, two, y), "y");
  assert_kept(weft_ger(space, two, x, x, matrices), "a");
  assert_kept(weft_trsv(space, WEFT_LOWER, WEFT_UNIT, a, y), "x");
  assert_kept(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_UNIT, two, a, matrices), "b");
}

TEST(views_of_a_view_keep_the_mark_and_a_mirror_does_not) {
  const weft_view v = weft_read_only(batch_of(kept));
  const weft_view z = weft_read_only(weft_vector(kept, WEFT_CF64, WEFT_HOST, ELEMENTS / 2));
  const weft_view derived[] = {weft_slice(v, 1, 0, 1, 1),
                               weft_transpose(v),
                               weft_permute(v, (int[]){2, 0, 1}),
                               weft_reshape(v, 1, LIST(ELEMENTS)),
                               weft_broadcast(v, 4, LIST(1, N, N, N)),
                               weft_conj(z),
                               weft_real_part(z),
                               weft_imag_part(z)};
  for (int d = 0; d < COUNT_OF(derived); d++)
    assert_kept(weft_fill(space, weft_real(0), derived[d]), "x");
  weft_view mirror;
  assert_ok(weft_view_mirror(space, "mirror", v, WEFT_HOST, &mirror));
  assert_ok(weft_deep_copy(space, mirror, v));
  assert_ok(weft_view_free(space, weft_read_only(mirror)));
}

TEST(an_operand_that_is_needed_cannot_be_none) {
  const weft_view v = batch_of(other);
  const char *reason = "it is weft_none(), but this operand cannot be left out";
  assert_refused(weft_gemm(space, weft_real(1), v, v, weft_real(0), weft_none()), reason);
  assert_refused(weft_dot(space, v, weft_none(), inner(v)), reason);
  assert_refused(weft_deep_copy(space, v, weft_transpose(weft_none())), reason);
  assert_refused(weft_scal(space, weft_scalar_at(weft_none()), v), reason);
  assert_ok(weft_view_free(space, weft_none()));
}

int main(void) {
  space = open_space("serial");
  memcpy(kept, first, sizeof first), memcpy(other, first, sizeof first),
      memcpy(third, first, sizeof first);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(swapping_the_arguments_of_a_copy_is_refused),
      cmocka_unit_test(every_form_of_gemm_refuses_a_read_only_c),
      cmocka_unit_test(every_other_call_refuses_a_read_only_output),
      cmocka_unit_test(views_of_a_view_keep_the_mark_and_a_mirror_does_not),
      cmocka_unit_test(an_operand_that_is_needed_cannot_be_none)};
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  weft_space_destroy(space);
  return failures;
}
