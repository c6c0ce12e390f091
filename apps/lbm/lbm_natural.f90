!> `--comm natural`: each image has a slab of planes, and copies the populations that stream in from
!> its neighbours' lattices, element by element, to where the kernel pulls them from.
module lbm_natural
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: communication_timer, grid
  use lbm_d3q19, only: directions
  implicit none (type, external)
  private
  public :: stream_in

  !> Both lattices.
  real(real64), allocatable, target, public :: f(:, :, :, :)[:]

  !> The first five populations head down, and the last five up.
  integer, parameter :: crossing = 5

contains

  !> `old` populations come before those of the lattice. One SYNC ALL is enough, since nobody writes
  !> this lattice again before the next.
  subroutine stream_in(mesh, old)
    type(grid), intent(in) :: mesh
    integer, intent(in) :: old
    integer :: below, above, top, n(3), i, j, q

    call communication_timer%start()
    call wrap_around(mesh, old)
    sync all
    n = mesh%n
    below = mesh%neighbour([0, 0, -1])
    above = mesh%neighbour([0, 0, 1])
    top = mesh%block_cells(3, mesh%coords(3) - 1)
    if (below /= 0) then
      do q = old + directions - crossing + 1, old + directions
        do j = 0, n(2) + 1
          do i = 0, n(1) + 1
            f(i, j, 0, q) = f(i, j, top, q)[below]
          end do
        end do
      end do
    end if
    if (above /= 0) then
      do q = old + 1, old + crossing
        do j = 0, n(2) + 1
          do i = 0, n(1) + 1
            f(i, j, n(3) + 1, q) = f(i, j, 1, q)[above]
          end do
        end do
      end do
    end if
    call communication_timer%stop()
  end subroutine stream_in

  subroutine wrap_around(mesh, old)
    type(grid), intent(in) :: mesh
    integer, intent(in) :: old
    associate (n => mesh%n, first => old + 1, last => old + directions)
      if (mesh%periodic(1)) then
        f(0, :, 1:n(3), first:last) = f(n(1), :, 1:n(3), first:last)
        f(n(1) + 1, :, 1:n(3), first:last) = f(1, :, 1:n(3), first:last)
      end if
      if (mesh%periodic(2)) then
        f(:, 0, 1:n(3), first:last) = f(:, n(2), 1:n(3), first:last)
        f(:, n(2) + 1, 1:n(3), first:last) = f(:, 1, 1:n(3), first:last)
      end if
    end associate
  end subroutine wrap_around

end module lbm_natural
