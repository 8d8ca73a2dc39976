/* The kernels on small dense blocks that weft-kernel-bench times, beside the example's own. */
#include "examples/spectral_poisson.h"
#include "perf_test/suites/kernel_operands.h"

/* The example's operator, written with the team's GEMM. */
WEFT_FN void stiffness_by_gemm(const elements *a, weft_team team, const int64_t p) {
  const int64_t plane = p * p, size = plane * p;
  const double *u = a->u + team.league_rank * size, *g = a->factors + team.league_rank * 6 * size;
  const double *d = a->d;
  double *w = a->w + team.league_rank * size, *r = weft_scratch(team, double, size);
  double *s = weft_scratch(team, double, size), *t = weft_scratch(team, double, size);
  weft_f64_team_gemm(team, plane, p, p, 1, u, p, 1, d, 1, p, 0, r, p, 1);
  for (int64_t z = 0; z < size; z += plane)
    weft_f64_team_gemm(team, p, p, p, 1, d, p, 1, u + z, p, 1, 0, s + z, p, 1);
  weft_f64_team_gemm(team, p, plane, p, 1, d, p, 1, u, plane, 1, 0, t, plane, 1);
  WEFT_TEAM_FOR(team, at, weft_upto(size)) {
    const double ux = r[at], uy = s[at], uz = t[at];
    r[at] = fma(g[at], ux, fma(g[size + at], uy, g[2 * size + at] * uz));
    s[at] = fma(g[size + at], ux, fma(g[3 * size + at], uy, g[4 * size + at] * uz));
    t[at] = fma(g[2 * size + at], ux, fma(g[4 * size + at], uy, g[5 * size + at] * uz));
  }
  weft_f64_team_gemm(team, plane, p, p, 1, r, p, 1, d, p, 1, 0, w, p, 1);
  for (int64_t z = 0; z < size; z += plane)
    weft_f64_team_gemm(team, p, p, p, 1, d, 1, p, s + z, p, 1, 1, w + z, p, 1);
  weft_f64_team_gemm(team, p, plane, p, 1, d, 1, p, t, plane, 1, 1, w, plane, 1);
}

typedef struct {
  elements of;
  int64_t p;
} any_order;

WEFT_TEAM(stiffness_of_any_order, any_order, a, team) { stiffness_by_gemm(&a->of, team, a->p); }

/* x holds pairs of n x n matrices, and y gets their products. */
#define PAIR(type, n)                                                                   \
  const type *left = (const type *)a->x + 2 * i * (n) * (n), *right = left + (n) * (n); \
  type *out = (type *)a->y + i * (n) * (n) /* NOLINT(bugprone-macro-parentheses) */

WEFT_FN void multiply_pair(const kernel_operands *a, int64_t i, int64_t n) {
  PAIR(double, n);
  weft_f64_gemm(n, n, n, 1, left, n, 1, right, n, 1, 0, out, n, 1);
}

WEFT_FOR(products, kernel_operands, a, i) { multiply_pair(a, i, a->width); }
WEFT_FOR(products_of_5, kernel_operands, a, i) { multiply_pair(a, i, 5); }
WEFT_FOR(products_of_8, kernel_operands, a, i) { multiply_pair(a, i, 8); }

WEFT_FOR(links_by_gemm, kernel_operands, a, i) {
  PAIR(weft_cf64, (int64_t)3);
  weft_cf64_gemm(3, 3, 3, weft_cf64_of(1, 0), left, 3, 1, right, 3, 1, weft_cf64_of(0, 0), out, 3,
                 1);
}

enum { BY_MUL, BY_MUL_PLAIN, BY_MUL_ADD };

WEFT_FN void multiply_link(const kernel_operands *a, int64_t i, const int way) {
  PAIR(weft_cf64, (int64_t)3);
  for (int r = 0; r < 3; r++) {
    for (int c = 0; c < 3; c++) {
      weft_cf64 sum = weft_cf64_of(0, 0);
      for (int l = 0; l < 3; l++) {
        const weft_cf64 x = left[3 * r + l], y = right[3 * l + c];
        sum = way == BY_MUL_ADD ? weft_cf64_mul_add(x, y, sum)
                                : weft_cf64_add(sum, way == BY_MUL ? weft_cf64_mul(x, y)
                                                                   : weft_cf64_mul_plain(x, y));
      }
      out[3 * r + c] = sum;
    }
  }
}
WEFT_FOR(links_by_mul, kernel_operands, a, i) { multiply_link(a, i, BY_MUL); }
WEFT_FOR(links_by_mul_plain, kernel_operands, a, i) { multiply_link(a, i, BY_MUL_PLAIN); }
WEFT_FOR(links_by_mul_add, kernel_operands, a, i) { multiply_link(a, i, BY_MUL_ADD); }
