/* A batch in device memory whose answer is known after any number of runs: matrix i of A is all
   i % 7, B is all ones, and C starts at zero. The views last as those of space_zeros() do. */
#ifndef WEFT_UNIT_TEST_CUDA_TOWER_H
#define WEFT_UNIT_TEST_CUDA_TOWER_H

#include <weft/kernel/base.h>

#include "support/spaces.h"

typedef struct {
  int64_t count, side;
  weft_view a, b, c;
  weft_gemm_group group; /* the same as a pointer array */
  const void **a_list, **b_list;
  void **c_list;
} tower;

static inline tower make_tower(weft_space *space, weft_dtype dtype, int64_t count, int64_t side) {
  const int64_t extents[] = {count, side, side};
  const int64_t bytes = count * side * side * (int64_t)weft_dtype_size(dtype);
  tower t = {.count = count, .side = side};
  weft_view *views[] = {&t.a, &t.b, &t.c};
  for (int o = 0; o < 3; o++) {
    *views[o] = weft_batch(space_zeros(space, bytes), dtype, WEFT_DEVICE, WEFT_COLUMN_MAJOR, count,
                           side, side);
  }
  float *values = host_zeros(BYTES(float, count + 1));
  for (int64_t i = 0; i <= count; i++) values[i] = i < count ? (float)(i % 7) : 1;
  assert_ok(weft_deep_copy(space, t.a,
                           weft_view_wrap(values, WEFT_F32, WEFT_HOST, 3, extents, LIST(1, 0, 0))));
  assert_ok(weft_deep_copy(space, t.b, weft_vector(values + count, WEFT_F32, WEFT_HOST, 1)));
  t.group = (weft_gemm_group){.count = count,
                              .a = weft_select(t.a, 0, 0),
                              .b = weft_select(t.b, 0, 0),
                              .c = weft_select(t.c, 0, 0)};
  t.a_list = host_zeros(BYTES(void *, count));
  t.b_list = host_zeros(BYTES(void *, count));
  t.c_list = host_zeros(BYTES(void *, count));
  for (int64_t i = 0; i < count; i++) {
    t.a_list[i] = weft_select(t.a, 0, i).data;
    t.b_list[i] = weft_select(t.b, 0, i).data;
    t.c_list[i] = weft_select(t.c, 0, i).data;
  }
  assert_ok(weft_fence(space));
  return t;
}

static inline tower with_device_arrays(weft_space *space, tower t) {
  t.a_list = (const void **)to_space(space, (const void *)t.a_list, BYTES(void *, t.count));
  t.b_list = (const void **)to_space(space, (const void *)t.b_list, BYTES(void *, t.count));
  t.c_list = (void **)to_space(space, (const void *)t.c_list, BYTES(void *, t.count));
  return t;
}

/* Each adds `times` products to C. */
static inline weft_status add_by_call(weft_space *space, const tower *t, double times) {
  return weft_gemm(space, weft_real(times), t->a, t->b, weft_real(1), t->c);
}

static inline weft_status add_by_plan(weft_gemm_plan *plan, const tower *t, double times) {
  return weft_gemm_plan_run(plan, weft_real(times), t->a.data, t->b.data, weft_real(1), t->c.data);
}

static inline weft_status add_by_pointers(weft_space *space, const tower *t, double times) {
  return weft_gemm_pointers(space, &t->group, weft_real(times), t->a_list, t->b_list, weft_real(1),
                            t->c_list);
}

static inline weft_status add_by_grouped_plan(weft_gemm_plan *plan, const tower *t, double times) {
  const weft_scalar alpha = weft_real(times), beta = weft_real(1);
  return weft_gemm_plan_run_grouped(plan, &alpha, t->a_list, t->b_list, &beta, t->c_list);
}

/* C holds this many products. */
static inline void assert_height(weft_space *space, const tower *t, double times) {
  const int64_t area = t->side * t->side;
  weft_cf64 *c = host_zeros(BYTES(weft_cf64, t->count * area));
  assert_ok(weft_deep_copy(
      space, weft_batch(c, WEFT_CF64, WEFT_HOST, WEFT_ROW_MAJOR, t->count, t->side, t->side),
      t->c));
  for (int64_t e = 0; e < t->count * area; e++) {
    const double expected = times * (double)(e / area % 7 * t->side);
    if (c[e].re != expected || c[e].im != 0)
      FAIL("element %lld is %g, not %g", (long long)e, c[e].re, expected);
  }
}

static inline weft_gemm_info info_of_tower(weft_space *space, const tower *t) {
  weft_gemm_plan *plan = NULL;
  weft_gemm_info info;
  assert_ok(weft_gemm_plan_create(space, t->a, t->b, t->c, &plan));
  assert_ok(weft_gemm_plan_info(plan, 0, &info));
  weft_gemm_plan_destroy(plan);
  return info;
}

#endif
