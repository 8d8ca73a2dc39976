! Weft from Fortran. docs/fortran.md is the guide, and the C headers are the reference for each call.
include 'parts/c_calls.f90'
include 'parts/view_calls.f90'

module weft_f32_calls
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int64_t, part => c_float
  use weft_binding
  use weft_view_calls
  implicit real(part) (a-z)
  include 'parts/array_calls.f90'
end module

module weft_f64_calls
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int64_t, part => c_double
  use weft_binding
  use weft_view_calls
  implicit real(part) (a-z)
  include 'parts/array_calls.f90'
end module

module weft_cf32_calls
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int64_t, part => c_float
  use weft_binding
  use weft_view_calls
  implicit complex(part) (a-z)
  include 'parts/array_calls.f90'
end module

module weft_cf64_calls
  use, intrinsic :: iso_c_binding, only: c_double, c_int, c_int64_t, part => c_double
  use weft_binding
  use weft_view_calls
  implicit complex(part) (a-z)
  include 'parts/array_calls.f90'
end module

module weft
  use weft_binding
  use weft_view_calls
  use weft_f32_calls
  use weft_f64_calls
  use weft_cf32_calls
  use weft_cf64_calls
  implicit none
  private :: matrices, sides, rank_of
end module
