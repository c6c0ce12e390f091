! A structure read from another image owns a copy of its allocatable components.
program structure_get_is_deep
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*], copy
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (box%v(3))
  box%v(:) = me
  sync all
  copy = box[right]
  sync all
  box%v(:) = 0
  sync all
  call check(all(copy%v == right), "the copy changed with the original")
  call pass()
end program structure_get_is_deep
