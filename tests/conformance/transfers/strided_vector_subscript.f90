! A vector subscript that is itself a strided section selects by its own elements.
program strided_vector_subscript
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: a(6)[*], pick(6), got(3), i
  integer :: me, right

  me = this_image()
  right = right_image()

  a = [(10*me + i, i = 1, 6)]
  pick = [6, 1, 4, 2, 5, 3]
  got = 0
  sync all
  got = a(pick(1:5:2))[right]
  call check(all(got == 10*right + [6, 4, 5]), "gather")
  call pass()
end program strided_vector_subscript
