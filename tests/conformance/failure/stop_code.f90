! The code of a STOP on every image becomes the status of the job.
! status: 3
program stop_code
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: mail[*]
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  mail[right] = me
  sync all
  call check(mail == left, "put before STOP")
  call pass()
  stop 3, quiet=.true.
end program stop_code
