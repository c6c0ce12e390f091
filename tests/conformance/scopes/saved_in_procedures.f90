! Saved coarrays of procedures and BLOCK constructs, and initial values, exist from the start.
module settings
  use, intrinsic :: iso_fortran_env, only: event_type
  implicit none (type, external)
  private
  public :: answer, flags, pass_on, setting_t, special, table, usual, word

  type :: setting_t
    integer :: level = 4
    real :: weights(2) = [0.5, 1.5]
  end type setting_t
  integer :: answer[*] = 17
  integer :: table(2, 2)[*] = reshape([1, 2, 3, 4], [2, 2])
  character(5) :: word[*] = "start"
  logical :: flags(3)
  codimension :: flags[*]
  data flags/.true., .false., .true./
  type(setting_t) :: usual[*]
  type(setting_t) :: special[*] = setting_t(9, [2.0, 4.0])

contains

  subroutine pass_on(sent, received)
    integer, intent(in) :: sent
    integer, intent(out) :: received
    type(event_type), save :: arrived[*]
    integer, codimension[*], save :: slot

    associate (right => modulo(this_image(), num_images()) + 1)
      slot[right] = sent
      event post (arrived[right])
    end associate
    block
      event wait (arrived)
      received = slot
    end block
    sync all
  end subroutine pass_on

end module settings

program saved_in_procedures
  use checks, only: check, left_image, pass, right_image
  use settings, only: answer, flags, pass_on, setting_t, special, table, usual, word
  implicit none (type, external)
  type(setting_t) :: s
  integer :: right, round, got

  right = right_image()

  call check(answer[right] == 17 .and. word[right] == "start", "scalars")
  call check(all(table(2, :)[right] == [2, 4]), "an array")
  call check(all(flags(:)[right] .eqv. [.true., .false., .true.]), "DATA")
  s = usual[right]
  call check(s%level == 4 .and. all(s%weights == [0.5, 1.5]), "default initialization")
  s = special[right]
  call check(s%level == 9 .and. all(s%weights == [2.0, 4.0]), "a structure constructor")
  do round = 1, 3
    call pass_on(100*round + this_image(), got)
    call check(got == 100*round + left_image(), "a procedure's event and coarray")
  end do
  if (this_image() == 1) then
    block
      integer, save :: unvisited[*] = 23

      call check(unvisited[right] == 23, "a BLOCK that the other image never enters")
    end block
  end if
  call pass()
end program saved_in_procedures
