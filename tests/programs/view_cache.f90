! On two nodes: a component costs no more messages than a plain coarray, and moves are noticed.
program view_cache
  use, intrinsic :: iso_fortran_env, only: event_type, int64
  use cafetto, only: messages_sent
  use checks, only: check, pass
  implicit none (type, external)
  integer, parameter :: n = 200
  type :: box_t
    integer, allocatable :: values(:)
  end type box_t
  type(box_t), save :: box[*]
  type(event_type), save :: done[*]
  integer, allocatable :: old(:)
  integer(int64) :: before
  integer :: i, total

  box%values = [(i, i=1, n)]
  sync all
  if (this_image() == 1) then
    before = messages_sent()
    total = 0
    do i = 1, n
      total = total + box[2]%values(i)
    end do
    call check(total == n*(n + 1)/2, "the gets")
    call check(messages_sent() - before < 3*n/2, "one request for each get")
    before = messages_sent()
    do i = 1, n
      box[2]%values(i) = -i
    end do
    call check(messages_sent() - before < n/2, "puts that do not wait")
    event post (done[2])
    event wait (done)
    call check(size(box[2]%values) == 3, "the new size")
    call check(box[2]%values(3) == 9, "the new place")
  else
    event wait (done)
    call check(box%values(n) == -n, "the puts")
    call move_alloc(box%values, old)
    box%values = [7, 8, 9]
    event post (done[1])
  end if
  sync all
  call pass()
end program view_cache
