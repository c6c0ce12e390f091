! Gets and puts in WHERE, FORALL and DO CONCURRENT.
! allow(forall-statement)
program masked_and_concurrent
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: a(6)[*], b(6)[*], c(6)[*], square(3, 3)[*]
  integer :: got(6), steps(6), each(64)
  integer :: me, n, left, right, i, j

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  steps = [(i, i=1, 6)]
  a = steps
  b = 0
  c = steps
  square = reshape([(i, i=1, 9)], [3, 3])
  box%v = me*steps
  sync all
  got = 0
  where (a(:)[right] > 4) got = box[right]%v
  call check(all(got == [0, 0, 0, 0, 5, 6]*right), "a WHERE statement")
  where (a(:)[right] < 3)
    b(:)[right] = me
    got = b(:)[right] + 1
  else where (box[right]%v > 4*right)
    where (a(:)[right] == 6) b(:)[right] = -box[me]%v
  else where
    got = -a(6:1:-1)[right]
  end where
  call check(all(got == [me + 1, me + 1, -4, -3, 5*right, 6*right]), "a WHERE construct")

  forall (i=1:a(6)[right], a(i)[right] /= 2) got(i) = box[right]%v(7 - i)
  call check(all(got == [6*right, me + 1, 4*right, 3*right, 2*right, right]), "gets in FORALL")
  forall (i=2:6) c(i)[right] = c(i - 1)[right]
  forall (i=1:3)
    forall (j=1:3) square(i, j)[right] = square(j, i)[right]
    got(i) = sum(square(:, i)[right])
  end forall
  call check(all(got(:3) == [12, 15, 18]), "a FORALL construct")
  sync all
  call check(all(b == [left, left, 0, 0, 0, -6*left]), "puts in WHERE")
  call check(all(c == [1, 1, 2, 3, 4, 5]), "FORALL reads everything before it writes")
  sync all

  do concurrent (i=1:n)
    each(i) = sum(box[i]%v(:2))
  end do
  call check(all(each(:n) == [(3*i, i=1, n)]), "gets in DO CONCURRENT")
  do concurrent (i=1:a(6)[right], a(i)[right] > 3)
    c(i)[right] = -box[right]%v(i)
  end do
  sync all
  call check(all(c == [1, 1, 2, -4*me, -5*me, -6*me]), "puts in DO CONCURRENT")
  call pass()
end program masked_and_concurrent
