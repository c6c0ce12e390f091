! CO_REDUCE calls operations that take each intrinsic type by reference or by value.
program co_reduce_intrinsic_types
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: int128 = selected_int_kind(38)
  integer(int8) :: a_int8(3)
  integer(int16) :: a_int16(3)
  integer(int32) :: a_int32(3)
  integer(int64) :: a_int64(3)
  integer(int128) :: a_int128(3)
  real(real32) :: a_real32(3)
  real(real64) :: a_real64(3)
  complex(real32) :: a_complex32(3)
  complex(real64) :: a_complex64(3)
  logical :: every
  integer :: factorial, i
  integer :: me, n

  me = this_image()
  n = num_images()

  factorial = product([(i, i = 1, n)])
  a_int8 = me
  call co_reduce(a_int8(1:3:2), times_int8)
  call co_reduce(a_int8(2), plus_int8)
  call check(all(a_int8 == [factorial, n*(n + 1)/2, factorial]), "int8")
  a_int16 = me
  call co_reduce(a_int16(1:3:2), times_int16)
  call co_reduce(a_int16(2), plus_int16)
  call check(all(a_int16 == [factorial, n*(n + 1)/2, factorial]), "int16")
  a_int32 = me
  call co_reduce(a_int32(1:3:2), times_int32)
  call co_reduce(a_int32(2), plus_int32)
  call check(all(a_int32 == [factorial, n*(n + 1)/2, factorial]), "int32")
  a_int64 = me
  call co_reduce(a_int64(1:3:2), times_int64)
  call co_reduce(a_int64(2), plus_int64)
  call check(all(a_int64 == [factorial, n*(n + 1)/2, factorial]), "int64")
  a_int128 = me
  call co_reduce(a_int128(1:3:2), times_int128)
  call co_reduce(a_int128(2), plus_int128)
  call check(all(a_int128 == [factorial, n*(n + 1)/2, factorial]), "int128")
  a_real32 = me
  call co_reduce(a_real32(1:3:2), times_real32)
  call co_reduce(a_real32(2), plus_real32)
  call check(all(a_real32 == [factorial, n*(n + 1)/2, factorial]), "real32")
  a_real64 = me
  call co_reduce(a_real64(1:3:2), times_real64)
  call co_reduce(a_real64(2), plus_real64)
  call check(all(a_real64 == [factorial, n*(n + 1)/2, factorial]), "real64")
  a_complex32 = me
  call co_reduce(a_complex32(1:3:2), times_complex32)
  call co_reduce(a_complex32(2), plus_complex32)
  call check(all(a_complex32 == [factorial, n*(n + 1)/2, factorial]), "complex32")
  a_complex64 = me
  call co_reduce(a_complex64(1:3:2), times_complex64)
  call co_reduce(a_complex64(2), plus_complex64)
  call check(all(a_complex64 == [factorial, n*(n + 1)/2, factorial]), "complex64")
  a_complex64 = cmplx(0, 1, real64)
  call co_reduce(a_complex64, times_complex64, result_image=n)
  if (me == n) call check(all(a_complex64 == cmplx(0, 1, real64)**n), "RESULT_IMAGE=")
  every = me /= 2
  call co_reduce(every, both)
  call check(every .eqv. n == 1, "logical")
  call pass()

contains

  pure integer(int8) function times_int8(a, b)
    integer(int8), intent(in) :: a, b
    times_int8 = a*b
  end function times_int8

  pure integer(int8) function plus_int8(a, b)
    integer(int8), value, intent(in) :: a, b
    plus_int8 = a + b
  end function plus_int8

  pure integer(int16) function times_int16(a, b)
    integer(int16), intent(in) :: a, b
    times_int16 = a*b
  end function times_int16

  pure integer(int16) function plus_int16(a, b)
    integer(int16), value, intent(in) :: a, b
    plus_int16 = a + b
  end function plus_int16

  pure integer(int32) function times_int32(a, b)
    integer(int32), intent(in) :: a, b
    times_int32 = a*b
  end function times_int32

  pure integer(int32) function plus_int32(a, b)
    integer(int32), value, intent(in) :: a, b
    plus_int32 = a + b
  end function plus_int32

  pure integer(int64) function times_int64(a, b)
    integer(int64), intent(in) :: a, b
    times_int64 = a*b
  end function times_int64

  pure integer(int64) function plus_int64(a, b)
    integer(int64), value, intent(in) :: a, b
    plus_int64 = a + b
  end function plus_int64

  pure integer(int128) function times_int128(a, b)
    integer(int128), intent(in) :: a, b
    times_int128 = a*b
  end function times_int128

  pure integer(int128) function plus_int128(a, b)
    integer(int128), value, intent(in) :: a, b
    plus_int128 = a + b
  end function plus_int128

  pure real(real32) function times_real32(a, b)
    real(real32), intent(in) :: a, b
    times_real32 = a*b
  end function times_real32

  pure real(real32) function plus_real32(a, b)
    real(real32), value, intent(in) :: a, b
    plus_real32 = a + b
  end function plus_real32

  pure real(real64) function times_real64(a, b)
    real(real64), intent(in) :: a, b
    times_real64 = a*b
  end function times_real64

  pure real(real64) function plus_real64(a, b)
    real(real64), value, intent(in) :: a, b
    plus_real64 = a + b
  end function plus_real64

  pure complex(real32) function times_complex32(a, b)
    complex(real32), intent(in) :: a, b
    times_complex32 = a*b
  end function times_complex32

  pure complex(real32) function plus_complex32(a, b)
    complex(real32), value, intent(in) :: a, b
    plus_complex32 = a + b
  end function plus_complex32

  pure complex(real64) function times_complex64(a, b)
    complex(real64), intent(in) :: a, b
    times_complex64 = a*b
  end function times_complex64

  pure complex(real64) function plus_complex64(a, b)
    complex(real64), value, intent(in) :: a, b
    plus_complex64 = a + b
  end function plus_complex64

  pure logical function both(a, b)
    logical, value, intent(in) :: a, b
    both = a .and. b
  end function both

end program co_reduce_intrinsic_types
