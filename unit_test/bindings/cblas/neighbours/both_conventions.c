/* One program whose parts were compiled for different conventions. */
#include <complex.h>
#include <stdio.h>

typedef double complex by_value(const int *n, const double *x, const int *incx, const double *y,
                                const int *incy);
typedef void result_first(double *result, const int *n, const double *x, const int *incx,
                          const double *y, const int *incy);
void zdotc_(void);

int main(void) {
  void (*volatile zdotc)(void) = zdotc_;
  const int one = 1, two = 2;
  const double x[] = {1, 2, 3, 4};
  double stored[2] = {0, 0};
  ((result_first *)zdotc)(stored, &two, x, &one, x, &one);
  printf("%g %g\n", stored[0], creal(((by_value *)zdotc)(&two, x, &one, x, &one)));
  return 0;
}
