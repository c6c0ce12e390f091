!> The data of messages. Every value depends on its place, its origin and the sample, and the two
!> ends of a message also carry the repetition, so that a lost, late or misplaced one shows.
module payload
  use, intrinsic :: iso_fortran_env, only: real64
  use cases, only: require
  implicit none (type, external)
  private
  public :: value_at, fill, stamp, check_stamps, check_body

  real(real64), parameter, public :: blank = -1

contains

  elemental real(real64) function value_at(place, origin, sample)
    integer, intent(in) :: place, origin, sample
    value_at = place + 2.0_real64**28*(origin + 2.0_real64**17*modulo(sample, 128)) + 0.5_real64
  end function value_at

  subroutine fill(message, origin, sample)
    real(real64), contiguous, intent(out) :: message(:)
    integer, intent(in) :: origin, sample
    integer :: i
    do i = 1, size(message)
      message(i) = value_at(i, origin, sample)
    end do
  end subroutine fill

  subroutine stamp(message, number)
    real(real64), contiguous, intent(inout) :: message(:)
    integer, intent(in) :: number
    message(1) = number
    message(size(message)) = number
  end subroutine stamp

  subroutine check_stamps(message, number)
    real(real64), contiguous, intent(in) :: message(:)
    integer, intent(in) :: number
    call require(message(1) == number .and. message(size(message)) == number, "a message's ends")
  end subroutine check_stamps

  !> Everything between the stamps.
  subroutine check_body(message, origin, sample)
    real(real64), contiguous, intent(in) :: message(:)
    integer, intent(in) :: origin, sample
    integer :: i, wrong
    wrong = 0
    do i = 2, size(message) - 1
      if (message(i) /= value_at(i, origin, sample)) wrong = wrong + 1
    end do
    call require(wrong == 0, "a message's body")
  end subroutine check_body

end module payload
