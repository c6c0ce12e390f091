!> The pipeline on Cafetto's multi-version buffer, which does the slots and their synchronization.
module sweep3d_version_pipeline
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto, only: commit_version, create_versions, retrieve_version, version_buffer
  use sweep3d_pipeline, only: pipeline_t
  use sweep3d_schedule, only: block_t, high, low
  implicit none (type, external)
  private

  type, extends(pipeline_t), public :: version_pipeline_t
    private
    !> (value, axis)
    real(real64), allocatable :: faces(:, :)
    !> (side, axis), by the side that the faces leave through.
    type(version_buffer) :: streams(2, 2)
  contains
    procedure :: prepare, receive, send
  end type version_pipeline_t

contains

  subroutine prepare(pipe)
    class(version_pipeline_t), target, intent(inout) :: pipe
    integer :: side, axis

    allocate (pipe%faces(pipe%capacity, 2))
    do axis = 1, 2
      do side = low, high
        call create_versions(pipe%streams(side, axis), pipe%faces(:, axis), pipe%slots, &
          consumer=pipe%neighbours(side, axis))
      end do
    end do
  end subroutine prepare

  subroutine receive(pipe, number, axis, face)
    class(version_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    real(real64), pointer, contiguous, intent(out) :: face(:)
    type(block_t) :: work

    work = pipe%work(number)
    face => pipe%faces(:pipe%length(number, axis), axis)
    if (pipe%upstream(number, axis) == 0) return
    call retrieve_version(pipe%streams(work%exit_side(axis), axis), face)
  end subroutine receive

  subroutine send(pipe, number, axis)
    class(version_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    type(block_t) :: work

    work = pipe%work(number)
    if (pipe%downstream(number, axis) == 0) return
    call commit_version(pipe%streams(work%exit_side(axis), axis), &
      pipe%faces(:pipe%length(number, axis), axis))
  end subroutine send

end module sweep3d_version_pipeline
