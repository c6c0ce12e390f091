! An atomic subroutine finds its component in a type that also has allocatable ones.
program beside_allocatable_component
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer(atomic_int_kind) :: first, second
    integer(atomic_int_kind), allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: right

  right = right_image()

  allocate (box%v(3))
  box%first = 0
  box%second = 0
  box%v(:) = 0
  sync all
  call atomic_add(box[right]%second, 5)
  call atomic_add(box[right]%v(2), 7)
  sync all
  call check(box%first == 0 .and. box%second == 5, "plain component")
  call check(all(box%v == [0, 7, 0]), "element of an allocatable component")
  call pass()
end program beside_allocatable_component
