!> The pipelines in standard Fortran. A receiver posts an event for each slot that it frees, and the
!> sender waits for that, puts the face there, and posts another. A program can have one of them.
module sweep3d_coarray_pipelines
  use, intrinsic :: iso_fortran_env, only: event_type, int64, real64
  use sweep3d_pipeline, only: pipeline_t
  use sweep3d_schedule, only: block_t
  implicit none (type, external)
  private
  public :: consume_last_invitations

  !> The sweep works in the coarray itself. With one slot this is the in-place variant, in which a
  !> sender waits until its receiver has finished the block before; with more, the multi-buffer one.
  type, extends(pipeline_t), public :: direct_pipeline_t
  contains
    procedure :: prepare => prepare_direct, receive => receive_direct, send => send_direct
  end type direct_pipeline_t

  !> The sweep works in a private array. Faces are copied through an outbox and an inbox, as a
  !> message-passing library might do it.
  type, extends(pipeline_t), public :: staged_pipeline_t
    real(real64), allocatable :: private_faces(:, :)
  contains
    procedure :: prepare => prepare_staged, receive => receive_staged, send => send_staged
  end type staged_pipeline_t

  integer, parameter :: inbox = 1, outbox = 2

  !> (value, slot, axis)
  real(real64), allocatable, target :: faces(:, :, :)[:]
  !> (side, axis), by the side on which the posting image lies.
  type(event_type) :: freed(2, 2)[*], filled(2, 2)[*]

contains

  subroutine prepare_direct(pipe)
    class(direct_pipeline_t), target, intent(inout) :: pipe
    integer(int64) :: number

    allocate (faces(pipe%capacity, pipe%slots, 2)[*])
    do number = 1, pipe%slots
      call invite(pipe, number, 1)
      call invite(pipe, number, 2)
    end do
  end subroutine prepare_direct

  subroutine receive_direct(pipe, number, axis, face)
    class(direct_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    real(real64), pointer, contiguous, intent(out) :: face(:)

    call await(pipe, number, axis)
    face => faces(:, pipe%slot(number), axis)
  end subroutine receive_direct

  subroutine send_direct(pipe, number, axis)
    class(direct_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis

    call deliver(pipe, number, axis, from=pipe%slot(number), to=pipe%slot(number))
    call invite(pipe, number + pipe%slots, axis)
  end subroutine send_direct

  subroutine prepare_staged(pipe)
    class(staged_pipeline_t), target, intent(inout) :: pipe

    allocate (faces(pipe%capacity, inbox:outbox, 2)[*])
    allocate (pipe%private_faces(pipe%capacity, 2))
    call invite(pipe, 1_int64, 1)
    call invite(pipe, 1_int64, 2)
  end subroutine prepare_staged

  subroutine receive_staged(pipe, number, axis, face)
    class(staged_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    real(real64), pointer, contiguous, intent(out) :: face(:)

    call await(pipe, number, axis)
    if (pipe%upstream(number, axis) /= 0) then
      call copy(pipe%length(number, axis), faces(:, inbox, axis), pipe%private_faces(:, axis))
    end if
    call invite(pipe, number + 1, axis)
    face => pipe%private_faces(:, axis)
  end subroutine receive_staged

  subroutine send_staged(pipe, number, axis)
    class(staged_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis

    if (pipe%downstream(number, axis) == 0) return
    call copy(pipe%length(number, axis), pipe%private_faces(:, axis), faces(:, outbox, axis))
    call deliver(pipe, number, axis, from=outbox, to=inbox)
  end subroutine send_staged

  !> Tells the image that a block will come from that there is room for it.
  subroutine invite(pipe, number, axis)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    type(block_t) :: work
    integer :: image, side

    work = pipe%work(number)
    image = pipe%upstream(number, axis)
    side = work%exit_side(axis)
    if (image /= 0) event post (freed(side, axis)[image])
  end subroutine invite

  !> Receivers have invited the blocks after the `last`, which never come. Takes any pipeline.
  subroutine consume_last_invitations(pipe, last)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: last
    integer(int64) :: number

    if (.not. allocated(faces)) return
    do number = last + 1, last + pipe%slots
      call await_invitation(pipe, number, 1)
      call await_invitation(pipe, number, 2)
    end do
  end subroutine consume_last_invitations

  subroutine await_invitation(pipe, number, axis)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    type(block_t) :: work
    integer :: side

    work = pipe%work(number)
    side = work%exit_side(axis)
    if (pipe%downstream(number, axis) /= 0) event wait (freed(side, axis))
  end subroutine await_invitation

  subroutine await(pipe, number, axis)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    type(block_t) :: work
    integer :: side

    work = pipe%work(number)
    side = work%entry_side(axis)
    if (pipe%upstream(number, axis) /= 0) event wait (filled(side, axis))
  end subroutine await

  subroutine deliver(pipe, number, axis, from, to)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis, from, to
    type(block_t) :: work
    integer :: image, side, n

    work = pipe%work(number)
    image = pipe%downstream(number, axis)
    if (image == 0) return
    call await_invitation(pipe, number, axis)
    n = pipe%length(number, axis)
    faces(:n, to, axis)[image] = faces(:n, from, axis)
    side = work%entry_side(axis)
    event post (filled(side, axis)[image])
  end subroutine deliver

  pure subroutine copy(n, from, to)
    integer, intent(in) :: n
    real(real64), intent(in) :: from(n)
    real(real64), intent(out) :: to(n)

    to = from
  end subroutine copy

end module sweep3d_coarray_pipelines
