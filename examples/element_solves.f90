! Solves L L^T x = b for each of many small elements, and finds the largest residual.
program element_solves
  use, intrinsic :: iso_c_binding, only: c_double, c_int64_t
  use weft
  implicit none
  integer, parameter :: n = 6, elements = 1000
  real(c_double), target, save :: factor(n, n, elements), matrix(n, n, elements)
  real(c_double), target, save :: fields(2, n, elements), residuals(elements)
  integer(c_int64_t) :: worst
  type(weft_space) :: space
  type(weft_view) :: l, a, x, b
  integer :: i

  call random_number(factor)
  do i = 1, n
    factor(:i - 1, i, :) = 0
    factor(i, i, :) = factor(i, i, :) + n
  end do
  call random_number(fields)

  l = weft_matrices(weft_array(factor))
  a = weft_matrices(weft_array(matrix))
  b = weft_array(fields(1, :, :))  ! sections are used where they lie
  x = weft_array(fields(2, :, :))

  call check(weft_space_create('host', space))
  call check(weft_gemm(space, weft_real(1d0), l, weft_transpose(l), weft_real(0d0), a))
  call check(weft_copy(space, b, x))
  call check(weft_trsv(space, WEFT_LOWER, WEFT_NON_UNIT, l, x))
  call check(weft_trsv(space, WEFT_UPPER, WEFT_NON_UNIT, weft_transpose(l), x))
  call check(weft_gemv(space, weft_real(-1d0), a, x, weft_real(1d0), b))
  call check(weft_nrm2(space, b, weft_array(residuals)))
  call check(weft_iamax(space, weft_array(residuals), worst))
  call weft_space_destroy(space)

  print '(a, es8.1, a, i0)', 'The largest residual is ', residuals(worst), ', in element ', worst
  if (.not. residuals(worst) < 1d-13) error stop

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= WEFT_OK) error stop weft_last_error()
  end subroutine

end program
