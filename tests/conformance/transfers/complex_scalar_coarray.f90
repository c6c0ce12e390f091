! A complex scalar coarray can be assigned locally, read remotely and written remotely.
program complex_scalar_coarray
  use, intrinsic :: iso_fortran_env, only: real32
  use checks, only: check, pass, right_image
  implicit none (type, external)
  complex(real32) :: z[*], got
  integer :: me, right

  me = this_image()
  right = right_image()

  z = cmplx(me, -me)
  sync all
  call check(z == cmplx(me, -me), "local assignment was lost")
  got = z[right]
  call check(got == cmplx(right, -right), "wrong get")
  sync all
  z[right] = (8.0, 9.0)
  sync all
  call check(z == (8.0, 9.0), "wrong put")
  sync all
  call pass()
end program complex_scalar_coarray
