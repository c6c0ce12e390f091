! Collectives take arrays of rank 15, empty arrays, pointers, coarrays and differing layouts.
program shapes
  use checks, only: check, pass
  implicit none (type, external)
  integer :: deep(2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, 1, 3), shared(4)[*], total, i
  integer, target :: store(40)
  integer, pointer :: view(:)
  integer, allocatable :: empty(:, :)
  integer :: me, n

  me = this_image()
  n = num_images()

  total = n*(n + 1)/2
  deep = me
  call co_sum(deep(:, :, :, :, :, :, :, :, :, :, :, :, :, :, 1:3:2))
  call check(count(deep == total) >= 256 .and. sum(deep) == 256*total + 128*me, "rank 15")

  allocate (empty(3, 0))
  call co_sum(empty)
  call co_min(empty)
  call co_max(empty, result_image=n)
  call co_broadcast(empty, 1)
  shared = me*[1, 2, 3, 4]
  call co_sum(shared)
  call check(all(shared == total*[1, 2, 3, 4]), "a coarray, after empty collectives")

  store = 0
  view => store(me:me*5:me)
  view = [(me*i, i = 1, 5)]
  call co_sum(view)
  call check(all(view == total*[1, 2, 3, 4, 5]), "a different stride on each image")
  view = me
  call co_broadcast(view, n)
  call check(all(view == n) .and. count(store /= 0) == 5, "broadcast between strides")
  call pass()
end program shapes
