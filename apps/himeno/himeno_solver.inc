! The body of a module that runs the benchmark in the real kind `wp`. The grid's cells are the
! interior points; the fixed boundary points lie in the halo.
use, intrinsic :: iso_fortran_env, only: int64, real64
use cafetto_grid, only: box, communication_timer, global_sum, grid, halo_plan, vtk_snapshot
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
integer, parameter :: rows_per_run = 128

contains

!> Returns the last iteration's sum of squared residuals.
real(real64) function solve(app, mesh, iterations) result(residual)
  type(application), intent(inout) :: app
  type(grid), intent(in) :: mesh
  integer, intent(in) :: iterations
  type(field_set), target, save :: pressure  ! Two copies, each computed from the other.
  type(halo_plan) :: halos(2)
  real(wp), allocatable :: weights(:, :)
  integer :: iteration, old

  call require_memory((coefficients + 2) * product(mesh%largest_block() + 3.0_real64) &
                      * (storage_size(relaxation) / 8))
  if (app%is_natural) then
    residual = solve_naturally(app, mesh, iterations)
    return
  end if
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
  real(wp), allocatable, intent(out) :: weights(:, :)
  ! In elements. The arrays start in different sets of the cache, whatever their size.
  integer, parameter :: page = 4096 * 8 / storage_size(p), stagger = 5 * page / 64
  integer(int64) :: first
  integer :: j, k

  do k = 0, ubound(p, 3)
    p(:, :, k, :) = real(mesh%offset(3) + k, wp)**2 / real(mesh%cells(3) + 1, wp)**2
  end do
  allocate (weights(0:(size(p(:, :, :, 1), kind=int64) / page + 1) * page + stagger - 1, &
                    coefficients))
  weights(:, [a1, a2, a3, c1, c2, c3]) = 1
  weights(:, a4) = 1 / 6.0_wp
  weights(:, [b1, b2, b3, source, mask]) = 0
  do k = 1, mesh%n(3)
    do j = 1, mesh%n(2)
      first = 1 + size(p, 1) * (j + size(p, 2, int64) * k)
      weights(first:first + mesh%n(1) - 1, mask) = 1
    end do
  end do
end subroutine initialize

real(real64) function iterate(pressure, halo, weights, old, overlap) result(residual)
  type(field_set), target, intent(inout) :: pressure
  type(halo_plan), intent(inout) :: halo
  real(wp), contiguous, intent(in) :: weights(:, :)
  integer, intent(in) :: old
  logical, intent(in) :: overlap
  type(box) :: interior
  type(box), allocatable :: shell(:)
  integer :: s

  residual = 0
  if (overlap) then
    call pressure%mesh%split_for_overlap(1, interior, shell)
    call pressure%start(halo)
    call relax(pressure, weights, old, interior, residual)
    call pressure%finish(halo)
    do s = 1, size(shell)
      call relax(pressure, weights, old, shell(s), residual)
    end do
  else
    call pressure%exchange(halo)
    call relax(pressure, weights, old, box([1, 1, 1], pressure%mesh%n), residual)
  end if
end function iterate

!> One Jacobi sweep over a box. Where no image lies to either side along i, several whole rows form
!> one run, so that vectors are full and aligned; the mask keeps the boundary points fixed.
subroutine relax(pressure, weights, old, cells, residual)
  type(field_set), intent(in) :: pressure
  real(wp), contiguous, intent(in) :: weights(:, :)
  integer, intent(in) :: old
  type(box), intent(in) :: cells
  real(real64), intent(inout) :: residual
  integer(int64) :: row, plane, length, first, last
  integer :: rows, j, k

  row = size(pressure%values, 1)
  plane = row * size(pressure%values, 2)
  length = size(weights, 1, int64)
  if (pressure%mesh%images(1) == 1) then
    rows = rows_per_run
    first = 0
    last = row - 1
  else
    rows = 1
    first = cells%lo(1)
    last = cells%hi(1)
  end if
  ! With k inside, the three planes of p that a run reads are still in the cache.
  !$omp parallel do collapse(2) reduction(+:residual)
  do j = cells%lo(2), cells%hi(2), rows
    do k = cells%lo(3), cells%hi(3)
      residual = residual + relax_run(length, row, plane, first + j * row + k * plane, &
                                      last + min(j + rows - 1, cells%hi(2)) * row + k * plane, &
                                      weights, pressure%values(:, :, :, old), &
                                      pressure%values(:, :, :, 3 - old))
    end do
  end do
end subroutine relax

!> The arrays are seen as one-dimensional, with the strides 1, `j` and `k`. Returns the sum of
!> squared residuals, which is short enough to be taken in working precision.
real(wp) function relax_run(length, j, k, first, last, w, p, new) result(squares)
  integer(int64), value :: length, j, k, first, last
  real(wp), intent(in) :: w(0:length - 1, coefficients), p(0:*)
  real(wp), intent(inout) :: new(0:*)
  real(wp) :: s, r
  integer(int64) :: i

  squares = 0
  ! Flang 22 rejects a 64-bit index that is linear only by default.
  !$omp simd linear(i) private(s, r) reduction(+:squares)
  do i = first, last
    s = w(i, a1) * p(i + 1) + w(i, a2) * p(i + j) + w(i, a3) * p(i + k) &
        + w(i, b1) * (p(i + 1 + j) - p(i + 1 - j) - p(i - 1 + j) + p(i - 1 - j)) &
        + w(i, b2) * (p(i + j + k) - p(i + j - k) - p(i - j + k) + p(i - j - k)) &
        + w(i, b3) * (p(i + 1 + k) - p(i + 1 - k) - p(i - 1 + k) + p(i - 1 - k)) &
        + w(i, c1) * p(i - 1) + w(i, c2) * p(i - j) + w(i, c3) * p(i - k) + w(i, source)
    r = (s * w(i, a4) - p(i)) * w(i, mask)
    squares = squares + r * r
    new(i) = p(i) + relaxation * r
  end do
end function relax_run

include "himeno_natural.inc"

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
