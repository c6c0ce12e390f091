! After image 1 fails, SYNC ALL, SYNC IMAGES and events still order the survivors' puts.
! images: 3 4
program survivors_synchronize
  use, intrinsic :: iso_fortran_env, only: event_type, stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  type(event_type) :: bell[*]
  integer :: mail(3)[*], next, round, st
  integer :: me, n

  me = this_image()
  n = num_images()

  if (me == 1) fail image
  next = merge(2, me + 1, me == n)
  do round = 1, 50
    mail(1)[next] = round
    sync all (stat=st)
    call check(st == stat_failed_image .and. mail(1) == round, "SYNC ALL")
    mail(2)[next] = round
    event post (bell[next])
    event wait (bell)
    call check(mail(2) == round, "event")
    mail(3)[next] = round
    sync images (*, stat=st)
    call check(st == stat_failed_image .and. mail(3) == round, "SYNC IMAGES")
  end do
  sync all (stat=st)
  call pass()
end program survivors_synchronize
