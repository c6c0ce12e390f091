! Every pairing of positive and negative strides selects the right elements, on either side.
program strides
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, parameter :: steps(4) = [1, 3, -1, -2]
  integer :: a(-3:8, 0:6, 3)[*], start(-3:8, 0:6, 3), want(-3:8, 0:6, 3)
  integer :: got(12, 3, 2), model(12, 3, 2), i, p, q, s, t, from, to
  integer :: me, right

  me = this_image()
  right = right_image()

  start = reshape([(i, i = 1, size(a))], shape(a))
  do p = 1, size(steps)
    do q = 1, size(steps)
      s = steps(p)
      t = steps(q)
      from = merge(-2, 7, s > 0)
      to = merge(2, 11, t > 0)
      a = start + 1000*me
      got = 0
      model = 0
      sync all
      got(to:to + 3*t:t, :, :) = a(from:from + 3*s:s, 6:1:-2, 1:3:2)[right]
      model(to:to + 3*t:t, :, :) = start(from:from + 3*s:s, 6:1:-2, 1:3:2) + 1000*right
      call check(all(got == model), "strided get")
      got = -got
      a(from:from + 3*s:s, 0:2, 3:2:-1)[right] = got(to:to + 3*t:t, :, :)
      sync all
      want = start + 1000*me
      want(from:from + 3*s:s, 0:2, 3:2:-1) = -want(from:from + 3*s:s, 6:1:-2, 1:3:2)
      call check(all(a == want), "strided put")
    end do
  end do

  a = start + 1000*me
  sync all
  got(1, :, 1) = a(4, 2, :)[right]
  call check(all(got(1, :, 1) == start(4, 2, :) + 1000*right), "scalar subscripts first")
  got(1:7, 1:3:2, 2) = a(0, :, 2:3)[right]
  call check(all(got(1:7, 1:3:2, 2) == start(0, :, 2:3) + 1000*right), "a plane")
  got(1:1, 1, 1) = a(5:8:100, 1, 1)[right]
  call check(got(1, 1, 1) == start(5, 1, 1) + 1000*right, "a stride longer than the array")
  call pass()
end program strides
