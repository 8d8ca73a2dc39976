/* Each allocation fails in turn. The linker sends the library's aligned_alloc() here. */
#include <weft/kernel.h>

#include "support/oracle.h"

static int allocations, failing = -1;

/* NOLINTBEGIN(*reserved*): the linker's names */
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  return allocations++ == failing ? NULL : __real_aligned_alloc(alignment, size);
}
/* NOLINTEND(*reserved*) */

static weft_view a, b, c;
static const void *a_list[2], *b_list[2];
static void *c_list[2];
static weft_gemm_group group;
static weft_scalar one;

/* A large product needs workspace, and the lists are out of order, which needs an index. */
static void make_operands(void) {
  const layout rows = {.speed = {0}};
  a = make_operand(SLOT_A, WEFT_F64, 3, LIST(2, 70, 300), &rows);
  b = make_operand(SLOT_B, WEFT_F64, 3, LIST(2, 300, 70), &rows);
  c = make_operand(SLOT_C, WEFT_F64, 3, LIST(2, 70, 70), &rows);
  for (int i = 0; i < 2; i++) {
    a_list[i] = weft_select(a, 0, 1 - i).data;
    b_list[i] = weft_select(b, 0, 1 - i).data;
    c_list[i] = weft_select(c, 0, 1 - i).data;
  }
  group = (weft_gemm_group){
      .count = 2, .a = weft_select(a, 0, 0), .b = weft_select(b, 0, 0), .c = weft_select(c, 0, 0)};
  one = weft_real(1);
}

static weft_status plain(weft_space *space) { return weft_gemm(space, one, a, b, one, c); }

static weft_status pointers(weft_space *space) {
  return weft_gemm_pointers(space, &group, one, a_list, b_list, one, c_list);
}

static weft_status run_without_allocating(weft_status created, weft_gemm_plan *plan, bool grouped) {
  assert_int_equal(plan != NULL, created == WEFT_OK);
  if (!plan) return created;
  const int before = allocations;
  assert_ok(grouped ? weft_gemm_plan_run_grouped(plan, &one, a_list, b_list, &one, c_list)
                    : weft_gemm_plan_run(plan, one, a.data, b.data, one, c.data));
  assert_int_equal(allocations, before);
  weft_gemm_plan_destroy(plan);
  return WEFT_OK;
}

static weft_status planned(weft_space *space) {
  weft_gemm_plan *plan = NULL;
  const weft_status status = weft_gemm_plan_create(space, a, b, c, &plan);
  return run_without_allocating(status, plan, false);
}

static weft_status planned_grouped(weft_space *space) {
  weft_gemm_plan *plan = NULL;
  const weft_status status = weft_gemm_plan_create_grouped(space, 1, &group, &plan);
  return run_without_allocating(status, plan, true);
}

static weft_status through_a_mirror(weft_space *space) {
  weft_view mirror;
  weft_status status = weft_view_mirror(space, "copy of A", a, WEFT_HOST, &mirror);
  assert_int_equal(mirror.invalid != 0, status != WEFT_OK);
  if (status == WEFT_OK) status = weft_deep_copy(space, mirror, a);
  if (status == WEFT_OK) status = weft_gemm(space, one, mirror, b, one, c);
  assert_ok(weft_view_free(space, mirror));
  return status;
}

/* c[i] += a[i] b[i], through the transpose of a diagonal that is given in reverse. */
static weft_status sparse(weft_space *space) {
  const weft_view reversed = weft_vector((int32_t[]){1, 0}, WEFT_I32, WEFT_HOST, 2);
  weft_sparsity *pairs = NULL, *transposed = NULL;
  weft_status status = weft_sparsity_create_from_pairs(space, 0, 2, reversed, reversed, &pairs);
  if (pairs) status = weft_sparsity_create_transposed(space, pairs, 2, &transposed);
  assert_int_equal(transposed != NULL, status == WEFT_OK);
  if (transposed)
    status = weft_gemm_indexed(space, transposed, one, weft_slice(a, 0, 1, -1, -1), b, one, c);
  weft_sparsity_destroy(pairs), weft_sparsity_destroy(transposed);
  return status;
}

/* A plain strided product survives one failure, that of its workspace, by taking the reserve. */
static void fail_each_allocation_of(weft_status (*multiply)(weft_space *), int survivable) {
  make_operands();
  for (failing = 0;; failing++) {
    number *unchanged = read_values(c);
    number *product = expected_product((number){1, 0}, a, b, (number){1, 0}, c);
    allocations = 0;
    weft_space *space = NULL;
    weft_status status = weft_space_create("env=0,num_threads=2,thread_grain=1", &space);
    if (space) status = multiply(space);
    weft_space_destroy(space);
    const bool failed = status != WEFT_OK;
    free(failed ? product : unchanged);
    assert_values(c, failed ? unchanged : product, "C");
    if (allocations <= failing) {
      assert_ok(status);
      break;
    }
    if (failed) assert_fails(status, WEFT_ERROR_MEMORY, "out of memory");
    survivable -= !failed;
  }
  assert_int_equal(survivable, 0);
  assert_true(failing >= 3); /* the space's two, and workspace */
  failing = -1;
}

typedef struct {
  int *calls;
} counter;

WEFT_REDUCE(count_indices, counter, args, i, int, count) {
  *count += weft_atomic_add(args->calls, 1) >= 0;
}
WEFT_TEAM(count_members, counter, args, team) { weft_atomic_add(args->calls, 1); }

TEST(a_launch_without_workspace_runs_nothing) {
  weft_space *space = open_space("host");
  int calls = 0, count = -1;
  failing = allocations;
  assert_fails(count_indices(space, weft_upto(5000), (counter){&calls}, &count), WEFT_ERROR_MEMORY,
               "count_indices: out of memory");
  failing = allocations;
  assert_fails(count_members(space, weft_teams(2, 8, 0), (counter){&calls}), WEFT_ERROR_MEMORY,
               "count_members: out of memory");
  failing = allocations;
  const weft_view many = /* too many for the reserve */
      weft_view_wrap(&calls, WEFT_I32, WEFT_HOST, 1, LIST(INT64_C(1) << 32), LIST(0));
  assert_fails(weft_reduce(space, WEFT_SUM, many, weft_vector(&count, WEFT_I32, WEFT_HOST, 1)),
               WEFT_ERROR_MEMORY, "weft_reduce: out of memory");
  assert_true(calls == 0 && count == -1);
  weft_exact_sum sum = {{0}};
  const double term = 1;
  failing = allocations;
  assert_fails(weft_exact_sum_add(space, weft_vector(&term, WEFT_F64, WEFT_HOST, 1), &sum),
               WEFT_ERROR_MEMORY, "weft_exact_sum_add: out of memory");
  assert_true(weft_exact_sum_value(&sum) == 0);
  weft_space *parts[3];
  failing = allocations + 3;
  assert_fails(weft_space_split(space, 3, NULL, parts), WEFT_ERROR_MEMORY, "out of memory");
  assert_true(!parts[0] && !parts[1] && !parts[2]);
  weft_space_destroy(space);
}

TEST(a_solver_without_workspace_writes_nothing_and_a_triangular_solve_does_without) {
  weft_space *space = open_space("serial");
  double diagonals[8] = {2, 2, 2, 2, 2, 2, 2, 2}, x[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  const weft_view matrices = weft_batch(diagonals, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 8, 1, 1),
                  vectors = weft_matrix(x, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 8, 1);
  failing = allocations;
  assert_fails(weft_solve(space, matrices, vectors, vectors, weft_none()), WEFT_ERROR_MEMORY,
               "weft_solve: out of memory");
  failing = allocations;
  assert_ok(weft_trsv(space, WEFT_LOWER, WEFT_NON_UNIT, matrices, vectors));
  for (int i = 0; i < 8; i++) assert_true(x[i] == (i + 1) / 2.0);
  failing = -1;
  weft_space_destroy(space);
}

TEST(a_plain_call_needs_only_its_space) { fail_each_allocation_of(plain, 1); }
TEST(a_pointer_batch_fails_cleanly) { fail_each_allocation_of(pointers, 0); }
TEST(a_plan_allocates_only_when_it_is_made) { fail_each_allocation_of(planned, 0); }
TEST(a_grouped_plan_allocates_only_when_it_is_made) { fail_each_allocation_of(planned_grouped, 0); }
TEST(a_sparsity_fails_cleanly) { fail_each_allocation_of(sparse, 0); }
TEST(a_view_allocation_fails_cleanly) { fail_each_allocation_of(through_a_mirror, 1); }

RUN_TESTS(
    cmocka_unit_test(a_plain_call_needs_only_its_space),
    cmocka_unit_test(a_pointer_batch_fails_cleanly),
    cmocka_unit_test(a_plan_allocates_only_when_it_is_made),
    cmocka_unit_test(a_grouped_plan_allocates_only_when_it_is_made),
    cmocka_unit_test(a_sparsity_fails_cleanly),
    cmocka_unit_test(a_solver_without_workspace_writes_nothing_and_a_triangular_solve_does_without),
    cmocka_unit_test(a_view_allocation_fails_cleanly),
    cmocka_unit_test(a_launch_without_workspace_runs_nothing))
