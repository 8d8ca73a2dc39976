! A caller of the reference BLAS and LAPACK. It makes a mistake of its own in a routine that Weft has,
! and then LAPACK finds one, for which its handler stops the program.
program lapack_caller
  use, intrinsic :: ieee_arithmetic
  implicit none
  complex(8), external :: zdotc
  complex(8) :: x(2) = [(1, 2), (3, 4)]
  real(8) :: a(4, 4), re(4), im(4), unused(1, 1), work(100)
  integer :: info
  print '(a, f5.1)', 'dot', real(zdotc(2, x, 1, x, 1))
  a = ieee_value(1d0, ieee_positive_inf)
  call dger(-1, 1, 1d0, re, 1, im, 1, a, 4)
  print '(a)', 'went on'
  call dgeev('N', 'N', 4, a, 4, re, im, unused, 1, unused, 1, work, 100, info)
  print '(a, i4)', 'returned', info
end program
