! The images of a machine agree on who they are, and can form a team.
program machines
  use, intrinsic :: iso_fortran_env, only: team_type
  use cafetto, only: machine_of, shares_machine
  use checks, only: check, pass
  implicit none (type, external)
  type(team_type) :: neighbours
  integer :: image, own, count_here

  own = machine_of(this_image())
  count_here = 0
  do image = 1, num_images()
    call check(logical(shares_machine(image) .eqv. machine_of(image) == own), "the two queries")
    if (shares_machine(image)) count_here = count_here + 1
  end do
  form team (own, neighbours)
  change team (neighbours)
    call check(num_images() == count_here .and. machine_of(num_images()) == 1, "the team")
  end team
  call pass()
end program machines
