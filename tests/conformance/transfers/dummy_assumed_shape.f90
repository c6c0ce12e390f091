! An assumed-shape dummy coarray keeps the strides of its actual argument on every image.
program dummy_assumed_shape
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: a(10)[*], i
  integer :: me, right

  me = this_image()
  right = right_image()

  a = [(100*me + i, i = 1, 10)]
  sync all
  call exchange(a(2:10:2))
  sync all
  call check(all(a(8:10:2) == [-1, -2]) .and. count(a < 0) == 2, "put")
  call pass()

contains

  subroutine exchange(x)
    integer, intent(inout) :: x(:)[*]
    integer :: got(3)

    got = x(1:3)[right]
    call check(all(got == 100*right + [2, 4, 6]), "get")
    x(4:5)[right] = [-1, -2]
  end subroutine exchange

end program dummy_assumed_shape
