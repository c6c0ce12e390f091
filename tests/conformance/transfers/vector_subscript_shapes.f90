! Vector subscripts combine with each other, triplets and scalars, and may repeat in a get.
program vector_subscript_shapes
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: a(0:4, -1:3, 4)[*], start(0:4, -1:3, 4), want(0:4, -1:3, 4)
  integer, allocatable :: b(:, :)[:]
  integer :: rows(3), lower(3), columns(2), twice(4), tile(3, 2), cube(3, 2, 2), line(4), i
  integer :: me, right

  me = this_image()
  right = right_image()

  rows = [4, 0, 2]
  lower = rows - 1
  columns = [3, 1]
  twice = [2, 2, 0, 2]
  start = reshape([(i, i = 1, size(a))], shape(a))
  allocate (b(0:4, -1:3)[*])
  a = start + 1000*me
  b(:, :) = a(:, :, 1)
  want = start + 1000*right
  sync all
  tile = a(rows, columns, 2)[right]
  call check(all(tile == want(rows, columns, 2)), "two vectors and a scalar")
  cube = a(rows, 3:0:-3, columns)[right]
  call check(all(cube == want(rows, 3:0:-3, columns)), "vectors around a reversed triplet")
  tile = a(1, lower, 2:3)[right]
  call check(all(tile == want(1, lower, 2:3)), "a scalar before a vector")
  line = a(twice, 0, 4)[right]
  call check(all(line == want(twice, 0, 4)), "repeated subscripts")
  tile = b(rows, columns)[right]
  call check(all(tile == want(rows, columns, 1)), "an allocatable coarray")
  sync all

  cube = reshape([(-i, i = 1, 12)], shape(cube))
  a(rows, columns, 1:2)[right] = cube
  b(rows, columns)[right] = cube(:, :, 2)
  sync all
  want = start + 1000*me
  want(rows, columns, 1) = cube(:, :, 2)
  call check(all(b == want(:, :, 1)), "scatter into an allocatable coarray")
  want(rows, columns, 1:2) = cube
  call check(all(a == want), "scatter through two vectors")
  call pass()
end program vector_subscript_shapes
