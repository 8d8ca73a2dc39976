/** @file
    Factorisations, solves, eigenvalues and singular values of batches of small matrices.
    docs/solvers.md has the methods and their errors.

    The last two dimensions of a view are the matrix, and any earlier dimensions are the batch. What
    holds for every call here:
    - The matrices of a call have one type: f32, f64, cf32 or cf64. Results that are always real
      have the type of its real part. `pivots`, `info` and `rank` are i32.
    - The views may have any strides, and may be conjugated. All the outputs have the same batch,
      and the inputs' batches are broadcast to it. For a single matrix, an output with one number
      for each matrix has rank 0, or is a vector of one element.
    - An output that is not wanted may be weft_none(), except for x, `out`, `factor` and `pivots`.
    - An output may be exactly one of the inputs, which it then replaces.
    - `b` and `x` hold a right-hand side and its solution in each column. They hold single vectors
      if x has one dimension fewer than a batch of matrices would.
    - The bits of a result do not depend on the space, the instruction set, the threads, the layout,
      the batch, the precision policy or the caller's floating-point modes, apart from the payloads
      of NaNs. No floating-point exception is raised.
    - Many threads may make calls at once. On CUDA the calls are queued.

    **A bad matrix** is one that the call cannot finish, such as a singular one or one that holds a
    NaN. Its `info` is not 0 and its results are NaN, and the other matrices are computed as usual.
    If `info` is given, the call returns WEFT_OK. If `info` is weft_none(), the call returns
    WEFT_ERROR_NUMERICAL, with a message that gives the first bad matrix's place in the batch. On
    CUDA, that status comes instead from the next call that waits.

    After any of these errors, the outputs are unchanged:
    - WEFT_ERROR_ARGUMENT: shapes or types that do not match, or an output that overlaps itself or
      another operand.
    - WEFT_ERROR_UNSUPPORTED: another type; or one problem that needs 2^31 or more reals of
      workspace.
    - WEFT_ERROR_MEMORY: workspace could not be allocated. */
#ifndef WEFT_SOLVERS_H
#define WEFT_SOLVERS_H

#include <weft/level2.h>

/** Factors a square matrix in place, with partial pivoting: P A = L U. L has a diagonal of ones,
    which is not stored. `pivots` is a vector for each matrix: row k was exchanged with row
    pivots[k], counting from 0, for ascending k.

    `info` is the first column, counting from 1, whose pivot is zero or not finite. The factors of a
    singular matrix are still completed, and are not made NaN. */
WEFT_API weft_status weft_lu(weft_space *space, weft_view a, weft_view pivots, weft_view info);

/** Which system is solved with the factors of A. The values are those of CBLAS. */
typedef enum weft_system {
  WEFT_PLAIN = 111,     /**< A x = b */
  WEFT_TRANSPOSED = 112 /**< A^T x = b; for A^H x = b, also apply weft_conj() to the factors */
} weft_system;

/** Solves with the results of weft_lu(). `info` is as there, and looks only at U's diagonal. It
    also gives the place, counting from 1, of some element of `pivots` that weft_lu() could not have
    written. */
WEFT_API weft_status weft_lu_solve(weft_space *space, weft_system system, weft_view lu,
                                   weft_view pivots, weft_view b, weft_view x, weft_view info);

/** x = A^-1 b, in one pass over memory. `info` is as for weft_lu(). */
WEFT_API weft_status weft_solve(weft_space *space, weft_view a, weft_view b, weft_view x,
                                weft_view info);

/** out = A^-1, in one pass over memory. `info` is as for weft_lu(). */
WEFT_API weft_status weft_inverse(weft_space *space, weft_view a, weft_view out, weft_view info);

/** The determinant, and the same as sign * exp(logarithm), which cannot overflow. `sign` has A's
    type and a modulus of 1, and `logarithm` is real. A singular matrix is not bad: it has 0, 0 and
    minus infinity. `info` is the first column, counting from 1, whose pivot is not finite. */
WEFT_API weft_status weft_determinant(weft_space *space, weft_view a, weft_view determinant,
                                      weft_view sign, weft_view logarithm, weft_view info);

/** Factors a Hermitian positive definite matrix in place: A = L L^H for WEFT_LOWER, or A = U^H U
   for WEFT_UPPER. The other triangle is neither read nor written, and the diagonal's imaginary
   parts are ignored. `info` is the order of the first leading submatrix that is not positive
   definite, or not finite. */
WEFT_API weft_status weft_cholesky(weft_space *space, weft_triangle triangle, weft_view a,
                                   weft_view info);

/** As weft_cholesky(), whose name its messages have, but keeps A and writes the whole of `factor`,
    with zeros in the other triangle. */
WEFT_API weft_status weft_cholesky_factor(weft_space *space, weft_triangle triangle, weft_view a,
                                          weft_view factor, weft_view info);

/** x = A^-1 b, given the result of weft_cholesky() with the same triangle. `info` is the first
   place on the diagonal, counting from 1, that is zero or not finite. */
WEFT_API weft_status weft_cholesky_solve(weft_space *space, weft_triangle triangle,
                                         weft_view factor, weft_view b, weft_view x,
                                         weft_view info);

/** A = Q R, by Householder's reflectors. If A is m x n, Q is m x k and R is k x n. Their shapes
    choose k: the lesser of m and n for the thin form, or m for the complete one. Q has orthonormal
   columns. R has zeros below its diagonal, which is real and may be negative. `info` is 1 if A is
   not finite. */
WEFT_API weft_status weft_qr(weft_space *space, weft_view a, weft_view q, weft_view r,
                             weft_view info);

/** Of the x that minimise the norm of A x - b, finds the one with the least norm. A is m x n, of
    any shape and rank. `rank` counts the singular values that are above max(m, n) epsilon times the
    largest, and the others are taken as zero. `rank` stands in for `info`: it is -1 for a matrix
    that is bad as in weft_svd(). */
WEFT_API weft_status weft_least_squares(weft_space *space, weft_view a, weft_view b, weft_view x,
                                        weft_view rank);

/** As weft_least_squares(), whose name its messages have, but counts the singular values that are
    above `cutoff` times the largest. A negative cutoff stands for max(m, n) epsilon. */
WEFT_API weft_status weft_least_squares_truncated(weft_space *space, double cutoff, weft_view a,
                                                  weft_view b, weft_view x, weft_view rank);

/** The real eigenvalues of a Hermitian matrix in ascending order, and orthonormal eigenvectors as
    the columns of `vectors`. It reads one triangle, and ignores the diagonal's imaginary parts. The
    values are the same with or without the vectors. `info` is 1 if A is not finite, and 2 if the
    iteration reached its limit. */
WEFT_API weft_status weft_eigh(weft_space *space, weft_triangle triangle, weft_view a,
                               weft_view values, weft_view vectors, weft_view info);

/** The thin singular value decomposition, A = U diag(s) Vh. If A is m x n and k is the lesser of
    those, U is m x k with orthonormal columns, s is k real numbers in descending order, and Vh is
    k x n with orthonormal rows. `info` is as for weft_eigh(). */
WEFT_API weft_status weft_svd(weft_space *space, weft_view a, weft_view u, weft_view s,
                              weft_view vh, weft_view info);

/** Solves a tridiagonal system, with partial pivoting. The three bands are vectors of n elements,
    and equation i is

        lower[i] x[i - 1] + diagonal[i] x[i] + upper[i] x[i + 1] = b[i]

    So lower[0] and upper[n - 1] are not read. b and x are vectors if x has the rank of the bands,
    and otherwise matrices of n rows. `info` is as for weft_lu(). */
WEFT_API weft_status weft_tridiagonal_solve(weft_space *space, weft_view lower, weft_view diagonal,
                                            weft_view upper, weft_view b, weft_view x,
                                            weft_view info);

/** The same where each element of the bands is a k x k block, so their last three dimensions are
    n x k x k. b and x have n k rows. Pivots are also sought in the next row of blocks, so a
    singular block on the diagonal does no harm. */
WEFT_API weft_status weft_block_tridiagonal_solve(weft_space *space, weft_view lower,
                                                  weft_view diagonal, weft_view upper, weft_view b,
                                                  weft_view x, weft_view info);

#endif
