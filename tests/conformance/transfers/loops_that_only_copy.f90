! Loops that copy elements move the same data as a section would, and leave their indices as usual.
program loops_that_only_copy
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: a(0:7, 6)[*], b(6, 8), c(8, 6), me, right, none, i, j

  me = this_image()
  right = right_image()
  none = me - me
  a = reshape([(100*me + i, i=1, 48)], shape(a))
  c = 0
  sync all
  do j = 2, 6
    do i = 1, 7
      c(i + 1, j - 1) = a(i - 1, j)[right]
    end do
  end do
  call check(i == 8 .and. j == 7, "the indices after the loops")
  call check(all(c(2:, :5) == a(:6, 2:) + 100*(right - me)), "a shifted block")
  call check(all(c(1, :) == 0) .and. all(c(:, 6) == 0), "the elements around it")
  do j = 1, 6
    do i = 1, 8
      b(j, i) = a(i - 1, j)[right]
    end do
  end do
  call check(all(b == transpose(a) + 100*(right - me)), "a transposed block")
  do j = 1, 3
    do i = 5, none
      c(i, j) = a(i + 100, j)[right]
    end do
  end do
  call check(i == 5 .and. j == 4, "the indices after an empty loop")
  sync all
  c = me
  do j = 1, 6
    do i = 2, 8
      a(i - 1, j)[right] = c(i, j)
    end do
  end do
  sync all
  call check(all(a(1:, :) == left_image()) .and. all(a(0, :) > 100), "a block that was put")
  call pass()
end program loops_that_only_copy
