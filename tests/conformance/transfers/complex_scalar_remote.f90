! A complex scalar coarray is written and read through coindices, with conversion too.
program complex_scalar_remote
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  complex(real32) :: z[*], got
  complex(real64) :: wide[*]
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  z[right] = cmplx(me, -me, real32)
  sync all
  call check(z == cmplx(left, -left, real32), "put")
  got = z[right]
  call check(got == cmplx(me, -me, real32), "get")
  wide[right] = z[right]
  sync all
  call check(wide == cmplx(left, -left, real64), "converting copy")
  call pass()
end program complex_scalar_remote
