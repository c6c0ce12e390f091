! When both sides share memory, the right side is read in full before the left is written.
program overlap
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, parameter :: length = 3000
  integer :: a(length)[*], want(length), m(5, 5)[*], square(5, 5), order(4), i
  integer :: me, right

  me = this_image()
  right = right_image()

  order = [3, 1, 4, 2]
  a = [(i, i = 1, length)]
  want = a

  want(2:) = want(:length - 1)
  a(2:)[me] = a(:length - 1)
  call check(all(a == want), "put: shift up")
  want(2:) = want(:length - 1)
  a(2:) = a(:length - 1)[me]
  call check(all(a == want), "get: shift up")

  want(:length - 7) = want(8:)
  a(:length - 7)[me] = a(8:)
  call check(all(a == want), "put: shift down")
  want(:length - 7) = want(8:)
  a(:length - 7) = a(8:)[me]
  call check(all(a == want), "get: shift down")

  want(length:1:-1) = want(:)
  a(length:1:-1)[me] = a(:)
  call check(all(a == want), "put: reversal")
  want(length:1:-1) = want(:)
  a(length:1:-1) = a(:)[me]
  call check(all(a == want), "get: reversal")

  want(2:length:2) = want(:length/2)
  a(2:length:2)[me] = a(:length/2)
  call check(all(a == want), "put: spreading")
  want(2:length:2) = want(:length/2)
  a(2:length:2) = a(:length/2)[me]
  call check(all(a == want), "get: spreading")

  a(1:4) = [1, 2, 3, 4]
  a(order)[me] = a(1:4)
  call check(all(a(1:4) == [2, 4, 1, 3]), "permutation in place")

  m = reshape([(i, i = 1, 25)], shape(m))
  square = m
  a = [(i, i = 1, length)]
  want = a
  sync all
  a(2:)[right] = a(:length - 1)[right]
  a(length:1:-1)[right] = a(:)[right]
  m(2:5, 2:5)[right] = m(1:4, 1:4)[right]
  m(3, :)[right] = m(:, 2)[right]
  sync all
  want(2:) = want(:length - 1)
  square(2:5, 2:5) = square(1:4, 1:4)
  square(3, :) = square(:, 2)
  call check(all(a == want(length:1:-1)), "shift and reversal within another image")
  call check(all(m == square), "block and crossing row within another image")
  call pass()
end program overlap
