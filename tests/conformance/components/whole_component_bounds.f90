! A variable allocated by the get of a whole component takes that component's lower bounds.
program whole_component_bounds
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: m(:, :)
  end type box_t
  type(box_t) :: box[*]
  integer, allocatable :: got(:, :)
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (box%m(-me:1, 3:4))
  box%m(:, :) = me
  sync all
  got = box[right]%m
  call check(all(lbound(got) == [-right, 3]), "lower bounds")
  call check(all(ubound(got) == [1, 4]), "upper bounds")
  call check(all(got == right), "values")
  call pass()
end program whole_component_bounds
