! Assignment that allocates or resizes a component of a coarray is local: one image may do it
! alone.
! images: 2 3 4
program component_assignment_on_one_image
  use checks, only: check, pass
  implicit none (type, external)
  type :: list_t
    integer, allocatable :: v(:)
  end type list_t
  type(list_t) :: list[*]
  integer, allocatable :: got(:)
  integer :: me

  me = this_image()

  if (me == 2) then
    list%v = [1, 2]
    list%v = [3, 4, 5, 6, 7]
  end if
  sync all
  got = list[2]%v
  call check(size(got) == 5, "wrong size")
  call check(all(got == [3, 4, 5, 6, 7]), "wrong values")
  sync all
  call pass()
end program component_assignment_on_one_image
