! Gets and puts between numeric types and kinds convert as intrinsic assignment does.
program numeric_conversion
  use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64, real32, real64
  use checks, only: check, pass, right_image, wide
  implicit none (type, external)
  integer, parameter :: int128 = selected_int_kind(38)
  integer, parameter :: extended = selected_real_kind(18)
  integer(int8) :: i8(6)[*], local_i8(3), want_i8(3)
  integer(int16) :: i16(6)[*], local_i16(3), want_i16(3)
  integer(int32) :: i32(6)[*], local_i32(3), want_i32(3)
  integer(int64) :: i64(6)[*], local_i64(3), want_i64(3)
  integer(int128) :: i128(6)[*], local_i128(3), want_i128(3)
  real(real32) :: r32(6)[*], local_r32(3), want_r32(3)
  real(real64) :: r64(6)[*], local_r64(3), want_r64(3)
  real(extended) :: rx(6)[*], local_rx(3), want_rx(3)
  real(wide) :: r128(6)[*], local_r128(3), want_r128(3)
  complex(real32) :: c32(6)[*], local_c32(3), want_c32(3)
  complex(real64) :: c64(6)[*], local_c64(3), want_c64(3)
  complex(extended) :: cx(6)[*], local_cx(3), want_cx(3)
  complex(wide) :: c128(6)[*], local_c128(3), want_c128(3)
  complex(wide) :: mine(3), theirs(3)
  integer :: me, right

  me = this_image()
  right = right_image()

  ! Thirds and sevenths round differently in every kind, and truncate towards zero.
  mine = cmplx([100, -200, 301], me, wide)/3 + me/7.0_wide
  theirs = cmplx([100, -200, 301], right, wide)/3 + right/7.0_wide
  i8(1:3) = mine
  i16(1:3) = mine
  i32(1:3) = mine
  i64(1:3) = mine
  i128(1:3) = mine
  r32(1:3) = mine
  r64(1:3) = mine
  rx(1:3) = mine
  r128(1:3) = mine
  c32(1:3) = mine
  c64(1:3) = mine
  cx(1:3) = mine
  c128(1:3) = mine
  sync all

  want_i64 = theirs
  want_i8 = want_i64
  local_i8 = i64(1:3)[right]
  call check(all(local_i8 == want_i8), "get of i64 into i8")
  i8(6:4:-1)[right] = want_i64
  local_i8 = i8(6:4:-1)[right]
  call check(all(local_i8 == want_i8), "put of i64 into i8")

  want_r32 = theirs
  want_i16 = want_r32
  local_i16 = r32(1:3)[right]
  call check(all(local_i16 == want_i16), "get of r32 into i16")
  i16(6:4:-1)[right] = want_r32
  local_i16 = i16(6:4:-1)[right]
  call check(all(local_i16 == want_i16), "put of r32 into i16")

  want_c64 = theirs
  want_i32 = want_c64
  local_i32 = c64(1:3)[right]
  call check(all(local_i32 == want_i32), "get of c64 into i32")
  i32(6:4:-1)[right] = want_c64
  local_i32 = i32(6:4:-1)[right]
  call check(all(local_i32 == want_i32), "put of c64 into i32")

  want_i8 = theirs
  want_i64 = want_i8
  local_i64 = i8(1:3)[right]
  call check(all(local_i64 == want_i64), "get of i8 into i64")
  i64(6:4:-1)[right] = want_i8
  local_i64 = i64(6:4:-1)[right]
  call check(all(local_i64 == want_i64), "put of i8 into i64")

  want_r128 = theirs
  want_i128 = want_r128
  local_i128 = r128(1:3)[right]
  call check(all(local_i128 == want_i128), "get of r128 into i128")
  i128(6:4:-1)[right] = want_r128
  local_i128 = i128(6:4:-1)[right]
  call check(all(local_i128 == want_i128), "put of r128 into i128")

  want_r64 = theirs
  want_r32 = want_r64
  local_r32 = r64(1:3)[right]
  call check(all(local_r32 == want_r32), "get of r64 into r32")
  r32(6:4:-1)[right] = want_r64
  local_r32 = r32(6:4:-1)[right]
  call check(all(local_r32 == want_r32), "put of r64 into r32")

  want_i16 = theirs
  want_r64 = want_i16
  local_r64 = i16(1:3)[right]
  call check(all(local_r64 == want_r64), "get of i16 into r64")
  r64(6:4:-1)[right] = want_i16
  local_r64 = r64(6:4:-1)[right]
  call check(all(local_r64 == want_r64), "put of i16 into r64")

  want_r128 = theirs
  want_rx = want_r128
  local_rx = r128(1:3)[right]
  call check(all(local_rx == want_rx), "get of r128 into rx")
  rx(6:4:-1)[right] = want_r128
  local_rx = rx(6:4:-1)[right]
  call check(all(local_rx == want_rx), "put of r128 into rx")

  want_rx = theirs
  want_r128 = want_rx
  local_r128 = rx(1:3)[right]
  call check(all(local_r128 == want_r128), "get of rx into r128")
  r128(6:4:-1)[right] = want_rx
  local_r128 = r128(6:4:-1)[right]
  call check(all(local_r128 == want_r128), "put of rx into r128")

  want_c128 = theirs
  want_c32 = want_c128
  local_c32 = c128(1:3)[right]
  call check(all(local_c32 == want_c32), "get of c128 into c32")
  c32(6:4:-1)[right] = want_c128
  local_c32 = c32(6:4:-1)[right]
  call check(all(local_c32 == want_c32), "put of c128 into c32")

  want_r32 = theirs
  want_c64 = want_r32
  local_c64 = r32(1:3)[right]
  call check(all(local_c64 == want_c64), "get of r32 into c64")
  c64(6:4:-1)[right] = want_r32
  local_c64 = c64(6:4:-1)[right]
  call check(all(local_c64 == want_c64), "put of r32 into c64")

  want_i32 = theirs
  want_cx = want_i32
  local_cx = i32(1:3)[right]
  call check(all(local_cx == want_cx), "get of i32 into cx")
  cx(6:4:-1)[right] = want_i32
  local_cx = cx(6:4:-1)[right]
  call check(all(local_cx == want_cx), "put of i32 into cx")

  want_cx = theirs
  want_c128 = want_cx
  local_c128 = cx(1:3)[right]
  call check(all(local_c128 == want_c128), "get of cx into c128")
  c128(6:4:-1)[right] = want_cx
  local_c128 = c128(6:4:-1)[right]
  call check(all(local_c128 == want_c128), "put of cx into c128")

  want_c32 = theirs
  want_r64 = want_c32
  local_r64 = c32(1:3)[right]
  call check(all(local_r64 == want_r64), "get of c32 into r64")
  r64(6:4:-1)[right] = want_c32
  local_r64 = r64(6:4:-1)[right]
  call check(all(local_r64 == want_r64), "put of c32 into r64")

  want_i128 = theirs
  want_i32 = want_i128
  local_i32 = i128(1:3)[right]
  call check(all(local_i32 == want_i32), "get of i128 into i32")
  i32(6:4:-1)[right] = want_i128
  local_i32 = i32(6:4:-1)[right]
  call check(all(local_i32 == want_i32), "put of i128 into i32")

  want_rx = theirs
  want_r32 = want_rx
  local_r32 = rx(1:3)[right]
  call check(all(local_r32 == want_r32), "get of rx into r32")
  r32(6:4:-1)[right] = want_rx
  local_r32 = r32(6:4:-1)[right]
  call check(all(local_r32 == want_r32), "put of rx into r32")

  i64(4)[right] = 2_int64**53 + 1
  r128(4)[right] = i64(4)[right]
  r64(4)[right] = -2_int128**100
  i128(4)[right] = 2.0_real64**90
  sync all
  call check(r128(4) == 2.0_wide**53 + 1, "a wide integer keeps its last bit")
  call check(r64(4) == -2.0_real64**100, "an integer beyond 64 bits becomes a real")
  call check(i128(4) == 2_int128**90, "a real beyond 64 bits becomes an integer")
  call pass()
end program numeric_conversion
