! Elements of event arrays count separately, and a reallocated event starts from zero.
program arrays
  use, intrinsic :: iso_fortran_env, only: event_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type(event_type) :: grid(2, 0:2)[*]
  type(event_type), allocatable :: fresh(:)[:], single[:]
  integer, allocatable :: litter(:)[:]
  integer :: pending, round, i, j, k
  integer :: left, right

  left = left_image()
  right = right_image()

  do j = 0, 2
    do i = 1, 2
      do k = 1, i + 2*j
        event post (grid(i, j)[right])
      end do
    end do
  end do
  sync all
  do j = 0, 2
    do i = 1, 2
      call event_query(grid(i, j), pending)
      call check(pending == i + 2*j, "count of an element")
      event wait (grid(i, j), until_count=pending)
    end do
  end do

  do round = 1, 3
    allocate (litter(1000)[*], source=round)
    deallocate (litter)
    allocate (fresh(100)[*])
    allocate (single[*])
    do i = 1, 100
      call event_query(fresh(i), pending)
      call check(pending == 0, "a new event has a count")
    end do
    sync all
    event post (fresh(100)[right])
    event post (fresh(round)[right])
    event post (single[left])
    event wait (fresh(100))
    event wait (fresh(round))
    event wait (single)
    deallocate (fresh, single)
  end do
  call pass()
end program arrays
