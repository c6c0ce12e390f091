! A pointer component leads image 1 to a large coarray that only image 2's team has allocated.
program pointer_into_other_team
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass
  implicit none (type, external)

  type :: box
    integer, pointer :: aim(:) => null()
  end type box

  integer, parameter :: length = 5000000
  type(box) :: holder[*]
  integer, allocatable, target :: field(:)[:]
  type(team_type) :: everyone, alone
  integer :: me

  me = this_image()
  everyone = get_team()
  form team (me, alone)
  change team (alone)
    if (me == 2) then
      allocate (field(length)[*])
      field(length) = 42
      holder%aim => field
    end if
    sync team (everyone)
    if (me == 1) call check(holder[2, team=everyone]%aim(length) == 42, "the other team's coarray")
    sync team (everyone)
  end team
  call pass()
end program pointer_into_other_team
