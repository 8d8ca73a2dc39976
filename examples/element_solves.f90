! Solves a positive definite system for each of many small elements, and finds the largest residual.
program element_solves
  use, intrinsic :: iso_c_binding, only: c_double, c_int64_t
  use weft
  implicit none
  integer, parameter :: n = 6, elements = 1000
  real(c_double), save :: factor(n, n, elements), matrix(n, n, elements)
  real(c_double), save :: fields(2, n, elements), residuals(elements)
  integer(c_int64_t) :: worst
  type(weft_space) :: space
  integer :: i

  call random_number(factor)
  do i = 1, n
    factor(:i - 1, i, :) = 0
    factor(i, i, :) = factor(i, i, :) + n
  end do
  call random_number(fields)
  do i = 1, elements
    matrix(:, :, i) = matmul(factor(:, :, i), transpose(factor(:, :, i)))
  end do

  call check(weft_space_create('host', space))
  associate (b => fields(1, :, :), x => fields(2, :, :))  ! sections are used where they lie
    call check(weft_cholesky_factor(space, WEFT_LOWER, matrix, factor))
    call check(weft_cholesky_solve(space, WEFT_LOWER, factor, b, x))
    call check(weft_gemv(space, -1d0, matrix, x, 1d0, b))
    call check(weft_nrm2(space, b, residuals))
  end associate
  call check(weft_iamax(space, residuals, worst))
  call weft_space_destroy(space)

  print '(a, es8.1, a, i0)', 'The largest residual is ', residuals(worst), ', in element ', worst
  if (.not. residuals(worst) < 1d-13) error stop

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= WEFT_OK) error stop weft_last_error()
  end subroutine

end program
