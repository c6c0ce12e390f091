! Submodules see their ancestors' coarrays, dummy coarrays that only the interface declares, and
! CRITICAL constructs of their own.
module ledger
  implicit none (type, external)
  private
  public :: add_here, add_there, peek, stored

  integer :: hidden[0:*] = 0

  interface
    module subroutine peek(x, image, seen)
      implicit none (type, external)
      integer, intent(in) :: x(2:3)[-1:*], image
      integer, intent(out) :: seen
    end subroutine peek

    module subroutine add_there(total, amount)
      implicit none (type, external)
      integer, intent(inout) :: total[*]
      integer, intent(in) :: amount
    end subroutine add_there

    module integer function stored(image)
      implicit none (type, external)
      integer, intent(in) :: image
    end function stored
  end interface

contains

  subroutine add_here(total, amount)
    integer, intent(inout) :: total[*]
    integer, intent(in) :: amount

    critical
      total[1] = total[1] + amount
    end critical
    hidden = hidden + amount
  end subroutine add_here

end module ledger

submodule (ledger) ledger_body
  implicit none (type, external)
  integer :: calls[*] = 0

contains

  module procedure peek
    seen = x(3)[image - 2]
  end procedure peek

  module subroutine add_there(total, amount)
    integer, intent(inout) :: total[*]
    integer, intent(in) :: amount

    critical
      total[1] = total[1] + amount
    end critical
    calls = calls + 1
  end subroutine add_there

end submodule ledger_body

submodule (ledger:ledger_body) ledger_leaf
  implicit none (type, external)

contains

  module procedure stored
    stored = hidden[image - 1] + 1000*calls[image]
  end procedure stored

end submodule ledger_leaf

program submodules
  use checks, only: check, pass, right_image
  use ledger, only: add_here, add_there, peek, stored
  implicit none (type, external)
  integer :: mark(2)[*], first[*] = 0, second[*] = 0
  integer :: me, n, right, got, i

  me = this_image()
  n = num_images()
  right = right_image()

  mark = [0, 7*me]
  do i = 1, 10
    call add_here(first, me)
    call add_there(second, 2*me)
  end do
  sync all
  call peek(mark, right, got)
  call check(got == 7*right, "a dummy that only the interface declares")
  call check(first[1] == 5*n*(n + 1), "CRITICAL in the module")
  call check(second[1] == 10*n*(n + 1), "CRITICAL in the submodule")
  call check(stored(right) == 10*right + 10000, "the ancestors' coarrays")
  call pass()
end program submodules
