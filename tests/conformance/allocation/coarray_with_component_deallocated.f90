! An allocatable coarray with an allocatable component can be deallocated and allocated again, many
! times.
program coarray_with_component_deallocated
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
    deallocate (parcel)
  end subroutine pass_right

end program coarray_with_component_deallocated
