! MOVE_ALLOC hands a coarray to another variable, freeing what that variable held.
program move_alloc_of_coarrays
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, allocatable :: old(:)[:], new(:)[:]
  integer :: round
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (old(1)[*], source=me)
  do round = 2, 12
    allocate (new(round)[*])
    new(:round - 1) = old
    new(round) = round*me
    call move_alloc(new, old)
    call check(.not. allocated(new) .and. size(old) == round, "allocation status")
    call check(old(1)[right] == right, "first element")
    call check(old(round)[right] == round*right, "last element")
  end do
  deallocate (old)
  call pass()
end program move_alloc_of_coarrays
