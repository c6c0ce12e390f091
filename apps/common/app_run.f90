!> The manners that all applications share. Everything here is collective. A program goes:
!>
!>     call app%introduce(...);  call app%add_option(...) ...;  call app%launch()
!>     call app%start_clock();  time steps with show_progress;  call app%stop_clock()
!>     call app%results%add(...);  if (app%verifying) call app%check(...);  call app%conclude()
module app_run
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: barrier, communication_timer, stop_communication, stopwatch, vtk_snapshot
  use cafetto_grid_files, only: check_writable, make_directory
  use app_comm_options, only: add_comm_options, all_halo_options, all_strategies, &
                              start_chosen_communication
  use app_command_line, only: command_line
  use app_failure, only: fail, fail_on, say, set_program_name, status_mismatch, warn
  use app_progress, only: begin_progress, clear_progress
  use app_report, only: report
  use app_text, only: text
  implicit none (type, external)
  private
  public :: all_strategies, probe_file

  type, extends(command_line), public :: application
    type(report) :: results
    logical :: verifying = .false., overlap = .false., wants_vtk = .false.
    logical :: is_natural = .false.  !< whether the program reads other images' arrays itself
    !> Set by stop_clock: the slowest image's time, and the images' mean time in communication.
    real(real64) :: seconds = 0, communication_seconds = 0
    character(:), allocatable, private :: name, strategies, halo_options
    type(stopwatch), private :: clock
    real(real64), private :: communicated = 0
    integer, private :: checks = 0, mismatches = 0
  contains
    procedure :: introduce, launch, start_clock, stop_clock, write_vtk, wanted_images, wanted_blocks
    procedure :: check, check_that, conclude
  end type application

contains

  !> `name` comes without "cafetto-". For `strategies` and `halo_options`, which default to all,
  !> see add_comm_options.
  subroutine introduce(self, name, summary, operand, strategies, halo_options)
    class(application), intent(inout) :: self
    character(*), intent(in) :: name, summary
    character(*), intent(in), optional :: operand, strategies, halo_options
    self%name = name
    self%strategies = all_strategies
    if (present(strategies)) self%strategies = strategies
    self%halo_options = all_halo_options
    if (present(halo_options)) self%halo_options = halo_options
    call set_program_name("cafetto-" // name)
    call self%describe("cafetto-" // name, summary, operand)
  end subroutine introduce

  !> Adds the common options, parses, makes sure that the output can be written before any time is
  !> spent, and starts the chosen strategy.
  subroutine launch(self)
    class(application), intent(inout) :: self
    call add_comm_options(self, self%strategies, self%halo_options)
    call self%add_flag("--verify", "compare with the reference; exit with status 1 on a mismatch")
    call self%add_option("--json", "FILE", "save the results")
    call self%add_option("--vtk", "DIR", "save the fields for ParaView or VisIt")
    call self%parse()
    self%verifying = self%given("--verify")
    self%is_natural = self%get_text("--comm") == "natural"
    self%overlap = self%given("--overlap") .and. .not. self%is_natural
    if (self%given("--overlap") .and. self%is_natural) then
      call warn("--overlap has no effect with --comm natural")
    end if
    self%wants_vtk = self%given("--vtk")
    if (self%wants_vtk) call prepare_folder(self%get_text("--vtk"))
    if (self%given("--json")) call probe_file(self%get_text("--json"))
    call start_chosen_communication(self)
    call self%results%add("application", self%name)
    call self%results%add("images", num_images())
    call self%results%add("comm", self%get_text("--comm"))
  end subroutine launch

  subroutine prepare_folder(path)
    character(*), intent(in) :: path
    character(:), allocatable :: error
    call make_directory(path, error)
    if (.not. allocated(error)) call check_writable(path // "/probe", error)
    call fail_on(error)
  end subroutine prepare_folder

  !> Fails unless image 1 can write the file.
  subroutine probe_file(path)
    character(*), intent(in) :: path
    character(:), allocatable :: error
    if (this_image() == 1) call check_writable(path, error)
    call fail_on(error)
  end subroutine probe_file

  !> The value of the program's --decomposition option, for grid%create: zeros if it is not given.
  function wanted_images(self, ndims) result(images)
    class(application), intent(in) :: self
    integer, intent(in) :: ndims
    integer :: images(ndims)
    images = 0
    if (self%given("--decomposition")) then
      images = self%get_integers("--decomposition", ndims, minimum=0, repeat=.false.)
    end if
  end function wanted_images

  !> The same for a 3-D grid that `natural` divides into slabs.
  function wanted_blocks(self) result(images)
    class(application), intent(in) :: self
    integer :: images(3)
    images = self%wanted_images(3)
    if (.not. self%is_natural) return
    if (any(images(:2) > 1)) call fail("--comm natural divides only the last axis")
    images(:2) = 1
  end function wanted_blocks

  !> The clock can be started again after a stop, to leave out output for example.
  subroutine start_clock(self)
    class(application), intent(inout) :: self
    if (self%seconds <= 0) call begin_progress()
    call barrier()
    call communication_timer%reset()
    call self%clock%start()
  end subroutine start_clock

  subroutine stop_clock(self)
    class(application), intent(inout) :: self
    call self%clock%stop()
    call clear_progress()
    self%communicated = self%communicated + communication_timer%seconds()
    self%seconds = self%clock%seconds()
    self%communication_seconds = self%communicated / num_images()
    call barrier()
    call co_max(self%seconds)
    call co_sum(self%communication_seconds)
  end subroutine stop_clock

  subroutine write_vtk(self, snapshot, step)
    class(application), intent(in) :: self
    type(vtk_snapshot), intent(in) :: snapshot
    integer, intent(in) :: step
    character(:), allocatable :: error
    call snapshot%write(self%get_text("--vtk"), self%name, step, error)
    call fail_on(error)
  end subroutine write_vtk

  !> The tolerance is relative, unless `absolute` is true. A NaN is a mismatch.
  subroutine check(self, what, value, reference, tolerance, absolute)
    class(application), intent(inout) :: self
    character(*), intent(in) :: what
    real(real64), intent(in) :: value, reference, tolerance
    logical, intent(in), optional :: absolute
    real(real64) :: allowed
    allowed = tolerance * abs(reference)
    if (present(absolute)) allowed = merge(tolerance, allowed, absolute)
    call self%check_that(what // " is " // text(value, 12) // ", expected " // text(reference, 12) &
                         // " +- " // text(allowed, 2), abs(value - reference) <= allowed)
  end subroutine check

  subroutine check_that(self, what, holds)
    class(application), intent(inout) :: self
    character(*), intent(in) :: what
    logical, intent(in) :: holds
    self%checks = self%checks + 1
    if (.not. holds) self%mismatches = self%mismatches + 1
    call say(merge("ok        ", "MISMATCH  ", holds) // what)
  end subroutine check_that

  !> Prints and saves the results, as the program's last act. --verify fails if nothing was checked.
  subroutine conclude(self)
    class(application), intent(inout) :: self
    character(:), allocatable :: error

    call co_max(self%mismatches)
    call self%results%add("seconds", self%seconds, digits=4)
    call self%results%add("communication_seconds", self%communication_seconds, digits=4)
    if (self%verifying) then
      call self%results%add("verified", self%checks > 0 .and. self%mismatches == 0)
    end if
    call say(self%results%table)
    if (self%given("--json") .and. this_image() == 1) then
      call self%results%write_json(self%get_text("--json"), error)
    end if
    call fail_on(error)
    if (self%verifying .and. self%checks == 0) call fail("this problem has no reference to verify")
    if (self%mismatches > 0) call fail("verification failed", status_mismatch)
    call stop_communication()
  end subroutine conclude

end module app_run
