! Teams allocate different coarrays at once, and later allocations of all images still match.
program allocation_in_teams
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(team_type) :: half, alone
  type(box_t) :: box[*]
  integer, allocatable :: before(:)[:], inside(:)[:], extra(:)[:], deepest[:], after(:)[:]
  integer :: round
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  allocate (before(100)[*], source=me)
  form team (1 + mod(me, 2), half)
  do round = 1, 3
    change team (half)
      allocate (inside(5000*team_number()*round)[*])
      if (team_number() == 2) allocate (extra(77)[*], source=0)
      box%v = spread(me, 1, 10*round)
      inside(:)[right_image()] = this_image()
      form team (this_image(), alone)
      change team (alone)
        allocate (deepest[*], source=me)
        call check(deepest[1] == me, "coarray of a nested team")
      end team
      call check(allocated(inside) .and. .not. allocated(deepest), "inner END TEAM")
      sync all
      call check(all(inside == left_image()), "put within a team")
      if (round == 2) deallocate (inside)
    end team
    call check(.not. (allocated(inside) .or. allocated(extra)), "outer END TEAM")
    allocate (after(300)[*])
    after(:)[right] = me
    sync all
    call check(all(after == left), "coarray allocated after the teams")
    call check(all(before(:)[right] == right), "coarray allocated before the teams")
    call check(box[right]%v(10*round) == right, "a component outlives END TEAM")
    deallocate (after)
  end do
  call pass()
end program allocation_in_teams
