! Subscripts and cosubscripts with side effects are evaluated once, and may hold gets themselves.
program evaluated_once
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: boxes(2)[*]
  integer :: a(4)[*], next[*], order(2)[*]
  complex :: z(2)[*]
  integer :: me, right, calls(3), got, two(2)

  me = this_image()
  right = right_image()

  a = [1, 2, 3, 4]*me
  next = right
  order = [4, 2]
  z = cmplx(me, -me, kind(z))
  boxes(2)%v = a
  calls = 0
  sync all
  got = a(counted(1, 3))[counted(2, right)]
  call check(got == 3*right .and. all(calls == [1, 1, 0]), "an element")
  two = boxes(counted(1, 2))[counted(2, right)]%v(counted(3, 3):)
  call check(all(two == [3, 4]*right) .and. all(calls == [2, 2, 1]), "a section of a component")
  got = a(order(2)[next[me]])[next[next[left_image()]]]
  call check(got == 2*right, "gets in subscripts and cosubscripts")
  two = boxes(2)[right]%v(order(:)[right])
  call check(all(two == [4, 2]*right), "a coindexed vector subscript")
  call check(z(1)[right]%im == -right .and. all(z(:)[right]%re == right), "complex parts")
  sync all
  boxes(counted(1, 2))[counted(2, right)]%v(counted(3, 1)) = 0
  z(:)[next[me]]%im = [1.0, 2.0]
  sync all
  call check(boxes(2)%v(1) == 0 .and. all(calls == [3, 3, 2]), "a put")
  call check(all(z%re == me) .and. all(z%im == [1, 2]), "a put to imaginary parts")
  call pass()

contains

  integer function counted(counter, value)
    integer, intent(in) :: counter, value

    calls(counter) = calls(counter) + 1
    counted = value
  end function counted

end program evaluated_once
