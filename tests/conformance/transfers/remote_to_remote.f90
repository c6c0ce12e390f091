! One image copies between two others: sections, scalars, vectors, conversion and padding.
program remote_to_remote
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: source(6, 4)[*], copy(6, 4)[*], start(6, 4), want(6, 4), halo(6, 2)[*]
  real(real64) :: converted(6)[*]
  character(3) :: short(2)[*]
  character(6) :: long(2)[*]
  integer :: from(3), to(3), origin, i
  integer :: me, n, left, right

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  origin = modulo(me - 3, n) + 1
  from = [6, 1, 3]
  to = [2, 5, 4]
  start = reshape([(i, i = 1, 24)], shape(start))
  source = start + 100*me
  copy = 0
  short = ["ab", "cd"] // achar(48 + me)
  long = "??????"
  sync all
  copy(:, 1)[right] = source(:, 4)[left]
  copy(6:2:-2, 2)[right] = source(1, 1:3)[left]
  copy(1, 2)[right] = source(5, 3)[left]
  copy(to, 3)[right] = source(from, 2)[left]
  copy(2:5, 4)[right] = source(2, 2)[left]
  converted(:)[right] = source(6:1:-1, 1)[left]
  long(:)[right] = short(:)[left]
  halo(:, 1) = source(:, 4)[left]
  halo(:, 2) = source(:, 1)[right]
  sync all
  start = start + 100*origin
  want = 0
  want(:, 1) = start(:, 4)
  want(6:2:-2, 2) = start(1, 1:3)
  want(1, 2) = start(5, 3)
  want(to, 3) = start(from, 2)
  want(2:5, 4) = start(2, 2)
  call check(all(copy == want), "integer copies")
  call check(all(converted == start(6:1:-1, 1)), "converting copy")
  call check(all(long == ["ab", "cd"] // achar(48 + origin)), "padding copy")
  call check(all(halo(:, 1) == source(:, 4) + 100*(left - me)), "left halo")
  call check(all(halo(:, 2) == source(:, 1) + 100*(right - me)), "right halo")
  call pass()
end program remote_to_remote
