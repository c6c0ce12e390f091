!> `--comm natural`: each image reads what it needs of the other images' blocks, element by element.
module fft_natural
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: communication_timer, grid
  implicit none (type, external)
  private
  public :: transpose_field

contains

  !> Collective. A point is two adjacent values.
  subroutine transpose_field(from, source, to, target, field)
    type(grid), intent(in) :: from, to
    real(real64), contiguous, intent(in) :: source(:, :, :, :)[*]
    real(real64), contiguous, intent(inout) :: target(:, :, :, :)
    integer, intent(in) :: field
    integer, parameter :: width(3) = [2, 1, 1]
    type(grid) :: theirs
    integer :: first(3), last(3), shift(3), step, p, i, j, k

    call communication_timer%start()
    sync all
    do step = 0, num_images() - 1
      p = 1 + mod(this_image() - 1 + step, num_images())
      theirs = from%seen_from(p)
      shift = width * (to%offset - theirs%offset)
      first = max(1, 1 - shift)
      last = min(width * to%n, width * theirs%n - shift)
      do k = first(3), last(3)
        do j = first(2), last(2)
          do i = first(1), last(1)
            target(i, j, k, field) = source(i + shift(1), j + shift(2), k + shift(3), field)[p]
          end do
        end do
      end do
    end do
    sync all
    call communication_timer%stop()
  end subroutine transpose_field

end module fft_natural
