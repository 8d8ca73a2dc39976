/* Plans: reuse, lifetime, and what they say of themselves. */
#include "support/oracle.h"

static weft_gemm_info info_for(const char *settings, weft_layout how, batch_size size,
                               bool transposed) {
  weft_space *space = open_space("%s", settings);
  weft_view a = weft_batch(NULL, WEFT_F32, WEFT_HOST, how, size.count, size.m, size.k);
  if (transposed)
    a = weft_batch(NULL, WEFT_F32, WEFT_HOST, WEFT_ROW_MAJOR, size.count, size.m, size.k);
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create(
      space, a, weft_batch(NULL, WEFT_F32, WEFT_HOST, how, size.count, size.k, size.n),
      weft_batch(NULL, WEFT_F32, WEFT_HOST, how, size.count, size.m, size.n), &plan));
  weft_gemm_info info;
  assert_ok(weft_gemm_plan_info(plan, 0, &info));
  assert_non_null(strstr(weft_space_settings(space), info.isa));
  weft_gemm_plan_destroy(plan);
  weft_space_destroy(space);
  return info;
}

static weft_gemm_info cube_info(const char *settings, int64_t count, int64_t side) {
  return info_for(settings, WEFT_COLUMN_MAJOR, (batch_size){count, side, side, side}, false);
}

TEST(a_plan_names_its_path) {
  const weft_gemm_info tiny = cube_info("", 1000, 2);
  assert_string_equal(tiny.path, strcmp(tiny.isa, "generic") ? "registers" : "direct");
  assert_string_equal(cube_info("", 100, 16).path, "direct");
  assert_string_equal(cube_info("", 1, 1024).path, "blocked");
  assert_string_equal(cube_info("", 0, 4).path, "empty");
  assert_string_equal(info_for("", WEFT_COLUMN_MAJOR, (batch_size){9, 23, 23, 23}, true).path,
                      "packed");
  assert_string_equal(info_for("", WEFT_INTERLEAVED, (batch_size){99, 5, 5, 5}, false).path,
                      "interleaved");
  assert_string_equal(info_for("", WEFT_ROW_MAJOR, (batch_size){9, 5, 5, 0}, false).path, "scale");
}

TEST(a_hint_is_taken_where_it_can_be) {
  assert_string_equal(cube_info("gemm_path=blocked", 10, 4).path, "blocked");
  assert_string_equal(cube_info("gemm_path=packed", 1, 4).path, "packed");
  assert_string_equal(cube_info("gemm_path=interleaved", 10, 16).path, "direct");
  assert_string_equal(
      info_for("gemm_path=interleaved", WEFT_COLUMN_MAJOR, (batch_size){1, 99, 99999, 99}, false)
          .path,
      "blocked");
  assert_string_equal(cube_info("isa=generic", 10, 4).isa, "generic");
  assert_false(cube_info("gemm_prefetch=off", 1 << 20, 16).prefetch);
  assert_true(cube_info("gemm_prefetch=on", 4, 16).prefetch);
}

TEST(only_a_batch_that_outgrows_the_cache_is_prefetched) {
  assert_false(cube_info("serial", 16, 16).prefetch);
  assert_true(cube_info("serial", 1 << 20, 16).prefetch);
}

TEST(threads_are_woken_only_for_enough_work) {
  if (!has_openmp()) skip();
  assert_int_equal(cube_info("num_threads=4", 10, 4).threads, 1);
  assert_int_equal(cube_info("num_threads=4", 100000, 4).threads, 4);
  assert_int_equal(cube_info("num_threads=4", 1, 512).threads, 4);
  assert_int_equal(cube_info("num_threads=4", 3, 256).threads, 4);
  assert_int_equal(cube_info("serial,num_threads=4", 1, 512).threads, 1);
}

TEST(workspace_does_not_grow_with_the_problem) {
  const int64_t limit = 4 << 20;
  assert_in_range(cube_info("", 1000, 100000).workspace_bytes, 1, limit);
  assert_in_range(cube_info("gemm_block=99999", 1, 100000).workspace_bytes, 1, limit);
  assert_in_range(
      info_for("", WEFT_INTERLEAVED, (batch_size){2, 100000, 100000, 999}, true).workspace_bytes, 1,
      limit);
  assert_int_equal(cube_info("", INT64_C(1) << 40, 8).workspace_bytes, 0);
}

static void check_reuse(weft_space *parent, weft_dtype dtype) {
  weft_space *space = NULL;
  assert_ok(weft_space_derive(parent, "", &space));
  weft_gemm_plan *plan = NULL;
  for (int run = 0; run < 4; run++) {
    const layout rows = {.guard_before = run % 2},
                 back = {.speed = {0, 1}, .reversed = {true, true}, .guard_before = run % 2};
    const weft_view a = make_operand(SLOT_A, dtype, 3, LIST(6, 11, 10), &back);
    const weft_view b =
        make_operand(SLOT_B, dtype, 2, LIST(10, 5), &(layout){.guard_before = run % 2});
    const weft_view c = make_operand(SLOT_C, dtype, 3, LIST(6, 11, 5), &rows);
    if (!plan) {
      assert_ok(weft_gemm_plan_create(space, a, b, c, &plan));
      weft_space_destroy(space); /* the plan keeps it */
    }
    const double alpha = run, beta = 2 - run;
    number *expected = expected_product((number){alpha, 0}, a, b, (number){beta, 0}, c);
    assert_ok(weft_gemm_plan_run(plan, weft_real(alpha), a.data, b.data, weft_real(beta), c.data));
    assert_values(c, expected, "a plan's run");
  }
  weft_gemm_plan_destroy(plan);
}

TEST(a_plan_runs_on_new_pointers_and_scalars_after_its_space_is_destroyed) {
  for_each_target("", check_reuse);
}

TEST(a_run_on_views_takes_only_views_like_the_planned_ones) {
  weft_space *space = open_space("serial");
  const double x[] = {1, 2, 3, 4};
  double y[4] = {0};
  const weft_view a = weft_matrix(x, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 2, 2),
                  c = weft_matrix(y, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 2, 2),
                  floats = weft_matrix(x, WEFT_F32, WEFT_HOST, WEFT_ROW_MAJOR, 2, 2);
  const weft_scalar one = weft_real(1);
  weft_gemm_plan *plan = NULL;
  assert_ok(weft_gemm_plan_create(space, c, c, c, &plan));
  assert_refused(weft_gemm_plan_run_views(plan, one, floats, a, one, c), "a is 2 x 2 of f32");
  assert_refused(weft_gemm_plan_run_views(plan, one, a, weft_transpose(a), one, c),
                 "other strides");
  assert_refused(weft_gemm_plan_run_views(plan, one, a, a, one, weft_slice(c, 0, 0, 1, 1)),
                 "c is 1 x 2");
  assert_refused(weft_gemm_plan_run_views(plan, one, a, a, one, weft_read_only(c)),
                 "weft_read_only");
  assert_refused(weft_gemm_plan_run_views(plan, one, weft_none(), a, one, c), "left out");
  assert_ok(weft_gemm_plan_run_views(plan, one, a, a, one, c));
  assert_true(y[0] == 7 && y[1] == 10 && y[2] == 15 && y[3] == 22);
  weft_gemm_plan_destroy(plan);
  weft_space_destroy(space);
}

TEST(misuse_of_a_plan_is_refused) {
  weft_space *space = open_space("host");
  const weft_view v = weft_matrix(NULL, WEFT_F32, WEFT_HOST, WEFT_ROW_MAJOR, 2, 2);
  const weft_gemm_group groups[] = {{.count = 0, .a = v, .b = v, .c = v},
                                    {.count = 3, .a = v, .b = v, .c = v}};
  weft_gemm_plan *strided = NULL, *grouped = NULL;
  assert_ok(weft_gemm_plan_create(space, v, v, v, &strided));
  assert_ok(weft_gemm_plan_create_grouped(space, 2, groups, &grouped));
  const weft_scalar one = weft_real(1);
  weft_gemm_info info;
  assert_ok(weft_gemm_plan_info(grouped, 0, &info));
  assert_string_equal(info.path, "empty");
  assert_ok(weft_gemm_plan_info(grouped, 1, &info));
  assert_string_equal(info.path, strcmp(info.isa, "generic") ? "registers" : "direct");
  assert_refused(weft_gemm_plan_info(grouped, 2, &info), "group is 2");
  assert_refused(weft_gemm_plan_run(grouped, one, NULL, NULL, one, NULL),
                 "use weft_gemm_plan_run_grouped");
  assert_refused(weft_gemm_plan_run_grouped(strided, NULL, NULL, NULL, NULL, NULL),
                 "use weft_gemm_plan_run");
  assert_refused(weft_gemm_plan_run(NULL, one, NULL, NULL, one, NULL), "plan is NULL");
  assert_refused(weft_gemm_plan_create(space, v, v, v, NULL), "plan is NULL");
  weft_gemm_plan_destroy(strided);
  weft_gemm_plan_destroy(grouped);
  weft_gemm_plan_destroy(NULL);
  weft_space_destroy(space);
}

static const char *verbosity;

static void multiply_once(void) {
  weft_space *space = open_space("serial,isa=generic,verbose=%s", verbosity);
  const layout rows = {.speed = {0}};
  check_batch(space, WEFT_F64, (batch_size){6, 2, 3, 4}, (layout[]){rows, rows, rows},
              (number){1, 0}, (number){0, 0});
  weft_space_destroy(space);
}

TEST(output_comes_only_when_it_is_asked_for) {
  verbosity = "0";
  assert_string_equal(captured_stderr(multiply_once), "");
  verbosity = "1";
  const char *text = captured_stderr(multiply_once);
  assert_non_null(strstr(text, "space=serial,num_threads=1,"));
  assert_null(strstr(text, "weft_gemm"));
  verbosity = "2";
  assert_non_null(strstr(captured_stderr(multiply_once),
                         "\nweft: weft_gemm type=f64 a_type=f64 b_type=f64 m=2 n=3 k=4 batch=6 "
                         "groups=1 a=4,1 b=3,1 c=3,1 steps=8,12,6 run=6 "
                         "space=serial path=direct isa=generic threads=1 unit=fma operands=f64 "
                         "accumulator=f64 flushes=0 error=667e-18,0,"));
}

RUN_TESTS(cmocka_unit_test(a_plan_names_its_path),
          cmocka_unit_test(a_hint_is_taken_where_it_can_be),
          cmocka_unit_test(only_a_batch_that_outgrows_the_cache_is_prefetched),
          cmocka_unit_test(threads_are_woken_only_for_enough_work),
          cmocka_unit_test(workspace_does_not_grow_with_the_problem),
          cmocka_unit_test(a_plan_runs_on_new_pointers_and_scalars_after_its_space_is_destroyed),
          cmocka_unit_test(a_run_on_views_takes_only_views_like_the_planned_ones),
          cmocka_unit_test(misuse_of_a_plan_is_refused),
          cmocka_unit_test(output_comes_only_when_it_is_asked_for))
