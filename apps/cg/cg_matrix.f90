!> A symmetric sparse matrix, of which each image has a block of rows.
module cg_matrix
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: grid
  use app_failure, only: fail_on
  implicit none (type, external)
  private

  !> Row i has the entries first(i) to first(i + 1) - 1. Columns count through the whole matrix.
  type, public :: matrix
    type(grid) :: rows
    integer, allocatable :: first(:), column(:)
    real(real64), allocatable :: value(:)
  contains
    procedure :: divide, locate, inverse_diagonal
  end type matrix

  !> A way to multiply by the matrix. Its procedures are collective.
  type, abstract, public :: multiplier
    real(real64), pointer, contiguous :: x(:) => null()  !< this image's part of the vector
  contains
    procedure(preparation), deferred :: prepare
    procedure(multiplication), deferred :: multiply
  end type multiplier

  abstract interface
    subroutine preparation(self, a)
      import :: matrix, multiplier
      implicit none (type, external)
      class(multiplier), target, intent(inout) :: self
      type(matrix), intent(in) :: a
    end subroutine preparation

    subroutine multiplication(self, a, y)
      import :: matrix, multiplier, real64
      implicit none (type, external)
      class(multiplier), target, intent(inout) :: self
      type(matrix), intent(in) :: a
      real(real64), contiguous, intent(out) :: y(:)
    end subroutine multiplication
  end interface

contains

  !> Collective.
  subroutine divide(self, order)
    class(matrix), intent(inout) :: self
    integer, intent(in) :: order
    character(:), allocatable :: error
    call self%rows%create([order], error)
    call fail_on(error)
  end subroutine divide

  !> The image that has a row of the whole matrix, and its number there.
  elemental subroutine locate(self, row, owner, local)
    class(matrix), intent(in) :: self
    integer, intent(in) :: row
    integer, intent(out) :: owner, local
    integer :: narrow, wide_blocks

    narrow = self%rows%cells(1) / self%rows%images(1)
    wide_blocks = mod(self%rows%cells(1), self%rows%images(1))
    owner = max((row - 1) / (narrow + 1), (row - 1 - wide_blocks) / narrow) + 1
    local = row - (owner - 1) * narrow - min(owner - 1, wide_blocks)
  end subroutine locate

  pure function inverse_diagonal(self) result(inverse)
    class(matrix), intent(in) :: self
    real(real64), allocatable :: inverse(:)
    integer :: i

    allocate (inverse(self%rows%n(1)))
    do i = 1, size(inverse)
      associate (first => self%first(i), last => self%first(i + 1) - 1)
        inverse(i) = 1 / sum(self%value(first:last), &
                             mask=self%column(first:last) == self%rows%offset(1) + i)
      end associate
    end do
  end function inverse_diagonal

end module cg_matrix
