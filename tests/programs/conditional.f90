! Fortran 2023's conditional expressions, which only some compilers have.
program conditional
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: values(:), missing(:)
  end type box_t
  type(box_t) :: box[*]
  integer :: plain[*]
  integer :: right, i, got(3)

  right = right_image()
  box%values = [1, 2]*this_image()
  plain = this_image()
  sync all
  do i = 1, 3
    got(i) = (i == 1 ? box[right]%values(2) : i == 2 ? plain[right] : i == 3 ? -1 : &
      box[right]%missing(1) + plain[99])
  end do
  call check(all(got == [2*right, right, -1]), "only the chosen branch is got")
  got = [((i < 3 ? box[right]%values(i) : 0), i=1, 3)]
  call check(all(got == [right, 2*right, 0]), "in an implied DO")
  sync all
  call pass()
end program conditional
