!> The fast Hartley transform of any length: a real transform that is its own inverse but for a
!> factor n, and that diagonalizes every symmetric periodic stencil.
module multigrid_hartley
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none (type, external)
  private
  public :: hartley_t

  integer, parameter :: batch = 16  !< Lines that are transformed together, as one vector

  type :: hartley_t
    real(real64), allocatable :: cosines(:), sines(:)  !< Of 2 pi k / n, for k from 0
  contains
    procedure :: init, transform
  end type hartley_t

contains

  subroutine init(self, n)
    class(hartley_t), intent(out) :: self
    integer, intent(in) :: n
    real(real64), parameter :: pi = acos(-1.0_real64)
    integer :: k

    allocate (self%cosines(0:n - 1), source=[(cos(2 * pi * k / n), k = 0, n - 1)])
    allocate (self%sines(0:n - 1), source=[(sin(2 * pi * k / n), k = 0, n - 1)])
  end subroutine init

  !> Transforms an array of the given shape along one axis, whose length must be that of `init`.
  pure subroutine transform(self, values, extents, axis)
    class(hartley_t), intent(in) :: self
    integer, intent(in) :: extents(3), axis
    real(real64), intent(inout) :: values(0:product(int(extents, int64)) - 1)
    real(real64), allocatable :: lines(:, :), work(:, :)
    integer(int64) :: stride, total, first, line(batch), starts(batch)
    integer :: n, k, b

    n = extents(axis)
    stride = product(int(extents(:axis - 1), int64))
    total = size(values, kind=int64) / n
    allocate (lines(batch, 0:n - 1), work(batch, 0:n - 1))
    do first = 0, total - 1, batch
      ! The last batch is filled up with copies of the last line.
      line = min(first + [(b, b = 0, batch - 1)], total - 1)
      starts = mod(line, stride) + line / stride * stride * n
      do k = 0, n - 1
        lines(:, k) = values(starts + k * stride)
      end do
      call transform_batch(self, n, lines, work)
      do k = 0, n - 1
        do b = 1, batch
          values(starts(b) + k * stride) = lines(b, k)
        end do
      end do
    end do
  end subroutine transform

  !> Decimation in time: transforms the `radix` interleaved subsequences, then combines them.
  pure recursive subroutine transform_batch(self, n, lines, parts)
    class(hartley_t), intent(in) :: self
    integer, intent(in) :: n
    real(real64), intent(inout) :: lines(batch, 0:n - 1)
    real(real64), intent(out) :: parts(batch, 0:n - 1)
    integer :: radix, length, part, k, same, mirror, angle

    radix = smallest_factor(n)
    length = n / radix
    do part = 0, radix - 1
      parts(:, part * length:(part + 1) * length - 1) = lines(:, part::radix)
    end do
    if (length > 1) then
      do part = 0, radix - 1
        call transform_batch(self, length, parts(:, part * length:), lines)
      end do
    end if
    do k = 0, n - 1
      same = mod(k, length)
      mirror = merge(0, length - same, same == 0)
      lines(:, k) = parts(:, same)
      angle = 0
      do part = 1, radix - 1
        angle = mod(angle + k * (size(self%sines) / n), size(self%sines))
        lines(:, k) = lines(:, k) + self%cosines(angle) * parts(:, part * length + same) &
          + self%sines(angle) * parts(:, part * length + mirror)
      end do
    end do
  end subroutine transform_batch

  pure integer function smallest_factor(n) result(factor)
    integer, intent(in) :: n
    do factor = 2, n - 1
      if (mod(n, factor) == 0) return
    end do
    factor = n
  end function smallest_factor

end module multigrid_hartley
