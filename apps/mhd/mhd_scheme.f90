!> A time step on one block: a first-order predictor to the half step, whose second-order fluxes
!> then advance the whole step. Nothing here communicates, and a cell's result does not depend on
!> how the mesh is divided.
module mhd_scheme
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use cafetto_grid, only: box
  use mhd_block, only: block_t
  use mhd_riemann, only: crossing_rate, batch
  use mhd_sweep, only: stage_t, strip_t, sweep_strip
  use mhd_variables, only: field_count, to_primitive
  implicit none (type, external)
  private
  public :: advance, largest_crossing_rate

  !> The cells in one plane of a strip. Larger planes leave the cache; smaller ones repeat more
  !> work at the strips' borders.
  integer, parameter :: cells_per_plane = 2048, fewest_rows = 12

  type(strip_t) :: strip
  !$omp threadprivate(strip)

contains

  !> Advances the own cells of `state` and all their faces. The halo must be filled before, and is
  !> meaningless afterwards. `half` is scratch space.
  subroutine advance(block, gamma, dt, state, half)
    type(block_t), intent(in) :: block
    real(dp), intent(in) :: gamma, dt
    real(dp), intent(inout) :: state(block%size, field_count), half(block%size, field_count)

    call run_stage(block, stage_t(gamma, dt/2, predictor=.true., first=1 - 2*block%steps, &
      last=block%cells + 2*block%steps), state, half)
    call run_stage(block, stage_t(gamma, dt, predictor=.false., first=1, last=block%cells), &
      half, state)
  end subroutine advance

  subroutine run_stage(block, stage, source, target)
    type(block_t), intent(in) :: block
    type(stage_t), intent(in) :: stage
    real(dp), intent(in) :: source(block%size, field_count)
    real(dp), intent(inout) :: target(block%size, field_count)
    integer :: rows, threads, strips, s, shortest, longer, start

    threads = thread_count()
    rows = stage%last(2) - stage%first(2) + 1
    strips = 1 + (rows - 1)/max(fewest_rows, cells_per_plane/(block%upper(1) - block%lower(1) + 1))
    strips = min(rows, threads*(1 + (strips - 1)/threads))
    shortest = rows/strips
    longer = mod(rows, strips)
    !$omp parallel do private(start) if (strips > 1)
    do s = 0, strips - 1
      start = stage%first(2) + s*shortest + min(s, longer)
      call sweep_strip(strip, block, stage, [start, start + shortest - merge(0, 1, s < longer)], &
        source, target)
    end do
  end subroutine run_stage

  !> Needs no OpenMP library, so that it also links in a build without threads.
  integer function thread_count() result(threads)
    threads = 0
    !$omp parallel reduction(+:threads)
    threads = threads + 1
    !$omp end parallel
  end function thread_count

  !> The CFL number divided by this is the time step. It is `huge` if the state is not physical.
  !> Reads only the `cells` and their faces.
  real(dp) function largest_crossing_rate(block, cells, gamma, state) result(rate)
    type(block_t), intent(in) :: block
    type(box), intent(in) :: cells
    real(dp), intent(in) :: gamma, state(block%size, field_count)
    real(dp) :: w(batch, field_count)
    integer :: i, j, k, count

    rate = 0
    !$omp parallel do collapse(2) private(w, i, count) reduction(max:rate)
    do k = cells%lo(3), cells%hi(3)
      do j = cells%lo(2), cells%hi(2)
        do i = cells%lo(1), cells%hi(1), batch
          count = min(batch, cells%hi(1) - i + 1)
          call to_primitive(gamma, state, block%strides, block%flat_index(i, j, k), count, w, 1)
          rate = max(rate, crossing_rate(gamma, count, w, block%per_width))
        end do
      end do
    end do
  end function largest_crossing_rate

end module mhd_scheme
