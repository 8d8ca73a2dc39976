#include <weft/kernel.h>

/* Each problem is a column-major A of m x k, a row-major B of k x n, a row-major C, a y of m, and
   two dots. Every step reads what other members wrote in the one before. */
typedef struct {
  const void *a, *b;
  void *c, *y, *dots;
  int64_t m, n, k;
  weft_cf64 alpha, beta;
} steps;

/* One product with any strides. Sides of 3, with unit strides along the rows, are given as
 * constants. */
typedef struct {
  const void *a, *b;
  void *c;
  int64_t m, n, k, strides[3][2];
  weft_cf64 alpha, beta;
  int conjugates;
} product;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define WITH_TEAM(name, call, ...) name##_team_##call(team, __VA_ARGS__)
#define ALONE(name, call, ...) name##_##call(__VA_ARGS__)
#define STEPS(by, name, type, index, alpha, beta)                                              \
  const int64_t m = s->m, n = s->n, k = s->k;                                                  \
  const type *a = (const type *)s->a + (index)*m * k, *b = (const type *)s->b + (index)*k * n; \
  type *c = (type *)s->c + (index)*m * n, *y = (type *)s->y + (index)*m;                       \
  by(name, gemm, m, n, k, alpha, a, 1, m, b, n, 1, beta, c, n, 1);                             \
  by(name, gemv, m, n, alpha, c, n, 1, b, 1, beta, y, 1);                                      \
  by(name, axpy, m, alpha, y + m - 1, -1, c, n);                                               \
  const type dot = by(name, dot, m, c, n, y, 1), dotc = by(name, dotc, m, c, n, y, 1);         \
  type *dots = (type *)s->dots + 2 * (index)

#define PRODUCT(name, type, m, n, k, alpha, beta, b_column, c_column)                              \
  name##_team_gemm_conj(team, s->conjugates, m, n, k, alpha, (const type *)s->a, s->strides[0][0], \
                        s->strides[0][1], (const type *)s->b, s->strides[1][0], b_column, beta,    \
                        (type *)s->c, s->strides[2][0], c_column)

#define KERNELS(name, type, alpha, beta)                                                         \
  WEFT_TEAM(name##_any_product, product, s, team) {                                              \
    if (s->m == 3 && s->n == 3 && s->k == 3 && s->strides[1][1] == 1 && s->strides[2][1] == 1) { \
      PRODUCT(name, type, 3, 3, 3, alpha, beta, 1, 1);                                           \
    } else {                                                                                     \
      PRODUCT(name, type, s->m, s->n, s->k, alpha, beta, s->strides[1][1], s->strides[2][1]);    \
    }                                                                                            \
  }                                                                                              \
  WEFT_FOR(name##_alone, steps, s, i) {                                                          \
    STEPS(ALONE, name, type, i, alpha, beta);                                                    \
    dots[0] = dot, dots[1] = dotc;                                                               \
  }                                                                                              \
  WEFT_TEAM(name##_together, steps, s, team) {                                                   \
    STEPS(WITH_TEAM, name, type, team.league_rank, alpha, beta);                                 \
    if (team.rank == team.size - 1) dots[0] = dot, dots[1] = dotc;                               \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

KERNELS(weft_f32, float, (float)s->alpha.re, (float)s->beta.re)
KERNELS(weft_f64, double, s->alpha.re, s->beta.re)
KERNELS(weft_cf32, weft_cf32, weft_cf32_from_cf64(s->alpha), weft_cf32_from_cf64(s->beta))
KERNELS(weft_cf64, weft_cf64, s->alpha, s->beta)
