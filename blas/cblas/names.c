/* The exported names, for each of the four types. */
#include "blas/cblas/face.h"

#define NAME(suffix) cblas_sgemm##suffix
#define FORTRAN_NAME sgemm_
#define FORTRAN_TEXT "SGEMM "
#define DTYPE WEFT_F32
#define ELEMENT float
#define SCALAR float
#define ADDRESS(x) (&(x))
#include "blas/cblas/gemm_names.inc"

#define NAME(suffix) cblas_dgemm##suffix
#define FORTRAN_NAME dgemm_
#define FORTRAN_TEXT "DGEMM "
#define DTYPE WEFT_F64
#define ELEMENT double
#define SCALAR double
#define ADDRESS(x) (&(x))
#include "blas/cblas/gemm_names.inc"

#define NAME(suffix) cblas_cgemm##suffix
#define FORTRAN_NAME cgemm_
#define FORTRAN_TEXT "CGEMM "
#define DTYPE WEFT_CF32
#define ELEMENT void
#define SCALAR const void *
#define ADDRESS(x) (x)
#include "blas/cblas/gemm_names.inc"

#define NAME(suffix) cblas_zgemm##suffix
#define FORTRAN_NAME zgemm_
#define FORTRAN_TEXT "ZGEMM "
#define DTYPE WEFT_CF64
#define ELEMENT void
#define SCALAR const void *
#define ADDRESS(x) (x)
#include "blas/cblas/gemm_names.inc"
