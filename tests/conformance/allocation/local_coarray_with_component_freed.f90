! A local allocatable coarray with an allocatable component is freed cleanly on every return.
program local_coarray_with_component_freed
  use, intrinsic :: iso_fortran_env, only: real32
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: round

  do round = 1, 5
    call pass_right(round)
  end do
  sync all
  call pass()

contains

  subroutine pass_right(length)
    integer, intent(in) :: length
    type :: parcel_t
      real(real32), allocatable :: load(:)
    end type parcel_t
    type(parcel_t), allocatable :: parcel[:]
    integer :: next
    next = right_image()
    allocate (parcel[*])
    allocate (parcel%load(length))
    parcel%load(:) = this_image()
    sync all
    call check(parcel[next]%load(length) == next, "wrong value")
    sync all
  end subroutine pass_right

end program local_coarray_with_component_freed
