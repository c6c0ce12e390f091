! Gets and puts under OpenMP's directives, with DEFAULT(NONE), reductions and continued lines.
! flags: -fopenmp
program constructs_with_gets
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: a(40)[*], b(40)[*], last[*]
  integer :: me, right, i, j, total

  me = this_image()
  right = right_image()

  a = [(i*me, i=1, 40)]
  box%v = a
  last = 40
  sync all
  total = 0
  !$omp parallel do num_threads(3) default(none) shared(a, b, box, last, right, me) &
  !$omp reduction(+: total)
  do i = 1, last[right]
    total = total + sum(box[right]%v(i:i)) + a(i)[right]
    b(i)[right] = i + me
  end do
  call check(total == 1640*right, "a reduction")
  total = 0
  !$omp parallel do num_threads(2) collapse(2)
  do i = 0, 3
    do j = 1, 10
      !$omp atomic
      total = total + a(10*i + j)[right]
    end do
  end do
  !$omp end parallel do
  call check(total == 820*right, "ATOMIC in collapsed loops")
  total = 0
  !$omp parallel do num_threads(2) reduction(+: total)
  do i = 1, size(box[right]%v)
    total = total + box[right]%v(i)
  end do
  call check(total == 820*right, "a bound from a component's size")
  !$ total = a(2)[right]
  call check(total == 2*right, "conditional compilation")
  sync all
  call check(all(b == [(i + left_image(), i=1, 40)]), "puts")
  call pass()
end program constructs_with_gets
