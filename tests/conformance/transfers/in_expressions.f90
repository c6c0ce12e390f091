! Coindexed objects work as operands, arguments, subscripts, masks and output items.
program in_expressions
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: a(4)[*], local(4), i
  integer, allocatable :: fresh(:)
  character(16) :: line
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  a = 10*me + [1, 2, 3, 4]
  sync all
  call check(sum(a(:)[right]) == 40*right + 10, "argument of an intrinsic")
  call check(all(a(:)[right] - a(4:1:-1)[right] == [-3, -1, 1, 3]), "two gets in one expression")
  local = 0
  where (a(:)[right] > 10*right + 2) local = 1
  call check(all(local == [0, 0, 1, 1]), "mask")
  local = [(a(5 - i)[right], i = 1, 4)]
  call check(all(local == 10*right + [4, 3, 2, 1]), "implied do")
  fresh = a(2:4)[right]
  call check(size(fresh) == 3 .and. lbound(fresh, 1) == 1, "a get allocates its destination")
  call check(all(fresh == 10*right + [2, 3, 4]), "values in the allocated destination")
  write (line, "(4i4)") a(:)[right]
  read (line, *) local
  call check(all(local == 10*right + [1, 2, 3, 4]), "output item")
  call pass()
end program in_expressions
