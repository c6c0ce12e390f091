!> The viscous Burgers equation on a ring: the smallest halo there is, one number each way.
program burgers
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: global_max, global_sum, grid, vtk_snapshot
  use app_failure, only: fail, fail_on
  use app_memory, only: require_memory
  use app_progress, only: show_progress
  use app_run, only: application
  use burgers_exact, only: amplitude, exact_velocity
  use burgers_solver, only: solver
  implicit none (type, external)

  real(real64), parameter :: pi = acos(-1.0_real64)
  integer, parameter :: arrays = 7
  type(application) :: app
  type(grid) :: mesh
  type(solver), target :: ring
  character(:), allocatable :: error
  real(real64), allocatable :: x(:), u(:)
  real(real64) :: dx, dt, time, largest_error
  integer :: points, steps, step, i

  call app%introduce("burgers", "Solves u_t + u u_x = u_xx on a ring, from u = 10 sin x.", &
                     halo_options="transfer sync layout shmem overlap")
  call app%add_option("--points", "N", "around the ring", default="1024")
  call app%add_option("--end-time", "T", "stop at the first step that reaches it", default="0.6")
  call app%add_option("--steps", "N", "run this many steps instead")
  call app%add_option("--diffusion-number", "D", "the time step over dx**2", default="0.1")
  call app%launch()

  points = app%get_integer("--points", minimum=16)
  dx = 2 * pi / points
  dt = app%get_real("--diffusion-number", above=0.0_real64, maximum=0.5_real64) * dx**2
  steps = step_count()
  call mesh%create([points], error, periodic=[.true.])
  call fail_on(error)
  call require_memory(arrays * 8.0_real64 * mesh%n(1))
  x = [((mesh%offset(1) + i - 1) * dx, i = 1, mesh%n(1))]
  call ring%create(mesh, amplitude * sin(x), dx, dt, app%overlap)

  call app%start_clock()
  do step = 1, steps
    call ring%advance()
    call show_progress(step, real(step, real64) / steps)
  end do
  call app%stop_clock()

  time = steps * dt
  u = ring%velocity()
  largest_error = maxval(abs(u - exact_velocity(x, time)))
  if (.not. all(abs(u) <= 10 * amplitude)) then
    error = "the solution has blown up; use more points or a smaller --diffusion-number"
  end if
  call fail_on(error)
  call global_max(largest_error)
  call app%results%add("points", points)
  call app%results%add("steps", steps)
  call app%results%add("time", time)
  call app%results%add("error", largest_error)
  call app%results%add("mlups", real(points, real64) * steps / app%seconds / 1e6_real64, digits=6)
  if (app%wants_vtk) call save_velocity()
  if (app%verifying) call check_solution()
  call app%conclude()

contains

  integer function step_count()
    real(real64) :: needed
    if (app%given("--steps")) then
      if (app%given("--end-time")) call fail("give either --steps or --end-time")
      step_count = app%get_integer("--steps", minimum=1)
    else
      needed = app%get_real("--end-time", above=0.0_real64) / dt
      if (needed >= huge(step_count)) call fail("--end-time is too many steps away; give --steps")
      step_count = ceiling(needed)
    end if
  end function step_count

  subroutine check_solution()
    ! The error over dx**2 peaks as the front forms, and has a known value at t = 0.6.
    real(real64), parameter :: worst_constant = 12, settled_constant = 0.865_real64
    real(real64), parameter :: rounding = 1e-10_real64
    real(real64) :: total

    total = sum(u)
    call global_sum(total)
    call app%check("mean velocity", total / points, 0.0_real64, rounding, absolute=.true.)
    if (points >= 64 .and. abs(time - 0.6_real64) < 1e-3_real64) then
      call app%check("error / dx**2", largest_error / dx**2, settled_constant, 0.03_real64)
    else
      call app%check("error", largest_error, 0.0_real64, worst_constant * dx**2 + rounding, &
                     absolute=.true.)
    end if
  end subroutine check_solution

  subroutine save_velocity()
    type(vtk_snapshot) :: snapshot
    call snapshot%create(mesh, spacing=[dx], origin=[-dx / 2], time=time)
    call snapshot%add_scalar("velocity", reshape(u, mesh%n))
    call snapshot%add_scalar("exact_velocity", reshape(exact_velocity(x, time), mesh%n))
    call app%write_vtk(snapshot, steps)
  end subroutine save_velocity

end program burgers
