/* Weft's calls with their operands moved to the device, as staging.h describes. The linker puts
   these in the way of the real ones. CMakeLists.txt finds their names on the lines that begin with
   STAGED or WRAPPED, so a new call needs only a line here. */
#include "cuda/staging.h"

/* NOLINTBEGIN(*reserved*, bugprone-macro-parentheses): the linker's names; argument lists */
#define WRAPPED(name, result, ...)               \
  __typeof__(name) __real_##name, __wrap_##name; \
  result __wrap_##name(__VA_ARGS__)

/* `noting` is VIEW() or SCALAR() for each operand. */
#define STAGED(name, arguments, noting, ...)                   \
  WRAPPED(name, weft_status, weft_space *space, __VA_ARGS__) { \
    stage s = stage_for(space);                                \
    noting;                                                    \
    move_to_device(&s);                                        \
    return move_back(&s, __real_##name arguments);             \
  }
#define VIEW(v) stage_view(&s, &v)
#define SCALAR(x) stage_scalar(&s, &x, &(weft_view){0})

/* clang-format off */
STAGED(weft_gemm, (space, alpha, a, b, beta, c), (SCALAR(alpha), VIEW(a), VIEW(b), SCALAR(beta), VIEW(c)),
       weft_scalar alpha, weft_view a, weft_view b, weft_scalar beta, weft_view c)
STAGED(weft_gemm_indexed, (space, sparsity, alpha, a, b, beta, c), (SCALAR(alpha), VIEW(a), VIEW(b), SCALAR(beta), VIEW(c)),
       const weft_sparsity *sparsity, weft_scalar alpha, weft_view a, weft_view b, weft_scalar beta, weft_view c)
STAGED(weft_spmv, (space, sparsity, alpha, a, x, beta, y), (SCALAR(alpha), VIEW(a), VIEW(x), SCALAR(beta), VIEW(y)),
       const weft_sparsity *sparsity, weft_scalar alpha, weft_view a, weft_view x, weft_scalar beta, weft_view y)
STAGED(weft_gemm_sum, (space, alpha, a, b, beta, c), (SCALAR(alpha), VIEW(a), VIEW(b), SCALAR(beta), VIEW(c)),
       weft_scalar alpha, weft_view a, weft_view b, weft_scalar beta, weft_view c)
STAGED(weft_diagonal_blocks, (space, sparsity, blocks, out), (VIEW(blocks), VIEW(out)),
       const weft_sparsity *sparsity, weft_view blocks, weft_view out)
STAGED(weft_gather, (space, sparsity, x, values), (VIEW(x), VIEW(values)),
       const weft_sparsity *sparsity, weft_view x, weft_view values)
STAGED(weft_scatter_add, (space, sparsity, values, y), (VIEW(values), VIEW(y)),
       const weft_sparsity *sparsity, weft_view values, weft_view y)
STAGED(weft_fill, (space, alpha, x), (SCALAR(alpha), VIEW(x)), weft_scalar alpha, weft_view x)
STAGED(weft_copy, (space, x, y), (VIEW(x), VIEW(y)), weft_view x, weft_view y)
STAGED(weft_swap, (space, x, y), (VIEW(x), VIEW(y)), weft_view x, weft_view y)
STAGED(weft_scal, (space, alpha, x), (SCALAR(alpha), VIEW(x)), weft_scalar alpha, weft_view x)
STAGED(weft_axpy, (space, alpha, x, y), (SCALAR(alpha), VIEW(x), VIEW(y)),
       weft_scalar alpha, weft_view x, weft_view y)
STAGED(weft_axpby, (space, alpha, x, beta, y), (SCALAR(alpha), VIEW(x), SCALAR(beta), VIEW(y)),
       weft_scalar alpha, weft_view x, weft_scalar beta, weft_view y)
STAGED(weft_rot, (space, x, y, c, sine), (VIEW(x), VIEW(y), SCALAR(c), SCALAR(sine)),
       weft_view x, weft_view y, weft_scalar c, weft_scalar sine)
STAGED(weft_dot, (space, x, y, out), (VIEW(x), VIEW(y), VIEW(out)), weft_view x, weft_view y, weft_view out)
STAGED(weft_dotc, (space, x, y, out), (VIEW(x), VIEW(y), VIEW(out)), weft_view x, weft_view y, weft_view out)
STAGED(weft_nrm2, (space, x, out), (VIEW(x), VIEW(out)), weft_view x, weft_view out)
STAGED(weft_asum, (space, x, out), (VIEW(x), VIEW(out)), weft_view x, weft_view out)
STAGED(weft_iamax, (space, x, out), (VIEW(x), VIEW(out)), weft_view x, weft_view out)
STAGED(weft_reduce, (space, op, x, out), (VIEW(x), VIEW(out)), weft_reduce_op op, weft_view x, weft_view out)
STAGED(weft_gemv, (space, alpha, a, x, beta, y), (SCALAR(alpha), VIEW(a), VIEW(x), SCALAR(beta), VIEW(y)),
       weft_scalar alpha, weft_view a, weft_view x, weft_scalar beta, weft_view y)
STAGED(weft_ger, (space, alpha, x, y, a), (SCALAR(alpha), VIEW(x), VIEW(y), VIEW(a)),
       weft_scalar alpha, weft_view x, weft_view y, weft_view a)
STAGED(weft_trsv, (space, triangle, diagonal, a, x), (VIEW(a), VIEW(x)),
       weft_triangle triangle, weft_diagonal diagonal, weft_view a, weft_view x)
STAGED(weft_trsm, (space, side, triangle, diagonal, alpha, a, b), (SCALAR(alpha), VIEW(a), VIEW(b)),
       weft_side side, weft_triangle triangle, weft_diagonal diagonal, weft_scalar alpha, weft_view a, weft_view b)
STAGED(weft_lu, (space, a, pivots, info), (VIEW(a), VIEW(pivots), VIEW(info)), weft_view a, weft_view pivots, weft_view info)
STAGED(weft_lu_solve, (space, system, a, pivots, b, x, info), (VIEW(a), VIEW(pivots), VIEW(b), VIEW(x), VIEW(info)),
       weft_system system, weft_view a, weft_view pivots, weft_view b, weft_view x, weft_view info)
STAGED(weft_solve, (space, a, b, x, info), (VIEW(a), VIEW(b), VIEW(x), VIEW(info)),
       weft_view a, weft_view b, weft_view x, weft_view info)
STAGED(weft_inverse, (space, a, out, info), (VIEW(a), VIEW(out), VIEW(info)), weft_view a, weft_view out, weft_view info)
STAGED(weft_determinant, (space, a, out, sign, size, info), (VIEW(a), VIEW(out), VIEW(sign), VIEW(size), VIEW(info)),
       weft_view a, weft_view out, weft_view sign, weft_view size, weft_view info)
STAGED(weft_cholesky, (space, triangle, a, info), (VIEW(a), VIEW(info)), weft_triangle triangle, weft_view a, weft_view info)
STAGED(weft_cholesky_factor, (space, triangle, a, out, info), (VIEW(a), VIEW(out), VIEW(info)),
       weft_triangle triangle, weft_view a, weft_view out, weft_view info)
STAGED(weft_cholesky_solve, (space, triangle, a, b, x, info), (VIEW(a), VIEW(b), VIEW(x), VIEW(info)),
       weft_triangle triangle, weft_view a, weft_view b, weft_view x, weft_view info)
STAGED(weft_qr, (space, a, q, r, info), (VIEW(a), VIEW(q), VIEW(r), VIEW(info)),
       weft_view a, weft_view q, weft_view r, weft_view info)
STAGED(weft_least_squares, (space, a, b, x, rank), (VIEW(a), VIEW(b), VIEW(x), VIEW(rank)),
       weft_view a, weft_view b, weft_view x, weft_view rank)
STAGED(weft_least_squares_truncated, (space, cutoff, a, b, x, rank), (VIEW(a), VIEW(b), VIEW(x), VIEW(rank)),
       double cutoff, weft_view a, weft_view b, weft_view x, weft_view rank)
STAGED(weft_eigh, (space, triangle, a, values, vectors, info), (VIEW(a), VIEW(values), VIEW(vectors), VIEW(info)),
       weft_triangle triangle, weft_view a, weft_view values, weft_view vectors, weft_view info)
STAGED(weft_svd, (space, a, u, values, vh, info), (VIEW(a), VIEW(u), VIEW(values), VIEW(vh), VIEW(info)),
       weft_view a, weft_view u, weft_view values, weft_view vh, weft_view info)
STAGED(weft_tridiagonal_solve, (space, l, d, u, b, x, info), (VIEW(l), VIEW(d), VIEW(u), VIEW(b), VIEW(x), VIEW(info)),
       weft_view l, weft_view d, weft_view u, weft_view b, weft_view x, weft_view info)
STAGED(weft_block_tridiagonal_solve, (space, l, d, u, b, x, info), (VIEW(l), VIEW(d), VIEW(u), VIEW(b), VIEW(x), VIEW(info)),
       weft_view l, weft_view d, weft_view u, weft_view b, weft_view x, weft_view info)
STAGED(weft_unary, (space, op, x, out), (VIEW(x), VIEW(out)), weft_unary_op op, weft_view x, weft_view out)
STAGED(weft_binary, (space, op, x, y, out), (VIEW(x), VIEW(y), VIEW(out)),
       weft_binary_op op, weft_view x, weft_view y, weft_view out)
STAGED(weft_ternary, (space, op, x, y, z, out), (VIEW(x), VIEW(y), VIEW(z), VIEW(out)),
       weft_ternary_op op, weft_view x, weft_view y, weft_view z, weft_view out)
STAGED(weft_exact_sum_add, (space, x, sum), VIEW(x), weft_view x, weft_exact_sum *sum)
/* clang-format on */

/* The shapes of a grouped call or of any plan, marked as being on the device. */
typedef struct shapes {
  struct shapes *next;
  const weft_gemm_plan *plan;
  stage empty_stage;
  int64_t group_count, entry_count;
  weft_gemm_group groups[];
} shapes;

/* NULL for a call that is left as it is, which includes one whose counts are to be refused. */
static shapes *shapes_of(weft_space *space, int64_t group_count, const weft_gemm_group *groups) {
  const stage s = stage_for(space);
  if (!s.is_used || !groups || group_count <= 0) return NULL;
  int64_t entry_count = 0;
  for (const weft_gemm_group *g = groups; g < groups + group_count; g++) {
    if (g->count < 0 || g->count > INT32_MAX || g->a.memory != WEFT_PINNED ||
        g->b.memory != WEFT_PINNED || g->c.memory != WEFT_PINNED) {
      return NULL;
    }
    entry_count += g->count;
  }
  shapes *x = malloc(sizeof *x + (size_t)group_count * sizeof *groups);
  if (!x) FAIL("out of memory");
  *x = (shapes){.empty_stage = s, .group_count = group_count, .entry_count = entry_count};
  for (int64_t g = 0; g < group_count; g++) {
    x->groups[g] = groups[g];
    x->groups[g].a.memory = x->groups[g].b.memory = x->groups[g].c.memory = WEFT_DEVICE;
  }
  return x;
}

/* A grouped call's arrays, for the device: the alphas and then the betas, and the pointers to each
   of A, B and C in turn. */
typedef struct {
  stage s;
  weft_scalar *alpha, *beta;
  const void **a, **b;
  void **c;
} arrays;

static arrays stage_arrays(const shapes *x, const weft_scalar *alpha, const void *const *a,
                           const void *const *b, const weft_scalar *beta, void *const *c) {
  weft_scalar *scalars = calloc(2 * (size_t)x->group_count, sizeof *scalars);
  void **pointers = calloc(3 * (size_t)x->entry_count + 1, sizeof *pointers);
  if (!scalars || !pointers) FAIL("out of memory");
  arrays moved = {x->empty_stage,
                  scalars,
                  scalars + x->group_count,
                  (const void **)pointers,
                  (const void **)pointers + x->entry_count,
                  pointers + 2 * x->entry_count};
  for (int64_t g = 0, e = 0; g < x->group_count; g++) {
    const weft_gemm_group *group = &x->groups[g];
    moved.alpha[g] = alpha[g], moved.beta[g] = beta[g];
    stage_scalar(&moved.s, &moved.alpha[g], NULL);
    stage_scalar(&moved.s, &moved.beta[g], NULL);
    for (const int64_t end = e + group->count; e < end; e++) {
      moved.a[e] = a[e], moved.b[e] = b[e], moved.c[e] = c[e];
      stage_pointer(&moved.s, &group->a, (void **)&moved.a[e]);
      stage_pointer(&moved.s, &group->b, (void **)&moved.b[e]);
      stage_pointer(&moved.s, &group->c, &moved.c[e]);
    }
  }
  move_to_device(&moved.s);
  return moved;
}

static weft_status finish(arrays *moved, weft_status status) {
  free(moved->alpha);
  free(moved->a);
  return move_back(&moved->s, status);
}

WRAPPED(weft_gemm_grouped, weft_status, weft_space *space, int64_t group_count,
        const weft_gemm_group *groups, const weft_scalar *alpha, const void *const *a,
        const void *const *b, const weft_scalar *beta, void *const *c) {
  shapes *x = alpha && a && b && beta && c ? shapes_of(space, group_count, groups) : NULL;
  if (!x) return __real_weft_gemm_grouped(space, group_count, groups, alpha, a, b, beta, c);
  arrays m = stage_arrays(x, alpha, a, b, beta, c);
  const weft_status status =
      __real_weft_gemm_grouped(space, group_count, x->groups, m.alpha, m.a, m.b, m.beta, m.c);
  free(x);
  return finish(&m, status);
}

WRAPPED(weft_gemm_pointers, weft_status, weft_space *space, const weft_gemm_group *group,
        weft_scalar alpha, const void *const *a, const void *const *b, weft_scalar beta,
        void *const *c) {
  shapes *x = a && b && c ? shapes_of(space, 1, group) : NULL;
  if (!x) return __real_weft_gemm_pointers(space, group, alpha, a, b, beta, c);
  arrays m = stage_arrays(x, &alpha, a, b, &beta, c);
  const weft_status status =
      __real_weft_gemm_pointers(space, x->groups, *m.alpha, m.a, m.b, *m.beta, m.c);
  free(x);
  return finish(&m, status);
}

/* The plans whose operands are staged. The suites that have any use one thread. */
static shapes *plans;

static weft_status remember(shapes *x, weft_status status, weft_gemm_plan **plan) {
  if (status == WEFT_OK) {
    x->plan = *plan;
    x->next = plans;
    plans = x;
  } else {
    free(x);
  }
  return status;
}

static shapes **link_to(const weft_gemm_plan *plan) {
  shapes **link = &plans;
  while (*link && (*link)->plan != plan) link = &(*link)->next;
  return link;
}

WRAPPED(weft_gemm_plan_create, weft_status, weft_space *space, weft_view a, weft_view b,
        weft_view c, weft_gemm_plan **plan) {
  shapes *x = shapes_of(space, 1, &(weft_gemm_group){.count = 1, .a = a, .b = b, .c = c});
  if (!x) return __real_weft_gemm_plan_create(space, a, b, c, plan);
  const weft_gemm_group *g = x->groups;
  return remember(x, __real_weft_gemm_plan_create(space, g->a, g->b, g->c, plan), plan);
}

WRAPPED(weft_gemm_plan_create_grouped, weft_status, weft_space *space, int64_t group_count,
        const weft_gemm_group *groups, weft_gemm_plan **plan) {
  shapes *x = shapes_of(space, group_count, groups);
  if (!x) return __real_weft_gemm_plan_create_grouped(space, group_count, groups, plan);
  return remember(x, __real_weft_gemm_plan_create_grouped(space, group_count, x->groups, plan),
                  plan);
}

WRAPPED(weft_gemm_plan_run, weft_status, weft_gemm_plan *plan, weft_scalar alpha, const void *a,
        const void *b, weft_scalar beta, void *c) {
  const shapes *x = *link_to(plan);
  if (!x || x->group_count != 1 || x->entry_count != 1) {
    return __real_weft_gemm_plan_run(plan, alpha, a, b, beta, c);
  }
  arrays m = stage_arrays(x, &alpha, &a, &b, &beta, &c);
  return finish(&m, __real_weft_gemm_plan_run(plan, *m.alpha, *m.a, *m.b, *m.beta, *m.c));
}

WRAPPED(weft_gemm_plan_run_grouped, weft_status, weft_gemm_plan *plan, const weft_scalar *alpha,
        const void *const *a, const void *const *b, const weft_scalar *beta, void *const *c) {
  const shapes *x = alpha && a && b && beta && c ? *link_to(plan) : NULL;
  if (!x) return __real_weft_gemm_plan_run_grouped(plan, alpha, a, b, beta, c);
  arrays m = stage_arrays(x, alpha, a, b, beta, c);
  return finish(&m, __real_weft_gemm_plan_run_grouped(plan, m.alpha, m.a, m.b, m.beta, m.c));
}

WRAPPED(weft_gemm_plan_destroy, void, weft_gemm_plan *plan) {
  shapes **link = link_to(plan), *x = *link;
  if (x) *link = x->next;
  free(x);
  __real_weft_gemm_plan_destroy(plan);
}
/* NOLINTEND(*reserved*, bugprone-macro-parentheses) */
