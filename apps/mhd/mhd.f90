!> Ideal magnetohydrodynamics on a periodic or open box. See docs/apps/mhd.md.
program mhd
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use cafetto_grid, only: vtk_snapshot
  use app_failure, only: fail
  use app_progress, only: show_progress
  use app_run, only: application, probe_file
  use mhd_checkpoint, only: read_checkpoint_header, read_checkpoint_state, write_checkpoint
  use mhd_diagnostics, only: summary_t, conservation_error, measure, take_snapshot, wave_error
  use mhd_options, only: adjust_schedule, choose_mesh, choose_problem, count_option, declare_options
  use mhd_problems, only: problem_t, alfven, problem_names
  use mhd_simulation, only: schedule_t, simulation_t
  use mhd_variables, only: density, energy, momentum
  use mhd_verification, only: require_reference, verify_run
  implicit none (type, external)

  type(application) :: app
  type(simulation_t), target :: simulation
  type(summary_t) :: initial, final
  integer :: most_steps, checkpoint_interval, vtk_interval, steps_taken

  call declare_options(app)
  call app%launch()
  most_steps = count_option(app, "--steps", 0)
  checkpoint_interval = count_option(app, "--checkpoint-every", 1, needs="--checkpoint")
  vtk_interval = count_option(app, "--vtk-every", 1, needs="--vtk")
  if (app%given("--checkpoint")) call probe_file(app%get_text("--checkpoint"))
  call set_up()
  call run()
  final = measure(simulation)
  call report()
  if (app%verifying) call verify_run(app, simulation, initial, final)
  call app%conclude()

contains

  !> A restart sets up the initial state too, since conservation is measured from there.
  subroutine set_up()
    type(problem_t) :: problem
    type(schedule_t) :: found, wanted

    if (app%given("--restart")) then
      if (app%given("--problem") .or. app%given("--cells")) then
        call fail("--restart takes the problem and the cells from the checkpoint: leave them out")
      end if
      call read_checkpoint_header(app%get_text("--restart"), problem, found)
    else
      call choose_problem(app, problem, found)
    end if
    wanted = found
    call adjust_schedule(app, wanted)
    if (app%verifying) call require_reference(problem, wanted, app%given("--steps"))
    call simulation%create(problem, choose_mesh(app, problem), wanted, app%overlap)
    initial = measure(simulation)
    if (app%given("--restart")) then
      call read_checkpoint_state(app%get_text("--restart"), problem, found, simulation%state)
      call simulation%refresh()
    end if
  end subroutine set_up

  !> The clock does not run during output.
  subroutine run()
    logical :: checkpoint_due, vtk_due

    steps_taken = 0
    if (app%given("--vtk-every")) call save_output(checkpoint=.false., vtk=.true.)
    call app%start_clock()
    do while (.not. stopping())
      call simulation%take_step()
      steps_taken = steps_taken + 1
      associate (now => simulation%schedule)
        call show_progress(now%step, max(now%time/now%end_time, real(steps_taken, dp)/most_steps))
        checkpoint_due = mod(now%step, checkpoint_interval) == 0
        vtk_due = mod(now%step, vtk_interval) == 0
      end associate
      if (stopping() .or. .not. (checkpoint_due .or. vtk_due)) cycle
      call app%stop_clock()
      call save_output(checkpoint_due, vtk_due)
      call app%start_clock()
    end do
    call app%stop_clock()
    call save_output(app%given("--checkpoint"), app%wants_vtk)
  end subroutine run

  pure logical function stopping()
    stopping = simulation%finished() .or. steps_taken >= most_steps
  end function stopping

  subroutine save_output(checkpoint, vtk)
    logical, intent(in) :: checkpoint, vtk
    type(vtk_snapshot) :: snapshot

    if (checkpoint) then
      call write_checkpoint(app%get_text("--checkpoint"), simulation%problem, simulation%schedule, &
        simulation%state)
    end if
    if (vtk) then
      call take_snapshot(simulation, snapshot)
      call app%write_vtk(snapshot, simulation%schedule%step)
    end if
  end subroutine save_output

  subroutine report()
    associate (results => app%results, problem => simulation%problem)
      call results%add("problem", trim(problem_names(problem%kind)))
      call results%add("cells", problem%cells)
      call results%add("decomposition", simulation%state%mesh%images)
      call results%add("steps", simulation%schedule%step)
      call results%add("time", simulation%schedule%time)
      call results%add("mass", final%means(density))
      call results%add("momentum", final%means(momentum))
      call results%add("total_energy", final%means(energy))
      call results%add("kinetic_energy", final%kinetic_energy)
      call results%add("magnetic_energy", final%magnetic_energy)
      call results%add("divergence", final%divergence, digits=2)
      if (all(problem%periodic)) then
        call results%add("conservation_error", conservation_error(initial, final), digits=2)
      end if
      if (problem%kind == alfven) call results%add("wave_error", wave_error(simulation), digits=4)
      call results%add("zone_updates_per_second", &
        product(real(problem%cells, dp))*steps_taken/max(app%seconds, tiny(1.0_dp)), digits=4)
    end associate
  end subroutine report

end program mhd
