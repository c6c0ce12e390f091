! A module procedure may get and put the module's own scalar coarray.
module mailbox
  implicit none (type, external)
  private
  public :: letter, post, peek
  integer :: letter[*]

contains

  subroutine post(image)
    integer, intent(in) :: image
    letter[image] = this_image()
  end subroutine post

  integer function peek(image)
    integer, intent(in) :: image
    peek = letter[image]
  end function peek
end module mailbox

program scalar_in_module_procedure
  use mailbox, only: letter, peek, post
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)

  call post(right_image())
  sync all
  call check(letter == left_image(), "the put")
  call check(peek(right_image()) == this_image(), "the get")
  call pass()
end program scalar_in_module_procedure
