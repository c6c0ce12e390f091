! Each element of a lock array, on each image, is a lock of its own; new locks are unlocked.
! images: 2 3 4
program independent_locks
  use, intrinsic :: iso_fortran_env, only: lock_type
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type(lock_type) :: grid(2, 3)[*]
  type(lock_type), allocatable :: row(:)[:]
  integer :: round, i, j
  logical :: got
  integer :: me, right

  me = this_image()
  right = right_image()

  lock (grid(2, 2))
  sync all
  do j = 1, 3
    do i = 1, 2
      lock (grid(i, j)[right], acquired_lock=got)
      call check(got .neqv. (i == 2 .and. j == 2), "only one element is held")
      if (got) unlock (grid(i, j)[right])
    end do
  end do
  sync all
  unlock (grid(2, 2)[me])

  do round = 1, 3
    allocate (row(0:20)[*])
    do i = 0, 20
      lock (row(i)[right], acquired_lock=got)
      call check(got, "a new lock is held")
    end do
    sync all
    lock (row(20), acquired_lock=got)
    call check(.not. got, "acquired a lock that the neighbour holds")
    sync all
    do i = 20, 0, -1
      unlock (row(i)[right])
    end do
    deallocate (row)
  end do
  call pass()
end program independent_locks
