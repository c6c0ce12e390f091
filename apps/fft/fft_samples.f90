!> Field values that depend only on the global position, so that any image can make or check them.
module fft_samples
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: grid
  implicit none (type, external)
  private
  public :: row_source, random_row, label_row, wave_row, wave_mode, fill, largest_difference

  abstract interface
    !> The values along x from a point on. Positions count from 0, fields from 1.
    pure subroutine row_source(points, start, field, row)
      import :: real64
      implicit none (type, external)
      integer, intent(in) :: points(3), start(3), field
      complex(real64), intent(out) :: row(:)
    end subroutine row_source
  end interface

contains

  subroutine fill(values, block, source)
    complex(real64), intent(out) :: values(:, :, :, :)
    type(grid), intent(in) :: block
    procedure(row_source) :: source
    integer :: j, k, field
    do field = 1, size(values, 4)
      do k = 1, block%n(3)
        do j = 1, block%n(2)
          call source(block%cells, block%offset + [0, j - 1, k - 1], field, values(:, j, k, field))
        end do
      end do
    end do
  end subroutine fill

  !> Collective. A NaN counts as the largest number.
  real(real64) function largest_difference(values, block, source) result(largest)
    complex(real64), intent(in) :: values(:, :, :, :)
    type(grid), intent(in) :: block
    procedure(row_source) :: source
    complex(real64) :: row(block%n(1))
    real(real64) :: errors(block%n(1))
    integer :: j, k, field

    largest = 0
    do field = 1, size(values, 4)
      do k = 1, block%n(3)
        do j = 1, block%n(2)
          call source(block%cells, block%offset + [0, j - 1, k - 1], field, row)
          row = row - values(:, j, k, field)
          errors = abs(real(row)) + abs(aimag(row))
          largest = max(largest, maxval(merge(errors, huge(largest), errors <= huge(largest))))
        end do
      end do
    end do
    call co_max(largest)
  end function largest_difference

  !> The random numbers of the NAS benchmarks, in storage order, one field after another.
  pure subroutine random_row(points, start, field, row)
    integer, intent(in) :: points(3), start(3), field
    complex(real64), intent(out) :: row(:)
    integer(int64), parameter :: multiplier = 5_int64**13, seed = 314159265
    integer(int64) :: first, second
    integer :: i

    second = times(seed, power(multiplier, 2 * values_before(points, start, field)))
    do i = 1, size(row)
      first = times(second, multiplier)
      second = times(first, multiplier)
      row(i) = cmplx(first, second, real64) / 2.0_real64**46
    end do
  end subroutine random_row

  !> a b modulo 2**46, by halves that cannot overflow.
  pure integer(int64) function times(a, b)
    integer(int64), intent(in) :: a, b
    integer(int64) :: crossed
    crossed = ibits(a, 23, 23) * ibits(b, 0, 23) + ibits(a, 0, 23) * ibits(b, 23, 23)
    times = ibits(shiftl(ibits(crossed, 0, 23), 23) + ibits(a, 0, 23) * ibits(b, 0, 23), 0, 46)
  end function times

  pure integer(int64) function power(base, exponent)
    integer(int64), intent(in) :: base, exponent
    integer :: bit
    power = 1
    do bit = storage_size(exponent) - leadz(exponent) - 1, 0, -1
      power = times(power, power)
      if (btest(exponent, bit)) power = times(power, base)
    end do
  end function power

  !> Whole numbers, different for every value and never zero.
  pure subroutine label_row(points, start, field, row)
    integer, intent(in) :: points(3), start(3), field
    complex(real64), intent(out) :: row(:)
    integer :: i
    do i = 1, size(row)
      row(i) = (values_before(points, start, field) + i) * (1.0_real64, -1.0_real64)
    end do
  end subroutine label_row

  !> A different wave vector for each field.
  pure function wave_mode(points, field)
    integer, intent(in) :: points(3), field
    integer :: wave_mode(3)
    wave_mode = modulo([field, -1 - field, 2 + field], points)
  end function wave_mode

  pure subroutine wave_row(points, start, field, row)
    integer, intent(in) :: points(3), start(3), field
    complex(real64), intent(out) :: row(:)
    real(real64), parameter :: pi = acos(-1.0_real64)
    integer(int64) :: mode(3), steps(3)
    integer :: i

    mode = wave_mode(points, field)
    do i = 1, size(row)
      steps = mod(mode * (start + [i - 1, 0, 0]), int(points, int64))
      row(i) = exp(cmplx(0, 2 * pi * sum(real(steps, real64) / points), real64))
    end do
  end subroutine wave_row

  pure integer(int64) function values_before(points, at, field) result(values)
    integer, intent(in) :: points(3), at(3), field
    values = at(1) + points(1) * (at(2) + points(2) * (at(3) + points(3) * (field - 1_int64)))
  end function values_before

end module fft_samples
