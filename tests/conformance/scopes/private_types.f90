! A coarray or a component may be accessible where its type is not, or where that name is another's.
module stores
  implicit none (type, external)
  private
  public :: shelf_t, store

  type :: box_t
    integer :: label = 0
    integer, allocatable :: v(:)
  end type box_t
  type :: shelf_t
    type(box_t), allocatable :: boxes(:)
  end type shelf_t
  type(box_t) :: store[*]
end module stores

program private_types
  use checks, only: check, left_image, pass, right_image
  use stores, only: shelf_t, store
  implicit none (type, external)
  type :: box_t
    real, allocatable :: other(:, :)
  end type box_t
  type(box_t) :: own[*]
  type(shelf_t) :: shelf[*], copy
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (shelf%boxes(2), copy%boxes(2))
  allocate (own%other(1, 2), source=real(me))
  store%v = [me, 2*me]
  shelf%boxes(2)%v = [3*me]
  sync all
  call check(all(store[right]%v == [1, 2]*right), "a public coarray")
  call check(shelf[right]%boxes(2)%v(1) == 3*right, "a public component")
  call check(own[right]%other(1, 2) == right, "the program's type of that name")
  copy%boxes(1) = store[right]
  copy%boxes(2:) = shelf[right]%boxes(2:)
  call check(copy%boxes(1)%v(2) + copy%boxes(2)%v(1) == 5*right, "whole structures")
  sync all
  store[right]%v(1) = -me
  shelf[right]%boxes(:)%label = me
  sync all
  call check(store%v(1) == -left_image() .and. all(shelf%boxes%label == left_image()), "puts")
  call pass()
end program private_types
