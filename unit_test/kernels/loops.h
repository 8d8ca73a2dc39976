#include <weft/kernel.h>

typedef struct {
  int *visits;
  int64_t first[3], lengths[3];
} box;

WEFT_FN void visit(const box *a, int64_t i, int64_t j, int64_t k) {
  const int64_t row = (i - a->first[0]) * a->lengths[1] + j - a->first[1];
  a->visits[row * a->lengths[2] + k - a->first[2]]++;
}

WEFT_FOR(visit_line, box, a, k) { visit(a, 0, 0, k); }
WEFT_FOR_2D(visit_plane, box, a, j, k) { visit(a, 0, j, k); }
WEFT_FOR_3D(visit_box, box, a, i, j, k) { visit(a, i, j, k); }

typedef struct {
  weft_view from, to;
} two_views;

WEFT_FOR_3D(rotate_axes, two_views, a, i, j, k, WEFT_VIEW(from, WEFT_F64, 3),
            WEFT_VIEW(to, WEFT_F64, 3)) {
  WEFT_AT(double, a->to, k, i, j) = WEFT_AT(const double, a->from, i, j, k);
}

typedef struct {
  const double *x;
  double *out;
} formula;

/* Each of these has other bits if a compiler fuses, flushes or approximates. */
WEFT_FN double evaluate(double x, double y, int which) {
  const float narrow = (float)x;
  if (which == 0) return x * y + x;
  if (which == 1) return fma(x, y, x);
  if (which == 2) return x / y + sqrt(fabs(x));
  if (which == 3) return narrow / (float)y + sqrtf(fabsf(narrow));
  return narrow * 1e-40F;
}

WEFT_FOR_2D(evaluate_all, formula, a, which, i) {
  a->out[i * 5 + which] = evaluate(a->x[i], a->x[i + 1], (int)which);
}
