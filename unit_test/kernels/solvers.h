#include <weft/kernel.h>

/* The header must leave a program's own macros as they were. */
#define REAL 4
#include <weft/kernel/solvers.h>
static_assert(REAL == 4, "it has been put back");
#undef REAL

/* A batch of row-major problems, with 4 n elements of `work` for each. */
typedef struct {
  void *a, *b, *values, *work;
  int32_t *pivots, *info;
  int64_t n, columns;
  int call;
  bool is_other;
} systems;

enum {
  CALL_LU,
  CALL_LU_SOLVE,
  CALL_SOLVE,
  CALL_INVERSE,
  CALL_CHOLESKY,
  CALL_CHOLESKY_SOLVE,
  CALL_EIGH
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define KERNEL(name, type, real, order, sides)                                                     \
  WEFT_FOR(name##_solving, systems, s, i) {                                                        \
    const int64_t n = order, k = s->call == CALL_SOLVE ? 1 : (sides);                              \
    const weft_triangle triangle = s->is_other ? WEFT_UPPER : WEFT_LOWER;                          \
    const weft_system system = s->is_other ? WEFT_TRANSPOSED : WEFT_PLAIN;                         \
    type *a = (type *)s->a + i * n * n, *b = (type *)s->b + i * n * k;                             \
    int32_t *pivots = s->pivots + i * n, *info = s->info + i;                                      \
    if (s->call == CALL_LU) *info = name##_lu(n, a, n, 1, pivots);                                 \
    if (s->call == CALL_LU_SOLVE) *info = name##_lu_solve(system, n, k, a, n, 1, pivots, b, k, 1); \
    if (s->call == CALL_SOLVE) *info = name##_solve(n, a, n, 1, b, 1);                             \
    if (s->call == CALL_INVERSE)                                                                   \
      *info = name##_inverse(n, a, n, 1, b, k, 1, s->pivots + 2 * i * n);                          \
    if (s->call == CALL_CHOLESKY) *info = name##_cholesky(triangle, n, a, n, 1);                   \
    if (s->call == CALL_CHOLESKY_SOLVE)                                                            \
      *info = name##_cholesky_solve(triangle, n, k, a, n, 1, b, k, 1);                             \
    if (s->call == CALL_EIGH)                                                                      \
      *info = name##_eigh(triangle, n, a, n, 1, (real *)s->values + i * n, true,                   \
                          (type *)s->work + 4 * i * n);                                            \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each type takes long to compile, and these two cover both sizes of real and kinds of number. */
enum { FIXED_ORDER = 3 };
#ifdef __CUDACC__ /* nvcc takes most of a minute over sizes that vary */
KERNEL(weft_f64, double, double, FIXED_ORDER, FIXED_ORDER)
#else
KERNEL(weft_f64, double, double, s->n, s->columns)
#endif
KERNEL(weft_cf32, weft_cf32, float, FIXED_ORDER, FIXED_ORDER)
