! Each element of an allocatable event array keeps its own count, and a wait orders the put before
! the post.
program event_array_counts
  use, intrinsic :: iso_fortran_env, only: event_type
  use checks, only: check, pass
  implicit none (type, external)
  type(event_type), allocatable :: ready(:)[:]
  integer, allocatable :: mail(:)[:]
  integer :: k, i, pending
  integer :: me, n

  me = this_image()
  n = num_images()

  allocate (ready(n)[*], mail(n)[*])
  do k = 1, n
    mail(me)[k] = 10*me + k
    do i = 1, me + 1
      event post (ready(me)[k])
    end do
  end do
  do k = 1, n
    event wait (ready(k), until_count=k)
    call check(mail(k) == 10*k + me, "the post overtook the data")
  end do
  sync all
  do k = 1, n
    call event_query(ready(k), pending)
    call check(pending == 1, "wrong count left")
    event wait (ready(k))
  end do
  deallocate (ready)
  sync all
  call pass()
end program event_array_counts
