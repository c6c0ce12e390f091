! On two nodes: prints how many messages image 1 sends for each of several loops of 4,096 gets.
program loop_messages
  use, intrinsic :: iso_fortran_env, only: int64
  use cafetto, only: messages_sent
  use checks, only: check
  implicit none (type, external)
  integer, parameter :: n = 64
  type :: box_t
    integer, allocatable :: values(:)
  end type box_t
  type(box_t), save :: box[*]
  integer, save :: grid(0:n + 1, n)[*]
  integer :: owner(n*n), total, i, j
  integer(int64) :: before

  grid = 1
  box%values = [(i, i=1, n*n)]
  owner = 2
  sync all
  before = messages_sent()
  if (this_image() == 1) then
    total = 0
    do j = 1, n
      do i = 1, n
        total = total + grid(i - 1, j)[2] + grid(i + 1, j)[2]
      end do
    end do
    call report(total == 2*n*n)
    total = 0
    do i = 1, n*n
      total = total + box[owner(i)]%values(modulo(769*i, n*n) + 1)
    end do
    call report(total == n*n*(n*n + 1)/2)
    do i = 1, n*n
      box[2]%values(i) = -box[2]%values(i)
    end do
    call report(box[2]%values(n) == -n)
    do i = 1, n*n
      call check(grid(mod(i, n), 1 + (i - 1)/n)[2] == 1, "an element that was read ahead")
    end do
    call report(.true.)
  end if
  sync all

contains

  subroutine report(is_right)
    logical, intent(in) :: is_right

    call check(is_right, "the loop's result")
    print "(i0)", messages_sent() - before
    before = messages_sent()
  end subroutine report

end program loop_messages
