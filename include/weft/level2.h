/** @file
    BLAS level 2, and triangular solves. docs/blas.md has the arithmetic and its order.

    A matrix is the last two dimensions of its view, and a vector is the last dimension. Any earlier
    dimensions are the batch. To transpose or conjugate an operand, apply weft_transpose() or
    weft_conj() to its view.

    The rules and errors that <weft/level1.h> gives for every call hold here too, with two
    differences: a solve takes no 16-bit type, and an output may never be the same view as an input.
    The precision policy does not affect these calls.

    A solve overwrites the right-hand sides with the solution. It does not read A's other triangle,
    or a unit diagonal, but the output must not overlap any part of A's view. As in the BLAS, a zero
    on the diagonal is not an error, and gives infinities or NaN. */
#ifndef WEFT_LEVEL2_H
#define WEFT_LEVEL2_H

#include <weft/api.h>
#include <weft/scalar.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

/** y = alpha A x + beta y, where A is m x n. A term whose scalar is 0 is left out, even where its
    operands are NaN. If A and x have a 16-bit type, y may also be f32. */
WEFT_API weft_status weft_gemv(weft_space *space, weft_scalar alpha, weft_view a, weft_view x,
                               weft_scalar beta, weft_view y);

/** A[i][j] += alpha x[i] y[j]. If alpha is 0, A is unchanged. For the BLAS's gerc, pass
    weft_conj(y). */
WEFT_API weft_status weft_ger(weft_space *space, weft_scalar alpha, weft_view x, weft_view y,
                              weft_view a);

/** The triangle of A that a solve reads. This refers to the view as it is passed, so the transpose
    of a lower triangle is WEFT_UPPER. The values are those of CBLAS. */
typedef enum weft_triangle { WEFT_UPPER = 121, WEFT_LOWER = 122 } weft_triangle;

/** Whether a solve reads A's diagonal, or takes it to be all ones. The values are those of
    CBLAS. */
typedef enum weft_diagonal { WEFT_NON_UNIT = 131, WEFT_UNIT = 132 } weft_diagonal;

/** The side of B on which the inverse of A stands. The values are those of CBLAS. */
typedef enum weft_side { WEFT_LEFT = 141, WEFT_RIGHT = 142 } weft_side;

/** Solves a triangular system: x = A^-1 x. */
WEFT_API weft_status weft_trsv(weft_space *space, weft_triangle triangle, weft_diagonal diagonal,
                               weft_view a, weft_view x);

/** Solves triangular systems: B = alpha A^-1 B for WEFT_LEFT, or B = alpha B A^-1 for WEFT_RIGHT.
    If alpha is 0, B is set to 0. */
WEFT_API weft_status weft_trsm(weft_space *space, weft_side side, weft_triangle triangle,
                               weft_diagonal diagonal, weft_scalar alpha, weft_view a, weft_view b);

#endif
