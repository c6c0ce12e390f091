! Inquiries and image selectors take a team or a team number, in every statement.
! images: 2 4
program team_arguments
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, current_team, event_type, &
    initial_team, lock_type, team_type
  use checks, only: check, pass
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(team_type) :: half, world
  type(event_type) :: posted[*]
  type(lock_type) :: guard[*]
  type(box_t) :: box[*]
  integer(atomic_int_kind) :: added[*] = 0
  integer :: grid[2, *], visits[*] = 0, copied[*]
  integer :: me, n, other, place, partner, posts

  me = this_image()
  n = num_images()
  partner = me + merge(1, -1, modulo(me, 2) == 1)

  box%v = [me]
  grid = me
  world = get_team(current_team)
  form team (2 - modulo(me, 2), half, new_index=(me + 1)/2)
  call check(team_number(half) == 2 - modulo(me, 2), "TEAM_NUMBER of a child")
  sync all
  change team (half)
    other = 3 - team_number()
    place = this_image()
    call check(num_images(team=world) == n, "NUM_IMAGES with TEAM=")
    call check(num_images(team_number=other) == n/2, "NUM_IMAGES with TEAM_NUMBER=")
    call check(num_images(team_number=-1) == n, "NUM_IMAGES of the initial team")
    call check(this_image(get_team(initial_team)) == me, "THIS_IMAGE with a team")
    call check(all(this_image(grid, world) == [2 - modulo(me, 2), (me + 1)/2]), "cosubscripts")
    call check(this_image(grid, 2, world) == (me + 1)/2, "one cosubscript")
    call check(image_index(grid, [2, n/2], world) == n, "IMAGE_INDEX with a team")
    call check(image_index(grid, [2, n/2], team_number=other) == 0, "IMAGE_INDEX with a number")
    call check(size(failed_images(world)) + size(stopped_images(team=world)) == 0, "image lists")
    call check(grid[2, n/2, team=world] == n, "a get with TEAM=")
    call check(box[place, team_number=other]%v(1) == partner, "a component with TEAM_NUMBER=")
    copied[place, team_number=other] = box[me, team=world]%v(1)
    event post (posted[1, team_number=2])
    call atomic_add(added[1, team_number=2], 1)
    lock (guard[1, team=world])
    visits[1, team=world] = visits[1, team=world] + 1
    unlock (guard[1, team=world])
  end team
  sync all
  call event_query(posted, posts)
  call check(posts == merge(n, 0, me == 2), "EVENT POST")
  if (me == 2) event wait (posted, until_count=n)
  call check(added == merge(n, 0, me == 2), "an atomic")
  call check(visits == merge(n, 0, me == 1), "a lock")
  call check(copied == partner, "a copy between teams")
  call pass()
end program team_arguments
