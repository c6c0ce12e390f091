! CO_BROADCAST gives allocatable components the source's size, as assignment would.
! images: 2 3 4
program broadcast_reallocates
  use checks, only: check, pass
  implicit none (type, external)
  type :: list_t
    integer, allocatable :: v(:)
  end type list_t
  type(list_t) :: list
  integer :: me

  me = this_image()

  allocate (list%v(me), source=me)
  call co_broadcast(list, 1)
  call check(size(list%v) == 1, "size")
  call check(all(list%v == 1), "values")
  call pass()
end program broadcast_reallocates
