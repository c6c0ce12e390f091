! A module procedure may put to the module's own coarray with a variable subscript.
module storage
  implicit none (type, external)
  private
  public :: cells, store
  integer :: cells(4)[*]

contains

  subroutine store(i, image)
    integer, intent(in) :: i, image
    cells(i)[image] = this_image()
  end subroutine store
end module storage

program put_in_module_procedure
  use storage, only: cells, store
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: got

  call store(2, right_image())
  sync all
  got = cells(2)
  call check(got == left_image(), "the value")
  call pass()
end program put_in_module_procedure
