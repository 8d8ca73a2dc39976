/* The work of small_kernels.c in plain C, with every size a constant. */
#include "perf_test/suites/kernel_operands.h"

#define INLINE static inline __attribute__((always_inline))
#define IF_WIDTH(n, function) \
  if (a->width == (n)) function(a, n)

INLINE void apply_stiffness(const double *restrict d, const double *restrict dt,
                            const double *restrict g, const double *restrict u, double *restrict w,
                            const int64_t p) {
  const int64_t size = p * p * p;
  double r[512], s[512], t[512];
  for (int64_t z = 0; z < p; z++) {
    for (int64_t y = 0; y < p; y++) {
      for (int64_t x = 0; x < p; x++) {
        const int64_t at = (z * p + y) * p + x;
        double ux = 0, uy = 0, uz = 0;
        for (int64_t l = 0; l < p; l++) {
          ux += dt[l * p + x] * u[(z * p + y) * p + l];
          uy += d[y * p + l] * u[(z * p + l) * p + x];
          uz += d[z * p + l] * u[(l * p + y) * p + x];
        }
        r[at] = g[at] * ux + g[size + at] * uy + g[2 * size + at] * uz;
        s[at] = g[size + at] * ux + g[3 * size + at] * uy + g[4 * size + at] * uz;
        t[at] = g[2 * size + at] * ux + g[4 * size + at] * uy + g[5 * size + at] * uz;
      }
    }
  }
  for (int64_t z = 0; z < p; z++) {
    for (int64_t y = 0; y < p; y++) {
      for (int64_t x = 0; x < p; x++) {
        double wx = 0, wy = 0, wz = 0;
        for (int64_t l = 0; l < p; l++) {
          wx += d[l * p + x] * r[(z * p + y) * p + l];
          wy += dt[y * p + l] * s[(z * p + l) * p + x];
          wz += dt[z * p + l] * t[(l * p + y) * p + x];
        }
        w[(z * p + y) * p + x] = wx + wy + wz;
      }
    }
  }
}

INLINE void stiffness(const kernel_operands *a, const int64_t p) {
  const int64_t size = p * p * p, count = element_count(a);
  const double *factors = a->x + ELEMENTS_START, *u = factors + 6 * count * size;
  double dt[64];
  for (int64_t i = 0; i < p * p; i++) dt[i] = a->x[i % p * p + i / p];
  for (int64_t e = 0; e < count; e++)
    apply_stiffness(a->x, dt, factors + 6 * e * size, u + e * size, a->y + e * size, p);
}

weft_status by_hand_stiffness(weft_space *space, const kernel_operands *a) {
  (void)space;
  IF_WIDTH(5, stiffness);
  IF_WIDTH(6, stiffness);
  IF_WIDTH(7, stiffness);
  IF_WIDTH(8, stiffness);
  return WEFT_OK;
}

INLINE void multiply(const double *restrict left, const double *restrict right,
                     double *restrict out, const int64_t n) {
  for (int64_t r = 0; r < n; r++) {
    for (int64_t c = 0; c < n; c++) {
      double sum = 0;
      for (int64_t l = 0; l < n; l++) sum += left[r * n + l] * right[l * n + c];
      out[r * n + c] = sum;
    }
  }
}

INLINE void products(const kernel_operands *a, const int64_t n) {
  for (int64_t i = 0; i < a->count / (2 * n * n); i++)
    multiply(a->x + 2 * i * n * n, a->x + (2 * i + 1) * n * n, a->y + i * n * n, n);
}

weft_status by_hand_products(weft_space *space, const kernel_operands *a) {
  (void)space;
  IF_WIDTH(5, products);
  IF_WIDTH(8, products);
  IF_WIDTH(11, products);
  IF_WIDTH(16, products);
  return WEFT_OK;
}

/* A complex 3 x 3 matrix times one of 3 x `columns`. */
INLINE void multiply_link(const double *restrict left, const double *restrict right,
                          double *restrict out, const int64_t columns) {
  for (int64_t r = 0; r < 3; r++) {
    for (int64_t c = 0; c < columns; c++) {
      double re = 0, im = 0;
      for (int64_t l = 0; l < 3; l++) {
        const double *x = left + 2 * (3 * r + l), *y = right + 2 * (columns * l + c);
        re += x[0] * y[0] - x[1] * y[1];
        im += x[0] * y[1] + x[1] * y[0];
      }
      out[2 * (columns * r + c)] = re, out[2 * (columns * r + c) + 1] = im;
    }
  }
}

weft_status by_hand_links(weft_space *space, const kernel_operands *a) {
  (void)space;
  for (int64_t i = 0; i < a->count / 36; i++)
    multiply_link(a->x + 36 * i, a->x + 36 * i + 18, a->y + 18 * i, 3);
  return WEFT_OK;
}

weft_status by_hand_link_vectors(weft_space *space, const kernel_operands *a) {
  (void)space;
  const int64_t count = a->count / 24;
  for (int64_t i = 0; i < count; i++)
    multiply_link(a->x + 18 * i, a->x + 18 * count + 6 * i, a->y + 6 * i, 1);
  return WEFT_OK;
}

INLINE void interleaved_dots(const kernel_operands *a, const int64_t width) {
  double sums[8] = {0};
  for (int64_t i = 0; i < a->count; i += width) {
    for (int64_t v = 0; v < width; v++) sums[v] += a->x[i + v] * a->y[i + v];
  }
  for (int64_t v = 0; v < width; v++) a->out[v] = sums[v];
}

weft_status by_hand_interleaved_dots(weft_space *space, const kernel_operands *a) {
  (void)space;
  IF_WIDTH(4, interleaved_dots);
  IF_WIDTH(8, interleaved_dots);
  return WEFT_OK;
}

INLINE void add_multiples(const double *restrict x, double *restrict y, int64_t count,
                          const int64_t width) {
  for (int64_t i = 0; i < count; i += width) {
    for (int64_t v = 0; v < width; v++) y[i + v] += interleaved_alphas[v] * x[i + v];
  }
}

weft_status by_hand_interleaved_axpys(weft_space *space, const kernel_operands *a) {
  (void)space;
  if (a->width == 4) add_multiples(a->x, a->y, a->count, 4);
  if (a->width == 8) add_multiples(a->x, a->y, a->count, 8);
  return WEFT_OK;
}
