! What gfortran's own lowering of coarrays tells a runtime, and what it does not.
program direct_limits
  use, intrinsic :: iso_c_binding, only: c_intptr_t, c_loc
  use checks, only: check, pass
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t), target :: boxes(3)[*]
  integer(c_intptr_t) :: addresses(100)
  character(80) :: text
  character(20) :: message
  character(32) :: mode
  integer :: i, status

  call get_command_argument(1, mode)
  select case (mode)
  case ("string-kind")
    text = "as long as 20 characters of kind 4"
    call co_max(text, stat=status, errmsg=message)
  case ("dummy-bounds")
    allocate (boxes(2)%v(1), source=0)
    sync all
    call read_first(boxes(2:))
  case default
    do i = 1, size(addresses)
      allocate (boxes(1)%v(1000))
      addresses(i) = transfer(c_loc(boxes(1)%v), addresses(i))
      deallocate (boxes(1)%v)
    end do
    call check(any(addresses(2:) == addresses(1)), "a component's memory is used again")
  end select
  call pass()

contains

  subroutine read_first(part)
    type(box_t), intent(in) :: part(:)[*]

    i = part(1)[1]%v(1)
  end subroutine read_first

end program direct_limits
