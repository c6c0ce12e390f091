! A get has read its data before a later event lets the owner overwrite it.
! images: 3 4
program get_before_release
  use, intrinsic :: iso_fortran_env, only: event_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type(event_type) :: ready[*], taken[*]
  integer :: source(5000)[*], copy(5000)[*], got(5000), round
  integer :: me, n, left, right

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  do round = 1, 60
    source = 10*round + me
    event post (ready[left])
    event wait (ready)
    got = source(:)[right]
    copy(:)[left] = source(:)[right]
    event post (taken[right])
    event wait (taken)
    source = -1
    call check(all(got == 10*round + right), "the get saw a later write")
    sync all
    call check(all(copy == 10*round + modulo(me + 1, n) + 1), "the copy saw a later write")
    sync all
  end do
  call pass()
end program get_before_release
