/* A BLAS with the conventions of Intel's: a complex dot's result is its first argument, and
   cblas_xerbla takes the name first. Its dots are wrong, to show whose were used. */
#include <stdio.h>

void cblas_xerbla(const char *routine, int position) {
  printf("other: %s %d\n", routine, position);
}

void cblas_dsyrk(int lda) {
  if (lda < 1) cblas_xerbla("cblas_dsyrk", 8);
}

void zdotc_(double *result, const int *n) { result[0] = *n, result[1] = 0; }
void cdotu_(float *result, const int *n) { result[0] = (float)*n, result[1] = 0; }
