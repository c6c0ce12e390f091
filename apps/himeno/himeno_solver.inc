! The body of a module that runs the benchmark in the real kind `wp`. The grid's cells are the
! interior points; the fixed boundary points lie in the halo.
use, intrinsic :: iso_fortran_env, only: real64
use cafetto_grid, only: box, global_sum, grid, halo_plan, vtk_snapshot
use app_memory, only: require_memory
use app_progress, only: show_progress
use app_run, only: application
implicit none (type, external)
private
public :: solve

! The coefficients are constant, but they stay arrays: their memory traffic is the benchmark.
integer, parameter :: a1 = 1, a2 = 2, a3 = 3, a4 = 4, b1 = 5, b2 = 6, b3 = 7, c1 = 8, c2 = 9, &
                      c3 = 10, mask = 11, source = 12, coefficients = 12
real(wp), parameter :: relaxation = 0.8_wp

contains

!> Returns the last iteration's sum of squared residuals.
real(real64) function solve(app, mesh, iterations) result(residual)
  type(application), intent(inout) :: app
  type(grid), intent(in) :: mesh
  integer, intent(in) :: iterations
  type(field_set), target, save :: pressure  ! Two copies, each computed from the other.
  type(halo_plan) :: halos(2)
  real(wp), allocatable :: weights(:, :, :, :)
  integer :: iteration, old

  call require_memory((coefficients + 2) * product(mesh%largest_block() + 3.0_real64) &
                      * (storage_size(relaxation) / 8))
  call pressure%create(mesh, components=2, halo=1, padding=[0, 1, 1])
  call initialize(mesh, pressure%values, weights)
  do old = 1, 2
    ! The b terms read edges, but with weight 0, so faces are enough.
    call pressure%plan(halos(old), components=[old], corners=.false., alternating=.true.)
  end do

  call app%start_clock()
  do iteration = 1, iterations
    old = 2 - mod(iteration, 2)
    residual = iterate(pressure, halos(old), weights, old, app%overlap)
    call global_sum(residual)
    call show_progress(iteration, real(iteration, real64) / iterations)
  end do
  call app%stop_clock()
  if (app%wants_vtk) call save_pressure(app, mesh, pressure%values(:, :, :, 3 - old), iterations)
end function solve

subroutine initialize(mesh, p, weights)
  type(grid), intent(in) :: mesh
  real(wp), contiguous, intent(out) :: p(0:, 0:, 0:, :)
  real(wp), allocatable, intent(out) :: weights(:, :, :, :)
  integer :: k
  do k = 0, ubound(p, 3)
    p(:, :, k, :) = real(mesh%offset(3) + k, wp)**2 / real(mesh%cells(3) + 1, wp)**2
  end do
  allocate (weights(0:ubound(p, 1), 0:ubound(p, 2), 0:ubound(p, 3), coefficients))
  weights(:, :, :, [a1, a2, a3, c1, c2, c3, mask]) = 1
  weights(:, :, :, a4) = 1 / 6.0_wp
  weights(:, :, :, [b1, b2, b3, source]) = 0
end subroutine initialize

real(real64) function iterate(pressure, halo, weights, old, overlap) result(residual)
  type(field_set), target, intent(inout) :: pressure
  type(halo_plan), intent(inout) :: halo
  real(wp), contiguous, intent(in) :: weights(:, :, :, :)
  integer, intent(in) :: old
  logical, intent(in) :: overlap
  type(box) :: interior
  type(box), allocatable :: shell(:)
  integer :: s

  residual = 0
  if (overlap) then
    call pressure%mesh%split_for_overlap(1, interior, shell)
    call pressure%start(halo)
    call relax_box(interior)
    call pressure%finish(halo)
    do s = 1, size(shell)
      call relax_box(shell(s))
    end do
  else
    call pressure%exchange(halo)
    call relax_box(box([1, 1, 1], pressure%mesh%n))
  end if
contains
  subroutine relax_box(cells)
    type(box), intent(in) :: cells
    call relax(pressure%upper, cells%lo, cells%hi, weights, pressure%values(:, :, :, old), &
               pressure%values(:, :, :, 3 - old), residual)
  end subroutine relax_box
end function iterate

!> One Jacobi sweep over lo:hi. A row's squares are summed in working precision, so that the loop
!> vectorizes, and the rows in double precision, so that the sum does not depend on the size.
subroutine relax(upper, lo, hi, w, p, new, residual)
  integer, intent(in) :: upper(3), lo(3), hi(3)
  real(wp), intent(in) :: w(0:upper(1), 0:upper(2), 0:upper(3), coefficients)
  real(wp), intent(in) :: p(0:upper(1), 0:upper(2), 0:upper(3))
  real(wp), intent(inout) :: new(0:upper(1), 0:upper(2), 0:upper(3))
  real(real64), intent(inout) :: residual
  real(wp) :: s, r, squares
  integer :: i, j, k

  !$omp parallel do collapse(2) private(s, r, squares) reduction(+:residual)
  do k = lo(3), hi(3)
    do j = lo(2), hi(2)
      squares = 0
      !$omp simd private(s, r) reduction(+:squares)
      do i = lo(1), hi(1)
        s = w(i, j, k, a1) * p(i + 1, j, k) + w(i, j, k, a2) * p(i, j + 1, k) &
            + w(i, j, k, a3) * p(i, j, k + 1) &
            + w(i, j, k, b1) * (p(i + 1, j + 1, k) - p(i + 1, j - 1, k) &
                                - p(i - 1, j + 1, k) + p(i - 1, j - 1, k)) &
            + w(i, j, k, b2) * (p(i, j + 1, k + 1) - p(i, j + 1, k - 1) &
                                - p(i, j - 1, k + 1) + p(i, j - 1, k - 1)) &
            + w(i, j, k, b3) * (p(i + 1, j, k + 1) - p(i + 1, j, k - 1) &
                                - p(i - 1, j, k + 1) + p(i - 1, j, k - 1)) &
            + w(i, j, k, c1) * p(i - 1, j, k) + w(i, j, k, c2) * p(i, j - 1, k) &
            + w(i, j, k, c3) * p(i, j, k - 1) + w(i, j, k, source)
        r = (s * w(i, j, k, a4) - p(i, j, k)) * w(i, j, k, mask)
        squares = squares + r * r
        new(i, j, k) = p(i, j, k) + relaxation * r
      end do
      residual = residual + squares
    end do
  end do
end subroutine relax

subroutine save_pressure(app, mesh, p, iteration)
  type(application), intent(in) :: app
  type(grid), intent(in) :: mesh
  real(wp), intent(in) :: p(0:, 0:, 0:)
  integer, intent(in) :: iteration
  type(vtk_snapshot) :: snapshot
  call snapshot%create(mesh, origin=[0.5_real64, 0.5_real64, 0.5_real64])
  call snapshot%add_scalar("pressure", real(p(1:mesh%n(1), 1:mesh%n(2), 1:mesh%n(3)), real64))
  call app%write_vtk(snapshot, iteration)
end subroutine save_pressure
