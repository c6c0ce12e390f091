! Has image 2 copy a long chain of components, by recursion, while its main thread is busy.
module links
  implicit none (type, external)
  private

  type, public :: link
    integer :: number = 0
    type(link), allocatable :: next
  end type link

end module links

program deep_stack
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind
  use checks, only: check, pass
  use links, only: link
  implicit none (type, external)

  integer, parameter :: length = 100000
  type(link), target :: chain[*], copy
  type(link), pointer :: last
  integer(atomic_int_kind), volatile :: flag[*] = 0
  integer :: i

  last => chain
  do i = 1, length
    allocate (last%next)
    last => last%next
    last%number = i
  end do
  sync all
  if (this_image() == 1) then
    call await_flag()
    copy = chain[2]
    call atomic_define(flag[2], 1)
    last => copy
    do while (allocated(last%next))
      last => last%next
    end do
    call check(last%number == length, "the chain's end")
  else
    call atomic_define(flag[1], 1)
    call await_flag()
  end if
  call pass()

contains

  ! Outside the runtime, which would serve requests on this thread.
  subroutine await_flag()
    do while (flag == 0)
    end do
  end subroutine await_flag

end program deep_stack
