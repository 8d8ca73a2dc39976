! The Fortran module: sections of every kind, places from 1, the order of matrices, and errors.
program arrays
  use, intrinsic :: iso_c_binding
  use weft
  implicit none
  type :: particle
    sequence
    complex(c_float_complex) :: amplitude
    real(c_float) :: mass
  end type
  real(c_double), target :: a(5, 8, 3, 2), b(4, 6), c(2, 3, 3, 2), alphas(3, 2), total
  logical, target :: flags(2)
  real(c_double) :: expected(2, 3, 3, 2)
  complex(c_float_complex), target :: z(3) = [(1, 2), (3, -4), (0, 1)], dot
  type(particle), target :: particles(4)
  integer(c_int64_t) :: places(3, 2), place
  type(weft_space) :: space
  type(weft_view), target :: each, mirror
  real(c_double), target :: terms(3) = [1d300, 1d0, -1d300]
  type(weft_exact_sum) :: exact
  integer :: i, j

  call expect(weft_space_create('serial,isa=abacus  ', space) == WEFT_ERROR_CONFIG, 'abacus')
  call expect(weft_space_create('host  ', space) == WEFT_OK)
  a = reshape([(mod(7 * i, 11) - 5, i = 1, size(a))], shape(a))
  b = reshape([(mod(5 * i, 7) - 3, i = 1, size(b))], shape(b))
  alphas = reshape([(i, i = 1, 6)], shape(alphas))
  c = 0

  call expect(weft_gemm(space, weft_real(1.0), weft_matrices(weft_array(a(4:2:-2, 1:8:2, :, :))), &
                        weft_matrices(weft_array(b(:, 6:1:-2))), weft_real(0d0), &
                        weft_matrices(weft_array(c))) == WEFT_OK)
  do concurrent (i = 1:3, j = 1:2)
    expected(:, :, i, j) = matmul(a(4:2:-2, 1:8:2, i, j), b(:, 6:1:-2))
  end do
  call expect(all(c == expected))

  each = weft_array(alphas)
  call expect(weft_scal(space, weft_scalar_each(each), weft_array(c(2, :, :, :))) == WEFT_OK)
  call expect(all(c(2, :, :, :) == expected(2, :, :, :) * spread(alphas, 1, 3)))
  call expect(all(c(1, :, :, :) == expected(1, :, :, :)))

  call expect(weft_iamax(space, weft_array(a(2, :, :, :)), places) == WEFT_OK)
  call expect(all(places == maxloc(abs(a(2, :, :, :)), 1)))
  call expect(weft_argmin(space, weft_array(a(:, 3, :, :)), places) == WEFT_OK)
  call expect(all(places == minloc(a(:, 3, :, :), 1)))
  call expect(weft_argmax(space, weft_array(b(:, 2)), place) == WEFT_OK)
  call expect(place == maxloc(b(:, 2), 1))
  call expect(weft_iamax(space, weft_array(b(1:0, 1)), place) == WEFT_OK)
  call expect(place == 0)

  call expect(weft_view_mirror(space, 'a copy ', weft_array(b(2, :)), WEFT_HOST, mirror) == WEFT_OK)
  call expect(weft_deep_copy(space, mirror, weft_array(b(2, :))) == WEFT_OK)
  call expect(weft_reduce(space, WEFT_SUM, mirror, weft_array(total)) == WEFT_OK)
  call expect(weft_view_free(space, mirror) == WEFT_OK)
  call expect(total == sum(b(2, :)))

  call expect(weft_scal(space, weft_complex((0.0, 1.0)), weft_array(z)) == WEFT_OK)
  call expect(weft_copy(space, weft_array(z(1:1)), weft_read_only(weft_array(z(2:2)))) == WEFT_ERROR_ARGUMENT, &
    'y is from weft_read_only')
  call expect(weft_copy(space, weft_none(), weft_array(z)) == WEFT_ERROR_ARGUMENT, 'cannot be left out')
  call expect(weft_dotc(space, weft_array(z(1:2)), weft_array(z(2:3)), weft_array(dot)) == WEFT_OK)
  call expect(z(1) == (-2, 1) .and. dot == dot_product(z(1:2), z(2:3)))

  call expect(weft_copy(space, weft_array(z), weft_array(b)) == WEFT_ERROR_ARGUMENT, 'one length')
  call expect(weft_fill(space, weft_real(0d0), weft_array(flags)) == WEFT_ERROR_ARGUMENT, 'kind 4 or 8')
  i = 1
  call expect(weft_fill(space, weft_real(0d0), weft_array(b(i + 2:i, :))) == WEFT_OK)
  particles%mass = 0
  call expect(weft_fill(space, weft_real(2d0), weft_array(particles%mass)) == WEFT_OK)
  call expect(all(particles%mass == 2))
  call expect(weft_fill(space, weft_real(0d0), weft_array(particles%amplitude)) /= WEFT_OK, 'whole')
  call expect(weft_exact_sum_add(space, weft_array(terms), exact) == WEFT_OK)
  call expect(weft_exact_sum_value(exact) == 1)
  call square_arrays_are_refused_until_they_are_matrices
  call sparse_indices_count_from_one
  call check_solvers()
  call weft_space_destroy(space)

contains

  ! The matrix is [m1 m2; 0 m3].
  subroutine sparse_indices_count_from_one
    integer, target :: starts(3) = [1, 3, 4], rows(3) = [1, 1, 2], columns(3) = [1, 2, 2]
    real(c_double), target :: m(2, 2, 3), x(4, 3), y(4, 3), out(2, 2, 2)
    real(c_double) :: dense(4, 4)
    type(weft_sparsity) :: bsr, pairs, transposed
    type(weft_view) :: blocks
    type(weft_scalar) :: one, zero
    one = weft_real(1d0); zero = weft_real(0d0); blocks = weft_matrices(weft_array(m))
    m = reshape([(i, i = 1, 12)], shape(m)); x = reshape([(mod(5 * i, 7), i = 1, 12)], shape(x))
    dense = 0; dense(1:2, 1:2) = m(:, :, 1); dense(1:2, 3:4) = m(:, :, 2); dense(3:4, 3:4) = m(:, :, 3)
    call expect(weft_sparsity_create(space, weft_array(starts), weft_none(), weft_array(columns), bsr) == WEFT_OK)
    call expect(weft_sparsity_create_from_pairs(space, 1, 2_c_int64_t, weft_array(rows), &
                                                weft_array(columns), pairs) == WEFT_OK)
    call expect(weft_sparsity_create_transposed(space, pairs, 2_c_int64_t, transposed) == WEFT_OK)
    call expect_remedy(weft_spmv(space, bsr, one, blocks, weft_array(x), zero, weft_array(y)), 'x')
    call expect(weft_spmv(space, bsr, one, blocks, weft_matrices(weft_array(x)), zero, &
                          weft_matrices(weft_array(y))) == WEFT_OK)
    call expect(all(y == matmul(dense, x)))
    call expect(weft_spmv(space, transposed, one, weft_transpose(blocks), weft_array(x(:, 2)), zero, &
                          weft_array(y(:, 1))) == WEFT_OK)
    call expect(all(y(:, 1) == matmul(x(:, 2), dense)))
    call expect(weft_diagonal_blocks(space, bsr, blocks, weft_matrices(weft_array(out))) == WEFT_OK)
    call expect(all(out == m(:, :, 1:3:2)))
    call expect(weft_gemm_indexed(space, bsr, one, blocks, blocks, zero, weft_matrices(weft_array(out))) == WEFT_OK)
    call expect(all(out(:, :, 2) == matmul(m(:, :, 3), m(:, :, 2))))
    call expect(weft_gemm_sum(space, one, blocks, blocks, zero, weft_matrices(weft_array(out(:, :, 2)))) == WEFT_OK)
    call expect(all(out(:, :, 2) == out(:, :, 1) + matmul(m(:, :, 3), m(:, :, 3))))
    call weft_sparsity_destroy(bsr); call weft_sparsity_destroy(pairs); call weft_sparsity_destroy(transposed)
  end subroutine

  subroutine square_arrays_are_refused_until_they_are_matrices
    real(c_double), parameter :: first(2, 2) = reshape([1, 2, 0, 4], [2, 2])
    real(c_double), target :: p(2, 2), q(2, 2), r(2, 2), u(2), v(2)
    type(weft_view) :: raw(3), good(3), x, y, copy
    type(weft_scalar) :: one, zero
    p = first
    q = reshape([5, 6, 7, 8], [2, 2])
    r = -1
    u = [1, 3]
    v = -1
    raw = [weft_array(p), weft_array(q), weft_array(r)]
    good = [weft_matrices(raw(1)), weft_matrices(raw(2)), weft_matrices(raw(3))]
    x = weft_array(u)
    y = weft_array(v)
    one = weft_real(1d0)
    zero = weft_real(0d0)

    call expect_remedy(weft_gemm(space, one, raw(1), raw(2), zero, raw(3)), 'a')
    call expect_remedy(weft_gemm(space, one, good(1), weft_conj(raw(2)), zero, good(3)), 'b')
    call expect_remedy(weft_gemm(space, one, good(1), good(2), zero, raw(3)), 'c')
    call expect_remedy(weft_gemm(space, one, weft_transpose(raw(1)), good(2), zero, good(3)), 'a')
    call expect_remedy(weft_gemv(space, one, weft_real_part(raw(1)), x, zero, y), 'a')
    call expect_remedy(weft_ger(space, one, x, y, raw(3)), 'a')
    call expect_remedy(weft_trsv(space, WEFT_LOWER, WEFT_NON_UNIT, raw(1), y), 'a')
    call expect_remedy(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_UNIT, one, raw(1), good(3)), 'a')
    call expect_remedy(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_UNIT, one, good(1), raw(3)), 'b')
    call expect(weft_view_mirror(space, 'raw', raw(1), WEFT_HOST, copy) == WEFT_OK)
    call expect(weft_deep_copy(space, copy, raw(1)) == WEFT_OK)
    call expect_remedy(weft_gemm(space, one, copy, good(2), zero, good(3)), 'a')
    call expect(all(r == -1) .and. all(v == -1))

    call expect(weft_gemm(space, one, weft_matrices(copy), good(2), zero, good(3)) == WEFT_OK)
    call expect(all(r == matmul(p, q)))
    call expect(weft_view_free(space, copy) == WEFT_OK)
    call expect(weft_view_mirror(space, 'matrices', good(1), WEFT_HOST, copy) == WEFT_OK)
    call expect_remedy(weft_deep_copy(space, copy, raw(1)), 'src')
    call expect_remedy(weft_deep_copy(space, raw(1), copy), 'dst')
    call expect(weft_deep_copy(space, copy, good(1)) == WEFT_OK)
    call expect(weft_gemv(space, one, weft_matrices(copy), x, zero, y) == WEFT_OK)
    call expect(all(v == matmul(p, u)))
    call expect(weft_trsv(space, WEFT_LOWER, WEFT_NON_UNIT, copy, y) == WEFT_OK)
    call expect(all(v == u))
    call expect(weft_view_free(space, copy) == WEFT_OK)
    call expect(weft_trsm(space, WEFT_LEFT, WEFT_LOWER, WEFT_NON_UNIT, one, good(1), good(3)) == WEFT_OK)
    call expect(all(r == q))
    ! A weft_array of rank 2 is still a batch of vectors.
    call expect(weft_gemv(space, one, weft_transpose(good(1)), raw(2), zero, raw(3)) == WEFT_OK)
    call expect(all(r == matmul(transpose(p), q)))
    call expect(weft_ger(space, one, x, weft_array(q(:, 1)), good(1)) == WEFT_OK)
    call expect(all(p == first + spread(u, 2, 2) * spread(q(:, 1), 1, 2)))
  end subroutine

  subroutine check_solvers()
    real(c_double), parameter :: first(2, 2) = reshape([1, 4, 2, 2], [2, 2]), sides(2, 2) = reshape([5, 8, 3, 6], [2, 2])
    real(c_double), parameter :: solved(2, 2) = reshape([1, 2, 1, 1], [2, 2]), tolerance = 1d-14
    real(c_double), target :: m(2, 2), p(2, 2), q(2, 2), r(2, 2), values(2), bands(2, 3), blocks(2, 2, 1), number
    integer(c_int), target :: pivots(2), info
    type(weft_view) :: vm, vp, vq, vr, none
    vm = weft_matrices(weft_array(m))
    vp = weft_matrices(weft_array(p))
    vq = weft_matrices(weft_array(q))
    vr = weft_matrices(weft_array(r))
    none = weft_none()
    m = first
    p = sides
    call expect_remedy(weft_solve(space, weft_array(m), vp, vq, none), 'a')
    call expect_remedy(weft_solve(space, vm, weft_array(p), vq, none), 'b')
    call expect(weft_solve(space, vm, vp, vq, weft_array(info)) == WEFT_OK)
    call expect(all(q == solved) .and. info == 0)
    call expect(weft_solve(space, vm, weft_array(p(:, 1)), weft_array(values), none) == WEFT_OK)
    call expect(all(values == solved(:, 1)))
    call expect(weft_least_squares(space, vm, vp, vq, weft_array(info)) == WEFT_OK)
    call expect(all(abs(q - solved) < tolerance) .and. info == 2)
    call expect(weft_inverse(space, vm, vq, none) == WEFT_OK)
    call expect(all(abs(matmul(q, sides) - solved) < tolerance))
    call expect(weft_determinant(space, vm, weft_array(number), none, none, none) == WEFT_OK)
    call expect(number == -6)
    call expect(weft_qr(space, vm, vq, vr, none) == WEFT_OK)
    call expect(all(abs(matmul(q, r) - first) < tolerance) .and. r(2, 1) == 0)
    call expect(weft_svd(space, vm, vq, weft_array(values), vr, none) == WEFT_OK)
    call expect(all(abs(matmul(q, spread(values, 2, 2) * r) - first) < tolerance))
    bands = reshape([0, 4, 1, 2, 2, 0], [2, 3])
    call expect(weft_tridiagonal_solve(space, weft_array(bands(:, 1)), weft_array(bands(:, 2)), &
                                       weft_array(bands(:, 3)), vp, vq, none) == WEFT_OK)
    call expect(all(q == solved))
    blocks(:, :, 1) = first
    mirror = weft_matrices(weft_array(blocks))
    call expect(weft_block_tridiagonal_solve(space, mirror, mirror, mirror, vp, vr, none) == WEFT_OK)
    call expect(all(r == solved))
    call expect(weft_lu(space, vm, weft_array(pivots), none) == WEFT_OK)
    p = matmul(transpose(first), solved)
    call expect(weft_lu_solve(space, WEFT_TRANSPOSED, vm, weft_array(pivots), vp, vp, none) == WEFT_OK)
    call expect(all(pivots == 1) .and. all(p == solved))

    m = reshape([4, 2, -99, 5], [2, 2])
    call expect(weft_eigh(space, WEFT_LOWER, vm, weft_array(values), vq, none) == WEFT_OK)
    call expect(abs(dot_product([4d0, 2d0], q(:, 2)) - values(2) * q(1, 2)) < tolerance)
    call expect(weft_cholesky(space, WEFT_LOWER, vm, none) == WEFT_OK)
    p = reshape([8, 12, 6, 7], [2, 2])
    call expect(weft_cholesky_solve(space, WEFT_LOWER, vm, vp, vp, none) == WEFT_OK)
    call expect(all(p == solved) .and. m(1, 2) == -99)
    call expect(weft_cholesky(space, WEFT_UPPER, vm, none) == WEFT_ERROR_NUMERICAL, 'not positive definite')
  end subroutine

  subroutine expect_remedy(status, name)
    integer, intent(in) :: status
    character(*), intent(in) :: name
    call expect(status == WEFT_ERROR_ARGUMENT, ': '//name//' is an invalid view')
    call expect(.true., 'weft_matrices(weft_array(a))')
  end subroutine

  include 'expect.f90'
end program
