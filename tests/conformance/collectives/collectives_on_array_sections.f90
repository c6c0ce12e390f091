! Collectives on strided, reversed and empty sections change the selected elements and no others.
program collectives_on_array_sections
  use checks, only: check, pass
  implicit none (type, external)
  integer :: a(4,1,5), start(4,1,5), want(4,1,5), i, last
  integer :: me, n

  me = this_image()
  n = num_images()

  last = 0
  start = reshape([(i, i = 1, 20)], shape(start))
  a = start*me
  want = a
  call co_sum(a(1:3:2,:,2:4))
  want(1:3:2,:,2:4) = start(1:3:2,:,2:4)*(n*(n + 1)/2)
  call check(all(a == want), "co_sum of a strided section")
  a = start*me
  want = a
  call co_max(a(4:1:-1,1,5))
  want(:,1,5) = start(:,1,5)*n
  call check(all(a == want), "co_max of a reversed section")
  a = start*me
  want = a
  call co_broadcast(a(2,1,:), n)
  want(2,1,:) = start(2,1,:)*n
  call check(all(a == want), "co_broadcast of a row")
  call co_sum(a(1:last,1,:))
  call check(all(a == want), "co_sum of an empty section")
  sync all
  call pass()
end program collectives_on_array_sections
