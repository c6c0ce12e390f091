! Teams run different sequences of collectives at once, with team-relative image arguments.
! images: 1 2 3 4 5
program collectives_in_teams
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass
  implicit none (type, external)
  type(team_type) :: half
  integer, allocatable :: large(:)
  integer :: members, round, x
  integer :: me, n

  me = this_image()
  n = num_images()

  form team (1 + mod(me, 2), half)
  change team (half)
    members = num_images()
    do round = 1, 10*team_number()
      x = 100*team_number() + this_image()
      call co_broadcast(x, members)
      call check(x == 100*team_number() + members, "CO_BROADCAST")
      x = round*this_image()
      call co_max(x, result_image=1)
      if (this_image() == 1) call check(x == round*members, "CO_MAX")
      x = this_image() + team_number()
      call co_min(x)
      call check(x == 1 + team_number(), "CO_MIN")
    end do
    allocate (large(100000*team_number()), source=team_number())
    call co_sum(large)
    call check(all(large == members*team_number()), "large CO_SUM")
  end team
  x = me
  call co_sum(x)
  call check(x == n*(n + 1)/2, "CO_SUM after the teams")
  call pass()
end program collectives_in_teams
