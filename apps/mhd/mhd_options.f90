!> The command line of cafetto-mhd, and the run that it asks for.
module mhd_options
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use cafetto_grid, only: grid
  use app_failure, only: fail, fail_on
  use app_memory, only: require_memory
  use app_run, only: application
  use app_text, only: split, string, text
  use mhd_block, only: halo_zones
  use mhd_problems, only: problem_t, default_cells, dimensions, mesh_suits, new_problem, &
    problem_names
  use mhd_simulation, only: schedule_t
  use mhd_variables, only: field_count
  implicit none (type, external)
  private
  public :: declare_options, choose_problem, adjust_schedule, choose_mesh, count_option

contains

  subroutine declare_options(app)
    type(application), intent(inout) :: app

    call app%introduce("mhd", "Ideal magnetohydrodynamics: a second-order Godunov scheme with " &
      // "the HLLD solver, constrained transport and four halo zones.")
    call app%add_choice("--problem", "alfven, brio-wu, orszag-tang, blast", "what to solve")
    call app%add_option("--cells", "I[xJ[xK]]", "the mesh, in 1, 2 or 3 dimensions (default " &
      // "64x32x32, 800, 128x128 and 48x48x48 for the four problems)")
    call app%add_option("--end-time", "T", "where the run ends (default 1, 0.1, 0.5 and 0.1)")
    call app%add_option("--steps", "N", "stop after N more steps, if that comes first")
    call app%add_option("--cfl", "C", "the Courant number (default 0.3 in 3-D, otherwise 0.4)")
    call app%add_option("--checkpoint", "FILE", "save the state when the run stops")
    call app%add_option("--checkpoint-every", "N", "also save it there every N steps")
    call app%add_option("--restart", "FILE", "continue from a checkpoint, on any number of images")
    call app%add_option("--vtk-every", "N", "with --vtk, also save the fields every N steps")
    call app%add_option("--decomposition", "A[xB[xC]]", "images along each axis; 0 leaves it open")
  end subroutine declare_options

  !> The problem and its own schedule, for a run that is not a restart.
  subroutine choose_problem(app, problem, schedule)
    type(application), intent(in) :: app
    type(problem_t), intent(out) :: problem
    type(schedule_t), intent(out) :: schedule
    integer :: kind, cells(3)

    kind = findloc(problem_names == app%get_text("--problem"), .true., dim=1)
    cells = default_cells(kind)
    if (app%given("--cells")) cells = per_axis(app, "--cells", minimum=1)
    if (.not. mesh_suits(kind, cells)) then
      call fail("--cells " // app%get_text("--cells") // " does not suit " &
        // app%get_text("--problem") // ": x needs more than one cell, and so does y if the " &
        // "problem is orszag-tang or z has more")
    end if
    problem = new_problem(kind, cells)
    schedule = schedule_t(end_time=problem%end_time, cfl=merge(0.3_dp, 0.4_dp, cells(3) > 1))
  end subroutine choose_problem

  !> One to three numbers. The missing ones are 1.
  function per_axis(app, name, minimum) result(numbers)
    type(application), intent(in) :: app
    character(*), intent(in) :: name
    integer, intent(in) :: minimum
    integer :: numbers(3), axes
    type(string), allocatable :: words(:)

    call split(app%get_text(name), "xX,", words)
    axes = min(3, max(1, size(words)))
    numbers = 1
    numbers(:axes) = app%get_integers(name, axes, minimum)
  end function per_axis

  subroutine adjust_schedule(app, schedule)
    type(application), intent(in) :: app
    type(schedule_t), intent(inout) :: schedule

    if (app%given("--cfl")) schedule%cfl = app%get_real("--cfl", above=0.0_dp, maximum=1.0_dp)
    if (app%given("--end-time")) schedule%end_time = app%get_real("--end-time", above=0.0_dp)
    if (schedule%end_time < schedule%time) then
      call fail("--end-time is before the checkpoint's time, " // text(schedule%time))
    end if
  end subroutine adjust_schedule

  !> The value of an option that counts steps, or "never" as the largest integer. The option means
  !> nothing without the one that it `needs`.
  integer function count_option(app, name, minimum, needs) result(steps)
    type(application), intent(in) :: app
    character(*), intent(in) :: name
    integer, intent(in) :: minimum
    character(*), intent(in), optional :: needs

    steps = huge(steps)
    if (.not. app%given(name)) return
    steps = app%get_integer(name, minimum)
    if (.not. present(needs)) return
    if (.not. app%given(needs)) call fail(name // " needs " // needs)
  end function count_option

  !> Divides the problem among the images, and refuses it if it will not fit.
  type(grid) function choose_mesh(app, problem) result(mesh)
    type(application), intent(in) :: app
    type(problem_t), intent(in) :: problem
    character(:), allocatable :: error
    integer :: axes, images(3)
    real(dp) :: own, padded

    axes = dimensions(problem%cells)
    images = 0
    if (app%given("--decomposition")) images = per_axis(app, "--decomposition", minimum=0)
    if (any(images(axes + 1:) > 1)) call fail("--decomposition divides an axis that the mesh lacks")
    call mesh%create(problem%cells(:axes), error, problem%periodic, images)
    call fail_on(error)
    own = product(real(mesh%largest_block(), dp))
    padded = product(mesh%largest_block() + merge(2.0_dp*halo_zones, 0.0_dp, problem%cells > 1))
    ! The state and its half step; then the exact solution, or two copies for VTK; then buffers.
    call require_memory(storage_size(own)/8*(field_count*(2*padded &
      + merge(2*own, padded, app%wants_vtk) + 4*(padded - own)) + strip_values(mesh)))
    if (padded > huge(0)/4.0_dp) call fail("the blocks have too many cells: use more images")
  end function choose_mesh

  !> An upper bound on a sweep's planes, which matter when the mesh is a single long row.
  pure real(dp) function strip_values(mesh)
    type(grid), intent(in) :: mesh

    strip_values = 92*(mesh%n(1) + 2.0_dp*halo_zones)*merge(1, 16, mesh%ndims == 1)
  end function strip_values

end module mhd_options
