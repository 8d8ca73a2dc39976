/* The same work as a person would write it for this one machine. */
#include <math.h>

#include "perf_test/suites/kernel_operands.h"

#ifdef __AVX512F__
enum { LANES = 8 };
#elif defined(__AVX__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
enum { ACCUMULATORS = 8, ROW = LANES * ACCUMULATORS };

/* The compilers' portable spelling of the vector intrinsics. */
typedef double vector __attribute__((vector_size(LANES * sizeof(double)), aligned(sizeof(double))));

static void axpy(double alpha, const double *restrict x, double *restrict y, int64_t count) {
  for (int64_t i = 0; i < count; i++) y[i] += alpha * x[i];
}

weft_status by_hand_axpy(weft_space *space, const kernel_operands *a) {
  (void)space;
  axpy(a->alpha, a->x, a->y, a->count);
  return WEFT_OK;
}

static void stencil(const double *restrict x, double *restrict y, int64_t rows, int64_t width) {
  for (int64_t i = 1; i < rows - 1; i++) {
    for (int64_t at = i * width + 1; at < (i + 1) * width - 1; at++) {
      y[at] = 4 * x[at] - x[at - 1] - x[at + 1] - x[at - width] - x[at + width];
    }
  }
}

weft_status by_hand_stencil(weft_space *space, const kernel_operands *a) {
  (void)space;
  stencil(a->x, a->y, a->count / a->width, a->width);
  return WEFT_OK;
}

static inline double dot(const double *x, const double *y, int64_t count) {
  vector sums[ACCUMULATORS] = {{0}};
  int64_t i = 0;
  for (; i + ROW <= count; i += ROW) {
    for (int s = 0; s < ACCUMULATORS; s++)
      sums[s] += ((const vector *)(x + i))[s] * ((const vector *)(y + i))[s];
  }
  const vector all =
      ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
  double sum = 0;
  for (int l = 0; l < LANES; l++) sum += all[l];
  for (; i < count; i++) sum += x[i] * y[i];
  return sum;
}

weft_status by_hand_dot(weft_space *space, const kernel_operands *a) {
  const int threads = weft_space_num_threads(space);
  double sum = 0;
  if (threads == 1) {
    sum = dot(a->x, a->y, a->count);
  } else {
#pragma omp parallel for num_threads(threads) reduction(+ : sum)
    for (int t = 0; t < threads; t++) {
      const int64_t first = a->count * t / threads;
      sum += dot(a->x + first, a->y + first, a->count * (t + 1) / threads - first);
    }
  }
  *a->out = sum;
  return WEFT_OK;
}

weft_status by_hand_row_dots(weft_space *space, const kernel_operands *a) {
  (void)space;
  for (int64_t row = 0; row < a->count / a->width; row++)
    a->out[row] = dot(a->x + row * a->width, a->y, a->width);
  return WEFT_OK;
}

/* Unlike Weft's, it may lose a NaN. */
weft_status by_hand_largest(weft_space *space, const kernel_operands *a) {
  (void)space;
  double most = -INFINITY;
#pragma omp simd reduction(max : most)
  for (int64_t i = 0; i < a->count; i++) most = a->x[i] > most ? a->x[i] : most;
  *a->out = most;
  return WEFT_OK;
}

weft_status by_hand_running_sum(weft_space *space, const kernel_operands *a) {
  (void)space;
  double sum = 0;
  for (int64_t i = 0; i < a->count; i++) a->y[i] = sum += a->x[i];
  return WEFT_OK;
}

/* An empty OpenMP region, where there are threads. */
weft_status by_hand_nothing(weft_space *space, const kernel_operands *a) {
  (void)a;
  const int threads = weft_space_num_threads(space);
  if (threads > 1) {
#pragma omp parallel num_threads(threads)
    __asm__ volatile("");
  }
  return WEFT_OK;
}

weft_status by_hand_warp_sum(weft_space *space, const kernel_operands *a) {
  (void)space;
  for (int64_t i = 0; i < a->count; i++) a->out[i / 32] = (i % 32 ? a->out[i / 32] : 0) + a->x[i];
  return WEFT_OK;
}
