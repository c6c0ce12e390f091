! A scalar fills the remote elements that a vector subscript selects, and no others.
program vector_subscript_fill
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: a(0:4, 2, 2)[*], rows(3)
  integer :: right

  right = right_image()

  rows = [4, 0, 2]
  a = 0
  sync all
  a(rows, 2, 1)[right] = -99
  sync all
  call check(all(a(rows, 2, 1) == -99) .and. count(a /= 0) == 3, "fill")
  call pass()
end program vector_subscript_fill
