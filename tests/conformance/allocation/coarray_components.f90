! A coarray can be a component of an ordinary variable, or be polymorphic.
program coarray_components
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: grid_t
    integer, allocatable :: u(:)[:]
  end type grid_t
  type :: base_t
    integer :: id
  end type base_t
  type(grid_t) :: first, second
  class(base_t), allocatable :: item[:]
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (first%u(4)[*], second%u(0:2)[*])
  first%u(:) = me
  second%u(:) = -me
  allocate (item[*])
  item%id = 5*me
  sync all
  call check(all(first%u(:)[right] == right), "get from a coarray component")
  call check(item[right]%id == 5*right, "get from a polymorphic coarray")
  second%u(1)[right] = 0
  deallocate (first%u)
  call check(all(second%u == [-me, 0, -me]), "put to a coarray component")
  deallocate (second%u)
  call pass()
end program coarray_components
