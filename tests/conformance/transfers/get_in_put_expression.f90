! The right side of a put may read the same image.
! images: 2 3
program get_in_put_expression
  use checks, only: check, pass
  implicit none (type, external)
  integer, save :: counter[*]

  counter = 10*this_image()
  sync all
  if (this_image() == 1) counter[2] = counter[2] + 1
  sync all
  if (this_image() == 2) call check(counter == 21, "the sum")
  call pass()
end program get_in_put_expression
