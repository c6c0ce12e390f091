! STAT= of a team statement may be an ordinary local variable.
! images: 1
program stat_in_plain_variable
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass
  implicit none (type, external)
  type(team_type) :: everyone
  integer :: status

  status = -1
  form team (1, everyone, stat=status)
  call check(status == 0, "the status")
  call pass()
end program stat_in_plain_variable
