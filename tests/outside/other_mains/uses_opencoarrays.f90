program uses_opencoarrays
  use, intrinsic :: iso_fortran_env, only: team_type
  use opencoarrays, only: team_number
  use ring, only: pass_round
  implicit none (type, external)
  type(team_type) :: half
  integer :: mine

  if (team_number() /= -1) error stop "wrong number for the initial team"
  mine = 1 + mod(this_image(), 2)
  form team (mine, half)
  change team (half)
    if (team_number() /= mine) error stop "wrong team number"
  end team
  if (pass_round() < 1) error stop "wrong total"
end program uses_opencoarrays
