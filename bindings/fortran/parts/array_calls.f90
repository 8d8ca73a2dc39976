! The calls on plain arrays. Each module in ../weft.f90 includes this file for one type of element,
! which is the implicit type. So an argument that is given no type here is an array of those.
  private
  public :: weft_gemm, weft_gemm_plan_create, weft_gemm_plan_run, weft_gemm_indexed, &
    weft_gemm_sum, weft_spmv, weft_diagonal_blocks, weft_gather, weft_scatter_add, &
    weft_gemv, weft_ger, weft_trsv, weft_trsm, &
    weft_fill, weft_copy, weft_swap, weft_scal, weft_axpy, weft_axpby, weft_rot, weft_dot, &
    weft_dotc, weft_nrm2, weft_asum, weft_reduce, weft_iamax, weft_argmin, weft_argmax, &
    weft_exact_sum_add, weft_unary, weft_binary, weft_ternary, weft_lu, weft_lu_solve, &
    weft_solve, weft_inverse, weft_determinant, weft_cholesky, weft_cholesky_factor, &
    weft_cholesky_solve, weft_qr, weft_least_squares, weft_least_squares_truncated, weft_eigh, &
    weft_svd, weft_tridiagonal_solve, weft_block_tridiagonal_solve

  interface weft_gemm; procedure gemm_of_arrays; end interface
  interface weft_gemm_plan_create; procedure gemm_plan_create_of_arrays; end interface
  interface weft_gemm_plan_run; procedure gemm_plan_run_of_arrays; end interface
  interface weft_gemm_indexed; procedure gemm_indexed_of_arrays; end interface
  interface weft_gemm_sum; procedure gemm_sum_of_arrays; end interface
  interface weft_spmv; procedure spmv_of_arrays; end interface
  interface weft_diagonal_blocks; procedure diagonal_blocks_of_arrays; end interface
  interface weft_gather; procedure gather_of_arrays; end interface
  interface weft_scatter_add; procedure scatter_add_of_arrays; end interface
  interface weft_gemv; procedure gemv_of_arrays; end interface
  interface weft_ger; procedure ger_of_arrays; end interface
  interface weft_trsv; procedure trsv_of_arrays; end interface
  interface weft_trsm; procedure trsm_of_arrays; end interface
  interface weft_fill; procedure fill_of_arrays; end interface
  interface weft_copy; procedure copy_of_arrays; end interface
  interface weft_swap; procedure swap_of_arrays; end interface
  interface weft_scal; procedure scal_of_arrays; end interface
  interface weft_axpy; procedure axpy_of_arrays; end interface
  interface weft_axpby; procedure axpby_of_arrays; end interface
  interface weft_rot; procedure rot_of_arrays; end interface
  interface weft_dot; procedure dot_of_arrays; end interface
  interface weft_dotc; procedure dotc_of_arrays; end interface
  interface weft_nrm2; procedure nrm2_of_arrays; end interface
  interface weft_asum; procedure asum_of_arrays; end interface
  interface weft_reduce; procedure reduce_of_arrays; end interface
  interface weft_iamax; procedure iamax_of_arrays; end interface
  interface weft_argmin; procedure argmin_of_arrays; end interface
  interface weft_argmax; procedure argmax_of_arrays; end interface
  interface weft_exact_sum_add; procedure exact_sum_add_of_arrays; end interface
  interface weft_unary; procedure unary_of_arrays; end interface
  interface weft_binary; procedure binary_of_arrays; end interface
  interface weft_ternary; procedure ternary_of_arrays; end interface
  interface weft_lu; procedure lu_of_arrays; end interface
  interface weft_lu_solve; procedure lu_solve_of_arrays; end interface
  interface weft_solve; procedure solve_of_arrays; end interface
  interface weft_inverse; procedure inverse_of_arrays; end interface
  interface weft_determinant; procedure determinant_of_arrays; end interface
  interface weft_cholesky; procedure cholesky_of_arrays; end interface
  interface weft_cholesky_factor; procedure cholesky_factor_of_arrays; end interface
  interface weft_cholesky_solve; procedure cholesky_solve_of_arrays; end interface
  interface weft_qr; procedure qr_of_arrays; end interface
  interface weft_least_squares; procedure least_squares_of_arrays; end interface
  interface weft_least_squares_truncated; procedure least_squares_truncated_of_arrays; end interface
  interface weft_eigh; procedure eigh_of_arrays; end interface
  interface weft_svd; procedure svd_of_arrays; end interface
  interface weft_tridiagonal_solve; procedure tridiagonal_solve_of_arrays; end interface
  interface weft_block_tridiagonal_solve; procedure block_tridiagonal_solve_of_arrays; end interface

contains

  integer(c_int) function gemm_of_arrays(space, alpha, a, b, beta, c) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..), beta(..)
    target :: a(..), b(..), c(..)
    intent(in) :: a, b
    intent(inout) :: c
    status = weft_gemm(space, alpha, matrices(a), matrices(b), beta, matrices(c))
  end function

  integer(c_int) function gemm_plan_create_of_arrays(space, a, b, c, plan) result(status)
    type(weft_space), intent(in) :: space
    type(weft_gemm_plan), intent(out) :: plan
    target :: a(..), b(..), c(..)
    intent(in) :: a, b, c
    status = weft_gemm_plan_create(space, matrices(a), matrices(b), matrices(c), plan)
  end function

  integer(c_int) function gemm_plan_run_of_arrays(plan, alpha, a, b, beta, c) result(status)
    type(weft_gemm_plan), intent(in) :: plan
    type(*), intent(in) :: alpha(..), beta(..)
    target :: a(..), b(..), c(..)
    intent(in) :: a, b
    intent(inout) :: c
    status = weft_gemm_plan_run(plan, alpha, matrices(a), matrices(b), beta, matrices(c))
  end function

  integer(c_int) function gemm_indexed_of_arrays(space, sparsity, alpha, a, b, beta, c) &
      result(status)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: sparsity
    type(*), intent(in) :: alpha(..), beta(..)
    target :: a(..), b(..), c(..)
    intent(in) :: a, b
    intent(inout) :: c
    status = weft_gemm_indexed(space, sparsity, alpha, matrices(a), matrices(b), beta, matrices(c))
  end function

  integer(c_int) function gemm_sum_of_arrays(space, alpha, a, b, beta, c) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..), beta(..)
    target :: a(..), b(..), c(..)
    intent(in) :: a, b
    intent(inout) :: c
    status = weft_gemm_sum(space, alpha, matrices(a), matrices(b), beta, matrices(c))
  end function

  integer(c_int) function spmv_of_arrays(space, sparsity, alpha, blocks, x, beta, y) result(status)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: sparsity
    type(*), intent(in) :: alpha(..), beta(..)
    target :: blocks(..), x(..), y(..)
    intent(in) :: blocks, x
    intent(inout) :: y
    status = weft_spmv(space, sparsity, alpha, matrices(blocks), sides(x, x, 1), beta, sides(y, y, 1))
  end function

  integer(c_int) function diagonal_blocks_of_arrays(space, sparsity, blocks, out) result(status)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: sparsity
    target :: blocks(..), out(..)
    intent(in) :: blocks
    intent(inout) :: out
    status = weft_diagonal_blocks(space, sparsity, matrices(blocks), matrices(out))
  end function

  integer(c_int) function gather_of_arrays(space, sparsity, x, values) result(status)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: sparsity
    target :: x(..), values(..)
    intent(in) :: x
    intent(inout) :: values
    status = weft_gather(space, sparsity, sides(x, x, 1), sides(values, values, 1))
  end function

  integer(c_int) function scatter_add_of_arrays(space, transposed, values, y) result(status)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: transposed
    target :: values(..), y(..)
    intent(in) :: values
    intent(inout) :: y
    status = weft_scatter_add(space, transposed, sides(values, values, 1), sides(y, y, 1))
  end function

  integer(c_int) function gemv_of_arrays(space, alpha, a, x, beta, y) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..), beta(..)
    target :: a(..), x(..), y(..)
    intent(in) :: a, x
    intent(inout) :: y
    status = weft_gemv(space, alpha, matrices(a), weft_array(x), beta, weft_array(y))
  end function

  integer(c_int) function ger_of_arrays(space, alpha, x, y, a) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..)
    target :: x(..), y(..), a(..)
    intent(in) :: x, y
    intent(inout) :: a
    status = weft_ger(space, alpha, weft_array(x), weft_array(y), matrices(a))
  end function

  integer(c_int) function trsv_of_arrays(space, triangle, diagonal, a, x) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle, diagonal
    target :: a(..), x(..)
    intent(in) :: a
    intent(inout) :: x
    status = weft_trsv(space, triangle, diagonal, matrices(a), weft_array(x))
  end function

  integer(c_int) function trsm_of_arrays(space, side, triangle, diagonal, alpha, a, b) &
      result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: side, triangle, diagonal
    type(*), intent(in) :: alpha(..)
    target :: a(..), b(..)
    intent(in) :: a
    intent(inout) :: b
    status = weft_trsm(space, side, triangle, diagonal, alpha, matrices(a), matrices(b))
  end function

  integer(c_int) function fill_of_arrays(space, alpha, x) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..)
    target :: x(..)
    intent(inout) :: x
    status = weft_fill(space, alpha, weft_array(x))
  end function

  integer(c_int) function copy_of_arrays(space, x, y) result(status)
    type(weft_space), intent(in) :: space
    target :: x(..), y(..)
    intent(in) :: x
    intent(inout) :: y
    status = weft_copy(space, weft_array(x), weft_array(y))
  end function

  integer(c_int) function swap_of_arrays(space, x, y) result(status)
    type(weft_space), intent(in) :: space
    target :: x(..), y(..)
    intent(inout) :: x, y
    status = weft_swap(space, weft_array(x), weft_array(y))
  end function

  integer(c_int) function scal_of_arrays(space, alpha, x) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..)
    target :: x(..)
    intent(inout) :: x
    status = weft_scal(space, alpha, weft_array(x))
  end function

  integer(c_int) function axpy_of_arrays(space, alpha, x, y) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..)
    target :: x(..), y(..)
    intent(in) :: x
    intent(inout) :: y
    status = weft_axpy(space, alpha, weft_array(x), weft_array(y))
  end function

  integer(c_int) function axpby_of_arrays(space, alpha, x, beta, y) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..), beta(..)
    target :: x(..), y(..)
    intent(in) :: x
    intent(inout) :: y
    status = weft_axpby(space, alpha, weft_array(x), beta, weft_array(y))
  end function

  integer(c_int) function rot_of_arrays(space, x, y, c, s) result(status)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: c(..), s(..)
    target :: x(..), y(..)
    intent(inout) :: x, y
    status = weft_rot(space, weft_array(x), weft_array(y), c, s)
  end function

  integer(c_int) function dot_of_arrays(space, x, y, out) result(status)
    type(weft_space), intent(in) :: space
    target :: x(..), y(..), out(..)
    intent(in) :: x, y
    intent(inout) :: out
    status = weft_dot(space, weft_array(x), weft_array(y), weft_array(out))
  end function

  integer(c_int) function dotc_of_arrays(space, x, y, out) result(status)
    type(weft_space), intent(in) :: space
    target :: x(..), y(..), out(..)
    intent(in) :: x, y
    intent(inout) :: out
    status = weft_dotc(space, weft_array(x), weft_array(y), weft_array(out))
  end function

  integer(c_int) function nrm2_of_arrays(space, x, out) result(status)
    type(weft_space), intent(in) :: space
    real(part), target, intent(inout) :: out(..)
    target :: x(..)
    intent(in) :: x
    status = weft_nrm2(space, weft_array(x), weft_array(out))
  end function

  integer(c_int) function asum_of_arrays(space, x, out) result(status)
    type(weft_space), intent(in) :: space
    real(part), target, intent(inout) :: out(..)
    target :: x(..)
    intent(in) :: x
    status = weft_asum(space, weft_array(x), weft_array(out))
  end function

  integer(c_int) function reduce_of_arrays(space, op, x, out) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: op
    target :: x(..), out(..)
    intent(in) :: x
    intent(inout) :: out
    status = weft_reduce(space, op, weft_array(x), weft_array(out))
  end function

  integer(c_int) function iamax_of_arrays(space, x, places) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int64_t), contiguous, intent(inout) :: places(..)
    target :: x(..)
    intent(in) :: x
    status = weft_iamax(space, weft_array(x), places)
  end function

  integer(c_int) function argmin_of_arrays(space, x, places) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int64_t), contiguous, intent(inout) :: places(..)
    target :: x(..)
    intent(in) :: x
    status = weft_argmin(space, weft_array(x), places)
  end function

  integer(c_int) function argmax_of_arrays(space, x, places) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int64_t), contiguous, intent(inout) :: places(..)
    target :: x(..)
    intent(in) :: x
    status = weft_argmax(space, weft_array(x), places)
  end function

  integer(c_int) function exact_sum_add_of_arrays(space, x, sum) result(status)
    type(weft_space), intent(in) :: space
    type(weft_exact_sum), intent(inout) :: sum
    target :: x(..)
    intent(in) :: x
    status = weft_exact_sum_add(space, weft_array(x), sum)
  end function

  integer(c_int) function unary_of_arrays(space, op, x, out) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: op
    type(*), target, intent(inout) :: out(..)
    target :: x(..)
    intent(in) :: x
    status = weft_unary(space, op, weft_array(x), weft_array(out))
  end function

  integer(c_int) function binary_of_arrays(space, op, x, y, out) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: op
    type(*), target, intent(inout) :: out(..)
    target :: x(..), y(..)
    intent(in) :: x, y
    status = weft_binary(space, op, weft_array(x), weft_array(y), weft_array(out))
  end function

  integer(c_int) function ternary_of_arrays(space, op, x, y, z, out) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: op
    target :: x(..), y(..), z(..), out(..)
    intent(in) :: x, y, z
    intent(inout) :: out
    status = weft_ternary(space, op, weft_array(x), weft_array(y), weft_array(z), weft_array(out))
  end function

  integer(c_int) function lu_of_arrays(space, a, pivots, info) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), target, intent(inout) :: pivots(..)
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..)
    intent(inout) :: a
    status = weft_lu(space, matrices(a), weft_array(pivots), weft_array(info))
  end function

  integer(c_int) function lu_solve_of_arrays(space, system, lu, pivots, b, x, info) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: system
    integer(c_int), target, intent(in) :: pivots(..)
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: lu(..), b(..), x(..)
    intent(in) :: lu, b
    intent(inout) :: x
    status = weft_lu_solve(space, system, matrices(lu), weft_array(pivots), sides(b, x, &
      rank_of(lu) - 1), sides(x, x, rank_of(lu) - 1), weft_array(info))
  end function

  integer(c_int) function solve_of_arrays(space, a, b, x, info) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..), b(..), x(..)
    intent(in) :: a, b
    intent(inout) :: x
    status = weft_solve(space, matrices(a), sides(b, x, rank_of(a) - 1), sides(x, x, rank_of(a) - 1), &
      weft_array(info))
  end function

  integer(c_int) function inverse_of_arrays(space, a, out, info) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..), out(..)
    intent(in) :: a
    intent(inout) :: out
    status = weft_inverse(space, matrices(a), matrices(out), weft_array(info))
  end function

  integer(c_int) function determinant_of_arrays(space, a, determinant, sign, logarithm, info) &
      result(status)
    type(weft_space), intent(in) :: space
    real(part), target, optional, intent(inout) :: logarithm(..)
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..), determinant(..), sign(..)
    optional :: determinant, sign
    intent(in) :: a
    intent(inout) :: determinant, sign
    status = weft_determinant(space, matrices(a), weft_array(determinant), weft_array(sign), &
      weft_array(logarithm), weft_array(info))
  end function

  integer(c_int) function cholesky_of_arrays(space, triangle, a, info) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..)
    intent(inout) :: a
    status = weft_cholesky(space, triangle, matrices(a), weft_array(info))
  end function

  integer(c_int) function cholesky_factor_of_arrays(space, triangle, a, factor, info) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..), factor(..)
    intent(in) :: a
    intent(inout) :: factor
    status = weft_cholesky_factor(space, triangle, matrices(a), matrices(factor), weft_array(info))
  end function

  integer(c_int) function cholesky_solve_of_arrays(space, triangle, factor, b, x, info) &
      result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: factor(..), b(..), x(..)
    intent(in) :: factor, b
    intent(inout) :: x
    status = weft_cholesky_solve(space, triangle, matrices(factor), sides(b, x, &
      rank_of(factor) - 1), sides(x, x, rank_of(factor) - 1), weft_array(info))
  end function

  integer(c_int) function qr_of_arrays(space, a, q, r, info) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..), q(..), r(..)
    optional :: q, r
    intent(in) :: a
    intent(inout) :: q, r
    status = weft_qr(space, matrices(a), matrices(q), matrices(r), weft_array(info))
  end function

  integer(c_int) function least_squares_of_arrays(space, a, b, x, rank) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), target, optional, intent(inout) :: rank(..)
    target :: a(..), b(..), x(..)
    intent(in) :: a, b
    intent(inout) :: x
    status = weft_least_squares(space, matrices(a), sides(b, x, rank_of(a) - 1), sides(x, x, &
      rank_of(a) - 1), weft_array(rank))
  end function

  integer(c_int) function least_squares_truncated_of_arrays(space, cutoff, a, b, x, rank) &
      result(status)
    type(weft_space), intent(in) :: space
    real(c_double), intent(in) :: cutoff
    integer(c_int), target, optional, intent(inout) :: rank(..)
    target :: a(..), b(..), x(..)
    intent(in) :: a, b
    intent(inout) :: x
    status = weft_least_squares_truncated(space, cutoff, matrices(a), sides(b, x, rank_of(a) - 1), &
      sides(x, x, rank_of(a) - 1), weft_array(rank))
  end function

  integer(c_int) function eigh_of_arrays(space, triangle, a, values, vectors, info) result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle
    real(part), target, optional, intent(inout) :: values(..)
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..), vectors(..)
    optional :: vectors
    intent(in) :: a
    intent(inout) :: vectors
    status = weft_eigh(space, triangle, matrices(a), weft_array(values), matrices(vectors), &
      weft_array(info))
  end function

  integer(c_int) function svd_of_arrays(space, a, u, s, vh, info) result(status)
    type(weft_space), intent(in) :: space
    real(part), target, optional, intent(inout) :: s(..)
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: a(..), u(..), vh(..)
    optional :: u, vh
    intent(in) :: a
    intent(inout) :: u, vh
    status = weft_svd(space, matrices(a), matrices(u), weft_array(s), matrices(vh), &
      weft_array(info))
  end function

  integer(c_int) function tridiagonal_solve_of_arrays(space, lower, diagonal, upper, b, x, info) &
      result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: lower(..), diagonal(..), upper(..), b(..), x(..)
    intent(in) :: lower, diagonal, upper, b
    intent(inout) :: x
    status = weft_tridiagonal_solve(space, weft_array(lower), weft_array(diagonal), &
      weft_array(upper), sides(b, x, rank_of(diagonal)), sides(x, x, rank_of(diagonal)), &
      weft_array(info))
  end function

  integer(c_int) function block_tridiagonal_solve_of_arrays(space, lower, diagonal, upper, b, x, info) &
      result(status)
    type(weft_space), intent(in) :: space
    integer(c_int), target, optional, intent(inout) :: info(..)
    target :: lower(..), diagonal(..), upper(..), b(..), x(..)
    intent(in) :: lower, diagonal, upper, b
    intent(inout) :: x
    status = weft_block_tridiagonal_solve(space, matrices(lower), matrices(diagonal), &
      matrices(upper), sides(b, x, rank_of(diagonal) - 2), sides(x, x, rank_of(diagonal) - 2), &
      weft_array(info))
  end function
