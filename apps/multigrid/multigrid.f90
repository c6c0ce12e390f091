!> Multigrid for Poisson's equation on an octree of patches.
program multigrid
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: grid, stopwatch, vtk_snapshot
  use cafetto_redistribution, only: box_plan
  use app_failure, only: fail_on
  use app_progress, only: show_progress
  use app_run, only: application
  use multigrid_checks, only: check_convergence_factors, check_solution
  use multigrid_moves, only: gathering_moves
  use multigrid_options, only: chosen_method, chosen_tree, declare_options
  use multigrid_problem, only: set_problem, solution_error
  use multigrid_solver, only: method_t, solver_t
  implicit none (type, external)

  type(application) :: app
  type(solver_t) :: solver
  type(method_t) :: method
  integer :: cycles, cells(3)

  call app%introduce("multigrid", "Multigrid for Poisson's equation on an octree of patches.", &
                     strategies="sections, buffered, mpi, mpi-rma", &
                     halo_options="transfer sync corners")
  call declare_options(app)
  call app%launch()
  cycles = app%get_integer("--cycles", minimum=1)
  method = chosen_method(app)
  call solver%create(chosen_tree(app), method)
  cells = solver%tree%cells(solver%tree%levels)

  call report_settings()
  call time_cycles()
  if (app%wants_vtk) call save_solution()
  if (app%verifying) then
    call check_solution(app, solver)
    call check_convergence_factors(app, solver)
  end if
  call solver%destroy()
  call app%conclude()

contains

  subroutine report_settings()
    call app%results%add("size", cells)
    call app%results%add("patch", solver%tree%width)
    call app%results%add("levels", solver%tree%levels)
    call app%results%add("coarsest_size", solver%tree%cells(1))
    call app%results%add("cycle", app%get_text("--cycle"))
    call app%results%add("stencil", method%stencil%points)
    call app%results%add("smoother", app%get_text("--smoother"))
    call app%results%add("sweeps_down", method%sweeps(1))
    call app%results%add("sweeps_up", method%sweeps(2))
    call app%results%add("cycles", cycles)
  end subroutine report_settings

  !> One cycle beforehand, which is discarded, maps pages and opens connections.
  subroutine time_cycles()
    real(real64) :: initial, halo, interlevel, coarsest
    integer :: done

    call solver%run_cycle()
    call set_problem(solver, forced=.true.)
    initial = solver%residual()
    call solver%halo_timer%reset()
    call solver%interlevel_timer%reset()
    call solver%coarsest_timer%reset()
    call app%start_clock()
    do done = 1, cycles
      call solver%run_cycle()
      call show_progress(done, real(done, real64) / cycles)
    end do
    call app%stop_clock()
    halo = mean_per_cycle(solver%halo_timer)
    interlevel = mean_per_cycle(solver%interlevel_timer)
    coarsest = mean_per_cycle(solver%coarsest_timer)

    call app%results%add("relative_residual", solver%residual() / initial, digits=6)
    call app%results%add("error", solution_error(solver), digits=6)
    call app%results%add("total_per_cycle", app%seconds / cycles, digits=4)
    call app%results%add("interlevel_per_cycle", interlevel, digits=4)
    call app%results%add("halo_per_cycle", halo, digits=4)
    call app%results%add("coarsest_per_cycle", coarsest, digits=4)
    call app%results%add("cell_cycles_per_second", &
                         product(real(cells, real64)) * cycles / app%seconds, digits=4)
  end subroutine time_cycles

  real(real64) function mean_per_cycle(timer) result(seconds)
    type(stopwatch), intent(in) :: timer
    seconds = timer%seconds() / cycles / num_images()
    call co_sum(seconds)
  end function mean_per_cycle

  !> An image's patches need not form a box, so the solution first moves to regular blocks.
  subroutine save_solution()
    type(grid) :: blocks
    type(box_plan) :: plan
    type(vtk_snapshot) :: snapshot
    real(real64), allocatable :: block(:, :, :, :)[:]
    character(:), allocatable :: error
    integer :: room(3), finest

    call blocks%create(cells, error)
    call fail_on(error)
    room = blocks%largest_block()
    allocate (block(room(1), room(2), room(3), 1)[*])
    finest = solver%tree%levels
    call solver%mover%plan(plan, gathering_moves(solver%tree, finest, blocks), &
                           spread(solver%tree%width + 2, 1, 3), room)
    call solver%mover%move(plan, solver%patches, block, skip=[solver%levels(finest)%u, 0])
    call plan%destroy()
    call snapshot%create(blocks, spacing=spread(1.0_real64 / cells(1), 1, 3))
    call snapshot%add_scalar("solution", block(:blocks%n(1), :blocks%n(2), :blocks%n(3), 1))
    call app%write_vtk(snapshot, cycles)
  end subroutine save_solution

end program multigrid
