! Transfers of more than 2 GiB, and of more than 2**31 elements.
program huge_transfer
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use checks, only: check, pass
  implicit none (type, external)
  integer(int64), parameter :: n = 2_int64**31 + 4099
  integer(int8), allocatable :: bytes(:)[:]

  allocate (bytes(n)[*])
  if (this_image() == 1) then
    bytes(:) = 1_int8
    bytes(n) = 2_int8
    bytes(:)[2] = bytes(:)
  end if
  sync all
  if (this_image() == 2) then
    call check(all(bytes(:n - 1:4093) == 1) .and. bytes(n - 1) == 1 .and. bytes(n) == 2, "put")
    bytes(1) = 3_int8
  end if
  sync all
  if (this_image() == 1) then
    bytes(n:1:-1) = bytes(:)[2]
    call check(bytes(1) == 2 .and. bytes(n) == 3 .and. all(bytes(2:n - 1:4093) == 1), "get")
  end if
  sync all
  call pass()
end program huge_transfer
