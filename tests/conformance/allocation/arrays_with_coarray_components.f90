! Since Fortran 2023, an object with a coarray component may be an array, and allocatable.
program arrays_with_coarray_components
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: field_t
    integer, allocatable :: cells(:)[:]
  end type field_t
  type :: model_t
    type(field_t), allocatable :: levels(:)
  end type model_t
  type(field_t) :: fixed(2)
  type(model_t) :: model
  integer :: me, right, i

  me = this_image()
  right = right_image()

  allocate (model%levels(3))
  do i = 1, 3
    allocate (model%levels(i)%cells(i)[i:*], source=10*me + i)
  end do
  allocate (fixed(2)%cells(2)[*], source=0)
  do i = 1, 3
    call check(lcobound(model%levels(i)%cells, 1) == i, "each element's cobounds")
    call check(all(model%levels(i)%cells(:)[right + i - 1] == 10*right + i), "a get")
  end do
  fixed(2)%cells(:)[right] = model%levels(2)%cells(:)[me + 1]
  deallocate (model%levels)
  call check(all(fixed(2)%cells == 10*left_image() + 2), "deallocating the array synchronizes")
  call check(.not. allocated(fixed(1)%cells), "the other element")
  call local_array()
  call local_array()
  call pass()

contains

  subroutine local_array()
    type(field_t), allocatable :: own(:), other(:)

    allocate (own(2))
    allocate (own(1)%cells(1)[*], own(2)%cells(1)[*], source=me)
    call check(own(1)%cells(1)[right] + own(2)%cells(1)[right] == 2*right, "a local array")
    allocate (other(2))
    allocate (other(1)%cells(0:0)[*], other(2)%cells(0:0)[*], source=0)
    other = own
    sync all
    call check(other(2)%cells(0)[right] == right, "assignment keeps each coarray and its bounds")
    sync all
    other(1)%cells = 0
    other(2)%cells = 0
    other(2:2) = own(1:1)
    sync all
    call check(other(1)%cells(0)[right] == 0 .and. other(2)%cells(0)[right] == right, "a section")
  end subroutine local_array

end program arrays_with_coarray_components
