! One program can sum both extended and quadruple precision reals, whatever the padding holds.
! With an argument it sums only the first.
! images: 2 3 4
program extended_and_quad_precision
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc
  use, intrinsic :: iso_fortran_env, only: int16
  use checks, only: check, pass, wide
  implicit none (type, external)
  integer, parameter :: extended = selected_real_kind(18)
  real(wide) :: y, far(2)
  integer :: me, n

  me = this_image()
  n = num_images()

  call sum_with_padding([0_int16, 0_int16, 16383_int16])
  call sum_with_padding([12345_int16, 32767_int16, 0_int16])
  call sum_with_padding(transfer("puacct", [0_int16]))
  if (command_argument_count() == 0) then
    y = me
    call co_sum(y)
    call check(y == n*(n + 1)/2, "quadruple precision")
    far = [huge(y), 1.0e-4000_wide]/me
    call co_min(far)
    call check(all(far == [huge(y), 1.0e-4000_wide]/n), "the ends of its range")
  end if
  call pass()

contains

  subroutine sum_with_padding(padding)
    integer(int16), intent(in) :: padding(3)
    real(extended), target, volatile :: x
    integer(int16), pointer, volatile :: words(:)
    x = me
    call c_f_pointer(c_loc(x), words, [8])
    if (extended /= wide) words(6:) = padding
    call co_sum(x)
    call check(x == n*(n + 1)/2, "extended precision")
  end subroutine sum_with_padding
end program extended_and_quad_precision
