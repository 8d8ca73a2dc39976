/* A program of the system's BLAS. It prints (1 + 2^-12) times 1, which tf32 cannot hold, and then a
   product with a subnormal alpha. */
#include <stdio.h>
#include <weft/cblas.h>

int main(void) {
  const float a = 0x1.001p0F, b = 1, large = 0x1p100F;
  float c = 0;
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, &a, 1, &b, 1, 0, &c, 1);
  printf("%a ", c);
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 0x1p-140F, &large, 1, &b, 1, 0,
              &c, 1);
  printf("%a\n", c);
  return 0;
}
