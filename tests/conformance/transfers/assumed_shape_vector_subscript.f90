! The vector subscript may be an assumed-shape dummy argument.
program assumed_shape_vector_subscript
  use checks, only: check, pass, right_image
  implicit none (type, external)
  integer, save :: a(4)[*]

  a = 10*this_image() + [1, 2, 3, 4]
  sync all
  call gather([4, 1], right_image())
  sync all
  call pass()

contains

  subroutine gather(k, image)
    integer, intent(in) :: k(:), image
    integer :: got(2)
    got = a(k)[image]
    call check(all(got == 10*image + k), "the values")
  end subroutine gather
end program assumed_shape_vector_subscript
