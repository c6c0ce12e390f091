! After FAIL IMAGE the other images get stat_failed_image, can list the failed image and keep
! communicating.
! images: 2 3 4
program failed_image_survivors_continue
  use, intrinsic :: iso_fortran_env, only: stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  integer, allocatable :: lost(:)
  integer :: slot[*], st
  integer :: me, n

  me = this_image()
  n = num_images()

  slot = 0
  sync all (stat=st)
  if (me == n) fail image
  sync all (stat=st)
  call check(st == stat_failed_image, "sync all did not report the failed image")
  call check(image_status(n) == stat_failed_image, "image_status did not report it")
  lost = failed_images()
  call check(size(lost) == 1, "failed_images has the wrong size")
  call check(lost(1) == n, "failed_images names the wrong image")
  slot[mod(me, n - 1) + 1] = 5
  sync all (stat=st)
  call check(slot == 5, "a put between surviving images was lost")
  sync all (stat=st)
  call pass()
end program failed_image_survivors_continue
