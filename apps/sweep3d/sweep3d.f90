!> Sweep3D: neutron transport by discrete ordinates, as a wavefront pipelined through the images.
program sweep3d
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: communication_timer, global_max, global_sum, grid, vtk_snapshot
  use app_failure, only: fail, fail_on, say, status_mismatch
  use app_memory, only: require_memory
  use app_progress, only: show_progress
  use app_run, only: application
  use app_text, only: joined, text
  use sweep3d_coarray_pipelines, only: consume_last_invitations
  use sweep3d_domain, only: begin_iteration, create_domain, domain_bytes, domain_t, largest_change
  use sweep3d_input, only: read_input
  use sweep3d_pipeline, only: pipeline_t
  use sweep3d_problem, only: problem_t
  use sweep3d_reference, only: has_reference, verify_results
  use sweep3d_results, only: balance_t, cell_imbalance, iteration_t, particle_balance, print_flux, &
    snapshot_arrays, take_snapshot
  use sweep3d_schedule, only: make_schedule
  use sweep3d_sweep, only: sweep_block
  use sweep3d_variants, only: choose_pipeline, variant_names
  implicit none (type, external)

  !> The error about halves in every iteration, so by now it is rounding.
  integer, parameter :: most_iterations = 1000

  type(application) :: app
  type(problem_t) :: problem
  type(grid) :: mesh
  type(domain_t) :: domain
  class(pipeline_t), allocatable, target :: pipe
  type(iteration_t) :: history(most_iterations), last
  type(balance_t) :: balance
  integer :: iterations

  call app%introduce("sweep3d", "Sweep3D: neutron transport by discrete ordinates, as a " &
    // "pipelined wavefront. INPUT is in the benchmark's format; without it, the standard " &
    // "problem of 50x50x50 cells runs. --comm sections works in place, and buffered through " &
    // "a staged copy.", operand="INPUT", strategies=variant_names, halo_options="")
  call app%add_option("--cells", "IxJxK", "another mesh for the problem")
  call app%add_option("--iterations", "N", "run this many, whatever the error")
  call app%add_option("--block", "PLANESxANGLES", "the unit of work in the pipeline")
  call app%add_option("--buffers", "N", "faces per axis for the variants that have several", "3")
  call app%add_option("--decomposition", "AxB", "images along i and j; 0 leaves it open")
  call app%launch()

  call choose_problem()
  call decompose()
  call allocate_storage()
  call iterate()
  call report()
  if (app%verifying) call verify_results(app, problem, history, balance)
  call app%conclude()

contains

  subroutine choose_problem()
    integer :: block_shape(2)

    if (allocated(app%operand)) call read_input(app%operand, problem)
    if (app%given("--cells")) problem%cells = app%get_integers("--cells", 3, minimum=1)
    if (app%given("--iterations")) problem%tolerance = -app%get_integer("--iterations", minimum=1)
    if (app%given("--block")) then
      block_shape = app%get_integers("--block", 2, minimum=1, repeat=.false.)
      problem%planes_per_block = block_shape(1)
      problem%angles_per_block = block_shape(2)
      if (mod(problem%angles, block_shape(2)) /= 0) then
        call fail("--block: " // text(block_shape(2)) // " angles do not divide the " &
          // text(problem%angles) // " of an octant")
      end if
    else if (num_images() == 1) then
      problem%planes_per_block = problem%cells(3)
      problem%angles_per_block = problem%angles
    end if
    problem%planes_per_block = min(problem%planes_per_block, problem%cells(3))
    if (app%verifying .and. .not. has_reference(problem)) then
      call fail("--verify has no reference for this problem: it knows the standard one on " &
        // "50x50x50 or 150x150x150 cells, and the small one with mirrors")
    end if
  end subroutine choose_problem

  !> The input's process grid if it fits, or else the library's choice.
  subroutine decompose()
    character(:), allocatable :: error
    logical :: from_input

    from_input = allocated(app%operand) .and. .not. app%given("--decomposition")
    if (from_input) then
      call mesh%create(problem%cells, error, images=[problem%image_grid, 1])
      if (.not. allocated(error)) return
    end if
    call mesh%create(problem%cells, error, images=[app%wanted_images(2), 1])
    call fail_on(error)
    if (.not. from_input) return
    call say("The input's process grid " // joined(problem%image_grid, "x") // " does not fit " &
      // text(num_images()) // trim(merge(" image ", " images", num_images() == 1)) // "; using " &
      // joined(mesh%images(:2), "x") // ".")
  end subroutine decompose

  subroutine allocate_storage()
    real(real64) :: face_values
    integer :: slots

    call choose_pipeline(app, pipe, slots)
    face_values = (maxval(mesh%n(:2)) + 1.0_real64) * problem%angles_per_block &
      * problem%planes_per_block
    call require_memory(domain_bytes(problem, mesh) + 8 * ((4 * slots + 2) * face_values &
      + merge(snapshot_arrays, 0, app%wants_vtk) * product(real(mesh%n, real64))))
    call create_domain(domain, problem, mesh)
    call pipe%create(mesh, make_schedule(problem%cells(3), problem%planes_per_block, &
      problem%angles, problem%angles_per_block), slots)
  end subroutine allocate_storage

  subroutine iterate()
    character(64) :: row

    call say("iteration                 error      fixups")
    call app%start_clock()
    iterations = 0
    do
      iterations = iterations + 1
      call run_iteration()
      if (iterations <= size(history)) history(iterations) = last
      write (row, "(i9, es22.13, i12)") iterations, last%error, last%fixups
      call say(trim(row))
      if (iterations == problem%fixed_iterations() .or. last%error <= problem%tolerance) exit
      if (problem%fixed_iterations() == 0 .and. iterations == most_iterations) then
        call fail("the error is still " // text(last%error, 3) // " after " // text(iterations) &
          // " iterations; raise epsilon", status_mismatch)
      end if
    end do
    call app%stop_clock()
    call consume_last_invitations(pipe, iterations * size(pipe%blocks, kind=int64))
  end subroutine iterate

  subroutine run_iteration()
    real(real64), pointer, contiguous :: face_i(:), face_j(:)
    real(real64) :: fixups
    integer(int64) :: number
    integer :: b

    call begin_iteration(domain, iterations)
    do b = 1, size(pipe%blocks)
      number = (iterations - 1_int64) * size(pipe%blocks) + b
      call communication_timer%start()
      call pipe%receive(number, 1, face_i)
      call pipe%receive(number, 2, face_j)
      call communication_timer%stop()
      call sweep_block(domain, pipe%blocks(b), face_i, face_j)
      call communication_timer%start()
      call pipe%send(number, 1)
      call pipe%send(number, 2)
      call communication_timer%stop()
      call show_progress(iterations, fraction_done(real(b, real64) / size(pipe%blocks)))
    end do
    last%error = largest_change(domain)
    fixups = real(domain%fixups, real64)
    call global_max(last%error)
    call global_sum(fixups)
    last%fixups = nint(fixups, int64)
  end subroutine run_iteration

  !> Without a fixed count, the estimate assumes that the error halves in every iteration.
  real(real64) function fraction_done(of_iteration)
    real(real64), intent(in) :: of_iteration
    real(real64) :: expected

    expected = problem%fixed_iterations()
    if (expected < 1) expected = 3 - exponent(max(problem%tolerance, epsilon(expected)))
    fraction_done = (iterations - 1 + of_iteration) / max(expected, real(iterations, real64))
  end function fraction_done

  subroutine report()
    type(vtk_snapshot) :: snapshot
    real(real64) :: updates

    if (problem%print_flux) call print_flux(domain)
    if (app%wants_vtk) then
      call take_snapshot(domain, snapshot)
      call app%write_vtk(snapshot, iterations)
    end if
    balance = particle_balance(domain)
    updates = product(real(problem%cells, real64)) * 8 * problem%angles * iterations
    call say("")
    call app%results%add("cells", problem%cells)
    call app%results%add("decomposition", mesh%images(:2))
    call app%results%add("block", [problem%planes_per_block, problem%angles_per_block])
    call app%results%add("iterations", iterations)
    call app%results%add("error", last%error)
    call app%results%add("fixups", last%fixups)
    call app%results%add("source", balance%source)
    call app%results%add("absorption", balance%absorption)
    call app%results%add("leakage_i", balance%leakage(:, 1))
    call app%results%add("leakage_j", balance%leakage(:, 2))
    call app%results%add("leakage_k", balance%leakage(:, 3))
    if (problem%face_currents) call app%results%add("cell_imbalance", cell_imbalance(domain), 2)
    call app%results%add("grind_microseconds", 1.0e6_real64 * app%seconds / updates, digits=4)
  end subroutine report

end program sweep3d
