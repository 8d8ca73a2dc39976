! The calls on views, in a form that suits Fortran.
module weft_view_calls
  use weft_c_calls
  implicit none
  private
  public :: matrices, sides, rank_of
  public :: weft_space_create, weft_region_begin, weft_view_mirror, weft_last_error, &
    weft_matrices, weft_real, weft_complex, weft_deep_copy, weft_sparsity_create, weft_gemm, &
    weft_gemm_plan_create, weft_gemm_plan_run, weft_gemm_indexed, weft_gemm_sum, weft_spmv, &
    weft_diagonal_blocks, weft_gather, weft_scatter_add, &
    weft_gemv, weft_ger, weft_trsv, weft_trsm, weft_fill, weft_copy, &
    weft_swap, weft_scal, weft_axpy, weft_axpby, weft_rot, weft_dot, weft_dotc, weft_nrm2, &
    weft_asum, weft_reduce, weft_iamax, weft_argmin, weft_argmax, weft_exact_sum_add, weft_unary, &
    weft_binary, weft_ternary, weft_lu, weft_lu_solve, weft_solve, weft_inverse, &
    weft_determinant, weft_cholesky, weft_cholesky_factor, weft_cholesky_solve, weft_qr, &
    weft_least_squares, weft_least_squares_truncated, weft_eigh, weft_svd, &
    weft_tridiagonal_solve, weft_block_tridiagonal_solve

  ! A view's last reserved word says which function made it. Transposes and mirrors keep that word.
  integer(c_int64_t), parameter :: MADE_BY_WEFT_ARRAY = 1, MADE_BY_WEFT_MATRICES = 2
  integer(c_int16_t), parameter :: FAULT_OF_ORDER = 22  ! the library has a message for it

  interface weft_real
    module procedure real_of_f32, real_of_f64
  end interface

  interface weft_complex
    module procedure complex_of_cf32, complex_of_cf64
  end interface

  ! These names are generic, so that array_calls.f90 can extend them.
  interface weft_gemm; procedure weft_gemm; end interface
  interface weft_gemm_plan_create; procedure weft_gemm_plan_create; end interface
  interface weft_gemm_plan_run; procedure weft_gemm_plan_run; end interface
  interface weft_gemm_indexed; procedure weft_gemm_indexed; end interface
  interface weft_gemm_sum; procedure weft_gemm_sum; end interface
  interface weft_spmv; procedure weft_spmv; end interface
  interface weft_diagonal_blocks; procedure weft_diagonal_blocks; end interface
  interface weft_gather; procedure weft_gather; end interface
  interface weft_scatter_add; procedure weft_scatter_add; end interface
  interface weft_gemv; procedure weft_gemv; end interface
  interface weft_ger; procedure weft_ger; end interface
  interface weft_trsv; procedure weft_trsv; end interface
  interface weft_trsm; procedure weft_trsm; end interface
  interface weft_fill; procedure weft_fill; end interface
  interface weft_scal; procedure weft_scal; end interface
  interface weft_axpy; procedure weft_axpy; end interface
  interface weft_axpby; procedure weft_axpby; end interface
  interface weft_rot; procedure weft_rot; end interface
  interface weft_iamax; procedure weft_iamax; end interface
  interface weft_argmin; procedure weft_argmin; end interface
  interface weft_argmax; procedure weft_argmax; end interface
  interface weft_lu; procedure weft_lu; end interface
  interface weft_lu_solve; procedure weft_lu_solve; end interface
  interface weft_solve; procedure weft_solve; end interface
  interface weft_inverse; procedure weft_inverse; end interface
  interface weft_determinant; procedure weft_determinant; end interface
  interface weft_cholesky; procedure weft_cholesky; end interface
  interface weft_cholesky_factor; procedure weft_cholesky_factor; end interface
  interface weft_cholesky_solve; procedure weft_cholesky_solve; end interface
  interface weft_qr; procedure weft_qr; end interface
  interface weft_least_squares; procedure weft_least_squares; end interface
  interface weft_least_squares_truncated; procedure weft_least_squares_truncated; end interface
  interface weft_eigh; procedure weft_eigh; end interface
  interface weft_svd; procedure weft_svd; end interface
  interface weft_tridiagonal_solve; procedure weft_tridiagonal_solve; end interface
  interface weft_block_tridiagonal_solve; procedure weft_block_tridiagonal_solve; end interface

contains

  integer(c_int) function weft_space_create(settings, space)
    character(*), intent(in) :: settings
    type(weft_space), intent(out) :: space
    weft_space_create = c_space_create(settings//c_null_char, space)
  end function

  integer(c_int) function weft_region_begin(space, label)
    type(weft_space), intent(in) :: space
    character(*), intent(in) :: label
    weft_region_begin = c_region_begin(space, trim(label)//c_null_char)
  end function

  integer(c_int) function weft_view_mirror(space, label, like, memory, view)
    type(weft_space), intent(in) :: space
    character(*), intent(in) :: label
    type(weft_view), intent(in) :: like
    integer(c_int), intent(in) :: memory
    type(weft_view), intent(out) :: view
    weft_view_mirror = c_view_mirror(space, trim(label)//c_null_char, like, memory, view)
  end function

  function weft_last_error() result(message)
    character(:), allocatable :: message
    character(kind=c_char), pointer :: letters(:)
    call c_f_pointer(c_last_error(), letters, [c_strlen(c_last_error())])
    message = transfer(letters, repeat(' ', size(letters)))
  end function

  ! The view of A(m, k, batch...) as a batch of m x k matrices: weft_matrices(weft_array(A)).
  ! A view that is already such a batch is returned as it is.
  type(weft_view) function weft_matrices(array)
    type(weft_view), intent(in) :: array
    weft_matrices = array
    if (array%reserved(3) /= MADE_BY_WEFT_MATRICES) weft_matrices = weft_transpose(array)
    weft_matrices%reserved(3) = MADE_BY_WEFT_MATRICES
  end function

  ! The next three serve the calls on plain arrays.
  type(weft_view) function matrices(array)
    type(*), target, optional, intent(in) :: array(..)
    matrices = weft_array(array)
    if (matrices%rank >= 2) matrices = weft_matrices(matrices)
  end function

  type(weft_view) function sides(array, x, rank_of_vectors)
    type(*), target, intent(in) :: array(..), x(..)
    integer, intent(in) :: rank_of_vectors
    sides = weft_array(array)
    if (rank(x) > rank_of_vectors) sides = matrices(array)
  end function

  ! Fortran's own `rank` is also the name of an argument.
  integer function rank_of(array)
    type(*), intent(in) :: array(..)
    rank_of = rank(array)
  end function

  ! Returns the view, marked invalid if it is a weft_array of rank 2 or more that has not been
  ! through weft_matrices. The call then refuses it.
  type(weft_view) function checked_matrix(view)
    type(weft_view), intent(in) :: view
    checked_matrix = view
    if (view%reserved(3) == MADE_BY_WEFT_ARRAY .and. view%rank >= 2 .and. view%invalid == 0) &
      checked_matrix%invalid = FAULT_OF_ORDER
  end function

  ! Applies checked_matrix to one side of a copy if the other side is square matrices, since equal
  ! extents would hide a missing weft_matrices.
  type(weft_view) function checked_beside(view, other)
    type(weft_view), intent(in) :: view, other
    checked_beside = view
    if (other%reserved(3) /= MADE_BY_WEFT_MATRICES .or. other%rank < 2) return
    if (other%extents(other%rank) == other%extents(other%rank - 1) .and. &
      other%extents(other%rank) > 1) checked_beside = checked_matrix(view)
  end function

  integer(c_int) function weft_deep_copy(space, dst, src)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: dst, src
    weft_deep_copy = c_deep_copy(space, checked_beside(dst, src), checked_beside(src, dst))
  end function

  integer(c_int) function weft_gemm(space, alpha, a, b, beta, c)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..), beta(..)
    type(weft_view), intent(in) :: a, b, c
    weft_gemm = c_gemm(space, scalar(alpha), checked_matrix(a), checked_matrix(b), scalar(beta), &
      checked_matrix(c))
  end function

  integer(c_int) function weft_gemm_plan_create(space, a, b, c, plan)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: a, b, c
    type(weft_gemm_plan), intent(out) :: plan
    weft_gemm_plan_create = c_gemm_plan_create(space, checked_matrix(a), checked_matrix(b), &
      checked_matrix(c), plan)
  end function

  integer(c_int) function weft_gemm_plan_run(plan, alpha, a, b, beta, c)
    type(weft_gemm_plan), intent(in) :: plan
    type(*), intent(in) :: alpha(..), beta(..)
    type(weft_view), intent(in) :: a, b, c
    weft_gemm_plan_run = c_gemm_plan_run_views(plan, scalar(alpha), checked_matrix(a), &
      checked_matrix(b), scalar(beta), checked_matrix(c))
  end function

  integer(c_int) function weft_fill(space, alpha, x)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..)
    type(weft_view), intent(in) :: x
    weft_fill = c_fill(space, scalar(alpha), x)
  end function

  integer(c_int) function weft_scal(space, alpha, x)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..)
    type(weft_view), intent(in) :: x
    weft_scal = c_scal(space, scalar(alpha), x)
  end function

  integer(c_int) function weft_axpy(space, alpha, x, y)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..)
    type(weft_view), intent(in) :: x, y
    weft_axpy = c_axpy(space, scalar(alpha), x, y)
  end function

  integer(c_int) function weft_axpby(space, alpha, x, beta, y)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..), beta(..)
    type(weft_view), intent(in) :: x, y
    weft_axpby = c_axpby(space, scalar(alpha), x, scalar(beta), y)
  end function

  integer(c_int) function weft_rot(space, x, y, c, s)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: x, y
    type(*), intent(in) :: c(..), s(..)
    weft_rot = c_rot(space, x, y, scalar(c), scalar(s))
  end function

  integer(c_int) function weft_gemv(space, alpha, a, x, beta, y)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..), beta(..)
    type(weft_view), intent(in) :: a, x, y
    weft_gemv = c_gemv(space, scalar(alpha), checked_matrix(a), x, scalar(beta), y)
  end function

  integer(c_int) function weft_ger(space, alpha, x, y, a)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..)
    type(weft_view), intent(in) :: x, y, a
    weft_ger = c_ger(space, scalar(alpha), x, y, checked_matrix(a))
  end function

  integer(c_int) function weft_trsv(space, triangle, diagonal, a, x)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle, diagonal
    type(weft_view), intent(in) :: a, x
    weft_trsv = c_trsv(space, triangle, diagonal, checked_matrix(a), x)
  end function

  integer(c_int) function weft_trsm(space, side, triangle, diagonal, alpha, a, b)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: side, triangle, diagonal
    type(*), intent(in) :: alpha(..)
    type(weft_view), intent(in) :: a, b
    weft_trsm = c_trsm(space, side, triangle, diagonal, scalar(alpha), checked_matrix(a), &
      checked_matrix(b))
  end function

  ! A solver takes b and x as matrices if x's rank is above that of a batch of vectors.
  type(weft_view) function checked_sides(view, x, rank_of_vectors)
    type(weft_view), intent(in) :: view, x
    integer(c_int), intent(in) :: rank_of_vectors
    checked_sides = view
    if (x%rank > rank_of_vectors) checked_sides = checked_matrix(view)
  end function

  integer(c_int) function weft_lu(space, a, pivots, info)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: a, pivots, info
    weft_lu = c_lu(space, checked_matrix(a), pivots, info)
  end function

  integer(c_int) function weft_lu_solve(space, system, lu, pivots, b, x, info)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: system
    type(weft_view), intent(in) :: lu, pivots, b, x, info
    weft_lu_solve = c_lu_solve(space, system, checked_matrix(lu), pivots, checked_sides(b, x, &
      lu%rank - 1), checked_sides(x, x, lu%rank - 1), info)
  end function

  integer(c_int) function weft_solve(space, a, b, x, info)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: a, b, x, info
    weft_solve = c_solve(space, checked_matrix(a), checked_sides(b, x, a%rank - 1), &
      checked_sides(x, x, a%rank - 1), info)
  end function

  integer(c_int) function weft_inverse(space, a, out, info)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: a, out, info
    weft_inverse = c_inverse(space, checked_matrix(a), checked_matrix(out), info)
  end function

  integer(c_int) function weft_determinant(space, a, determinant, sign, logarithm, info)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: a, determinant, sign, logarithm, info
    weft_determinant = c_determinant(space, checked_matrix(a), determinant, sign, logarithm, info)
  end function

  integer(c_int) function weft_cholesky(space, triangle, a, info)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle
    type(weft_view), intent(in) :: a, info
    weft_cholesky = c_cholesky(space, triangle, checked_matrix(a), info)
  end function

  integer(c_int) function weft_cholesky_factor(space, triangle, a, factor, info)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle
    type(weft_view), intent(in) :: a, factor, info
    weft_cholesky_factor = c_cholesky_factor(space, triangle, checked_matrix(a), &
      checked_matrix(factor), info)
  end function

  integer(c_int) function weft_cholesky_solve(space, triangle, factor, b, x, info)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle
    type(weft_view), intent(in) :: factor, b, x, info
    weft_cholesky_solve = c_cholesky_solve(space, triangle, checked_matrix(factor), &
      checked_sides(b, x, factor%rank - 1), checked_sides(x, x, factor%rank - 1), info)
  end function

  integer(c_int) function weft_qr(space, a, q, r, info)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: a, q, r, info
    weft_qr = c_qr(space, checked_matrix(a), checked_matrix(q), checked_matrix(r), info)
  end function

  integer(c_int) function weft_least_squares(space, a, b, x, rank)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: a, b, x, rank
    weft_least_squares = c_least_squares(space, checked_matrix(a), checked_sides(b, x, &
      a%rank - 1), checked_sides(x, x, a%rank - 1), rank)
  end function

  integer(c_int) function weft_least_squares_truncated(space, cutoff, a, b, x, rank)
    type(weft_space), intent(in) :: space
    real(c_double), intent(in) :: cutoff
    type(weft_view), intent(in) :: a, b, x, rank
    weft_least_squares_truncated = c_least_squares_truncated(space, cutoff, checked_matrix(a), &
      checked_sides(b, x, a%rank - 1), checked_sides(x, x, a%rank - 1), rank)
  end function

  integer(c_int) function weft_eigh(space, triangle, a, values, vectors, info)
    type(weft_space), intent(in) :: space
    integer(c_int), intent(in) :: triangle
    type(weft_view), intent(in) :: a, values, vectors, info
    weft_eigh = c_eigh(space, triangle, checked_matrix(a), values, checked_matrix(vectors), info)
  end function

  integer(c_int) function weft_svd(space, a, u, s, vh, info)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: a, u, s, vh, info
    weft_svd = c_svd(space, checked_matrix(a), checked_matrix(u), s, checked_matrix(vh), info)
  end function

  integer(c_int) function weft_tridiagonal_solve(space, lower, diagonal, upper, b, x, info)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: lower, diagonal, upper, b, x, info
    weft_tridiagonal_solve = c_tridiagonal_solve(space, lower, diagonal, upper, checked_sides(b, &
      x, diagonal%rank), checked_sides(x, x, diagonal%rank), info)
  end function

  integer(c_int) function weft_block_tridiagonal_solve(space, lower, diagonal, upper, b, x, info)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: lower, diagonal, upper, b, x, info
    weft_block_tridiagonal_solve = c_block_tridiagonal_solve(space, checked_matrix(lower), &
      checked_matrix(diagonal), checked_matrix(upper), checked_sides(b, x, diagonal%rank - 2), &
      checked_sides(x, x, diagonal%rank - 2), info)
  end function

  ! The starts and indices count from 1.
  integer(c_int) function weft_sparsity_create(space, starts, a_index, b_index, sparsity)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: starts, a_index, b_index
    type(weft_sparsity), intent(out) :: sparsity
    weft_sparsity_create = weft_sparsity_create_based(space, 1, starts, a_index, b_index, sparsity)
  end function

  integer(c_int) function weft_gemm_indexed(space, sparsity, alpha, a, b, beta, c)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: sparsity
    type(*), intent(in) :: alpha(..), beta(..)
    type(weft_view), intent(in) :: a, b, c
    weft_gemm_indexed = c_gemm_indexed(space, sparsity, scalar(alpha), checked_matrix(a), &
      checked_matrix(b), scalar(beta), checked_matrix(c))
  end function

  integer(c_int) function weft_spmv(space, sparsity, alpha, blocks, x, beta, y)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: sparsity
    type(*), intent(in) :: alpha(..), beta(..)
    type(weft_view), intent(in) :: blocks, x, y
    weft_spmv = c_spmv(space, sparsity, scalar(alpha), checked_matrix(blocks), checked_matrix(x), &
      scalar(beta), checked_matrix(y))
  end function

  integer(c_int) function weft_gemm_sum(space, alpha, a, b, beta, c)
    type(weft_space), intent(in) :: space
    type(*), intent(in) :: alpha(..), beta(..)
    type(weft_view), intent(in) :: a, b, c
    weft_gemm_sum = c_gemm_sum(space, scalar(alpha), checked_matrix(a), checked_matrix(b), &
      scalar(beta), checked_matrix(c))
  end function

  integer(c_int) function weft_diagonal_blocks(space, sparsity, blocks, out)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: sparsity
    type(weft_view), intent(in) :: blocks, out
    weft_diagonal_blocks = c_diagonal_blocks(space, sparsity, checked_matrix(blocks), &
      checked_matrix(out))
  end function

  integer(c_int) function weft_gather(space, sparsity, x, values)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: sparsity
    type(weft_view), intent(in) :: x, values
    weft_gather = c_gather(space, sparsity, checked_matrix(x), checked_matrix(values))
  end function

  integer(c_int) function weft_scatter_add(space, transposed, values, y)
    type(weft_space), intent(in) :: space
    type(weft_sparsity), intent(in) :: transposed
    type(weft_view), intent(in) :: values, y
    weft_scatter_add = c_scatter_add(space, transposed, checked_matrix(values), checked_matrix(y))
  end function

  ! The next three functions write places to host memory. A place counts from 1, and is 0 for an
  ! empty vector.
  integer(c_int) function weft_iamax(space, x, places)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: x
    integer(c_int64_t), target, contiguous, intent(inout) :: places(..)
    weft_iamax = count_from_one(c_iamax(space, x, weft_array(places)), places)
  end function

  integer(c_int) function weft_argmin(space, x, places)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: x
    integer(c_int64_t), target, contiguous, intent(inout) :: places(..)
    weft_argmin = count_from_one(weft_reduce(space, WEFT_MAX + 1, x, weft_array(places)), places)
  end function

  integer(c_int) function weft_argmax(space, x, places)
    type(weft_space), intent(in) :: space
    type(weft_view), intent(in) :: x
    integer(c_int64_t), target, contiguous, intent(inout) :: places(..)
    weft_argmax = count_from_one(weft_reduce(space, WEFT_MAX + 2, x, weft_array(places)), places)
  end function

  integer(c_int) function count_from_one(status, places)
    integer(c_int), intent(in) :: status
    integer(c_int64_t), target, contiguous, intent(inout) :: places(..)
    integer(c_int64_t), pointer :: each(:)
    count_from_one = status
    if (status /= WEFT_OK .or. size(places, kind=c_int64_t) == 0) return
    call c_f_pointer(c_loc(places), each, [size(places, kind=c_int64_t)])
    each = each + 1
  end function

  type(weft_scalar) function real_of_f32(x)
    real(c_float), intent(in) :: x
    real_of_f32%re = x
  end function

  type(weft_scalar) function real_of_f64(x)
    real(c_double), intent(in) :: x
    real_of_f64%re = x
  end function

  type(weft_scalar) function complex_of_cf32(z)
    complex(c_float_complex), intent(in) :: z
    complex_of_cf32 = weft_scalar(re=real(z), im=aimag(z))
  end function

  type(weft_scalar) function complex_of_cf64(z)
    complex(c_double_complex), intent(in) :: z
    complex_of_cf64 = weft_scalar(re=real(z), im=aimag(z))
  end function
end module
