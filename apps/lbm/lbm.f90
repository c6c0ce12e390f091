!> A lattice Boltzmann flow solver: D3Q19, BGK, two lattices, five populations across each face.
program lbm
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: global_sum, grid, vtk_snapshot
  use app_failure, only: fail, fail_on
  use app_progress, only: show_progress
  use app_run, only: all_strategies, application
  use lbm_cases, only: add_case_options, chosen_case, flow_case
  use lbm_solver, only: flow_state, solver
  use lbm_verification, only: compare_with_reference
  implicit none (type, external)

  type(application) :: app
  type(flow_case) :: flow
  type(grid) :: mesh
  type(solver), target :: fluid
  type(flow_state) :: state
  character(:), allocatable :: error
  real(real64) :: initial_mass, mass, kinetic_energy
  integer :: step, interval

  call app%introduce("lbm", "Fluid flow by the D3Q19 lattice Boltzmann method, in lattice units.", &
                     strategies=all_strategies // ", natural")
  call add_case_options(app)
  call app%add_option("--decomposition", "AxBxC", "images along each axis; 0 leaves it open")
  call app%add_option("--vtk-every", "N", "with --vtk, save every N steps as well as at the end")
  call app%launch()

  flow = chosen_case(app)
  interval = flow%steps
  if (app%given("--vtk-every")) then
    if (.not. app%wants_vtk) call fail("--vtk-every needs --vtk")
    interval = app%get_integer("--vtk-every", minimum=1)
  end if
  call mesh%create(flow%cells, error, flow%periodic, app%wanted_blocks())
  call fail_on(error)
  call fluid%create(mesh, flow, app%overlap, app%is_natural)
  call take_stock()
  if (mass <= 0) call fail("the obstacle leaves no room for fluid")
  initial_mass = mass

  do step = 1, flow%steps
    if (mod(step - 1, interval) == 0) call app%start_clock()
    call fluid%advance()
    call show_progress(step, real(step, real64) / flow%steps)
    if (mod(step, interval) /= 0 .and. step < flow%steps) cycle
    call app%stop_clock()
    call take_stock()
    if (app%wants_vtk) call save_state()
  end do

  call app%results%add("case", trim(flow%name))
  call app%results%add("cells", flow%cells)
  call app%results%add("decomposition", mesh%images)
  call app%results%add("tau", flow%tau, digits=6)
  call app%results%add("reynolds", flow%reynolds(), digits=6)
  call app%results%add("steps", flow%steps)
  call app%results%add("mass", mass)
  call app%results%add("kinetic_energy", kinetic_energy)
  if (app%verifying) call app%check("mass", mass, initial_mass, 1e-10_real64)
  call compare_with_reference(app, mesh, flow, state)
  call app%results%add("mlups", product(real(flow%cells, real64)) * flow%steps / app%seconds &
                       / 1e6_real64, digits=6)
  call app%conclude()

contains

  subroutine take_stock()
    call fluid%measure(state)
    if (.not. all(state%solid .or. state%density > 0)) then
      error = "the flow has become unstable; raise --tau or lower --velocity"
    end if
    call fail_on(error)
    ! Row by row, to keep rounding errors small on large grids.
    mass = sum(sum(state%density, dim=1))
    kinetic_energy = sum(state%density * sum(state%velocity**2, dim=4)) / 2
    call global_sum(mass)
    call global_sum(kinetic_energy)
  end subroutine take_stock

  subroutine save_state()
    type(vtk_snapshot) :: snapshot
    call snapshot%create(mesh, time=real(step, real64))
    call snapshot%add_scalar("density", state%density)
    call snapshot%add_vector("velocity", state%velocity)
    call snapshot%add_scalar("solid", merge(1.0_real64, 0.0_real64, state%solid))
    call app%write_vtk(snapshot, step)
  end subroutine save_state

end program lbm
