!> The initial conditions on offer.
module mhd_problems
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use mhd_block, only: block_t
  use mhd_variables, only: field_count, density, momentum, energy, magnetic, next_axis
  implicit none (type, external)
  private
  public :: new_problem, default_cells, dimensions, mesh_suits, set_initial_state

  integer, parameter, public :: alfven = 1, brio_wu = 2, orszag_tang = 3, blast = 4
  character(*), parameter, public :: problem_names(4) = &
    [character(11) :: "alfven", "brio-wu", "orszag-tang", "blast"]

  real(dp), parameter :: pi = acos(-1.0_dp)
  real(dp), parameter :: wave_amplitude = 0.1_dp

  type, public :: problem_t
    integer :: kind
    integer :: cells(3)
    real(dp) :: gamma = 5.0_dp/3
    real(dp) :: origin(3) = 0, lengths(3) = 1
    !> The other boundaries let the flow out.
    logical :: periodic(3) = .true.
    real(dp) :: end_time
    !> The part of the initial field that is the same everywhere.
    real(dp) :: uniform_field(3) = 0
    !> Of the Alfven wave: the direction of travel, then two directions across it.
    real(dp) :: frame(3, 3) = 0
  end type problem_t

contains

  pure function default_cells(kind) result(cells)
    integer, intent(in) :: kind
    integer :: cells(3)
    integer, parameter :: table(3, 4) = &
      reshape([64, 32, 32, 800, 1, 1, 128, 128, 1, 48, 48, 48], [3, 4])

    cells = table(:, kind)
  end function default_cells

  pure integer function dimensions(cells)
    integer, intent(in) :: cells(3)

    dimensions = count(cells > 1)
  end function dimensions

  !> Axes with one cell must come last, and the problem must not need them.
  pure logical function mesh_suits(kind, cells)
    integer, intent(in) :: kind, cells(3)

    mesh_suits = all(cells >= 1) .and. all(cells(:dimensions(cells)) > 1) &
      .and. dimensions(cells) >= merge(2, 1, kind == orszag_tang)
  end function mesh_suits

  pure type(problem_t) function new_problem(kind, cells) result(problem)
    integer, intent(in) :: kind, cells(3)

    problem%kind = kind
    problem%cells = cells
    select case (kind)
    case (alfven)
      call orient_wave(problem)
      problem%end_time = 1
    case (brio_wu)
      problem%gamma = 2
      problem%origin(1) = -0.5_dp
      problem%periodic(1) = .false.
      problem%uniform_field(1) = 0.75_dp
      problem%end_time = 0.1_dp
    case (orszag_tang)
      problem%end_time = 0.5_dp
    case default
      problem%origin = -0.5_dp
      problem%uniform_field = 1/sqrt(3.0_dp)
      problem%end_time = 0.1_dp
    end select
  end function new_problem

  !> The box holds one period along each axis that has cells, the later axes being half as long as
  !> the first. Its size makes the wavelength 1.
  pure subroutine orient_wave(problem)
    type(problem_t), intent(inout) :: problem
    real(dp) :: along(3), across(3)

    along = merge([1, 2, 2], 0, problem%cells > 1)
    along = along/norm2(along)
    across = [-along(2), along(1), 0.0_dp]/norm2(along(:2))
    where (problem%cells > 1) problem%lengths = 1/along
    problem%frame = reshape([along, across, cshift(along, 1)*cshift(across, 2) &
      - cshift(along, 2)*cshift(across, 1)], [3, 3])
    problem%uniform_field = along
  end subroutine orient_wave

  !> Sets the own cells of `state` and their faces, at `time` for the Alfven wave and at the start
  !> for the others.
  pure subroutine set_initial_state(problem, block, time, state)
    type(problem_t), intent(in) :: problem
    type(block_t), intent(in) :: block
    real(dp), intent(in) :: time
    real(dp), intent(inout) :: state(block%size, field_count)
    real(dp) :: rho, v(3), p, b(3)
    integer :: i, j, k, axis, cell, last(3)

    last = block%cells + block%steps
    do concurrent (i=1:last(1), j=1:last(2), k=1:last(3), axis=1:3)
      state(block%flat_index(i, j, k), magnetic(axis)) = &
        face_field(problem, block, time, block%offset + [i, j, k], axis)
    end do
    do k = 1, block%cells(3)
      do j = 1, block%cells(2)
        do i = 1, block%cells(1)
          cell = block%flat_index(i, j, k)
          call fluid_at(problem, problem%origin + (block%offset + [i, j, k] - 0.5_dp)*block%width, &
            time, rho, v, p)
          b = [(state(cell, magnetic(axis)) + state(cell + block%strides(axis), magnetic(axis)), &
            axis=1, 3)]/2
          state(cell, density) = rho
          state(cell, momentum) = rho*v
          state(cell, energy) = p/(problem%gamma - 1) + (rho*sum(v**2) + sum(b**2))/2
        end do
      end do
    end do
  end subroutine set_initial_state

  pure subroutine fluid_at(problem, x, time, rho, v, p)
    type(problem_t), intent(in) :: problem
    real(dp), intent(in) :: x(3), time
    real(dp), intent(out) :: rho, v(3), p

    rho = 1
    v = 0
    select case (problem%kind)
    case (alfven)
      v = -wave_field(problem, x, time)
      p = 0.1_dp
    case (brio_wu)
      rho = merge(1.0_dp, 0.125_dp, x(1) < 0)
      p = merge(1.0_dp, 0.1_dp, x(1) < 0)
    case (orszag_tang)
      rho = 25/(36*pi)
      v(:2) = [-sin(2*pi*x(2)), sin(2*pi*x(1))]
      p = 5/(12*pi)
    case default
      p = merge(10.0_dp, 0.1_dp, norm2(x) < 0.1_dp)
    end select
  end subroutine fluid_at

  !> The field across the direction of the circularly polarised wave, which travels at speed 1.
  pure function wave_field(problem, x, time) result(b)
    type(problem_t), intent(in) :: problem
    real(dp), intent(in) :: x(3), time
    real(dp) :: b(3), phase

    phase = 2*pi*(dot_product(problem%frame(:, 1), x) - time)
    b = wave_amplitude*(sin(phase)*problem%frame(:, 2) + cos(phase)*problem%frame(:, 3))
  end function wave_field

  !> The field on the lower face of a mesh cell. It is the circulation of a vector potential, so
  !> it has no divergence. Brio and Wu's varies only along x, where its normal part is constant.
  pure real(dp) function face_field(problem, block, time, cell, axis) result(b)
    type(problem_t), intent(in) :: problem
    type(block_t), intent(in) :: block
    real(dp), intent(in) :: time
    integer, intent(in) :: cell(3), axis
    integer :: one, two

    one = next_axis(axis)
    two = next_axis(one)
    b = problem%uniform_field(axis) + (derivative(two, one) - derivative(one, two))
    if (problem%kind == brio_wu .and. axis == 2) then
      b = merge(1, -1, problem%origin(1) + (cell(1) - 0.5_dp)*block%width(1) < 0)
    end if
  contains
    pure real(dp) function derivative(component, along)
      integer, intent(in) :: component, along
      integer :: next(3)

      next = cell
      next(along) = next(along) + 1
      derivative = block%per_width(along)*(edge_potential(problem, block, time, next, component) &
        - edge_potential(problem, block, time, cell, component))
    end function derivative
  end function face_field

  !> The vector potential along `axis`, in the middle of the edge at a mesh cell's lower corner.
  pure real(dp) function edge_potential(problem, block, time, cell, axis)
    type(problem_t), intent(in) :: problem
    type(block_t), intent(in) :: block
    real(dp), intent(in) :: time
    integer, intent(in) :: cell(3), axis
    real(dp) :: x(3), a(3)

    ! Wrapping the index gives both copies of a periodic face the same bits.
    x = modulo(cell - 1, problem%cells)
    x(axis) = x(axis) + 0.5_dp
    x = problem%origin + x*block%width
    a = 0
    if (problem%kind == alfven) a = wave_field(problem, x, time)/(2*pi)
    if (problem%kind == orszag_tang) then
      a(3) = (cos(2*pi*x(2))/(2*pi) + cos(4*pi*x(1))/(4*pi))/sqrt(4*pi)
    end if
    edge_potential = a(axis)
  end function edge_potential

end module mhd_problems
