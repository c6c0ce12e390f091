! ERROR STOP inside a team also ends the images of other teams, even ones that only compute.
! images: 2 3 4
! status: 9
program error_stop_in_team
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, team_type
  use checks, only: pass
  implicit none (type, external)
  type(team_type) :: half
  integer(atomic_int_kind) :: never[*], seen
  integer :: me

  me = this_image()

  never = 0
  form team (1 + mod(me, 2), half)
  change team (half)
    if (me == 2) then
      call pass()
      error stop 9, quiet=.true.
    end if
    do
      call atomic_ref(seen, never)
      if (seen /= 0) exit
    end do
    print "(a)", "an image ran on after ERROR STOP"
  end team
end program error_stop_in_team
