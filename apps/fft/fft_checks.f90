!> What --verify and --transpose-only check. Everything is collective and overwrites the fields.
module fft_checks
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: global_sum, grid
  use app_run, only: application
  use app_text, only: text
  use fft_samples, only: fill, label_row, largest_difference, random_row, wave_mode, wave_row
  use fft_transform, only: transform_t
  implicit none (type, external)
  private
  public :: check_transposes, check_identities, check_nas_class_s, checksum

  real(real64), parameter, public :: tolerance = 1e-12_real64

contains

  !> Every value must arrive exactly, in an array that was cleared, in both directions.
  subroutine check_transposes(app, fft)
    type(application), intent(inout) :: app
    type(transform_t), intent(inout), target :: fft
    integer :: field

    call fill(fft%space, fft%layout%x, label_row)
    fft%yz = 0
    do field = 1, fft%fields
      call fft%to_yz(field)
    end do
    call app%check_that("every value is in its place in the YZ distribution", &
                        largest_difference(fft%spectrum, fft%layout%yz, label_row) <= 0)
    fft%x = 0
    do field = 1, fft%fields
      call fft%to_x(field)
    end do
    call app%check_that("every value is back in its place in the X distribution", &
                        largest_difference(fft%space, fft%layout%x, label_row) <= 0)
  end subroutine check_transposes

  subroutine check_identities(app, fft)
    type(application), intent(inout) :: app
    type(transform_t), intent(inout), target :: fft
    real(real64) :: points, in_space

    points = product(real(fft%points, real64))
    call fill(fft%space, fft%layout%x, wave_row)
    call fft%forward()
    call app%check("error in a single mode's spectrum", &
                   largest_difference(fft%spectrum, fft%layout%yz, spike_row) / points, &
                   0.0_real64, tolerance, absolute=.true.)

    call fill(fft%space, fft%layout%x, random_row)
    in_space = energy(fft%space)
    call fft%forward()
    call app%check("Parseval's sum", energy(fft%spectrum) / points, in_space, tolerance)
    call fft%inverse()
    call app%check("error of a round trip", &
                   largest_difference(fft%space, fft%layout%x, random_row), 0.0_real64, tolerance, &
                   absolute=.true.)
  end subroutine check_identities

  !> The spectrum of wave_row.
  pure subroutine spike_row(points, start, field, row)
    integer, intent(in) :: points(3), start(3), field
    complex(real64), intent(out) :: row(:)
    integer :: i
    do i = 1, size(row)
      row(i) = merge(product(real(points, real64)), 0.0_real64, &
                     all(start + [i - 1, 0, 0] == wave_mode(points, field)))
    end do
  end subroutine spike_row

  !> Summed one axis at a time, which keeps the rounding error small.
  real(real64) function energy(values)
    complex(real64), intent(in) :: values(:, :, :, :)
    integer :: k, field
    energy = 0
    do field = 1, size(values, 4)
      do k = 1, size(values, 3)
        energy = energy + sum(sum(abs(values(:, :, k, field))**2, dim=1))
      end do
    end do
    call global_sum(energy)
  end function energy

  !> The FT benchmark: a random field diffuses, in Fourier space, for one and for six time steps.
  subroutine check_nas_class_s(app, fft, blocks)
    type(application), intent(inout) :: app
    type(transform_t), intent(inout), target :: fft
    integer, intent(in) :: blocks(2)
    integer, parameter :: times(2) = [1, 6]
    complex(real64), parameter :: published(2) = [(554.6087004964_real64, 484.5363331978_real64), &
                                                  (554.2683411902_real64, 493.2597244941_real64)]
    character(:), allocatable :: what
    complex(real64) :: found
    integer :: t

    call fft%destroy()
    call fft%create([64, 64, 64], 1, blocks)
    call fft%plan_transforms(measure=.false.)
    do t = 1, size(times)
      call fill(fft%space, fft%layout%x, random_row)
      call fft%forward()
      call diffuse(fft%spectrum(:, :, :, 1), fft%layout%yz, times(t))
      call fft%inverse()
      found = checksum(fft%space, fft%layout%x)
      what = " part of NAS FT class S at step " // text(times(t))
      call app%check("real" // what, real(found), real(published(t)), tolerance)
      call app%check("imaginary" // what, aimag(found), aimag(published(t)), tolerance)
    end do
  end subroutine check_nas_class_s

  pure subroutine diffuse(spectrum, block, time)
    complex(real64), intent(inout) :: spectrum(:, :, :)
    type(grid), intent(in) :: block
    integer, intent(in) :: time
    real(real64), parameter :: rate = 4e-6_real64 * acos(-1.0_real64)**2
    integer :: i, j, k, mode(3)

    do k = 1, block%n(3)
      do j = 1, block%n(2)
        do i = 1, block%n(1)
          mode = block%offset + [i, j, k] - 1
          mode = min(mode, block%cells - mode)
          spectrum(i, j, k) = spectrum(i, j, k) * exp(-rate * sum(mode**2) * time)
        end do
      end do
    end do
  end subroutine diffuse

  !> The sum, over all fields, of the 1024 points that NAS FT samples.
  complex(real64) function checksum(values, block)
    complex(real64), intent(in) :: values(:, :, :, :)
    type(grid), intent(in) :: block
    real(real64) :: parts(2)
    integer :: j, at(3)

    checksum = 0
    do j = 1, 1024
      at = mod([1, 3, 5] * j, block%cells) + 1 - block%offset
      if (any(at < 1 .or. at > block%n)) cycle
      checksum = checksum + sum(values(at(1), at(2), at(3), :))
    end do
    parts = [real(checksum), aimag(checksum)]
    call global_sum(parts)
    checksum = cmplx(parts(1), parts(2), real64)
  end function checksum

end module fft_checks
