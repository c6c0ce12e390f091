! A put defines the STAT= of its image selector.
program put_with_stat
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: mail[*], st
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  st = -1
  mail[right, stat=st] = me
  call check(st == 0, "STAT= was not defined")
  sync all
  call check(mail == left, "put")
  call pass()
end program put_with_stat
