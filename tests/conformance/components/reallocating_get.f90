! A get allocates or reshapes its destination as intrinsic assignment does, bounds included.
program reallocating_get
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:), m(:, :), empty(:)
  end type box_t
  type(box_t) :: box[*]
  integer, allocatable :: got(:), plane(:, :)
  integer :: i
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (box%v(-2:me), box%m(0:1, 3:3 + me), box%empty(0))
  box%v(:) = [(10*me + i, i = -2, me)]
  box%m(:, :) = me
  sync all
  got = box[right]%v(-1:1)
  call check(lbound(got, 1) == 1 .and. size(got) == 3, "a section starts at 1")
  call check(all(got == 10*right + [-1, 0, 1]), "values of a section")
  got = box[right]%v
  call check(size(got) == right + 3, "a destination of another size is reallocated")
  call check(all(got == [(10*right + i, i = -2, right)]), "values of a whole component")
  deallocate (got)
  allocate (got(5:7))
  got = box[right]%v(-2:0)
  call check(lbound(got, 1) == 5, "a destination of the same shape keeps its bounds")
  call check(got(7) == 10*right, "values in a kept destination")
  allocate (plane(right + 1, 2))
  plane = box[right]%m
  call check(all(shape(plane) == [2, right + 1]), "same size but another shape")
  call check(all(plane == right), "values of a matrix")
  got = box[right]%empty
  call check(allocated(got), "an empty component allocates its destination")
  call check(size(got) == 0, "size of an empty component")
  call pass()
end program reallocating_get
