! Inside CHANGE TEAM, a cosubscript counts images of the current team, also for a coarray declared
! outside it.
program team_coindex_is_team_relative
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type(team_type) :: half
  integer :: id[*], inbox[*], k
  integer, allocatable :: members(:)
  integer :: me

  me = this_image()

  id = me
  inbox = 0
  form team (1 + mod(me, 2), half)
  sync all
  change team (half)
    allocate (members(num_images()), source=0)
    members(this_image()) = me
    call co_sum(members)
    do k = 1, num_images()
      call check(id[k] == members(k), "get reached an image outside the team")
    end do
    inbox[right_image()] = me
    sync all
    call check(inbox == members(left_image()), "put reached an image outside the team")
  end team
  sync all
  call pass()
end program team_coindex_is_team_relative
