! TEAM_NUMBER= reaches the images of a sibling team.
! images: 2 4
program team_number_selector
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass
  implicit none (type, external)
  type(team_type) :: half
  integer, save :: label[*], gift[*]
  integer :: other, got, place, me

  me = this_image()
  label = me
  form team (2 - modulo(me, 2), half)
  sync all
  change team (half)
    other = 3 - team_number()
    place = this_image()
    got = label[place, team_number=other]
    call check(got == me + merge(1, -1, other == 2), "a get")
    gift[place, team_number=other] = me
  end team
  sync all
  call check(gift == got, "a put")
  call pass()
end program team_number_selector
