! A scalar assigned to a remote section fills it, converted or padded, and nothing around it.
program scalar_fill
  use, intrinsic :: iso_fortran_env, only: real32, real64
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: pair_t
    integer :: key
    real(real64) :: weight
  end type pair_t
  real(real64) :: a(6, 5)[*], want(6, 5)
  character(5) :: words(4)[*]
  type(pair_t) :: pairs(5)[*], pair
  integer :: source[*], local(4)
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  a = 0
  words = "?????"
  pairs = pair_t(0, 0)
  pair = pair_t(me, 0.5_real64)
  source = 10*me
  sync all
  a(:, 1)[right] = 1.5_real64
  a(6:2:-2, 3:5:2)[right] = me
  a(2:3, 2)[right] = (2.5_real32, 9.0_real32)
  words(2:4:2)[right] = "ab"
  pairs(2:4)[right] = pair
  local = source[right]
  call check(all(local == 10*right), "a remote scalar fills a local array")
  sync all
  want = 0
  want(:, 1) = 1.5_real64
  want(6:2:-2, 3:5:2) = left
  want(2:3, 2) = 2.5_real64
  call check(all(a == want), "numeric fill")
  call check(all(words == ["?????", "ab   ", "?????", "ab   "]), "character fill")
  call check(all(pairs%key == [0, left, left, left, 0]), "derived-type fill")
  call check(all(pairs(2:4)%weight == 0.5_real64), "derived-type fill, second component")
  call pass()
end program scalar_fill
