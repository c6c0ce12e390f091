! The first image to follow one that failed inside CRITICAL is told so, and a lock that the failed
! image held counts as unlocked.
! images: 2 3 4
program failed_in_critical
  use, intrinsic :: iso_fortran_env, only: lock_type, stat_failed_image, stat_unlocked
  use checks, only: check, pass
  implicit none (type, external)
  type(lock_type) :: guard[*]
  integer :: told[*], st, me, n

  me = this_image()
  n = num_images()

  told = 0
  if (me == n) lock (guard[1])
  sync all
  if (me == n) call enter()
  sync all (stat=st)
  call enter()
  sync all (stat=st)
  call check(told[1] == 1, "CRITICAL")
  unlock (guard[1], stat=st)
  call check(st == stat_unlocked, "UNLOCK")
  sync all (stat=st)
  call pass()

contains

  subroutine enter()
    critical (stat=st)
      if (me == n) fail image
      call check(st == 0 .or. st == stat_failed_image, "the status")
      if (st == stat_failed_image) told[1] = told[1] + 1
    end critical
  end subroutine enter

end program failed_in_critical
