!> What is measured on a simulation between steps. Everything here is collective.
module mhd_diagnostics
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use cafetto_grid, only: global_max, global_sum, vtk_snapshot
  use mhd_block, only: block_t
  use mhd_problems, only: set_initial_state
  use mhd_simulation, only: simulation_t
  use mhd_variables, only: field_count, density, momentum, energy, magnetic, velocity, pressure, &
    to_primitive
  implicit none (type, external)
  private
  public :: measure, conservation_error, wave_error, primitives_along_x, take_snapshot

  type, public :: summary_t
    !> The stored fields' means over the mesh.
    real(dp) :: means(field_count) = 0
    !> Mean energy densities.
    real(dp) :: kinetic_energy = 0, magnetic_energy = 0
    !> The smallest cell width times max |div B|, over max |B|.
    real(dp) :: divergence = 0
  end type summary_t

contains

  type(summary_t) function measure(simulation) result(summary)
    type(simulation_t), intent(in) :: simulation
    real(dp) :: sums(field_count + 2), lost(size(sums)), peaks(2)
    real(dp), allocatable :: w(:, :)
    integer :: i, j, k

    sums = 0
    lost = 0
    peaks = 0
    associate (block => simulation%block, u => simulation%state%values)
      allocate (w(block%cells(1), field_count))
      do k = 1, block%cells(3)
        do j = 1, block%cells(2)
          w(:, :) = primitive_row(block, simulation%problem%gamma, u, j, k)
          do i = 1, block%cells(1)
            call add_compensated(sums, lost, [u(i, j, k, :), &
              w(i, density)*sum(w(i, velocity)**2)/2, sum(w(i, magnetic)**2)/2])
            peaks = max(peaks, [abs(divergence(block, u, block%flat_index(i, j, k))), &
              sqrt(sum(w(i, magnetic)**2))])
          end do
        end do
      end do
      call global_sum(sums)
      call global_max(peaks)
      sums = sums/product(real(simulation%problem%cells, dp))
      summary = summary_t(sums(:field_count), sums(field_count + 1), sums(field_count + 2), &
        peaks(1)/(maxval(block%per_width)*peaks(2)))
    end associate
  end function measure

  !> Kahan's summation. A plain sum's own rounding would exceed the drift that it is to measure.
  elemental subroutine add_compensated(total, lost, term)
    real(dp), intent(inout) :: total, lost
    real(dp), intent(in) :: term
    real(dp) :: before, wanted

    before = total
    wanted = term + lost
    total = before + wanted
    lost = wanted - (total - before)
  end subroutine add_compensated

  pure function primitive_row(block, gamma, state, j, k) result(w)
    type(block_t), intent(in) :: block
    real(dp), intent(in) :: gamma, state(block%size, field_count)
    integer, intent(in) :: j, k
    real(dp) :: w(block%cells(1), field_count)

    call to_primitive(gamma, state, block%strides, block%flat_index(1, j, k), size(w, 1), w, 1)
  end function primitive_row

  pure real(dp) function divergence(block, state, cell)
    type(block_t), intent(in) :: block
    real(dp), intent(in) :: state(block%size, field_count)
    integer, intent(in) :: cell
    integer :: axis

    divergence = sum(block%per_width*[(state(cell + block%strides(axis), magnetic(axis)) &
      - state(cell, magnetic(axis)), axis=1, 3)])
  end function divergence

  !> The largest relative change of mass, momentum, energy or magnetic flux. Momentum and flux may
  !> well be zero, so their scales are the values that would hold all the energy.
  pure real(dp) function conservation_error(before, after)
    type(summary_t), intent(in) :: before, after
    real(dp) :: scales(field_count)

    scales = before%means
    scales(momentum) = sqrt(2*before%means(density)*before%means(energy))
    scales(magnetic) = sqrt(2*before%means(energy))
    conservation_error = maxval(abs(after%means - before%means)/scales)
  end function conservation_error

  !> Of the Alfven wave: the root sum of squares of the eight fields' mean absolute errors.
  real(dp) function wave_error(simulation)
    type(simulation_t), intent(in) :: simulation
    real(dp), allocatable :: exact(:, :, :, :)
    real(dp) :: errors(field_count)
    integer :: field

    associate (n => simulation%block%cells, u => simulation%state%values)
      allocate (exact, mold=simulation%state%values)
      call set_initial_state(simulation%problem, simulation%block, simulation%schedule%time, exact)
      do field = 1, field_count
        errors(field) = sum(abs(u(1:n(1), 1:n(2), 1:n(3), field) &
          - exact(1:n(1), 1:n(2), 1:n(3), field)))
      end do
    end associate
    call global_sum(errors)
    wave_error = norm2(errors)/product(real(simulation%problem%cells, dp))
  end function wave_error

  !> The primitive variables of the cell that holds `x`, in the mesh's first row.
  function primitives_along_x(simulation, x) result(w)
    type(simulation_t), intent(in) :: simulation
    real(dp), intent(in) :: x
    real(dp) :: w(field_count)
    real(dp), allocatable :: row(:, :)
    integer :: i

    w = 0
    associate (block => simulation%block)
      i = 1 + floor((x - simulation%problem%origin(1))/block%width(1)) - block%offset(1)
      if (i >= 1 .and. i <= block%cells(1) .and. all(block%offset(2:) == 0)) then
        row = primitive_row(block, simulation%problem%gamma, simulation%state%values, 1, 1)
        w = row(i, :)
      end if
    end associate
    call global_sum(w)
  end function primitives_along_x

  subroutine take_snapshot(simulation, snapshot)
    type(simulation_t), intent(in) :: simulation
    type(vtk_snapshot), intent(out) :: snapshot
    real(dp), allocatable :: w(:, :, :, :)
    integer :: j, k

    associate (block => simulation%block, n => simulation%block%cells, &
      axes => simulation%state%mesh%ndims)
      allocate (w(n(1), n(2), n(3), field_count))
      do k = 1, n(3)
        do j = 1, n(2)
          w(:, j, k, :) = &
            primitive_row(block, simulation%problem%gamma, simulation%state%values, j, k)
        end do
      end do
      call snapshot%create(simulation%state%mesh, block%width(:axes), &
        simulation%problem%origin(:axes), simulation%schedule%time)
    end associate
    call snapshot%add_scalar("density", w(:, :, :, density))
    call snapshot%add_scalar("pressure", w(:, :, :, pressure))
    call snapshot%add_vector("velocity", w(:, :, :, velocity(1):velocity(3)))
    call snapshot%add_vector("magnetic_field", w(:, :, :, magnetic(1):magnetic(3)))
  end subroutine take_snapshot

end module mhd_diagnostics
