! A dummy coarray bound to an element or a column starts there on every image.
program dummy_bound_to_section
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer :: a(3, 4)[*], i
  integer :: me, right

  me = this_image()
  right = right_image()

  a = reshape([(100*me + i, i = 1, 12)], shape(a))
  sync all
  call column(a(:, 3))
  call element(a(2, 4))
  sync all
  call check(a(1, 3) == -1 .and. a(2, 4) == -2 .and. count(a < 0) == 2, "puts")
  call pass()

contains

  subroutine column(x)
    integer, intent(inout) :: x(3)[*]

    call check(x(2)[right] == 100*right + 8, "get from a column")
    x(1)[right] = -1
  end subroutine column

  subroutine element(x)
    integer, intent(inout) :: x[*]

    call check(x[right] == 100*right + 11, "get from an element")
    x[right] = -2
  end subroutine element

end program dummy_bound_to_section
