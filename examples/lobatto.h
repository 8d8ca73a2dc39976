/* The Gauss-Lobatto-Legendre basis that the spectral-element examples share. */
#include <math.h>

enum { MOST_POINTS = 32 };

/* The Legendre polynomial of this degree at x, and in *below the one of a degree less. */
static inline double legendre(int degree, double x, double *below) {
  double value = x;
  *below = 1;
  for (int n = 2; n <= degree; n++) {
    const double next = ((2 * n - 1) * x * value - (n - 1) * *below) / n;
    *below = value;
    value = next;
  }
  return value;
}

/* The points on [-1, 1], by Newton's method, their weights in an integral, and the matrix that
 * differentiates on them. */
static inline void make_basis(int p, double *points, double *weights, double *d) {
  double at_point[MOST_POINTS], below;
  for (int i = 0; i < p; i++) {
    double x = -cos(acos(-1) * i / (p - 1));
    for (int step = 0; step < 20; step++) {
      at_point[i] = legendre(p - 1, x, &below);
      x -= (x * at_point[i] - below) / (p * at_point[i]);
    }
    points[i] = x;
    weights[i] = 2 / (p * (p - 1) * at_point[i] * at_point[i]);
  }
  for (int i = 0; i < p; i++) {
    d[i * p + i] = 0;
    for (int j = 0; j < p; j++) {
      if (j == i) continue;
      d[i * p + j] = at_point[i] / (at_point[j] * (points[i] - points[j]));
      d[i * p + i] -= d[i * p + j]; /* so that a constant has no slope */
    }
  }
}
