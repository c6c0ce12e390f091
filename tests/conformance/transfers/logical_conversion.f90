! Logical values keep their truth between kinds, in gets, puts and remote copies.
program logical_conversion
  use, intrinsic :: iso_fortran_env, only: int8, int16, int64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  logical, parameter :: pattern(4) = [.true., .false., .false., .true.]
  logical(int8) :: narrow(4)[*]
  logical(int64) :: wide(4)[*]
  logical(int16) :: local(4)
  logical :: plain(4)
  integer :: right

  right = right_image()

  narrow = .not. pattern
  wide = .not. pattern
  local = pattern
  sync all
  wide(:)[right] = local
  narrow(:)[right] = wide(:)[right]
  sync all
  plain = wide
  call check(all(plain .eqv. pattern), "widening put")
  plain = narrow
  call check(all(plain .eqv. pattern), "narrowing copy")
  plain(1:2) = narrow(2:1:-1)[right]
  plain(3:4) = wide(1:2)[right]
  call check(all(plain .neqv. pattern), "widening and narrowing gets")
  call pass()
end program logical_conversion
