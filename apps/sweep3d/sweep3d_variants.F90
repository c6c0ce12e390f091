!> The pipelines that --comm offers.
module sweep3d_variants
  use app_command_line, only: command_line
  use app_failure, only: fail, warn
  use sweep3d_coarray_pipelines, only: direct_pipeline_t, staged_pipeline_t
  use sweep3d_mpi_pipeline, only: mpi_pipeline_t
  use sweep3d_pipeline, only: pipeline_t
#ifdef CAFETTO_HAVE_EXTENSIONS
  use sweep3d_version_pipeline, only: version_pipeline_t
#endif
  implicit none (type, external)
  private
  public :: choose_pipeline

  character(*), parameter, public :: variant_names = &
    "sections, buffered, multi-buffer, multi-version, mpi"

contains

  !> Collective. `slots` is for the pipeline's `create`.
  subroutine choose_pipeline(options, pipe, slots)
    class(command_line), intent(in) :: options
    class(pipeline_t), allocatable, intent(out) :: pipe
    integer, intent(out) :: slots

    slots = options%get_integer("--buffers", minimum=2, maximum=1000)
    select case (options%get_text("--comm"))
    case ("sections")
      allocate (direct_pipeline_t :: pipe)
      slots = 1
    case ("buffered")
      allocate (staged_pipeline_t :: pipe)
      slots = 1
    case ("multi-buffer")
      allocate (direct_pipeline_t :: pipe)
#ifdef CAFETTO_HAVE_EXTENSIONS
    case ("multi-version")
      allocate (version_pipeline_t :: pipe)
#endif
    case ("mpi")
      allocate (mpi_pipeline_t :: pipe)
    case default
      call fail("this build has no library for the strategy " // options%get_text("--comm"))
    end select
    if (slots == 1 .and. options%given("--buffers")) then
      call warn("--buffers has no effect with --comm " // options%get_text("--comm"))
    end if
  end subroutine choose_pipeline

end module sweep3d_variants
