! Transfers of several MiB and odd sizes are complete: contiguous, strided and converting.
program large_arrays
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer, parameter :: length = 1000003
  integer, allocatable :: a(:)[:], b(:)[:], start(:), got(:)
  real(real64), allocatable :: converted(:)
  integer :: i
  integer :: me, n, left, right

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  allocate (a(length)[*], b(length)[*], start(length), got(length), converted(length))
  do i = 1, length
    start(i) = 8*i
  end do
  a(:) = start + me
  sync all
  got(:) = a(:)[right]
  call check(all(got == start + right), "contiguous get")
  converted(:) = a(length:1:-1)[right]
  call check(all(converted == got(length:1:-1)), "reversed converting get")
  b(:)[right] = a(:)[left]
  sync all
  call check(all(b == start + modulo(me - 3, n) + 1), "remote copy")
  sync all
  b(:)[right] = start
  a(1:length:2)[right] = start(:(length + 1)/2)
  sync all
  call check(all(b == start), "contiguous put")
  call check(all(a(1::2) == start(:(length + 1)/2)), "strided put")
  call check(all(a(2::2) == start(2::2) + me), "elements between the strides")
  call pass()
end program large_arrays
