!> How far a flow is from its known solution.
module lbm_verification
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: global_max, global_sum, grid
  use app_failure, only: warn
  use app_run, only: application
  use lbm_cases, only: cavity_reynolds, flow_case
  use lbm_solver, only: flow_state
  implicit none (type, external)
  private
  public :: compare_with_reference

  !> Ghia, Ghia and Shin, J. Comput. Phys. 48 (1982), Re = 100: pairs of position and velocity, in
  !> ten-thousandths of the side and hundred-thousandths of the lid's speed.
  integer, parameter :: ghia_u(2, 15) = reshape([ &
    547, -3717, 625, -4192, 703, -4775, 1016, -6434, 1719, -10150, 2813, -15662, 4531, -21090, &
    5000, -20581, 6172, -13641, 7344, 332, 8516, 23151, 9531, 68717, 9609, 73722, 9688, 78871, &
    9766, 84123], [2, 15])
  integer, parameter :: ghia_v(2, 15) = reshape([ &
    625, 9233, 703, 10091, 781, 10890, 938, 12317, 1563, 16077, 2266, 17507, 2344, 17527, &
    5000, 5454, 8047, -24533, 8594, -22445, 9063, -16914, 9453, -10313, 9531, -8864, 9609, -7391, &
    9688, -5906], [2, 15])

contains

  !> Collective. Reports the error if the flow has a known solution, and checks it for --verify.
  subroutine compare_with_reference(app, mesh, flow, state)
    type(application), intent(inout) :: app
    type(grid), intent(in) :: mesh
    type(flow_case), intent(in) :: flow
    type(flow_state), intent(in) :: state
    real(real64) :: error, allowed

    select case (merge(flow%name, repeat(" ", len(flow%name)), has_reference(flow)))
    case ("poiseuille")
      error = channel_error(mesh, flow, state)
      allowed = 1e-8_real64
    case ("taylor-green")
      error = vortex_error(mesh, flow, state)
      allowed = 5.5_real64 / real(flow%cells(1), real64)**2  ! 5.3 / N**2 with the defaults.
    case ("ghia")
      error = max(centre_line_error(mesh, flow, state, 1, ghia_u), &
                  centre_line_error(mesh, flow, state, 2, ghia_v))
      allowed = 0.015_real64  ! The table itself is off by nearly 0.01.
    case default
      if (app%verifying) call warn("this flow has no known solution; only its mass is checked")
      return
    end select
    call app%results%add("error", error)
    if (app%verifying) call app%check("velocity error", error, 0.0_real64, allowed, absolute=.true.)
  end subroutine compare_with_reference

  pure logical function has_reference(flow)
    type(flow_case), intent(in) :: flow
    has_reference = flow%obstacle == "none"
    if (flow%name /= "ghia") return
    has_reference = has_reference .and. flow%cells(1) == flow%cells(2) .and. flow%cells(1) > 1 &
                    .and. abs(flow%reynolds() - cavity_reynolds) < 0.1_real64
  end function has_reference

  !> The largest, relative to the centre's speed. The scheme's steady state is the parabola plus a
  !> slip that depends on tau.
  real(real64) function channel_error(mesh, flow, state) result(error)
    type(grid), intent(in) :: mesh
    type(flow_case), intent(in) :: flow
    type(flow_state), intent(in) :: state
    real(real64) :: y, slip, exact
    integer :: j
    slip = (16 * (flow%tau - 0.5_real64)**2 - 3) / 12
    error = maxval(abs(state%velocity(:, :, :, 2:)))
    do j = 1, mesh%n(2)
      y = mesh%offset(2) + j - 0.5_real64
      exact = flow%acceleration(1) / (2 * flow%viscosity()) * (y * (flow%cells(2) - y) + slip)
      error = max(error, maxval(abs(state%velocity(:, j, :, 1) - exact)))
    end do
    error = error / flow%speed
    call global_max(error)
  end function channel_error

  !> In the L2 norm, relative to the exact solution.
  real(real64) function vortex_error(mesh, flow, state) result(error)
    type(grid), intent(in) :: mesh
    type(flow_case), intent(in) :: flow
    type(flow_state), intent(in) :: state
    real(real64) :: squares(2), exact(3)
    integer :: i, j, k
    squares = 0
    do k = 1, mesh%n(3)
      do j = 1, mesh%n(2)
        do i = 1, mesh%n(1)
          exact = flow%vortex_velocity(mesh%offset + [i, j, k], flow%steps)
          squares = squares + [sum((state%velocity(i, j, k, :) - exact)**2), sum(exact**2)]
        end do
      end do
    end do
    call global_sum(squares)
    error = sqrt(squares(1) / squares(2))
  end function vortex_error

  !> The largest difference from the table, in units of the lid's speed.
  real(real64) function centre_line_error(mesh, flow, state, component, table) result(error)
    type(grid), intent(in) :: mesh
    type(flow_case), intent(in) :: flow
    type(flow_state), intent(in) :: state
    integer, intent(in) :: component, table(:, :)
    real(real64) :: sampled(size(table, 2)), point(2)
    integer :: row
    do row = 1, size(table, 2)
      point = 0.5_real64
      point(3 - component) = table(1, row) / 1e4_real64
      sampled(row) = share_of_sample(mesh, state%velocity(:, :, :, component), point)
    end do
    call global_sum(sampled)
    error = maxval(abs(sampled / flow%speed - table(2, :) / 1e5_real64))
  end function centre_line_error

  !> This image's part of the bilinear interpolation at a point of the unit square, averaged over z.
  pure real(real64) function share_of_sample(mesh, field, point) result(share)
    type(grid), intent(in) :: mesh
    real(real64), intent(in) :: field(:, :, :), point(2)
    real(real64) :: at(2)
    integer :: below(2), i, j
    at = point * mesh%cells(:2) + 0.5_real64
    below = max(1, min(floor(at), mesh%cells(:2) - 1))
    at = at - below
    below = below - mesh%offset(:2)
    share = 0
    do j = max(1, below(2)), min(mesh%n(2), below(2) + 1)
      do i = max(1, below(1)), min(mesh%n(1), below(1) + 1)
        share = share + product(merge(1 - at, at, [i, j] == below)) * sum(field(i, j, :))
      end do
    end do
    share = share / mesh%cells(3)
  end function share_of_sample

end module lbm_verification
