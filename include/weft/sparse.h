/** @file
    Block-sparse products: each matrix of C is a sum of products, which indices choose.

    A *row* is one matrix of C with its list of blocks. Its arithmetic is exactly that of
    weft_gemm() on the row's matrices of A laid side by side, and its matrices of B stacked, in the
    order of the list. So the types, the precision policy and the error bounds are those of
    <weft/gemm.h>, with k the total along the row. A row with no blocks is C = beta C.

    What holds for every product here:
    - The views may have any strides, and may be conjugated. A matrix's sides are less than 2^30.
    - If beta is 0, C is not read. If alpha is 0, A and B are not read. A matrix that no index names
      is never read.
    - The bits of the result do not depend on the threads, the path or the layout. On a GPU the
      policy alone chooses the unit. Nothing uses atomics.
    - On CUDA a product is one launch that uploads nothing, so it can be captured in a graph.
    - Many threads may make calls at once, even with the same space and sparsity.
    - The errors are those of weft_gemm(), and after any of them the output is unchanged. An index
      past the end of its operand is WEFT_ERROR_ARGUMENT, and the message gives its position and its
      value. */
#ifndef WEFT_SPARSE_H
#define WEFT_SPARSE_H

#include <weft/gemm.h>

/** Which matrices each row multiplies. A sparsity holds no values, types or block sizes, so all of
    those may change from call to call. It never changes, and it keeps its space alive.

    A sparsity from a host space serves any host space, and one from a CUDA space serves any space
    on that GPU. Each index, the number of rows and the number of entries must be less than 2^31. */
typedef struct weft_sparsity weft_sparsity;

/** Row i has entries starts[i] to starts[i + 1] - 1, so `starts` has one more element than there
    are rows. Entry e multiplies matrix a_index[e] of A by matrix b_index[e] of B. For a BSR or CSR
    matrix, `starts` is the row pointers, `b_index` is the column indices, and `a_index` is
    weft_none(), which means 0, 1, 2, ...

    The views are vectors of i32 or i64, in any memory that the space can copy from. Indices count
    from 0, may be in any order, and may repeat. They are checked and copied, so the views may be
    freed when the call returns. On CUDA the call waits.

    Decreasing starts, a start past the end of the indices and a negative index are
    WEFT_ERROR_ARGUMENT, and the message gives the position and the value. On failure `*sparsity` is
    NULL. */
WEFT_API weft_status weft_sparsity_create(weft_space *space, weft_view starts, weft_view a_index,
                                          weft_view b_index, weft_sparsity **sparsity);

/** As weft_sparsity_create(), but the starts and indices count from `base`, which is 0 or 1. */
WEFT_API weft_status weft_sparsity_create_based(weft_space *space, int base, weft_view starts,
                                                weft_view a_index, weft_view b_index,
                                                weft_sparsity **sparsity);

/** The sparsity of a matrix with `row_count` rows of blocks, whose block e lies at (rows[e],
    columns[e]). The pairs count from `base`, which is 0 or 1. They may be in any order, and blocks
    at the same place add. Each row sums its blocks in the order in which they were given. Views and
    errors are as for weft_sparsity_create(). */
WEFT_API weft_status weft_sparsity_create_from_pairs(weft_space *space, int base, int64_t row_count,
                                                     weft_view rows, weft_view columns,
                                                     weft_sparsity **sparsity);

/** The sparsity of the transpose of a matrix that has `column_count` columns of blocks. It uses the
    original blocks where they lie: give a product weft_transpose(blocks), or for the conjugate
    transpose weft_conj(weft_transpose(blocks)). Each of its rows sums in the order of the original
    rows. On failure `*transposed` is NULL. */
WEFT_API weft_status weft_sparsity_create_transposed(weft_space *space,
                                                     const weft_sparsity *sparsity,
                                                     int64_t column_count,
                                                     weft_sparsity **transposed);

/** Waits for the work of the sparsity's own space, and releases the sparsity. Products that use it
    on any other queue, or in a graph, must have finished. NULL is ignored. */
WEFT_API void weft_sparsity_destroy(weft_sparsity *sparsity);

/** The size of a sparsity. */
typedef struct weft_sparsity_info {
  int64_t rows;         /**< the matrices of C */
  int64_t entries;      /**< the products, in all rows together */
  int64_t longest_row;  /**< the most entries in one row */
  int64_t a_count;      /**< the fewest matrices that A may have */
  int64_t b_count;      /**< the fewest matrices that B may have */
  int64_t bytes;        /**< that the indices take, in the space's memory */
  uint64_t reserved[4]; /**< for later versions */
} weft_sparsity_info;

/** Fills in `*info`. */
WEFT_API weft_status weft_sparsity_describe(const weft_sparsity *sparsity,
                                            weft_sparsity_info *info);

/** a, b and c are batches of rank 3, whose matrices are m x k, k x n and m x n. c has one matrix
    for each row. Apart from its rounding, the result is that of this loop:

        for (i = 0; i < rows; i++) {
          c[i] = beta * c[i];
          for (e = starts[i]; e < starts[i + 1]; e++)
            c[i] += alpha * a[a_index[e]] * b[b_index[e]];
        } */
WEFT_API weft_status weft_gemm_indexed(weft_space *space, const weft_sparsity *sparsity,
                                       weft_scalar alpha, weft_view a, weft_view b,
                                       weft_scalar beta, weft_view c);

/** y = alpha M x + beta y, where M is made of `blocks`, a batch of m x k matrices. x and y are both
    vectors, or both matrices with a column for each vector. y has m rows for each row of the
    sparsity, and x has k rows for each column of blocks.

    This is weft_gemm_indexed(), with x and y cut into matrices of k and of m rows. */
WEFT_API weft_status weft_spmv(weft_space *space, const weft_sparsity *sparsity, weft_scalar alpha,
                               weft_view blocks, weft_view x, weft_scalar beta, weft_view y);

/** c = alpha (a[0] b[0] + a[1] b[1] + ...) + beta c, where c is one matrix. a and b are batches of
    rank 3 with the same number of matrices, which is less than 2^31. This is weft_gemm_indexed()
    with one row, and needs no sparsity. */
WEFT_API weft_status weft_gemm_sum(weft_space *space, weft_scalar alpha, weft_view a, weft_view b,
                                   weft_scalar beta, weft_view c);

/** @{ Describes how the product would run with alpha = beta = 1, and runs nothing. On the host
    it generates the kernel, as a plan does. The views' `data` is ignored. The error bound is that
   of the longest row, and holds for every row. `path` is "indexed", "gathered" if the host must
   first copy each row's blocks, "scale" or "empty". */
WEFT_API weft_status weft_gemm_indexed_info(weft_space *space, const weft_sparsity *sparsity,
                                            weft_view a, weft_view b, weft_view c,
                                            weft_gemm_info *info);
WEFT_API weft_status weft_spmv_info(weft_space *space, const weft_sparsity *sparsity,
                                    weft_view blocks, weft_view x, weft_view y,
                                    weft_gemm_info *info);
/** @} */

/** out[i] = the block of row i whose b_index is i, or zeros if the row has no such block. out is a
    batch with a matrix for each row, and has a type that a product of these blocks may give to C.
    The precision policy does not apply.

    If a row has several such blocks, they are added in the row's order and in the type of GEMM's
    sums. Errors are as for the products. On CUDA the call is queued. */
WEFT_API weft_status weft_diagonal_blocks(weft_space *space, const weft_sparsity *sparsity,
                                          weft_view blocks, weft_view out);

/** Copies an item of x to each entry's place in `values`:

        for (each entry e) values[a_index[e]] = x[b_index[e]];

    x and `values` have one type, which may be any. Both are vectors, whose items are elements, or
   both are matrices, whose items are rows. No two entries may write the same item. So the call
   refuses a sparsity that was created with an a_index, and the transpose of such a sparsity. In a
   sparsity from pairs, a_index[e] is the pair's place in the list. Errors are as for the products.
   On CUDA the call is queued. */
WEFT_API weft_status weft_gather(weft_space *space, const weft_sparsity *sparsity, weft_view x,
                                 weft_view values);

/** The reverse of weft_gather(): adds each item of `values` to the item of y that it was gathered
   from. `transposed` is the result of weft_sparsity_create_transposed() on the sparsity that
   gathers. On every space, and for any number of threads, the bits are those of this loop over the
   sparsity that gathers:

        for (each entry e, row by row) y[b_index[e]] += values[a_index[e]];

    In terms of `transposed` itself, which may be any sparsity, y[i] adds values[a_index[e]] for
   each entry e of row i. The views are as for weft_gather(), but are f32, f64, cf32 or cf64. */
WEFT_API weft_status weft_scatter_add(weft_space *space, const weft_sparsity *transposed,
                                      weft_view values, weft_view y);

#endif
