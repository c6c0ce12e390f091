! Producers and a consumer share bounded queues through events alone, losing no post.
program bounded_queue
  use, intrinsic :: iso_fortran_env, only: event_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer, parameter :: slots = 3, items = 100
  type(event_type) :: filled[*], freed[*], done[*]
  integer :: queue(0:slots - 1)[*], item, pending
  integer :: me, n, left, right

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  do item = 1, items
    if (item > slots) then
      event wait (freed)
    end if
    queue(mod(item, slots))[right] = 10*item + me
    event post (filled[right])
    event wait (filled)
    call check(queue(mod(item, slots)) == 10*item + left, "item in the queue")
    event post (freed[left])
    event post (done[1])
  end do
  event wait (freed, until_count=slots)
  if (me == 1) then
    event wait (done, until_count=n*items)
    call event_query(done, pending)
    call check(pending == 0, "posts from all images add up")
  end if
  call pass()
end program bounded_queue
