!> The inner loop of a spectral code: several complex fields go to Fourier space and back.
program fft_benchmark
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: vtk_snapshot
  use app_progress, only: show_progress
  use app_run, only: application
  use app_failure, only: fail
  use app_text, only: text
  use fft_checks, only: check_identities, check_nas_class_s, check_transposes, checksum, tolerance
  use fft_samples, only: fill, largest_difference, random_row
  use fft_transform, only: transform_t
  implicit none (type, external)

  integer, parameter :: longest_axis = 2**29
  type(application) :: app
  type(transform_t), target :: fft
  integer :: points(3), iterations
  logical :: transpose_only

  call app%introduce("fft", "Distributed 3-D Fourier transforms of complex fields, forward and " &
                     // "back. This program links FFTW, and so comes under the GPL.", &
                     strategies="sections, buffered, mpi, mpi-rma, natural", &
                     halo_options="transfer sync")
  call app%add_option("--size", "NXxNYxNZ", "points along each axis", default="128")
  call app%add_option("--fields", "N", "how many to transform", default="3")
  call app%add_option("--iterations", "N", "round trips to time", default="10")
  call app%add_option("--decomposition", "AxB", &
                      "images along y and z in the YZ distribution; 0 leaves it open")
  call app%add_choice("--planner", "measure, estimate", "how FFTW chooses its algorithms")
  call app%add_flag("--transpose-only", "only redistribute, and check every value")
  call app%launch()

  points = app%get_integers("--size", 3, minimum=1)
  if (any(points > longest_axis)) call fail("--size must be at most " // text(longest_axis))
  iterations = app%get_integer("--iterations", minimum=1)
  transpose_only = app%given("--transpose-only")
  fft%is_natural = app%is_natural
  call fft%create(points, app%get_integer("--fields", minimum=1), app%wanted_images(2))
  call app%results%add("size", points)
  call app%results%add("fields", fft%fields)
  call app%results%add("decomposition", fft%layout%yz%images(2:))
  call app%results%add("iterations", iterations)
  call app%results%add("transpose_only", transpose_only)

  if (transpose_only) then
    call run_transposes()
  else
    call run_transforms()
  end if
  call fft%destroy()
  call app%conclude()

contains

  subroutine run_transposes()
    call time_round_trips()
    call check_transposes(app, fft)
    if (app%wants_vtk) call save_fields()
    call app%results%add("gigabytes_per_second", 16 * values_per_second() / 1e9_real64, digits=4)
  end subroutine run_transposes

  subroutine run_transforms()
    complex(real64) :: sampled
    real(real64) :: drift

    call fft%plan_transforms(measure=app%get_text("--planner") == "measure")
    call time_round_trips()
    if (app%wants_vtk) call save_fields()
    drift = largest_difference(fft%space, fft%layout%x, random_row)
    call fft%forward()
    sampled = checksum(fft%spectrum, fft%layout%yz)
    call app%results%add("checksum", [real(sampled), aimag(sampled)])
    call app%results%add("round_trip_error", drift, digits=3)
    call app%results%add("gflops", 5 * sum(log(real(points, real64))) / log(2.0_real64) &
                         * values_per_second() / 1e9_real64, digits=4)
    if (.not. app%verifying) return
    call app%check("error after the timed round trips", drift, 0.0_real64, tolerance * iterations, &
                   absolute=.true.)
    call check_identities(app, fft)
    call check_nas_class_s(app, fft, app%wanted_images(2))
  end subroutine run_transforms

  !> The first, in which pages are mapped and connections opened, is not timed.
  subroutine time_round_trips()
    integer :: iteration
    call fill(fft%space, fft%layout%x, random_row)
    call round_trip(again=.false.)
    call app%start_clock()
    do iteration = 1, iterations
      call round_trip(again=.true.)
      call show_progress(iteration, real(iteration, real64) / iterations)
    end do
    call app%stop_clock()
  end subroutine time_round_trips

  subroutine round_trip(again)
    logical, intent(in) :: again
    integer :: field
    if (transpose_only) then
      do field = 1, fft%fields
        call fft%to_yz(field, target_idle=again)
      end do
      do field = 1, fft%fields
        call fft%to_x(field, target_idle=.true.)
      end do
    else
      call fft%forward(target_idle=again)
      call fft%inverse(target_idle=.true.)
    end if
  end subroutine round_trip

  !> Complex values transformed or moved, each direction counted.
  real(real64) function values_per_second()
    values_per_second = 2 * product(real(points, real64)) * fft%fields * iterations / app%seconds
  end function values_per_second

  subroutine save_fields()
    type(vtk_snapshot) :: snapshot
    integer :: field
    call snapshot%create(fft%layout%x)
    do field = 1, fft%fields
      call snapshot%add_scalar("real_" // text(field), real(fft%space(:, :, :, field)))
      call snapshot%add_scalar("imaginary_" // text(field), aimag(fft%space(:, :, :, field)))
    end do
    call app%write_vtk(snapshot, iterations)
  end subroutine save_fields

end program fft_benchmark
