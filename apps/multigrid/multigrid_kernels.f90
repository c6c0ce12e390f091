!> The arithmetic on one patch of n**3 cells with a halo of one cell.
!>
!> A is the discrete negative Laplacian times the square of the cell size, and f carries the same
!> factor, so the kernels are the same on every level.
module multigrid_kernels
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: stencil_t, seven_point, twenty_seven_point, eigenvalue
  public :: relax, residual_squared, restrict_residual, add_interpolated

  !> A u is `centre` times the cell, less the weighted cells across its faces, edges and corners.
  type :: stencil_t
    integer :: points
    real(real64) :: centre, face, edge, corner
    real(real64) :: jacobi_weight  !< Damps the slowest and the fastest rough mode equally
  end type stencil_t

  type(stencil_t), parameter :: seven_point = &
    stencil_t(7, 6.0_real64, 1.0_real64, 0.0_real64, 0.0_real64, 6 / 7.0_real64)
  !> The stencil whose leading error is isotropic.
  type(stencil_t), parameter :: twenty_seven_point = stencil_t(27, 128 / 30.0_real64, &
    14 / 30.0_real64, 3 / 30.0_real64, 1 / 30.0_real64, 64 / 61.0_real64)

contains

  !> A's eigenvalue for the wave whose phase advances per cell by angles with these cosines.
  elemental real(real64) function eigenvalue(stencil, cx, cy, cz)
    type(stencil_t), intent(in) :: stencil
    real(real64), intent(in) :: cx, cy, cz
    eigenvalue = stencil%centre - 2 * stencil%face * (cx + cy + cz) &
      - 4 * stencil%edge * (cx * cy + cy * cz + cz * cx) - 8 * stencil%corner * cx * cy * cz
  end function eigenvalue

  !> One Jacobi step from u into `relaxed`. A cell's weight is that of its colour, mod(i+j+k, 2),
  !> so weights of 1 and 0 give half a red-black sweep.
  pure subroutine relax(stencil, weights, n, u, f, relaxed)
    type(stencil_t), intent(in) :: stencil
    real(real64), intent(in) :: weights(0:1)
    integer, intent(in) :: n
    real(real64), intent(in), dimension(0:n + 1, 0:n + 1, 0:n + 1) :: u, f
    real(real64), intent(inout) :: relaxed(0:n + 1, 0:n + 1, 0:n + 1)
    real(real64) :: r(0:n + 1, n), factors(n, 0:1)
    integer :: i, j, k

    do concurrent (j = 0:1, i = 1:n)
      factors(i, j) = weights(mod(i + j, 2)) / stencil%centre
    end do
    do k = 1, n
      call plane_residual(stencil, n, u(:, :, k - 1:k + 1), f(:, :, k), r)
      do j = 1, n
        relaxed(1:n, j, k) = u(1:n, j, k) + factors(:, mod(j + k, 2)) * r(1:n, j)
      end do
    end do
  end subroutine relax

  pure real(real64) function residual_squared(stencil, n, u, f) result(total)
    type(stencil_t), intent(in) :: stencil
    integer, intent(in) :: n
    real(real64), intent(in), dimension(0:n + 1, 0:n + 1, 0:n + 1) :: u, f
    real(real64) :: r(0:n + 1, n), columns(n)
    integer :: j, k

    columns = 0
    do k = 1, n
      call plane_residual(stencil, n, u(:, :, k - 1:k + 1), f(:, :, k), r)
      do j = 1, n
        columns = columns + r(1:n, j)**2
      end do
    end do
    total = sum(columns)
  end function residual_squared

  !> Puts the coarser level's f into cells 1 to n/2 of `coarse`: the residual's mean over eight
  !> cells, times four for the doubled cell size.
  pure subroutine restrict_residual(stencil, n, u, f, coarse)
    type(stencil_t), intent(in) :: stencil
    integer, intent(in) :: n
    real(real64), intent(in), dimension(0:n + 1, 0:n + 1, 0:n + 1) :: u, f
    real(real64), intent(inout) :: coarse(0:n + 1, 0:n + 1, 0:n + 1)
    real(real64) :: lower(0:n + 1, n), upper(0:n + 1, n), row(0:n + 1)
    integer :: j, k

    do k = 2, n, 2
      call plane_residual(stencil, n, u(:, :, k - 2:k), f(:, :, k - 1), lower)
      call plane_residual(stencil, n, u(:, :, k - 1:k + 1), f(:, :, k), upper)
      do j = 2, n, 2
        row = lower(:, j - 1) + lower(:, j) + upper(:, j - 1) + upper(:, j)
        coarse(1:n / 2, j / 2, k / 2) = (row(1:n:2) + row(2:n:2)) / 2
      end do
    end do
  end subroutine restrict_residual

  !> Adds to u the trilinear interpolation of cells 0 to n/2+1 of `coarse`.
  pure subroutine add_interpolated(n, coarse, u)
    integer, intent(in) :: n
    real(real64), intent(in) :: coarse(0:n + 1, 0:n + 1, 0:n + 1)
    real(real64), intent(inout) :: u(0:n + 1, 0:n + 1, 0:n + 1)
    real(real64) :: plane(0:n / 2 + 1, 0:n / 2 + 1), row(0:n / 2 + 1)
    integer :: i, j, k, top

    top = n / 2 + 1
    do k = 1, n
      plane = blend(coarse(:top, :top, nearest_cell(k)), coarse(:top, :top, second_cell(k)))
      do j = 1, n
        row = blend(plane(:, nearest_cell(j)), plane(:, second_cell(j)))
        do i = 1, n / 2
          u(2 * i - 1, j, k) = u(2 * i - 1, j, k) + blend(row(i), row(i - 1))
          u(2 * i, j, k) = u(2 * i, j, k) + blend(row(i), row(i + 1))
        end do
      end do
    end do
  end subroutine add_interpolated

  elemental real(real64) function blend(near, far)
    real(real64), intent(in) :: near, far
    blend = 0.75_real64 * near + 0.25_real64 * far
  end function blend

  pure integer function nearest_cell(fine)
    integer, intent(in) :: fine
    nearest_cell = (fine + 1) / 2
  end function nearest_cell

  pure integer function second_cell(fine)
    integer, intent(in) :: fine
    second_cell = nearest_cell(fine) + 1 - 2 * mod(fine, 2)
  end function second_cell

  !> f - A u on rows 1 to n of the middle one of three planes. The rows are treated as one long
  !> vector, so the halo columns of r get meaningless values.
  pure subroutine plane_residual(stencil, n, u, f, r)
    type(stencil_t), intent(in) :: stencil
    integer, intent(in) :: n
    real(real64), intent(in) :: u(0:(n + 2)**2 - 1, -1:1), f(0:(n + 2)**2 - 1)
    real(real64), intent(out) :: r(n + 2:(n + 2) * (n + 1) - 1)
    real(real64) :: sides, diagonals, beside(lbound(r, 1):ubound(r, 1))
    integer :: i, row

    row = n + 2
    if (stencil%points == 7) then
      do i = lbound(r, 1), ubound(r, 1)
        sides = (u(i - row, 0) + u(i + row, 0)) + (u(i, -1) + u(i, 1))
        r(i) = f(i) - stencil%centre * u(i, 0) + stencil%face * (sides + u(i - 1, 0) + u(i + 1, 0))
      end do
      return
    end if

    ! Each cross-section of nine cells is summed once, for its own cell and the two beside it.
    do i = lbound(r, 1), ubound(r, 1)
      sides = (u(i - row, 0) + u(i + row, 0)) + (u(i, -1) + u(i, 1))
      diagonals = (u(i - row, -1) + u(i + row, -1)) + (u(i - row, 1) + u(i + row, 1))
      r(i) = f(i) - stencil%centre * u(i, 0) + stencil%face * sides + stencil%edge * diagonals
      beside(i) = stencil%face * u(i, 0) + stencil%edge * sides + stencil%corner * diagonals
    end do
    do i = lbound(r, 1) + 1, ubound(r, 1) - 1
      r(i) = r(i) + (beside(i - 1) + beside(i + 1))
    end do
  end subroutine plane_residual

end module multigrid_kernels
