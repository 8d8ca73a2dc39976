! Weft's C interface, as Fortran sees it. Programs use the weft module, which re-exports it.
module weft_binding
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_int, c_int16_t, c_int32_t, &
    c_int64_t, c_int8_t, c_null_ptr, c_ptr, c_size_t
  implicit none
  private :: c_char, c_double, c_int, c_int16_t, c_int32_t, c_int64_t, c_int8_t, c_null_ptr, &
    c_ptr, c_size_t

  ! Fortran has no letter case, so WEFT_REAL and WEFT_CONJ end in _OF to differ from the functions.
  integer(c_int), parameter :: WEFT_OK = 0, WEFT_ERROR_ARGUMENT = 1, WEFT_ERROR_CONFIG = 2, &
    WEFT_ERROR_UNSUPPORTED = 3, WEFT_ERROR_MEMORY = 4, WEFT_ERROR_DEVICE = 5, WEFT_ERROR_NUMERICAL = 6
  integer(c_int), parameter :: WEFT_F16 = 1, WEFT_BF16 = 2, WEFT_F32 = 3, WEFT_F64 = 4, &
    WEFT_CF32 = 5, WEFT_CF64 = 6, WEFT_I8 = 7, WEFT_U8 = 8, WEFT_I16 = 9, WEFT_U16 = 10, &
    WEFT_I32 = 11, WEFT_U32 = 12, WEFT_I64 = 13, WEFT_U64 = 14
  integer(c_int), parameter :: WEFT_HOST = 0, WEFT_DEVICE = 1, WEFT_PINNED = 2, WEFT_MANAGED = 3
  integer(c_int), parameter :: WEFT_RECIPROCAL = 1, WEFT_NEG = 2, WEFT_CONJ_OF = 3, &
    WEFT_SQUARE = 4, WEFT_ABS = 5, WEFT_ARG = 6, WEFT_REAL_OF = 7, WEFT_IMAG = 8, &
    WEFT_SQRT = 9, WEFT_RSQRT = 10, WEFT_EXP = 11, WEFT_LOG = 12, WEFT_SIN = 13, WEFT_COS = 14, &
    WEFT_TAN = 15, WEFT_SINH = 16, WEFT_COSH = 17, WEFT_TANH = 18, WEFT_ASIN = 19, &
    WEFT_ACOS = 20, WEFT_ATAN = 21, WEFT_ASINH = 22, WEFT_ACOSH = 23, WEFT_ATANH = 24
  integer(c_int), parameter :: WEFT_ADD = 101, WEFT_SUB = 102, WEFT_MUL = 103, &
    WEFT_MUL_CONJ = 104, WEFT_DIV = 105, WEFT_POW = 106, WEFT_POLAR = 107, WEFT_ATAN2 = 108, &
    WEFT_MINIMUM = 109, WEFT_MAXIMUM = 110, WEFT_ADD_SATURATING = 111, WEFT_SUB_SATURATING = 112
  integer(c_int), parameter :: WEFT_CLAMP = 201
  integer(c_int), parameter :: WEFT_SUM = 301, WEFT_PRODUCT = 302, WEFT_MIN = 303, &
    WEFT_MAX = 304
  integer(c_int), parameter :: WEFT_PLAIN = 111, WEFT_TRANSPOSED = 112
  integer(c_int), parameter :: WEFT_UPPER = 121, WEFT_LOWER = 122
  integer(c_int), parameter :: WEFT_NON_UNIT = 131, WEFT_UNIT = 132
  integer(c_int), parameter :: WEFT_LEFT = 141, WEFT_RIGHT = 142

  type, bind(c) :: weft_space
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: weft_sparsity
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! A view's dimensions are in C's order: the batch, and then the matrix or vector.
  type, bind(c) :: weft_view
    type(c_ptr) :: data = c_null_ptr
    integer(c_int) :: dtype = 0, memory = WEFT_HOST
    integer(c_int32_t) :: rank = 0
    integer(c_int16_t) :: conjugated = 0, invalid = 0
    integer(c_int64_t) :: extents(8) = 0, strides(8) = 0, reserved(3) = 0
  end type

  type, bind(c) :: weft_scalar
    real(c_double) :: re = 0, im = 0
    integer(c_int8_t) :: dtype = 0, memory = 0, conjugated = 0, invalid = 0
    integer(c_int32_t) :: reserved = 0
    type(c_ptr) :: data = c_null_ptr
  end type

  type, bind(c) :: weft_exact_sum
    integer(c_int64_t) :: words(72) = 0
  end type

  interface
    integer(c_int) function weft_exact_sum_add(space, x, sum) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x
      type(weft_exact_sum), intent(inout) :: sum
    end function
    integer(c_int) function weft_exact_sum_merge_into(other, sum) bind(c)
      import
      type(weft_exact_sum), intent(in) :: other
      type(weft_exact_sum), intent(inout) :: sum
    end function
    real(c_double) function weft_exact_sum_value(sum) bind(c)
      import
      type(weft_exact_sum), intent(in) :: sum
    end function
    integer(c_int) function weft_fence(space) bind(c)
      import
      type(weft_space), value :: space
    end function
    integer(c_int) function weft_region_end(space) bind(c)
      import
      type(weft_space), value :: space
    end function
    integer(c_int) function weft_view_free(space, view) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: view
    end function
    integer(c_int) function weft_unary(space, op, x, out) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: op
      type(weft_view), value :: x, out
    end function
    integer(c_int) function weft_binary(space, op, x, y, out) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: op
      type(weft_view), value :: x, y, out
    end function
    integer(c_int) function weft_ternary(space, op, x, y, z, out) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: op
      type(weft_view), value :: x, y, z, out
    end function
    integer(c_int) function weft_fill(space, alpha, x) bind(c)
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha
      type(weft_view), value :: x
    end function
    integer(c_int) function weft_copy(space, x, y) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y
    end function
    integer(c_int) function weft_swap(space, x, y) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y
    end function
    integer(c_int) function weft_scal(space, alpha, x) bind(c)
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha
      type(weft_view), value :: x
    end function
    integer(c_int) function weft_axpy(space, alpha, x, y) bind(c)
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha
      type(weft_view), value :: x, y
    end function
    integer(c_int) function weft_axpby(space, alpha, x, beta, y) bind(c)
      import
      type(weft_space), value :: space
      type(weft_scalar), value :: alpha, beta
      type(weft_view), value :: x, y
    end function
    integer(c_int) function weft_dot(space, x, y, out) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y, out
    end function
    integer(c_int) function weft_dotc(space, x, y, out) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y, out
    end function
    integer(c_int) function weft_nrm2(space, x, out) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, out
    end function
    integer(c_int) function weft_asum(space, x, out) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, out
    end function
    integer(c_int) function weft_reduce(space, op, x, out) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: op
      type(weft_view), value :: x, out
    end function
    integer(c_int) function weft_rot(space, x, y, c, s) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, y
      type(weft_scalar), value :: c, s
    end function
    integer(c_int) function weft_space_memory(space) bind(c)
      import
      type(weft_space), value :: space
    end function
    integer(c_int) function weft_space_num_threads(space) bind(c)
      import
      type(weft_space), value :: space
    end function
    type(weft_view) function weft_transpose(v) bind(c)
      import
      type(weft_view), value :: v
    end function
    type(weft_view) function weft_none() bind(c)
      import
    end function
    type(weft_view) function weft_read_only(v) bind(c)
      import
      type(weft_view), value :: v
    end function
    type(weft_view) function weft_conj(v) bind(c)
      import
      type(weft_view), value :: v
    end function
    type(weft_view) function weft_real_part(v) bind(c)
      import
      type(weft_view), value :: v
    end function
    type(weft_view) function weft_imag_part(v) bind(c)
      import
      type(weft_view), value :: v
    end function
    type(weft_scalar) function weft_scalar_at(v) bind(c)
      import
      type(weft_view), value :: v
    end function
    type(weft_scalar) function weft_scalar_each(v) bind(c)
      import
      type(weft_view), target, intent(in) :: v
    end function
    subroutine weft_space_destroy(space) bind(c)
      import
      type(weft_space), value :: space
    end subroutine
    subroutine weft_profiling_finish() bind(c)
    end subroutine

    ! The weft module has these in a form that suits Fortran.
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
    integer(c_int) function weft_sparsity_create_based(space, base, starts, a_index, b_index, &
                                                       sparsity) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: base
      type(weft_view), value :: starts, a_index, b_index
      type(weft_sparsity), intent(out) :: sparsity
    end function
    integer(c_int) function weft_sparsity_create_from_pairs(space, base, row_count, rows, columns, &
                                                            sparsity) bind(c)
      import
      type(weft_space), value :: space
      integer(c_int), value :: base
      integer(c_int64_t), value :: row_count
      type(weft_view), value :: rows, columns
      type(weft_sparsity), intent(out) :: sparsity
    end function
    integer(c_int) function weft_sparsity_create_transposed(space, sparsity, column_count, &
                                                            transposed) bind(c)
      import
      type(weft_space), value :: space
      type(weft_sparsity), value :: sparsity
      integer(c_int64_t), value :: column_count
      type(weft_sparsity), intent(out) :: transposed
    end function
    subroutine weft_sparsity_destroy(sparsity) bind(c)
      import
      type(weft_sparsity), value :: sparsity
    end subroutine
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
    integer(c_int) function c_iamax(space, x, out) bind(c, name='weft_iamax')
      import
      type(weft_space), value :: space
      type(weft_view), value :: x, out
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
