/* A program that uses Weft and a system BLAS at once; scripts/installed.sh links it both ways. */
#include <cblas.h>
#include <weft/cblas.h>
#include <weft/weft.h>

int main(void) {
  const double x[2] = {3, 4};
  double standard = 0, native = 0;
  cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, 1, 1, 2, 1, x, 2, x, 2, 0, &standard, 1);

  weft_space *space = NULL;
  weft_space_create(NULL, &space);
  const weft_view row = weft_matrix(x, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 1, 2);
  weft_gemm(space, weft_real(1), row, weft_transpose(row), weft_real(0),
            weft_matrix(&native, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, 1, 1));
  weft_space_destroy(space);
  return !(standard == 25 && native == 25 &&
           cblas_dsdot(2, (float[]){3, 4}, 1, (float[]){3, 4}, 1) == 25);
}
