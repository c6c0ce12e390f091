! CO_SUM, CO_MIN, CO_MAX and CO_BROADCAST work on scalars and arrays of every numeric kind.
program numeric_types
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64
  use checks, only: check, pass, wide
  implicit none (type, external)
  integer, parameter :: int128 = selected_int_kind(38)
  integer :: total
  integer :: me, n

  me = this_image()
  n = num_images()

  total = n*(n + 1)/2
  call combine_int8()
  call combine_int16()
  call combine_int32()
  call combine_int64()
  call combine_int128()
  call combine_real32()
  call combine_real64()
  call combine_wide()
  call combine_complex32()
  call combine_complex64()
  call combine_complex128()
  call pass()

contains

  subroutine combine_int8()
    integer(int8), parameter :: unit = 2_int8**3 + 1_int8
    integer(int8) :: start(2), a(2), scalar

    start = unit*[me, -me]
    a = start
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "integer(int8) CO_SUM")
    a = start
    call co_min(a)
    call check(all(a == unit*[1, -n]), "integer(int8) CO_MIN")
    scalar = unit*(me - 2)
    call co_max(scalar)
    call check(scalar == unit*(n - 2), "integer(int8) CO_MAX")
    a = start
    call co_broadcast(a, n)
    call check(all(a == unit*[n, -n]), "integer(int8) CO_BROADCAST")
  end subroutine combine_int8

  subroutine combine_int16()
    integer(int16), parameter :: unit = 2_int16**10 + 1_int16
    integer(int16) :: start(2), a(2), scalar

    start = unit*[me, -me]
    a = start
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "integer(int16) CO_SUM")
    a = start
    call co_min(a)
    call check(all(a == unit*[1, -n]), "integer(int16) CO_MIN")
    scalar = unit*(me - 2)
    call co_max(scalar)
    call check(scalar == unit*(n - 2), "integer(int16) CO_MAX")
    a = start
    call co_broadcast(a, n)
    call check(all(a == unit*[n, -n]), "integer(int16) CO_BROADCAST")
  end subroutine combine_int16

  subroutine combine_int32()
    integer(int32), parameter :: unit = 2_int32**26 + 1
    integer(int32) :: start(2), a(2), scalar

    start = unit*[me, -me]
    a = start
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "integer(int32) CO_SUM")
    a = start
    call co_min(a)
    call check(all(a == unit*[1, -n]), "integer(int32) CO_MIN")
    scalar = unit*(me - 2)
    call co_max(scalar)
    call check(scalar == unit*(n - 2), "integer(int32) CO_MAX")
    a = start
    call co_broadcast(a, n)
    call check(all(a == unit*[n, -n]), "integer(int32) CO_BROADCAST")
  end subroutine combine_int32

  subroutine combine_int64()
    integer(int64), parameter :: unit = 2_int64**58 + 1
    integer(int64) :: start(2), a(2), scalar

    start = unit*[me, -me]
    a = start
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "integer(int64) CO_SUM")
    a = start
    call co_min(a)
    call check(all(a == unit*[1, -n]), "integer(int64) CO_MIN")
    scalar = unit*(me - 2)
    call co_max(scalar)
    call check(scalar == unit*(n - 2), "integer(int64) CO_MAX")
    a = start
    call co_broadcast(a, n)
    call check(all(a == unit*[n, -n]), "integer(int64) CO_BROADCAST")
  end subroutine combine_int64

  subroutine combine_int128()
    integer(int128), parameter :: unit = 2_int128**120 + 1
    integer(int128) :: start(2), a(2), scalar

    start = unit*[me, -me]
    a = start
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "integer(int128) CO_SUM")
    a = start
    call co_min(a)
    call check(all(a == unit*[1, -n]), "integer(int128) CO_MIN")
    scalar = unit*(me - 2)
    call co_max(scalar)
    call check(scalar == unit*(n - 2), "integer(int128) CO_MAX")
    a = start
    call co_broadcast(a, n)
    call check(all(a == unit*[n, -n]), "integer(int128) CO_BROADCAST")
  end subroutine combine_int128

  subroutine combine_real32()
    real(real32), parameter :: unit = 1 + 16*epsilon(1.0_real32)
    real(real32) :: start(2), a(2), scalar

    start = unit*[me, -me]
    a = start
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "real(real32) CO_SUM")
    a = start
    call co_min(a)
    call check(all(a == unit*[1, -n]), "real(real32) CO_MIN")
    scalar = unit*(me - 2)
    call co_max(scalar)
    call check(scalar == unit*(n - 2), "real(real32) CO_MAX")
    a = start
    call co_broadcast(a, n)
    call check(all(a == unit*[n, -n]), "real(real32) CO_BROADCAST")
  end subroutine combine_real32

  subroutine combine_real64()
    real(real64), parameter :: unit = 1 + 16*epsilon(1.0_real64)
    real(real64) :: start(2), a(2), scalar

    start = unit*[me, -me]
    a = start
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "real(real64) CO_SUM")
    a = start
    call co_min(a)
    call check(all(a == unit*[1, -n]), "real(real64) CO_MIN")
    scalar = unit*(me - 2)
    call co_max(scalar)
    call check(scalar == unit*(n - 2), "real(real64) CO_MAX")
    a = start
    call co_broadcast(a, n)
    call check(all(a == unit*[n, -n]), "real(real64) CO_BROADCAST")
  end subroutine combine_real64

  subroutine combine_wide()
    real(wide), parameter :: unit = 1 + 16*epsilon(1.0_wide)
    real(wide) :: start(2), a(2), scalar

    start = unit*[me, -me]
    a = start
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "real(wide) CO_SUM")
    a = start
    call co_min(a)
    call check(all(a == unit*[1, -n]), "real(wide) CO_MIN")
    scalar = unit*(me - 2)
    call co_max(scalar)
    call check(scalar == unit*(n - 2), "real(wide) CO_MAX")
    a = start
    call co_broadcast(a, n)
    call check(all(a == unit*[n, -n]), "real(wide) CO_BROADCAST")
  end subroutine combine_wide

  subroutine combine_complex32()
    complex(real32), parameter :: unit = cmplx(1 + 16*epsilon(1.0_real32), -3, real32)
    complex(real32) :: a(2), scalar

    a = unit*[me, -me]
    scalar = a(1)
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "complex(real32) CO_SUM")
    call co_broadcast(scalar, n)
    call check(scalar == unit*n, "complex(real32) CO_BROADCAST")
  end subroutine combine_complex32

  subroutine combine_complex64()
    complex(real64), parameter :: unit = cmplx(1 + 16*epsilon(1.0_real64), -3, real64)
    complex(real64) :: a(2), scalar

    a = unit*[me, -me]
    scalar = a(1)
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "complex(real64) CO_SUM")
    call co_broadcast(scalar, n)
    call check(scalar == unit*n, "complex(real64) CO_BROADCAST")
  end subroutine combine_complex64

  subroutine combine_complex128()
    complex(wide), parameter :: unit = cmplx(1 + 16*epsilon(1.0_wide), -3, wide)
    complex(wide) :: a(2), scalar

    a = unit*[me, -me]
    scalar = a(1)
    call co_sum(a)
    call check(all(a == unit*[total, -total]), "complex(wide) CO_SUM")
    call co_broadcast(scalar, n)
    call check(scalar == unit*n, "complex(wide) CO_BROADCAST")
  end subroutine combine_complex128

end program numeric_types
