! After a failure, the survivors form a team in which everything works again.
! images: 3 4
program survivors_form_a_team
  use, intrinsic :: iso_fortran_env, only: stat_failed_image, team_type
  use checks, only: check, pass
  implicit none (type, external)
  type(team_type) :: survivors
  integer, save :: status
  integer :: n, total

  n = num_images()
  if (this_image() == 2) fail image
  form team (1, survivors, stat=status)
  call check(status == stat_failed_image, "FORM TEAM's status")
  change team (survivors)
    total = 1
    call co_sum(total)
    call check(total == n - 1 .and. num_images() == n - 1, "the new team")
  end team
  call pass()
end program survivors_form_a_team
