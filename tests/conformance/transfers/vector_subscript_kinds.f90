! Vector subscripts of every integer kind gather and scatter, on the remote and the local side.
program vector_subscript_kinds
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, parameter :: int128 = selected_int_kind(38)
  integer :: a(-4:5)[*], start(-4:5), want(-4:5), local(-4:5), got(4), i
  integer(int8) :: pick_int8(4) = [5, -4, 0, -1]
  integer(int16) :: pick_int16(4) = [5, -4, 0, -1]
  integer(int32) :: pick_int32(4) = [5, -4, 0, -1]
  integer(int64) :: pick_int64(4) = [5, -4, 0, -1]
  integer(int128) :: pick_int128(4) = [5, -4, 0, -1]
  integer :: me, right

  me = this_image()
  right = right_image()

  start = [(i, i = 1, 10)]

  a = start + 100*me
  local = 0
  sync all
  got = a(pick_int8)[right]
  call check(all(got == [10, 1, 5, 4] + 100*right), "int8 remote gather")
  local(pick_int8) = a(1:4)[right]
  call check(all(local(pick_int8) == start(1:4) + 100*right), "int8 local scatter")
  a(pick_int8)[right] = start(1:4)
  a(1:4)[right] = start(pick_int8)
  sync all
  want = start + 100*me
  want(pick_int8) = start(1:4)
  want(1:4) = start(pick_int8)
  call check(all(a == want), "int8 remote scatter and local gather")

  a = start + 100*me
  local = 0
  sync all
  got = a(pick_int16)[right]
  call check(all(got == [10, 1, 5, 4] + 100*right), "int16 remote gather")
  local(pick_int16) = a(1:4)[right]
  call check(all(local(pick_int16) == start(1:4) + 100*right), "int16 local scatter")
  a(pick_int16)[right] = start(1:4)
  a(1:4)[right] = start(pick_int16)
  sync all
  want = start + 100*me
  want(pick_int16) = start(1:4)
  want(1:4) = start(pick_int16)
  call check(all(a == want), "int16 remote scatter and local gather")

  a = start + 100*me
  local = 0
  sync all
  got = a(pick_int32)[right]
  call check(all(got == [10, 1, 5, 4] + 100*right), "int32 remote gather")
  local(pick_int32) = a(1:4)[right]
  call check(all(local(pick_int32) == start(1:4) + 100*right), "int32 local scatter")
  a(pick_int32)[right] = start(1:4)
  a(1:4)[right] = start(pick_int32)
  sync all
  want = start + 100*me
  want(pick_int32) = start(1:4)
  want(1:4) = start(pick_int32)
  call check(all(a == want), "int32 remote scatter and local gather")

  a = start + 100*me
  local = 0
  sync all
  got = a(pick_int64)[right]
  call check(all(got == [10, 1, 5, 4] + 100*right), "int64 remote gather")
  local(pick_int64) = a(1:4)[right]
  call check(all(local(pick_int64) == start(1:4) + 100*right), "int64 local scatter")
  a(pick_int64)[right] = start(1:4)
  a(1:4)[right] = start(pick_int64)
  sync all
  want = start + 100*me
  want(pick_int64) = start(1:4)
  want(1:4) = start(pick_int64)
  call check(all(a == want), "int64 remote scatter and local gather")

  a = start + 100*me
  local = 0
  sync all
  got = a(pick_int128)[right]
  call check(all(got == [10, 1, 5, 4] + 100*right), "int128 remote gather")
  local(pick_int128) = a(1:4)[right]
  call check(all(local(pick_int128) == start(1:4) + 100*right), "int128 local scatter")
  a(pick_int128)[right] = start(1:4)
  a(1:4)[right] = start(pick_int128)
  sync all
  want = start + 100*me
  want(pick_int128) = start(1:4)
  want(1:4) = start(pick_int128)
  call check(all(a == want), "int128 remote scatter and local gather")
  call pass()
end program vector_subscript_kinds
