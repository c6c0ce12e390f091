! An impossibly large coarray ALLOCATE with STAT= returns an error, and later allocations still
! work.
program allocate_stat_out_of_memory
  use, intrinsic :: iso_fortran_env, only: int64
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer(int64), allocatable :: a(:)[:]
  integer :: st
  character(120) :: msg
  integer :: me, right

  me = this_image()
  right = right_image()

  msg = ""
  allocate (a(2_int64**56)[*], stat=st, errmsg=msg)
  call check(st > 0, "the allocation claimed to succeed")
  call check(.not. allocated(a), "allocated after an error")
  call check(msg /= "", "errmsg was not set")
  allocate (a(10)[*], stat=st)
  call check(st == 0, "a small allocation failed afterwards")
  a = me
  sync all
  call check(a(10)[right] == right, "wrong value")
  sync all
  call pass()
end program allocate_stat_out_of_memory
