! ALLOCATED follows each remote component through allocation and deallocation.
program allocation_status
  use checks, only: check, pass
  implicit none (type, external)
  type :: inner_t
    integer, allocatable :: v(:)
  end type inner_t
  type :: outer_t
    integer, allocatable :: scalar, empty(:), m(:, :)
    type(inner_t), allocatable :: inner(:)
  end type outer_t
  type(outer_t), allocatable :: o[:]
  logical :: here
  integer :: round, image
  integer :: me, n

  me = this_image()
  n = num_images()

  allocate (o[*])
  allocate (o%inner(2))
  do round = 1, 4
    if (mod(me + round, 2) == 0) then
      allocate (o%scalar, o%empty(0), o%m(2, me), o%inner(2)%v(1))
    else if (round > 1) then
      deallocate (o%scalar, o%empty, o%m, o%inner(2)%v)
    end if
    sync all
    do image = 1, n
      here = mod(image + round, 2) == 0
      call check(allocated(o[image]%scalar) .eqv. here, "scalar")
      call check(allocated(o[image]%empty) .eqv. here, "array of size zero")
      call check(allocated(o[image]%m) .eqv. here, "matrix")
      call check(allocated(o[image]%inner(2)%v) .eqv. here, "nested array")
      call check(.not. allocated(o[image]%inner(1)%v), "its unallocated neighbour")
    end do
    sync all
  end do
  deallocate (o)
  call pass()
end program allocation_status
