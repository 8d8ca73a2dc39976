/* Matrices in long double, and the kinds of them that solvers find hard. Nothing here uses the
   library. */
#ifndef WEFT_UNIT_TEST_BLAS_SOLVE_MATRICES_H
#define WEFT_UNIT_TEST_BLAS_SOLVE_MATRICES_H

#include <complex.h>

#include "support/steps.h"

typedef long double complex wide;

/* Row-major. Its memory lasts until forget_matrices(). */
typedef struct {
  int64_t rows, columns;
  wide *at;
} matrix;
#define AT(m, i, j) (m).at[(i) * (m).columns + (j)]

matrix zeros(int64_t rows, int64_t columns);
matrix identity(int64_t n);
matrix matrix_from(const number *values, int64_t rows, int64_t columns);
void forget_matrices(void);

matrix product(matrix a, matrix b);
matrix adjoint(matrix a);
matrix difference(matrix a, matrix b);
matrix moduli(matrix a);
long double norm(matrix a); /* Frobenius's */

/* The first columns of a random unitary matrix, which is real for a real type. */
matrix orthonormal(weft_dtype dtype, int64_t rows, int64_t columns);

/* Those before RANK_DEFICIENT have full rank, and those before WITH_NAN are finite. */
typedef enum {
  RANDOM,
  WELL_CONDITIONED, /* singular values from 1/4 to 1, as have the next four */
  TINY,
  SUBNORMAL,
  NEAR_OVERFLOW,
  CLUSTERED, /* only two distinct ones */
  ILL_CONDITIONED,
  GRADED,      /* the rows' sizes span 2^80, or 2^40 in single precision */
  WITH_SPECKS, /* large, with a few elements that are nearly nothing beside the rest */
  RANK_DEFICIENT,
  SPARSE_INTEGERS,
  BANDED,
  ZERO,
  WITH_NAN,
  WITH_INFINITY,
  KIND_COUNT
} kind;

typedef enum { GENERAL, HERMITIAN, DEFINITE } symmetry;

/* What the kind's matrices are multiplied by. */
long double scale_of(kind k, weft_dtype dtype);
long double epsilon_of(weft_dtype dtype);

/* The type holds its elements exactly. */
matrix make_matrix(kind k, symmetry s, weft_dtype dtype, int64_t rows, int64_t columns);

#endif
