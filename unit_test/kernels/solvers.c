/* The solvers that kernels call give the bits of the library's own. */
#include "kernels/solvers.h"

#include <math.h>

#include "blas/solve/trials.h"
#include "support/spaces.h"

static weft_view dense_copy(const trial_operand *o, int64_t count, const number *values) {
  const weft_view v = weft_vector(host_zeros(count * o->size * (int64_t)weft_dtype_size(o->dtype)),
                                  o->dtype, WEFT_HOST, count * o->size);
  write_values(v, values);
  return v;
}

static int64_t bytes_of(weft_view v) { return v.extents[0] * (int64_t)weft_dtype_size(v.dtype); }

static void *upload(weft_space *space, const trial *t, int operand) {
  const weft_view v = dense_copy(&t->operands[operand], t->count, t->operands[operand].given);
  return to_space(space, v.data, bytes_of(v));
}

static void assert_as_library(weft_space *space, const trial *t, int operand, const void *data) {
  const trial_operand *o = &t->operands[operand];
  weft_view v = dense_copy(o, t->count, o->found);
  v.data = from_space(space, data, bytes_of(v));
  number *values = read_values(v);
  for (int64_t e = 0; e < v.extents[0]; e++) {
    if (is_identical(values[e].re, o->found[e].re) && is_identical(values[e].im, o->found[e].im))
      continue;
    FAIL("%s of order %d: operand %d, element %d is %a, not %a", routine_names[t->p.of],
         (int)t->p.n, operand, (int)e, values[e].re, o->found[e].re);
  }
  free(values);
}

static void check_call(weft_space *space, int call, weft_dtype dtype, int64_t n) {
  static const routine routines[] = {LU, LU_SOLVE, SOLVE, INVERSE, CHOLESKY, CHOLESKY_SOLVE, EIGH};
  static const kind kinds[] = {RANDOM, NEAR_OVERFLOW, SUBNORMAL, GRADED, SPARSE_INTEGERS, WITH_NAN};
  const routine r = routines[call];
  trial t = make_trial((problem){r, dtype, n, n,
                                 r == SOLVE                         ? 1
                                 : r == INVERSE || n == FIXED_ORDER ? n
                                                                    : 2,
                                 random_between(0, 1)},
                       n > 64 ? 1 : COUNT_OF(kinds), kinds, COUNT_OF(kinds));
  weft_space *serial = open_space("serial");
  run_densely(serial, &t);
  weft_space_destroy(serial);

  const int last = t.operand_count - 1;
  const bool is_in_place = r == LU || r == CHOLESKY || r == EIGH;
  systems s = {
      upload(space, &t, 0), .info = upload(space, &t, last), .n = n, .columns = t.p.columns,
      .call = call,         .is_other = t.p.is_other};
  s.b = is_in_place ? s.a : upload(space, &t, r == INVERSE ? 1 : last - 2);
  s.values = s.pivots = upload(space, &t, 1);
  s.work = space_zeros(space, BYTES(double, 4 * n * t.count));
  if (r != LU && r != LU_SOLVE) s.pivots = s.work;
  assert_ok(
      (dtype == WEFT_F64 ? weft_f64_solving : weft_cf32_solving)(space, weft_upto(t.count), s));
  assert_as_library(space, &t, r == LU ? 0 : last - 1, s.b);
  if (r == LU || r == EIGH) assert_as_library(space, &t, 1, s.values);
  assert_as_library(space, &t, last, s.info);
  free_trial(&t), forget_matrices(), release_memory(space);
}

SPACE_TEST(each_function_agrees_with_the_batched_call) {
  for (int call = 0; call <= CALL_EIGH; call++) {
    for (int64_t n = 1; n < 12 && !testing_cuda(); n += 1 + n / 3)
      check_call(space, call, WEFT_F64, n);
    for (int turn = 0; turn < 6; turn++)
      check_call(space, call, turn % 2 ? WEFT_F64 : WEFT_CF32, FIXED_ORDER);
  }
  if (testing_cuda()) return;
  check_call(space, CALL_SOLVE, WEFT_F64, 66), check_call(space, CALL_CHOLESKY, WEFT_F64, 66);
}

RUN_SPACE_TESTS(cmocka_unit_test(each_function_agrees_with_the_batched_call))
