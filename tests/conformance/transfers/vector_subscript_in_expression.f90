! A coindexed reference with a vector subscript may stand inside an expression.
! images: 2
program vector_subscript_in_expression
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, save :: a(4)[*]
  integer :: k(2), right

  a = 10*this_image() + [1, 2, 3, 4]
  k = [4, 1]
  right = right_image()
  sync all
  call check(all(a(k)[right] == 10*right + k), "the values")
  sync all
  call pass()
end program vector_subscript_in_expression
