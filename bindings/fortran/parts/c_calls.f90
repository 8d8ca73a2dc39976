! The C calls that the weft module wraps or extends.
module weft_c_calls
  use, intrinsic :: iso_c_binding
  use weft_binding
  implicit none

  ! These need no wrapper. Their names are generic, so that array_calls.f90 can extend them.
  interface weft_exact_sum_add
    integer(c_int) function weft_exact_sum_add(space, x, sum) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x
      type(weft_exact_sum), intent(inout) :: sum
    end function
  end interface
  interface weft_unary
    integer(c_int) function weft_unary(space, op, x, out) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: op
      type(weft_view), value :: x, out
    end function
  end interface
  interface weft_binary
    integer(c_int) function weft_binary(space, op, x, y, out) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: op
      type(weft_view), value :: x, y, out
    end function
  end interface
  interface weft_ternary
    integer(c_int) function weft_ternary(space, op, x, y, z, out) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: op
      type(weft_view), value :: x, y, z, out
    end function
  end interface
  interface weft_copy
    integer(c_int) function weft_copy(space, x, y) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y
    end function
  end interface
  interface weft_swap
    integer(c_int) function weft_swap(space, x, y) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y
    end function
  end interface
  interface weft_dot
    integer(c_int) function weft_dot(space, x, y, out) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y, out
    end function
  end interface
  interface weft_dotc
    integer(c_int) function weft_dotc(space, x, y, out) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y, out
    end function
  end interface
  interface weft_nrm2
    integer(c_int) function weft_nrm2(space, x, out) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, out
    end function
  end interface
  interface weft_asum
    integer(c_int) function weft_asum(space, x, out) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, out
    end function
  end interface
  interface weft_reduce
    integer(c_int) function weft_reduce(space, op, x, out) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: op
      type(weft_view), value :: x, out
    end function
  end interface

  interface
    integer(c_int) function c_fill(space, alpha, x) bind(c, name='weft_fill')
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha
      type(weft_view), value :: x
    end function
    integer(c_int) function c_scal(space, alpha, x) bind(c, name='weft_scal')
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha
      type(weft_view), value :: x
    end function
    integer(c_int) function c_axpy(space, alpha, x, y) bind(c, name='weft_axpy')
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha
      type(weft_view), value :: x, y
    end function
    integer(c_int) function c_axpby(space, alpha, x, beta, y) bind(c, name='weft_axpby')
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha, beta
      type(weft_view), value :: x, y
    end function
    integer(c_int) function c_rot(space, x, y, c, s) bind(c, name='weft_rot')
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y
      type(weft_scalar), value :: c, s
    end function
    integer(c_int) function c_space_create(settings, space) bind(c, name='weft_space_create')
      import
      character(kind=c_char), intent(in) :: settings(*)
      type(weft_space), intent(out) :: space
    end function
    integer(c_int) function c_region_begin(space, label) bind(c, name='weft_region_begin')
      import
      type(weft_space), value :: space
      character(kind=c_char), intent(in) :: label(*)
    end function
    integer(c_int) function c_view_mirror(space, label, like, memory, view) &
        bind(c, name='weft_view_mirror')
      import
      type(weft_space), value :: space
      character(kind=c_char), intent(in) :: label(*)
      type(weft_view), value :: like
      integer(c_int), value :: memory
      type(weft_view), intent(out) :: view
    end function
    integer(c_int) function c_deep_copy(space, dst, src) bind(c, name='weft_deep_copy')
      import
      type(weft_space), value :: space
      type(weft_view), value :: dst, src
    end function
    integer(c_int) function c_gemm(space, alpha, a, b, beta, c) bind(c, name='weft_gemm')
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha, beta
      type(weft_view), value :: a, b, c
    end function
    integer(c_int) function c_gemv(space, alpha, a, x, beta, y) bind(c, name='weft_gemv')
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha, beta
      type(weft_view), value :: a, x, y
    end function
    integer(c_int) function c_ger(space, alpha, x, y, a) bind(c, name='weft_ger')
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha
      type(weft_view), value :: x, y, a
    end function
    integer(c_int) function c_trsv(space, triangle, diagonal, a, x) bind(c, name='weft_trsv')
      import
      type(weft_space), value :: space
      integer(c_int), value :: triangle, diagonal
      type(weft_view), value :: a, x
    end function
    integer(c_int) function c_trsm(space, side, triangle, diagonal, alpha, a, b) &
        bind(c, name='weft_trsm')
      import
      type(weft_space), value :: space
      integer(c_int), value :: side, triangle, diagonal
      type(weft_scalar), value :: alpha
      type(weft_view), value :: a, b
    end function
    integer(c_int) function c_lu(space, a, pivots, info) bind(c, name='weft_lu')
      import
      type(weft_space), value :: space
      type(weft_view), value :: a, pivots, info
    end function
    integer(c_int) function c_lu_solve(space, system, lu, pivots, b, x, info) &
        bind(c, name='weft_lu_solve')
      import
      type(weft_space), value :: space
      integer(c_int), value :: system
      type(weft_view), value :: lu, pivots, b, x, info
    end function
    integer(c_int) function c_solve(space, a, b, x, info) bind(c, name='weft_solve')
      import
      type(weft_space), value :: space
      type(weft_view), value :: a, b, x, info
    end function
    integer(c_int) function c_inverse(space, a, out, info) bind(c, name='weft_inverse')
      import
      type(weft_space), value :: space
      type(weft_view), value :: a, out, info
    end function
    integer(c_int) function c_determinant(space, a, determinant, sign, logarithm, info) &
        bind(c, name='weft_determinant')
      import
      type(weft_space), value :: space
      type(weft_view), value :: a, determinant, sign, logarithm, info
    end function
    integer(c_int) function c_cholesky(space, triangle, a, info) bind(c, name='weft_cholesky')
      import
      type(weft_space), value :: space
      integer(c_int), value :: triangle
      type(weft_view), value :: a, info
    end function
    integer(c_int) function c_cholesky_solve(space, triangle, factor, b, x, info) &
        bind(c, name='weft_cholesky_solve')
      import
      type(weft_space), value :: space
      integer(c_int), value :: triangle
      type(weft_view), value :: factor, b, x, info
    end function
    integer(c_int) function c_qr(space, a, q, r, info) bind(c, name='weft_qr')
      import
      type(weft_space), value :: space
      type(weft_view), value :: a, q, r, info
    end function
    integer(c_int) function c_least_squares(space, a, b, x, rank) bind(c, name='weft_least_squares')
      import
      type(weft_space), value :: space
      type(weft_view), value :: a, b, x, rank
    end function
    integer(c_int) function c_eigh(space, triangle, a, values, vectors, info) bind(c, name='weft_eigh')
      import
      type(weft_space), value :: space
      integer(c_int), value :: triangle
      type(weft_view), value :: a, values, vectors, info
    end function
    integer(c_int) function c_svd(space, a, u, s, vh, info) bind(c, name='weft_svd')
      import
      type(weft_space), value :: space
      type(weft_view), value :: a, u, s, vh, info
    end function
    integer(c_int) function c_tridiagonal_solve(space, lower, diagonal, upper, b, x, info) &
        bind(c, name='weft_tridiagonal_solve')
      import
      type(weft_space), value :: space
      type(weft_view), value :: lower, diagonal, upper, b, x, info
    end function
    integer(c_int) function c_block_tridiagonal_solve(space, lower, diagonal, upper, b, x, info) &
        bind(c, name='weft_block_tridiagonal_solve')
      import
      type(weft_space), value :: space
      type(weft_view), value :: lower, diagonal, upper, b, x, info
    end function
    integer(c_int) function c_gemm_indexed(space, sparsity, alpha, a, b, beta, c) &
      bind(c, name='weft_gemm_indexed')
      import
      type(weft_space), value :: space
      type(weft_sparsity), value :: sparsity
      type(weft_scalar), value :: alpha, beta
      type(weft_view), value :: a, b, c
    end function
    integer(c_int) function c_spmv(space, sparsity, alpha, blocks, x, beta, y) &
      bind(c, name='weft_spmv')
      import
      type(weft_space), value :: space
      type(weft_sparsity), value :: sparsity
      type(weft_scalar), value :: alpha, beta
      type(weft_view), value :: blocks, x, y
    end function
    integer(c_int) function c_gemm_sum(space, alpha, a, b, beta, c) bind(c, name='weft_gemm_sum')
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha, beta
      type(weft_view), value :: a, b, c
    end function
    integer(c_int) function c_diagonal_blocks(space, sparsity, blocks, out) &
      bind(c, name='weft_diagonal_blocks')
      import
      type(weft_space), value :: space
      type(weft_sparsity), value :: sparsity
      type(weft_view), value :: blocks, out
    end function
    integer(c_int) function c_gather(space, sparsity, x, values) bind(c, name='weft_gather')
      import
      type(weft_space), value :: space
      type(weft_sparsity), value :: sparsity
      type(weft_view), value :: x, values
    end function
    integer(c_int) function c_scatter_add(space, transposed, values, y) &
      bind(c, name='weft_scatter_add')
      import
      type(weft_space), value :: space
      type(weft_sparsity), value :: transposed
      type(weft_view), value :: values, y
    end function
    integer(c_int) function c_iamax(space, x, out) bind(c, name='weft_iamax')
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, out
    end function
    integer(c_int) function c_cholesky_factor(space, triangle, a, factor, info) &
        bind(c, name='weft_cholesky_factor')
      import
      type(weft_space), value :: space
      integer(c_int), value :: triangle
      type(weft_view), value :: a, factor, info
    end function
    integer(c_int) function c_least_squares_truncated(space, cutoff, a, b, x, rank) &
        bind(c, name='weft_least_squares_truncated')
      import
      type(weft_space), value :: space
      real(c_double), value :: cutoff
      type(weft_view), value :: a, b, x, rank
    end function
    integer(c_int) function c_gemm_plan_create(space, a, b, c, plan) &
        bind(c, name='weft_gemm_plan_create')
      import
      type(weft_space), value :: space
      type(weft_view), value :: a, b, c
      type(weft_gemm_plan), intent(out) :: plan
    end function
    integer(c_int) function c_gemm_plan_run_views(plan, alpha, a, b, beta, c) &
        bind(c, name='weft_gemm_plan_run_views')
      import
      type(weft_gemm_plan), value :: plan
      type(weft_scalar), value :: alpha, beta
      type(weft_view), value :: a, b, c
    end function
    ! A number, or a weft_scalar as it is.
    type(weft_scalar) function scalar(number) bind(c, name='weft_fortran_scalar')
      import
      type(*), intent(in) :: number(..)
    end function
    type(c_ptr) function c_last_error() bind(c, name='weft_last_error')
      import
    end function
    integer(c_size_t) function c_strlen(text) bind(c, name='strlen')
      import
      type(c_ptr), value :: text
    end function
  end interface
end module
