!> `--comm natural`: the product reads each element of the vector from whichever image has it.
module cg_natural
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: communication_timer
  use cg_matrix, only: matrix, multiplier
  implicit none (type, external)
  private

  type, extends(multiplier), public :: natural_multiplier
    integer, allocatable, private :: owner(:), local(:)
  contains
    procedure :: prepare, multiply
  end type natural_multiplier

  real(real64), allocatable, target :: vector(:)[:]

contains

  subroutine prepare(self, a)
    class(natural_multiplier), target, intent(inout) :: self
    type(matrix), intent(in) :: a
    allocate (self%owner, self%local, mold=a%column)
    call a%locate(a%column, self%owner, self%local)
    allocate (vector(maxval(a%rows%largest_block()))[*])
    self%x => vector(:a%rows%n(1))
  end subroutine prepare

  subroutine multiply(self, a, y)
    class(natural_multiplier), target, intent(inout) :: self
    type(matrix), intent(in) :: a
    real(real64), contiguous, intent(out) :: y(:)
    call synchronize()
    call multiply_rows(a%first, a%value, self%owner, self%local, vector, y)
    call synchronize()
  end subroutine multiply

  subroutine multiply_rows(first, value, owner, local, x, y)
    integer, contiguous, intent(in) :: first(:), owner(:), local(:)
    real(real64), contiguous, intent(in) :: value(:), x(:)[*]
    real(real64), contiguous, intent(out) :: y(:)
    real(real64) :: total
    integer :: i, j

    do i = 1, size(y)
      total = 0
      do j = first(i), first(i + 1) - 1
        total = total + value(j) * x(local(j))[owner(j)]
      end do
      y(i) = total
    end do
  end subroutine multiply_rows

  subroutine synchronize()
    call communication_timer%start()
    sync all
    call communication_timer%stop()
  end subroutine synchronize

end module cg_natural
