! A get from an explicit-shape dummy coarray whose bound is a variable.
program dummy_with_variable_bound
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, save :: a(4)[*]

  a = this_image()
  sync all
  call check(last(a, 4, right_image()) == right_image(), "the value")
  sync all
  call pass()

contains

  integer function last(z, n, image)
    integer, intent(in) :: n, image
    integer, intent(in) :: z(n)[*]
    last = z(n)[image]
  end function last
end program dummy_with_variable_bound
