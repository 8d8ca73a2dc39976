/* BLAS level 2, and triangular solves. docs/blas.md has the arithmetic and its order.

   The last two dimensions of a matrix's view are the matrix, the last one of a vector's is the
   vector, and those before are the batch. Use weft_transpose and weft_conj on the views. What
   <weft/level1.h> says of every call holds here too, but a solve takes no 16-bit type, and no
   output may be an input. The precision policy does not touch these calls. */
#ifndef WEFT_LEVEL2_H
#define WEFT_LEVEL2_H

#include <weft/api.h>
#include <weft/scalar.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

/* y = alpha A x + beta y, for an A of m x n. A term whose factor is 0 is left out, NaN or not. y
   may be f32 where A and x have 16 bits. */
WEFT_API weft_status weft_gemv(weft_space *space, weft_scalar alpha, weft_view a, weft_view x,
                               weft_scalar beta, weft_view y);

/* A[i][j] += alpha x[i] y[j], unless alpha is 0. For the BLAS's gerc, give weft_conj(y). */
WEFT_API weft_status weft_ger(weft_space *space, weft_scalar alpha, weft_view x, weft_view y,
                              weft_view a);

/* The values are those of CBLAS. The triangle is that of the view as it is given, so the transpose
   of a lower triangle is WEFT_UPPER. */
typedef enum weft_triangle { WEFT_UPPER = 121, WEFT_LOWER = 122 } weft_triangle;
typedef enum weft_diagonal { WEFT_NON_UNIT = 131, WEFT_UNIT = 132 } weft_diagonal;
typedef enum weft_side { WEFT_LEFT = 141, WEFT_RIGHT = 142 } weft_side;

/* Each overwrites the right-hand sides with the solution. A's other triangle is not read, nor is a
   unit diagonal, but all of A's view must be apart from the output. As in the BLAS, a zero on the
   diagonal is no error, and gives infinities or NaN. */

/* x = A^-1 x */
WEFT_API weft_status weft_trsv(weft_space *space, weft_triangle triangle, weft_diagonal diagonal,
                               weft_view a, weft_view x);

/* B = alpha A^-1 B on the left, or B = alpha B A^-1 on the right. If alpha is 0, so is B. */
WEFT_API weft_status weft_trsm(weft_space *space, weft_side side, weft_triangle triangle,
                               weft_diagonal diagonal, weft_scalar alpha, weft_view a, weft_view b);

#endif
