! The constants, types and calls of Weft's C interface that suit Fortran as they are. Programs use
! the weft module, which re-exports them.
module weft_binding
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int16_t, c_int32_t, c_int64_t, c_int8_t, &
    c_null_ptr, c_ptr
  implicit none
  private :: c_double, c_int, c_int16_t, c_int32_t, c_int64_t, c_int8_t, c_null_ptr, c_ptr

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

  type, bind(c) :: weft_event
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: weft_sparsity
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: weft_gemm_plan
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
    ! x(n, batch...) as a batch of vectors, or any array for an elementwise call. Nothing is copied,
    ! so the array needs the TARGET attribute, and may be a section. An absent one is weft_none().
    type(weft_view) function weft_array(array) bind(c, name='weft_fortran_array')
      import
      type(*), target, optional, intent(in) :: array(..)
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
    integer(c_int) function weft_event_record(space, event) bind(c)
      import
      type(weft_space), value :: space
      type(weft_event), intent(out) :: event
    end function
    integer(c_int) function weft_event_wait(space, event) bind(c)
      import
      type(weft_space), value :: space
      type(weft_event), value :: event
    end function
    integer(c_int) function weft_event_query(event, is_done) bind(c)
      import
      type(weft_event), value :: event
      integer(c_int), intent(out) :: is_done
    end function
    subroutine weft_event_destroy(event) bind(c)
      import
      type(weft_event), value :: event
    end subroutine
    integer(c_int) function weft_region_end(space) bind(c)
      import
      type(weft_space), value :: space
    end function
    integer(c_int) function weft_view_free(space, view) bind(c)
      import
      type(weft_space), value :: space
      type(weft_view), value :: view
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
    subroutine weft_space_destroy(space) bind(c)
      import
      type(weft_space), value :: space
    end subroutine
    subroutine weft_sparsity_destroy(sparsity) bind(c)
      import
      type(weft_sparsity), value :: sparsity
    end subroutine
    subroutine weft_profiling_finish() bind(c)
    end subroutine
    subroutine weft_gemm_plan_destroy(plan) bind(c)
      import
      type(weft_gemm_plan), value :: plan
    end subroutine
  end interface
end module
