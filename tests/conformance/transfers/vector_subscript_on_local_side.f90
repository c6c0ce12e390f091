! A remote section can be scattered into a local array through a vector subscript.
program vector_subscript_on_local_side
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: a(6)[*], halo(8), slots(3), i
  integer :: me, right

  me = this_image()
  right = right_image()

  a = [(10*me + i, i = 1, 6)]
  halo = 0
  slots = [7, 2, 5]
  sync all
  halo(slots) = a(2:4)[right]
  call check(all(halo(slots) == 10*right + [2, 3, 4]) .and. count(halo /= 0) == 3, &
             "values not scattered")
  sync all
  call pass()
end program vector_subscript_on_local_side
