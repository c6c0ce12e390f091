! A collective that succeeds sets STAT= to zero and leaves ERRMSG= alone.
program errmsg_untouched
  use checks, only: check, pass
  implicit none (type, external)
  character(60) :: message
  character(3) :: word
  integer :: a, st
  integer :: me, n

  me = this_image()
  n = num_images()

  message = "untouched"
  a = me
  st = -1
  call co_sum(a, stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched" .and. a == n*(n + 1)/2, "CO_SUM")
  st = -1
  call co_broadcast(a, 1, stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched" .and. a == n*(n + 1)/2, "CO_BROADCAST")
  word = "ab" // achar(48 + me)
  st = -1
  call co_max(word, stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "CO_MAX")
  call check(word == "ab" // achar(48 + n), "CO_MAX of a string beside ERRMSG=")
  call pass()
end program errmsg_untouched
