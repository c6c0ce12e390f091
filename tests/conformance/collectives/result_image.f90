! Any image can be the result or the source of a collective, with no other synchronization.
program result_image
  use, intrinsic :: iso_fortran_env, only: real64
  use checks, only: check, pass
  implicit none (type, external)
  integer :: a(3), root, round, st
  real(real64) :: x
  integer :: me, n

  me = this_image()
  n = num_images()

  do round = 1, 40
    root = 1 + mod(round, n)
    a = me*[1, 2, round]
    st = -1
    call co_sum(a, result_image=root, stat=st)
    call check(st == 0, "STAT= of CO_SUM")
    if (me == root) call check(all(a == n*(n + 1)/2*[1, 2, round]), "CO_SUM")
    x = round + me
    st = -1
    call co_max(x, root, st)
    call check(st == 0, "STAT= of CO_MAX")
    if (me == root) call check(x == round + n, "CO_MAX")
    x = round + me
    st = -1
    call co_min(x, root, st)
    call check(st == 0, "STAT= of CO_MIN")
    if (me == root) call check(x == round + 1, "CO_MIN")
    a = round*me
    st = -1
    call co_broadcast(a, root, st)
    call check(st == 0 .and. all(a == round*root), "CO_BROADCAST")
  end do
  do round = 1, 200
    a = round*me
    call co_broadcast(a, 1)
    call check(all(a == round), "a source that runs ahead")
  end do
  call pass()
end program result_image
