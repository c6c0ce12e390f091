!> CloverLeaf: the compressible Euler equations on a staggered two-dimensional mesh.
program cloverleaf
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: grid, vtk_snapshot
  use app_failure, only: fail, fail_on, say, status_mismatch, warn
  use app_progress, only: show_progress
  use app_run, only: application
  use app_text, only: text
  use cloverleaf_deck, only: read_deck
  use cloverleaf_flow, only: create_flow, flow_t, summarize, summary_t, take_snapshot
  use cloverleaf_problem, only: never, problem_t
  use cloverleaf_reference, only: has_reference, standard_names, standard_problem, verify_results
  use cloverleaf_step, only: advance, halos_t, plan_halos
  implicit none (type, external)

  type(application) :: app
  type(problem_t) :: problem
  type(grid) :: mesh
  type(flow_t), target :: flow
  type(halos_t) :: halos
  type(summary_t) :: summary
  character(:), allocatable :: error

  call app%introduce("cloverleaf", "CloverLeaf: compressible gas on a staggered mesh, by a " &
    // "Lagrangian step and a remap. DECK is a clover.in file.", operand="DECK")
  call app%add_choice("--problem", standard_names, "a standard problem in place of a deck")
  call app%add_option("--cells", "XxY", "another mesh for the problem")
  call app%add_option("--steps", "N", "run this many steps, whatever the problem's end")
  call app%add_option("--decomposition", "AxB", "images along each axis; 0 leaves it open")
  call app%launch()

  call choose_problem()
  call mesh%create(problem%cells, error, images=app%wanted_images(2))
  call fail_on(error)
  call create_flow(flow, problem, mesh, app%wants_vtk)
  call plan_halos(flow, app%overlap, halos)
  call simulate()
  call add_results()
  if (app%verifying) call verify_results(app, problem, flow%step, flow%time, summary)
  call app%conclude()

contains

  subroutine choose_problem()
    if (allocated(app%operand)) then
      if (app%given("--problem")) call fail("give either a deck or --problem")
      call read_deck(app%operand, problem)
    else
      problem = standard_problem(app%get_text("--problem"))
    end if
    if (app%given("--cells")) problem%cells = app%get_integers("--cells", 2, minimum=1)
    if (app%given("--steps")) then
      problem%end_step = app%get_integer("--steps", minimum=1)
      problem%end_time = never
    end if
    if (app%verifying .and. .not. has_reference(problem)) then
      call fail("--verify has no reference for this problem: it needs a standard problem, or " &
        // "test_problem 1 to 5")
    end if
    if (problem%visit_frequency > 0 .and. .not. app%wants_vtk) then
      call warn("visit_frequency has no effect without --vtk DIR")
    end if
  end subroutine choose_problem

  !> As in the original, there is always one step, and the last is not shortened.
  subroutine simulate()
    logical :: last

    call say("   step        time      volume        mass     density    pressure    internal" &
      // "     kinetic       total")
    call report_summary()
    if (app%wants_vtk .and. problem%visit_frequency > 0) call save_fields()
    call app%start_clock()
    do
      call advance(flow, halos, problem)
      last = flow%time + 1.0e-16_real64 > problem%end_time .or. flow%step >= problem%end_step
      if (last .or. is_due(problem%summary_frequency)) call report_summary()
      if (last) exit
      if (app%wants_vtk .and. is_due(problem%visit_frequency)) then
        call app%stop_clock()
        call save_fields()
        call app%start_clock()
      end if
      call show_progress(flow%step, &
        max(flow%time / problem%end_time, real(flow%step, real64) / problem%end_step))
    end do
    call app%stop_clock()
    if (app%wants_vtk) call save_fields()
  end subroutine simulate

  logical function is_due(frequency)
    integer, intent(in) :: frequency

    is_due = frequency > 0 .and. mod(flow%step, max(frequency, 1)) == 0
  end function is_due

  subroutine report_summary()
    character(128) :: row
    real(real64) :: total

    summary = summarize(flow)
    total = summary%internal_energy + summary%kinetic_energy
    if (.not. abs(total) <= huge(total)) then
      call fail("the energy is no longer finite in step " // text(flow%step), status_mismatch)
    end if
    write (row, "(i7, 8es12.4)") flow%step, flow%time, summary%volume, summary%mass, &
      summary%mass / summary%volume, summary%pressure, summary%internal_energy, &
      summary%kinetic_energy, total
    call say(trim(row))
  end subroutine report_summary

  subroutine save_fields()
    type(vtk_snapshot) :: snapshot

    call take_snapshot(flow, problem%low, snapshot)
    call app%write_vtk(snapshot, flow%step)
  end subroutine save_fields

  subroutine add_results()
    call say("")
    call app%results%add("cells", problem%cells)
    call app%results%add("decomposition", mesh%images(:2))
    call app%results%add("steps", flow%step)
    call app%results%add("time", flow%time)
    call app%results%add("volume", summary%volume)
    call app%results%add("mass", summary%mass)
    call app%results%add("pressure", summary%pressure)
    call app%results%add("internal_energy", summary%internal_energy)
    call app%results%add("kinetic_energy", summary%kinetic_energy, digits=15)
    call app%results%add("cell_updates_per_second", &
      product(real(problem%cells, real64)) * flow%step / app%seconds, digits=4)
  end subroutine add_results

end program cloverleaf
