! Vector subscripts select remote elements in gets and puts, alone and combined with a triplet.
program vector_subscripts_remote
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: a(0:9)[*], m(5,4)[*], want(5,4), pick(3), got(3), tile(3,2), i
  integer :: me, right

  me = this_image()
  right = right_image()

  pick = [5, 1, 4]
  a = [(100*me + i, i = 0, 9)]
  m = reshape([(100*me + i, i = 1, 20)], [5, 4])
  want = m + 100*(right - me)
  sync all
  got = a(pick)[right]
  call check(all(got == 100*right + pick), "rank-1 get")
  tile = m(pick,2:4:2)[right]
  call check(all(tile == want(pick,2:4:2)), "rank-2 get")
  sync all
  want = m
  sync all
  tile = reshape([-1, -2, -3, -4, -5, -6], [3, 2])
  got = [-7, -8, -9]
  a(pick)[right] = got
  m(pick,1:3:2)[right] = tile
  sync all
  want(pick,1:3:2) = tile
  call check(all(a(pick) == got) .and. count(a < 0) == 3, "rank-1 put")
  call check(all(m == want), "rank-2 put")
  sync all
  call pass()
end program vector_subscripts_remote
