! What every conformance program shares: an assertion, a ring of neighbours and the PASS line.
module checks
  use, intrinsic :: iso_fortran_env, only: output_unit, real64, real128
  implicit none (type, external)
  private
  public :: check, left_image, pass, right_image, wide

  ! The widest real kind. Not every build of Flang has real128.
  integer, parameter :: wide = max(real64, selected_real_kind(18), real128)

contains

  ! Ends the job with an error that names this image and `what`, unless `condition` holds.
  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    character(len(what) + 40) :: message

    if (condition) return
    write (message, "(a, i0, 2a)") "check failed on image ", this_image(), ": ", what
    error stop trim(message)
  end subroutine check

  ! The next image of the current team; the last is followed by the first.
  integer function right_image()
    right_image = modulo(this_image(), num_images()) + 1
  end function right_image

  ! The previous image of the current team; the first is preceded by the last.
  integer function left_image()
    left_image = modulo(this_image() - 2, num_images()) + 1
  end function left_image

  ! Reports success. It does not synchronize, so it works after images have stopped or failed.
  subroutine pass()
    write (output_unit, "(a)") "PASS"
    flush (output_unit)
  end subroutine pass

end module checks
