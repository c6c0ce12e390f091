! SYNC TEAM synchronizes a child, the current or an ancestor team; so do CHANGE and END TEAM.
program sync_team
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type(team_type) :: everyone, half
  integer :: mail(5)[*], neighbour, round
  integer :: n

  n = num_images()

  form team (1, everyone)
  change team (everyone)
    form team (1 + mod(this_image(), 2), half)
    neighbour = this_image() + 2
    if (neighbour > n) neighbour = 2 - mod(this_image(), 2)
    do round = 1, 30
      mail(1)[neighbour] = round
      sync team (half)
      call check(mail(1) == round, "a child team")
      mail(2)[right_image()] = round
      sync team (everyone)
      call check(mail(2) == round, "the current team")
      mail(3)[neighbour] = round
      call enter_half(right_image())
      call check(mail(5) == round, "END TEAM")
    end do
  end team
  call pass()

contains

  subroutine enter_half(outsider)
    integer, intent(in) :: outsider

    mail(4)[outsider] = round
    change team (half)
      call check(mail(3) == round, "CHANGE TEAM")
      sync team (everyone)
      call check(mail(4) == round, "an ancestor team")
      mail(5)[right_image()] = round
    end team
  end subroutine enter_half

end program sync_team
