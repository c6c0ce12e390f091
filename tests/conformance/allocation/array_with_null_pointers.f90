! An array coarray whose type has a pointer initialized to null is allocated with its shape.
program array_with_null_pointers
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: view_t
    integer, pointer :: p(:) => null()
  end type view_t
  type(view_t), allocatable :: views(:)[:]
  integer, target :: numbers(2)
  integer :: me, right

  me = this_image()
  right = right_image()

  allocate (views(3)[*])
  call check(size(views) == 3, "size")
  call check(.not. associated(views(3)%p), "default initialization")
  numbers = me
  views(2)%p => numbers
  sync all
  call check(views(2)[right]%p(2) == right, "get")
  sync all
  deallocate (views)
  call pass()
end program array_with_null_pointers
