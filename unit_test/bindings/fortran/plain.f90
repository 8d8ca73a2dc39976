! The calls on plain arrays and numbers, and plans. Each is checked against Fortran's own arithmetic.
program plain
  use weft
  implicit none
  type(weft_space) :: space
  real(8) :: a(2, 2, 3), b(2, 2), c(4, 2, 3), x(2, 3), y(2, 3)
  integer :: i

  call ok(weft_space_create('host', space))
  a = reshape([(mod(7 * i, 11) + 1, i = 1, 12)], shape(a))
  b = reshape([1, 4, 2, 2], shape(b))
  x = reshape([1, 2, -3, 4, 6, -5], shape(x))
  call products
  call plans
  call vectors
  call other_types
  call solvers
  call sparse
  call events
  call weft_space_destroy(space)

contains

  subroutine events
    type(weft_event) :: event
    integer :: is_done
    call ok(weft_event_record(space, event))
    call ok(weft_event_wait(space, event))
    call ok(weft_event_query(event, is_done))
    call expect(is_done == 1)
    call weft_event_destroy(event)
  end subroutine

  subroutine products
    type :: cell
      real(8) :: value, other
    end type
    type(cell) :: cells(2, 2)
    c = 1
    call ok(weft_gemm(space, 2d0, a, transpose(b), -1, c(1:4:2, :, :)))
    call expect(all(c(1:4:2, :, 3) == 2 * matmul(a(:, :, 3), transpose(b)) - 1) .and. all(c(2, :, :) == 1))
    cells = cell(0, 5)
    call ok(weft_gemm(space, weft_real(1d0), b + 1, b, 0.0, cells%value))
    call expect(all(cells%value == matmul(b + 1, b)) .and. all(cells%other == 5))
    call ok(weft_gemv(space, 1, a, x, 0, y))
    call expect(all(y(:, 2) == matmul(a(:, :, 2), x(:, 2))))
    call ok(weft_ger(space, 1, x(:, 1), x(:, 2), c(2:4:2, :, 1)))
    call expect(c(4, 1, 1) == 1 + x(2, 1) * x(1, 2))
    y = matmul(reshape([1, 4, 0, 2], [2, 2]), x)
    call ok(weft_trsv(space, WEFT_LOWER, WEFT_NON_UNIT, b, y(:, 1)))
    call ok(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_NON_UNIT, 1, b, y(:, 2:)))
    call expect(all(y == x))
    call refused(weft_gemm(space, 'one', b, b, 0, c(:2, :, 1)), 'alpha is an invalid view: give one')
    call refused(weft_gemm(space, 1, b, b, x, c(:2, :, 1)), 'beta is an invalid view: give one')
    call refused(weft_gemm(space, 1, x, b, 0, c(:2, :, 1)), '2 x 3')
  end subroutine

  subroutine plans
    type(weft_gemm_plan) :: plan
    real(8), target :: p(2, 2), q(2, 2)
    p = b
    call ok(weft_gemm_plan_create(space, a(:, :, 1), b, q, plan))
    do i = 1, 3
      call ok(weft_gemm_plan_run(plan, i, a(:, :, i), b, 0, q))
      call expect(all(q == i * matmul(a(:, :, i), b)))
    end do
    call refused(weft_gemm_plan_run(plan, 1, b, b, 0, c(1:4:2, :, 1)), 'other strides')
    call ok(weft_gemm_plan_run(plan, 1d0, weft_matrices(weft_array(p)), weft_matrices(weft_array(p)), 0d0, &
                               weft_matrices(weft_array(q))))
    call expect(all(q == matmul(b, b)))
    call weft_gemm_plan_destroy(plan)
  end subroutine

  subroutine vectors
    real(8) :: each(3), z(2, 3), total
    integer(8) :: places(3)
    type(weft_exact_sum) :: exact
    call ok(weft_fill(space, 2, y))
    call ok(weft_scal(space, 1.5, y))
    call ok(weft_axpy(space, 2, x, y))
    call ok(weft_axpby(space, 1, x, -1, y))
    call expect(all(y == -x - 3))
    call ok(weft_copy(space, x, z))
    call ok(weft_swap(space, y, z))
    call ok(weft_rot(space, y, z, 0, 1))
    call expect(all(y == -x - 3) .and. all(z == -x))
    call ok(weft_dot(space, x, y, each))
    call expect(all(each == sum(x * y, 1)))
    call ok(weft_asum(space, x, each))
    call ok(weft_reduce(space, WEFT_MAX, each, total))
    call expect(total == 11)
    call ok(weft_iamax(space, y, places))
    call expect(all(places == maxloc(abs(y), 1)))
    call ok(weft_argmin(space, x, places))
    call expect(all(places == minloc(x, 1)))
    call ok(weft_argmax(space, x, places))
    call expect(all(places == maxloc(x, 1)))
    call ok(weft_binary(space, WEFT_MUL, x, 3d0, y))
    call ok(weft_ternary(space, WEFT_CLAMP, y, -1d0, 9d0, z))
    call expect(all(z == min(max(3 * x, -1d0), 9d0)))
    call ok(weft_exact_sum_add(space, [1d300, 1d0, -1d300], exact))
    call expect(weft_exact_sum_value(exact) == 1)
  end subroutine

  subroutine other_types
    complex(4) :: z(2), dot
    complex(8) :: w(2, 2)
    real(4) :: sizes(2), norm
    z = [(3, 4), (0, 12)]
    call ok(weft_unary(space, WEFT_ABS, z, sizes))
    call ok(weft_nrm2(space, z, norm))
    call ok(weft_dotc(space, z, z, dot))
    call expect(all(sizes == [5, 12]) .and. norm == 13 .and. dot == 169)
    call ok(weft_scal(space, (0.0, 1.0), z))
    call ok(weft_scal(space, 2, sizes))
    call expect(z(1) == (-4, 3) .and. sizes(1) == 10)
    call ok(weft_gemm(space, (1d0, 2d0), cmplx(b, 1, 8), cmplx(b, kind=8), 0, w))
    call expect(all(w == (1, 2) * matmul(cmplx(b, 1, 8), b)))
  end subroutine

  subroutine solvers
    real(8), parameter :: definite(2, 2) = reshape([4, 2, 2, 5], [2, 2]), near = 1d-13
    real(8) :: p(2, 2), q(2, 2), solved(2, 3), values(2), number
    integer :: infos(3), pivots(2), rank
    do i = 1, 3
      y(:, i) = matmul(a(:, :, i), x(:, i))
    end do
    call ok(weft_solve(space, a, y, solved, infos))  ! a vector for each matrix
    call expect(all(abs(solved - x) < near) .and. all(infos == 0))
    y = matmul(b, x)
    call ok(weft_solve(space, b, y, solved))  ! one matrix, and three columns
    call expect(all(solved == x))
    call ok(weft_solve(space, spread(b, 3, 3), y(:, :2), c(:2, :, :)))  ! two columns for a whole batch
    call expect(all(c(:2, :, 3) == x(:, :2)))
    call ok(weft_least_squares(space, b, y, solved))
    call expect(all(abs(solved - x) < near))
    call ok(weft_least_squares_truncated(space, 0.5d0, b, y(:, 1), values, rank))
    call expect(rank == 1)
    call ok(weft_tridiagonal_solve(space, [0d0, 4d0], [1d0, 2d0], [2d0, 0d0], y, solved))
    call expect(all(solved == x))
    call ok(weft_block_tridiagonal_solve(space, a(:, :, :1), reshape(b, [2, 2, 1]), a(:, :, :1), y(:, 2), values))
    call expect(all(values == x(:, 2)))
    p = b
    call ok(weft_lu(space, p, pivots))
    call ok(weft_lu_solve(space, WEFT_PLAIN, p, pivots, y, solved))
    call expect(all(solved == x))
    call ok(weft_inverse(space, b, p))
    call ok(weft_determinant(space, b, logarithm=number))
    call expect(all(abs(matmul(p, y) - x) < near) .and. abs(number - log(6d0)) < near)
    call expect(weft_inverse(space, 0 * b, p) == WEFT_ERROR_NUMERICAL)
    call ok(weft_qr(space, b, q, p))
    call expect(all(abs(matmul(q, p) - b) < near))
    call ok(weft_svd(space, b, q, values, p))
    call expect(all(abs(matmul(q, spread(values, 2, 2) * p) - b) < near))
    call ok(weft_eigh(space, WEFT_LOWER, definite, values))
    call expect(abs(product(values) - 16) < near)
    p = definite
    call ok(weft_cholesky(space, WEFT_UPPER, p))
    call ok(weft_cholesky_factor(space, WEFT_LOWER, definite, q))
    call ok(weft_cholesky_solve(space, WEFT_LOWER, q, matmul(definite, x), solved))
    call expect(all(matmul(q, transpose(q)) == definite) .and. p(1, 2) == q(2, 1) .and. all(solved == x))
  end subroutine

  ! The matrix is one row of two blocks.
  subroutine sparse
    integer, target :: starts(2) = [1, 3], columns(2) = [1, 2]
    real(8) :: both(2, 4), out(2, 2, 1), expected(2, 2)
    type(weft_sparsity) :: row
    both = reshape(a, shape(both))
    c = reshape([(i, i = 1, size(c))], shape(c))
    call ok(weft_sparsity_create(space, weft_array(starts), weft_none(), weft_array(columns), row))
    call ok(weft_spmv(space, row, 1, a, c(:, 1, :), 0, y))
    call ok(weft_spmv(space, row, 1, a, c(:, 1, 1), 1, y(:, 1)))
    call expect(all(y == matmul(both, c(:, 1, :)) * spread([2, 1, 1], 1, 2)))
    expected = matmul(a(:, :, 1), a(:, :, 1)) + matmul(a(:, :, 2), a(:, :, 2))
    call ok(weft_gemm_indexed(space, row, 1, a, a, 0, out))
    call ok(weft_gemm_sum(space, 1, a(:, :, :2), a(:, :, :2), 1, out(:, :, 1)))
    call expect(all(out(:, :, 1) == 2 * expected))
    call ok(weft_diagonal_blocks(space, row, a, out))
    call expect(all(out == a(:, :, :1)))
    call ok(weft_gather(space, row, a(1, 1, :2), y(:, 1)))
    call ok(weft_scatter_add(space, row, y(:, 1), out(:1, 1, 1)))
    call expect(out(1, 1, 1) == 2 * a(1, 1, 1) + a(1, 1, 2))
    call weft_sparsity_destroy(row)
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    call expect(status == WEFT_OK)
  end subroutine

  subroutine refused(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call expect(status == WEFT_ERROR_ARGUMENT, words)
  end subroutine

  include 'expect.f90'
end program
