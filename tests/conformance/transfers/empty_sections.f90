! A transfer of no elements changes nothing, whichever dimension is empty and wherever it starts.
program empty_sections
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: a(4, 5)[*], local(4, 5), zero
  integer, allocatable :: nothing(:)[:], got(:)
  character(0) :: blank[*]
  character(4) :: word
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  zero = me - this_image()
  allocate (nothing(zero)[*])
  a = me
  local = -1
  sync all
  a(1:zero, :)[right] = local(1:zero, :)
  a(:, 3:zero)[right] = local(:, 5:zero)
  a(zero + 1:4:-1, 2)[right] = local(1:zero, 1)
  a(zero + 100:4, 2)[right] = 7
  a(2:zero + 1:3, 2:zero)[right] = 7
  a(1:zero, 1)[right] = a(1:zero, 2)[left]
  nothing(:)[right] = 7
  local(1:zero, :) = a(1:zero, :)[right]
  local(:, 4:zero) = a(:, 2:zero)[right]
  call check(all(local == -1), "an empty get wrote something")
  got = nothing(:)[right]
  call check(size(got) == 0, "size of an empty coarray")
  word = "full"
  word = blank[right]
  call check(word == "", "a string of no characters is padded")
  sync all
  call check(all(a == me), "an empty put wrote something")
  call pass()
end program empty_sections
