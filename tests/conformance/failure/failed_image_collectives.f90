! Every collective reports a failed image in STAT= and returns.
! images: 2 3 4
program failed_image_collectives
  use, intrinsic :: iso_fortran_env, only: stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  integer :: a(3), st
  integer :: me, n

  me = this_image()
  n = num_images()

  if (me == n) fail image
  a = me
  call co_sum(a, stat=st)
  call check(st == stat_failed_image, "CO_SUM")
  a = me
  call co_min(a, stat=st)
  call check(st == stat_failed_image, "CO_MIN")
  a = me
  call co_max(a, stat=st)
  call check(st == stat_failed_image, "CO_MAX")
  a = me
  call co_reduce(a, add, stat=st)
  call check(st == stat_failed_image, "CO_REDUCE")
  a = me
  call co_broadcast(a, n, stat=st)
  call check(st == stat_failed_image, "CO_BROADCAST")
  call wait_for_survivors()
  call pass()

contains

  pure integer function add(x, y)
    integer, intent(in) :: x, y
    add = x + y
  end function add

  ! An image that ended sooner would itself count as stopped.
  subroutine wait_for_survivors()
    integer :: k

    sync images ([(k, k = 1, n - 1)])
  end subroutine wait_for_survivors

end program failed_image_collectives
