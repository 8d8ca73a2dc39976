/* A caller of other_blas.c, as a program or as a plug-in. */
#include <stdio.h>

void cblas_dsyrk(int lda);
void zdotc_(double *result, const int *n, const double *x, const int *incx, const double *y,
            const int *incy);
void cdotu_(float *result, const int *n, const float *x, const int *incx, const float *y,
            const int *incy);
__attribute__((weak)) void cblas_dger(int layout, int m, int n, double alpha, const double *x,
                                      int incx, const double *y, int incy, double *a, int lda);

int main(void) {
  const int one = 1, two = 2;
  const double x[] = {1, 2, 3, 4};
  const float y[] = {1, 2, 3, 4};
  double wide[2] = {0, 0};
  float narrow[2] = {0, 0};
  zdotc_(wide, &two, x, &one, x, &one);
  cdotu_(narrow, &two, y, &one, y, &one);
  printf("%g %g %g %g\n", wide[0], wide[1], narrow[0], narrow[1]);
  cblas_dsyrk(0);
  if (cblas_dger) cblas_dger(102, -1, 1, 1, x, 1, x, 1, wide, 1);
  return 0;
}
