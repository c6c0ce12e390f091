! A deep get leaves numbers alone, even those that equal the address of a type's table.
program data_like_type_tables
  use, intrinsic :: iso_fortran_env, only: int64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: leaf_t
    integer :: value = 7
  end type leaf_t
  type :: box_t
    integer(int64), allocatable :: words(:)
    type(leaf_t), allocatable :: leaves(:)
  end type box_t
  type :: holder_t
    class(box_t), pointer :: box => null()
  end type holder_t
  type(box_t) :: box[*], copy
  type(box_t), target :: local
  type(holder_t) :: holder

  holder%box => local
  allocate (box%leaves(2))
  box%words = transfer(holder, [0_int64])
  sync all
  copy = box[right_image()]
  call check(all(copy%words == box[right_image()]%words), "the words of a polymorphic pointer")
  call check(all(copy%leaves%value == 7), "a component of a derived type")
  sync all
  call pass()
end program data_like_type_tables
