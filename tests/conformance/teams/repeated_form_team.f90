! A team variable can be formed again and again, while earlier teams stay usable.
program repeated_form_team
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass
  implicit none (type, external)
  type(team_type) :: changing, everyone
  integer :: round, total, k
  integer :: me, n

  me = this_image()
  n = num_images()

  form team (huge(1), everyone)
  do round = 1, 60
    form team (colour(me), changing)
    change team (changing)
      total = 2**me
      call co_sum(total)
      call check(team_number() == colour(me), "team number")
    end team
    call check(total == sum([(2**k, k = 1, n)], [(colour(k) == colour(me), k = 1, n)]), "members")
  end do
  change team (everyone)
    total = 1
    call co_sum(total)
    call check(total == n .and. team_number() == huge(1), "the first team")
  end team
  call pass()

contains

  integer function colour(image)
    integer, intent(in) :: image
    colour = 1 + mod(image*round + round/3, 1 + mod(round, 4))
  end function colour

end program repeated_form_team
