! The elements of a coarray whose declared type is abstract, and their components.
module shapes
  implicit none (type, external)
  private
  public :: shape_t, square_t

  type, abstract :: shape_t
    integer :: id = 0
    integer, allocatable :: corners(:)
  end type shape_t
  type, extends(shape_t) :: square_t
    real :: side = 1
  end type square_t
end module shapes

program abstract_arrays
  use checks, only: check, pass, right_image
  use shapes, only: shape_t, square_t
  implicit none (type, external)
  class(shape_t), allocatable :: many(:)[:]
  integer :: i, right

  right = right_image()
  allocate (square_t :: many(3)[*])
  do i = 1, 3
    many(i)%id = i*this_image()
    many(i)%corners = [i, this_image()]
  end do
  sync all
  do i = 1, 3
    call check(many(i)[right]%id == i*right, "a component of an element")
    call check(all(many(i)[right]%corners == [i, right]), "an allocatable one")
  end do
  call check(all(many(:)[right]%id == right*[1, 2, 3]), "a component of a section")
  sync all
  many(2)[right]%corners(1) = -1
  sync all
  call check(many(2)%corners(1) == -1, "a put")
  call pass()
end program abstract_arrays
