! A put of a concatenation of arrays, one of which is reached through a pointer.
program concatenation_with_pointer
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: page_t
    character(3) :: words(2, 2)
  end type page_t
  type :: book_t
    type(page_t), pointer :: page => null()
  end type book_t
  type(book_t) :: books(2)
  character(2) :: heads(2)[*]
  character(5) :: joined(2)[*]
  integer :: right, step

  right = right_image()

  step = -1 - command_argument_count()
  allocate (books(2)%page)
  books(2)%page%words(:, 2) = ["abc", "def"]
  heads = ["12", "34"]
  sync all
  joined(:)[right](:5) = heads(:)[right] // books(2)%page%words(2:1:step, 2)
  sync all
  call check(all(joined == ["12def", "34abc"]), "the strings")
  call pass()
end program concatenation_with_pointer
