! A user's library with coarrays inside, callable from Fortran and from C.
module ring
  use, intrinsic :: iso_c_binding, only: c_int
  implicit none (type, external)
  private
  public :: pass_round

  type :: parcel
    integer, allocatable :: values(:)
  end type parcel

contains

  ! Each image reads the number of the next one, round a ring. Image 1 prints their sum.
  integer(c_int) function pass_round() result(total) bind(c, name="pass_round")
    type(parcel), allocatable :: mine[:]
    integer, allocatable :: values(:)
    integer :: i, next

    next = mod(this_image(), num_images()) + 1
    allocate (mine[*])
    ! MOVE_ALLOC frees the runtime's block and hands it one from malloc, so both must get along.
    allocate (mine%values(1))
    values = [(i, i=1, this_image())]
    call move_alloc(values, mine%values)
    sync all
    total = mine[next]%values(next)
    call co_sum(total)
    if (this_image() == 1) print "(i0, a, i0)", num_images(), " images, total ", total
    deallocate (mine)
  end function pass_round
end module ring
