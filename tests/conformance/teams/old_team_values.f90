! Copies of team values keep their numbers, their siblings' and their children's, however often the
! same images have formed teams since.
! images: 2 3 4
program old_team_values
  use, intrinsic :: iso_fortran_env, only: int64, parent_team, team_type
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: rounds = 12
  type(team_type) :: latest, outer(rounds), inner(rounds), wide
  integer :: origin[*], round, me, n

  me = this_image()
  n = num_images()
  origin = me

  do round = 1, rounds
    form team (number(me), latest)
    outer(round) = latest
    change team (latest)
      form team (1000 + round, inner(round))
    end team
  end do
  form team (2_int64**40 + modulo(me, 2), wide)

  do round = rounds, 1, -1
    call check(team_number(outer(round)) == number(me), "the number of a copy")
    change team (outer(round))
      call check(team_number() == number(me), "the current number")
      call check(team_number(outer(1)) == 1 + modulo(me, 2), "the number of another copy")
      call check(num_images(team_number=number(1)) == (n + 1)/2, "the size of a sibling")
      call check(origin[1, team_number=number(1)] == 1, "the odd sibling")
      call check(origin[1, team_number=number(2)] == 2, "the even sibling")
      change team (inner(round))
        call check(team_number() == 1000 + round, "the number of a child")
        call check(team_number(get_team()) == 1000 + round, "GET_TEAM")
        call check(team_number(get_team(parent_team)) == number(me), "the number of the parent")
        sync team (outer(round))
      end team
    end team
  end do
  change team (wide)
    call check(origin[1, team_number=2_int64**40] == 2, "a number of 64 bits")
  end team
  call pass()

contains

  ! The two numbers advance together, drift apart, and change places.
  integer function number(image)
    integer, intent(in) :: image
    if (round <= 4) then
      number = round + modulo(image, 2)
    else if (round <= 8) then
      number = round*(1 + modulo(image, 2))
    else
      number = huge(1) - modulo(image + round, 2)
    end if
  end function number

end program old_team_values
