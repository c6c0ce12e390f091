! SOURCE=, MOLD= and default initialization are complete on every image when ALLOCATE returns.
program source_and_mold
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: setting_t
    integer :: level = 42
  end type setting_t
  integer, allocatable :: a(:, :)[:, :], scalar[:]
  real(real64), allocatable :: b(:)[:]
  type(setting_t), allocatable :: settings(:)[:]
  integer :: st
  character(20) :: message
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  message = "untouched"
  st = -1
  allocate (a(-1:1, 2)[0:0, 5:*], source=me, stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "STAT= and ERRMSG= of ALLOCATE")
  call check(all(a(:, :)[0, 4 + right] == right), "SOURCE= array")
  allocate (scalar[*], source=3*me)
  call check(scalar[right] == 3*right, "SOURCE= scalar")
  allocate (settings(3)[*])
  call check(settings(3)[right]%level == 42, "default initialization")
  allocate (b(4)[*], mold=1.0_real64)
  b(:)[right] = me
  sync all
  call check(all(b == left), "MOLD=")
  allocate (b(4)[*], stat=st)
  call check(st > 0, "allocating twice is an error")
  st = -1
  deallocate (b)
  deallocate (a, stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "STAT= and ERRMSG= of DEALLOCATE")
  call check(.not. (allocated(a) .or. allocated(b)), "still allocated")
  deallocate (a, stat=st)
  call check(st > 0, "deallocating twice is an error")
  call pass()
end program source_and_mold
