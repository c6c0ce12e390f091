! One image at a time executes a CRITICAL construct, and sees what the last one wrote.
program critical_constructs
  use checks, only: check, pass
  implicit none (type, external)
  integer :: before
  integer, parameter :: rounds = 50
  integer :: next[*], other[*], owner(4*rounds)[*], ticket, round, image
  integer :: me, n

  me = this_image()
  n = num_images()

  next = 0
  other = 0
  owner = 0
  sync all
  do round = 1, rounds
    critical
      ticket = next[1] + 1
      owner(ticket)[1] = me
      next[1] = ticket
    end critical
    critical
      before = other[n]
      other[n] = before + me
    end critical
  end do
  sync all
  call check(next[1] == rounds*n, "first construct")
  call check(other[n] == rounds*n*(n + 1)/2, "second construct")
  if (me == 1) then
    call check(all([(count(owner == image), image = 1, n)] == rounds), "tickets of each image")
  end if
  call pass()
end program critical_constructs
