! What gfortran's own lowering of coarrays tells a runtime, and what it does not.
program direct_limits
  use, intrinsic :: iso_c_binding, only: c_intptr_t, c_loc
  use checks, only: check, pass
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t), target :: box[*]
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
  case default
    do i = 1, size(addresses)
      allocate (box%v(1000))
      addresses(i) = transfer(c_loc(box%v), addresses(i))
      deallocate (box%v)
    end do
    call check(any(addresses(2:) == addresses(1)), "a component's memory is used again")
  end select
  call pass()
end program direct_limits
