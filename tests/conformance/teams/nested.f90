! Teams halve down to single images; indices, numbers and coindices follow each level.
! images: 1 2 3 4 7
program nested
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass
  implicit none (type, external)
  integer :: id[*]
  integer :: me

  me = this_image()

  id = me
  sync all
  call check(team_number() == -1, "number of the initial team")
  call halve()
  call check(team_number() == -1 .and. this_image() == me, "back in the initial team")
  call pass()

contains

  recursive subroutine halve()
    type(team_type) :: half
    integer :: index, members, outer, colour, total, k

    index = this_image()
    members = num_images()
    outer = team_number()
    if (members == 1) return
    colour = 10 + mod(index, 2)
    form team (colour, half)
    call check(team_number(half) == colour, "number of a team not yet entered")
    change team (half)
      call check(team_number() == colour, "team number")
      call check(num_images() == (members + mod(index, 2))/2, "team size")
      call check(id[this_image()] == me, "own index")
      total = me
      call co_sum(total)
      call check(total == sum([(id[k], k = 1, num_images())]), "members")
      call halve()
    end team
    call check(this_image() == index .and. num_images() == members, "indices after END TEAM")
    call check(team_number() == outer, "team number after END TEAM")
  end subroutine halve

end program nested
