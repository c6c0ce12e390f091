!> The stages of a step: each applies kernels to the flow's fields within one box.
module cloverleaf_stages
  use cloverleaf_box, only: box_t
  use cloverleaf_fields, only: density, energy, mass_flux, pressure, velocity, viscosity, &
    volume_flux
  use cloverleaf_flow, only: flow_t
  use cloverleaf_lagrange, only: accelerate, artificial_viscosity, correct, ideal_gas, &
    predict_pressure, stability_rates, volume_fluxes
  use cloverleaf_remap, only: cell_fluxes, momentum_fluxes, node_masses, remap_cells, remap_velocity
  implicit none (type, external)
  private
  public :: apply_stage

  !> In the order of a step, in which the stages from cell_flux to velocity_remap run twice.
  enum, bind(c)
    enumerator :: viscosity_stage, predictor_stage, acceleration_stage, x_flux_stage, y_flux_stage
    enumerator :: corrector_stage, cell_flux_stage, cell_remap_stage, node_mass_stage
    enumerator :: momentum_flux_stage, velocity_remap_stage, pressure_stage
  end enum
  public :: viscosity_stage, predictor_stage, acceleration_stage, x_flux_stage, y_flux_stage
  public :: corrector_stage, cell_flux_stage, cell_remap_stage, node_mass_stage
  public :: momentum_flux_stage, velocity_remap_stage, pressure_stage

  !> The work arrays' uses, which end before the next begin.
  integer, parameter :: mean_u = 1, mean_v = 2
  integer, parameter :: energy_flux = 1
  integer, parameter :: node_mass = 1, node_flux = 2, u_flux = 3, v_flux = 4

contains

  subroutine apply_stage(flow, stage, box)
    type(flow_t), intent(inout) :: flow
    integer, intent(in) :: stage
    type(box_t), intent(in) :: box

    if (stage >= cell_flux_stage .and. stage <= velocity_remap_stage) then
      call apply_remap_stage(flow, stage, box)
    else
      call apply_lagrangian_stage(flow, stage, box)
    end if
  end subroutine apply_stage

  subroutine apply_lagrangian_stage(flow, stage, box)
    type(flow_t), intent(inout) :: flow
    integer, intent(in) :: stage
    type(box_t), intent(in) :: box

    associate (f => flow%fields%values, work => flow%work, spacing => flow%spacing, dt => flow%dt)
      associate (rho => f(:, :, 1, density), e => f(:, :, 1, energy), p => f(:, :, 1, pressure), &
        q => f(:, :, 1, viscosity), u => f(:, :, 1, velocity(1)), v => f(:, :, 1, velocity(2)), &
        flux_x => f(:, :, 1, volume_flux(1)), flux_y => f(:, :, 1, volume_flux(2)))
        select case (stage)
        case (viscosity_stage)
          call artificial_viscosity(box, spacing, rho, p, u, v, q)
          call stability_rates(box, spacing, rho, p, q, u, v, flow%rates)
        case (predictor_stage)
          call predict_pressure(box, spacing, dt, rho, e, q, u, v, p)
        case (acceleration_stage)
          call accelerate(box, spacing, dt, rho, p, q, u, v, work(:, :, mean_u), work(:, :, mean_v))
        case (x_flux_stage)
          call volume_fluxes(box, 1, spacing, dt, work(:, :, mean_u), flux_x)
        case (y_flux_stage)
          call volume_fluxes(box, 2, spacing, dt, work(:, :, mean_v), flux_y)
        case (corrector_stage)
          call correct(box, p, q, flux_x, flux_y, rho, e)
        case default
          call ideal_gas(box, rho, e, p)
        end select
      end associate
    end associate
  end subroutine apply_lagrangian_stage

  subroutine apply_remap_stage(flow, stage, box)
    type(flow_t), intent(inout) :: flow
    integer, intent(in) :: stage
    type(box_t), intent(in) :: box

    associate (f => flow%fields%values, work => flow%work, sweep => flow%sweep)
      associate (rho => f(:, :, 1, density), e => f(:, :, 1, energy), &
        u => f(:, :, 1, velocity(1)), v => f(:, :, 1, velocity(2)), &
        along => f(:, :, 1, volume_flux(sweep%axis)), mass => f(:, :, 1, mass_flux(sweep%axis)), &
        across => f(:, :, 1, volume_flux(3 - sweep%axis)))
        select case (stage)
        case (cell_flux_stage)
          call cell_fluxes(box, sweep, along, across, rho, e, mass, work(:, :, energy_flux))
        case (cell_remap_stage)
          call remap_cells(box, sweep, along, across, mass, work(:, :, energy_flux), rho, e)
        case (node_mass_stage)
          call node_masses(box, sweep, across, rho, mass, work(:, :, node_mass), &
            work(:, :, node_flux))
        case (momentum_flux_stage)
          call momentum_fluxes(box, sweep, work(:, :, node_mass), work(:, :, node_flux), u, v, &
            work(:, :, u_flux), work(:, :, v_flux))
        case default
          call remap_velocity(box, sweep, work(:, :, node_mass), work(:, :, node_flux), &
            work(:, :, u_flux), work(:, :, v_flux), u, v)
        end select
      end associate
    end associate
  end subroutine apply_remap_stage

end module cloverleaf_stages
