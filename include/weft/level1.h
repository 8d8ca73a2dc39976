/** @file
    BLAS level 1, and reductions. docs/blas.md has the arithmetic and its order.

    The last dimension of a view is the vector, and any earlier dimensions are the batch. What holds
    for every call here:
    - The views may have any strides, and any view may be conjugated. All the vectors of a call have
      the same length. The inputs' batch dimensions are broadcast to the output's, as in NumPy.
    - All the vectors have the same type: f32, f64, cf32, cf64, f16 or bf16. The 16-bit types are
      computed as f32. A call that takes integers too says so.
    - A scalar may have a value for each vector of the batch: see weft_scalar_each().
    - The bits of a result do not depend on the space, the threads, the layout or the batch.
    - On the host, a call raises the invalid, divide-by-zero and overflow exceptions that its
      documented arithmetic raises, and no spurious ones.
    - Many threads may make calls at once. On CUDA the calls are queued.

    After any of these errors, the output is unchanged:
    - WEFT_ERROR_ARGUMENT: shapes or types that do not match, or an output that overlaps itself or
      an input. Some calls allow x to be exactly y, and say so.
    - WEFT_ERROR_UNSUPPORTED: a type that the call does not take.
    - WEFT_ERROR_MEMORY: workspace could not be allocated.

    A call with an `out` argument gives one result for each vector:
    - `out` has the batch's dimensions. For a single vector, `out` has rank 0 or is a vector of one
      element.
    - `out` has the inputs' type, unless the call says otherwise. For 16-bit inputs it may also be
      f32.
    - On CUDA `out` may also be in host memory, and the call then waits. */
#ifndef WEFT_LEVEL1_H
#define WEFT_LEVEL1_H

#include <weft/api.h>
#include <weft/scalar.h>
#include <weft/space.h>
#include <weft/status.h>
#include <weft/view.h>

/** Sets every element of x to alpha. x may hold integers; alpha must then be a whole number, and
    cannot be read from a view. */
WEFT_API weft_status weft_fill(weft_space *space, weft_scalar alpha, weft_view x);

/** y = x. The source comes first, as in the BLAS, whereas weft_deep_copy(), which also converts
    types, has the destination first. The vectors may hold integers, and x may be exactly y. */
WEFT_API weft_status weft_copy(weft_space *space, weft_view x, weft_view y);

/** Exchanges the elements of x and y, which must have the same extents. The vectors may hold
    integers, and x may be exactly y. */
WEFT_API weft_status weft_swap(weft_space *space, weft_view x, weft_view y);

/** x = alpha x. An alpha of 0 still multiplies, so a NaN in x stays a NaN. To clear x, use
    weft_fill(). */
WEFT_API weft_status weft_scal(weft_space *space, weft_scalar alpha, weft_view x);

/** y = alpha x + y. If alpha is 0, the term alpha x is left out, even where x is NaN. x may be
    exactly y. */
WEFT_API weft_status weft_axpy(weft_space *space, weft_scalar alpha, weft_view x, weft_view y);

/** y = alpha x + beta y. A term whose scalar is 0 is left out, even where its vector is NaN. x may
    be exactly y. */
WEFT_API weft_status weft_axpby(weft_space *space, weft_scalar alpha, weft_view x, weft_scalar beta,
                                weft_view y);

/** A plane rotation: (x, y) = (c x + s y, c y - conj(s) x). c must be real. x and y must have the
    same extents, and must not overlap. */
WEFT_API weft_status weft_rot(weft_space *space, weft_view x, weft_view y, weft_scalar c,
                              weft_scalar s);

/** The sum of x[i] y[i]. */
WEFT_API weft_status weft_dot(weft_space *space, weft_view x, weft_view y, weft_view out);

/** The sum of conj(x[i]) y[i]. */
WEFT_API weft_status weft_dotc(weft_space *space, weft_view x, weft_view y, weft_view out);

/** The Euclidean norm. The result overflows or underflows only if the true norm does. `out` is
    real. */
WEFT_API weft_status weft_nrm2(weft_space *space, weft_view x, weft_view out);

/** The sum of |re| + |im| over the elements. `out` is real. */
WEFT_API weft_status weft_asum(weft_space *space, weft_view x, weft_view out);

/** The index, from 0, of the element with the largest |re| + |im|. Of equal elements the first is
    chosen. If there is a NaN, the result is the index of the first NaN. An empty vector gives -1.
    `out` is i64. */
WEFT_API weft_status weft_iamax(weft_space *space, weft_view x, weft_view out);

/** The operations of weft_reduce(). */
typedef enum weft_reduce_op {
  /** @{ An integer sum or product wraps at the width of `out`. For integers, `out` may have x's
      type or a 64-bit type: i64 if x is signed, and u64 if x is unsigned. */
  WEFT_SUM = 301,
  WEFT_PRODUCT = 302,
  /** @} */
  /** @{ The least or greatest element, of real numbers or integers. Any NaN makes the result NaN,
      and -0 is less than +0. An empty vector gives an infinity, or the integer type's limit. */
  WEFT_MIN = 303,
  WEFT_MAX = 304,
  /** @} */
  /** @{ The index of the least or greatest element, by the rules of weft_iamax() for ties, NaN,
      empty vectors and `out`. Here -0 and +0 are equal. */
  WEFT_ARGMIN = 305,
  WEFT_ARGMAX = 306
  /** @} */
} weft_reduce_op;

/** Reduces each vector of x to one element of `out`. x may hold integers. */
WEFT_API weft_status weft_reduce(weft_space *space, weft_reduce_op op, weft_view x, weft_view out);

#endif
