/** @file
    The solvers of <weft/solvers.h>, for one matrix inside a kernel or in plain host code. They are
    compiled from the same source, and give the same bits. <weft/kernel.h> does not include this
    file.

    For T in f32, f64, cf32 and cf64, each of these runs on one member, and returns `info`:

        weft_T_lu(n, a, a_row, a_column, pivots)
        weft_T_lu_solve(system, n, columns, lu, lu_row, lu_column, pivots, b, b_row, b_column)
        weft_T_solve(n, a, a_row, a_column, b, b_row)
        weft_T_inverse(n, a, a_row, a_column, out, out_row, out_column, wholes)
        weft_T_cholesky(triangle, n, a, a_row, a_column)
        weft_T_cholesky_solve(triangle, n, columns, factor, f_row, f_column, b, b_row, b_column)
        weft_T_eigh(triangle, n, a, a_row, a_column, values, wants_vectors, work)

    Strides count elements, as in <weft/kernel/blas.h>. `pivots` is n of int32_t, and `values` is n
    reals. `wholes` is room for 2 n of int32_t, and `work` for 4 n of T. solve takes one right-hand
    side. Solutions replace b, and eigenvectors replace a. solve, inverse and eigh overwrite all of
    a. Nothing is checked, and operands must not overlap.

    Unlike the library's calls, these follow the caller's floating-point modes, and may raise any
    exception. Constant sizes and strides make much quicker code. */
#ifndef WEFT_KERNEL_SOLVERS_H
#define WEFT_KERNEL_SOLVERS_H

#include <weft/kernel/base.h>
#include <weft/solvers.h>

/** @cond */
/* clang-format off */
#include <weft/kernel/detail/strict_begin.h>
#include <weft/kernel/detail/solvers/names_begin.h>
#include <weft/kernel/detail/solvers/lanes.h>
#include <weft/kernel/detail/solvers/one_lane.h>
/* clang-format on */

#define PIVOT int32_t
#define SIZE int64_t
#define STEP int64_t
#define ROUTINE WEFT_FN
#define RARE WEFT_FN
#define ALONG(m) (m).along
#define MEMBER 0
#define MEMBERS 1
#define SYNC() (void)0
#define TILE_ROWS 1
#define TILE_PIECES 1
#define BLOCK 64
#define SWEPT_ROWS 8

#define WEFT_SOLVERS_USE weft_in_kernel
#define TEMPLATE "weft/kernel/detail/solvers/calls.inc"
/* clang-format off */
#include <weft/kernel/detail/solvers/four_types.inc>
#include <weft/kernel/detail/solvers/names_end.h>
#include <weft/kernel/detail/strict_end.h>
/* clang-format on */
/** @endcond */

#endif
