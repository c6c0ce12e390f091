! The compiler must not keep a coarray in a register while a put, or another image, changes it.
module optimized
  use checks, only: check, right_image
  implicit none (type, external)
  private
  public :: from_itself, ping, poke, poked

  integer, allocatable :: poked(:)[:]

contains

  subroutine ping(x)
    integer, intent(inout) :: x[*]
    integer :: i, right

    right = right_image()
    do i = 1, 20
      x = 0
      sync all
      x[right] = i
      sync all
      call check(x == i, "a dummy that another image changed")
    end do
  end subroutine ping

  integer function poke(image)
    integer, intent(in) :: image

    poked(1)[image] = 77
    poke = 0
  end function poke

  subroutine from_itself(x)
    real, intent(out) :: x(8)[*]
    integer :: i

    x = [(real(i), i=1, 8)]
    do i = 2, 8
      x(i) = x(i - 1)[this_image()] + x(i)
    end do
    call check(x(8) == 36, "gets of what the loop has just stored")
    x(2:8) = x(1:7)[this_image()]
    call check(x(8) == 28, "an overlapping get")
    x(2:8)[this_image()] = 2*x(1:7)
    call check(x(8) == 42, "an overlapping put")
  end subroutine from_itself

end module optimized

program despite_the_optimizer
  use checks, only: check, pass, right_image
  use optimized, only: from_itself, ping, poke, poked
  implicit none (type, external)
  integer :: x[*], unused
  real :: sums(8)[*]

  call ping(x)
  allocate (poked(2)[*], source=0)
  unused = poke(right_image())
  sync all
  call check(poked(1) == 77, "a put in a function whose result is not used")
  call from_itself(sums)
  call pass()
end program despite_the_optimizer
