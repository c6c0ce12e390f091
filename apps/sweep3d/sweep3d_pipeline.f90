!> How a block's flux through the i and j faces passes from image to image.
!>
!> Along each axis an image receives a block's inflow, turns it into the outflow where it lies, and
!> sends that on. The variants differ in how many blocks can be under way, and in who copies.
module sweep3d_pipeline
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: grid
  use sweep3d_schedule, only: block_t, high, low
  implicit none (type, external)
  private

  type, abstract, public :: pipeline_t
    !> One iteration. Blocks are numbered on through all iterations, from 1.
    type(block_t), allocatable :: blocks(:)
    !> (side, axis), with 0 for a wall.
    integer :: neighbours(2, 2)
    !> This image's cells along a face, and the values in the largest face of any image.
    integer :: widths(2), capacity
    !> The faces that an image holds along each axis.
    integer :: slots
  contains
    procedure, non_overridable :: create, work, upstream, downstream, length, slot
    procedure(prepare_interface), deferred :: prepare
    procedure(receive_interface), deferred :: receive
    procedure(send_interface), deferred :: send
  end type pipeline_t

  abstract interface
    !> Collective.
    subroutine prepare_interface(pipe)
      import :: pipeline_t
      implicit none (type, external)
      class(pipeline_t), target, intent(inout) :: pipe
    end subroutine prepare_interface

    !> Points `face` at the inflow of a block, or at undefined values if it comes from a wall.
    subroutine receive_interface(pipe, number, axis, face)
      import :: int64, pipeline_t, real64
      implicit none (type, external)
      class(pipeline_t), target, intent(inout) :: pipe
      integer(int64), intent(in) :: number
      integer, intent(in) :: axis
      real(real64), pointer, contiguous, intent(out) :: face(:)
    end subroutine receive_interface

    !> Gives up a block's face, and passes it on unless it meets a wall. Axis 1 comes first.
    subroutine send_interface(pipe, number, axis)
      import :: int64, pipeline_t
      implicit none (type, external)
      class(pipeline_t), target, intent(inout) :: pipe
      integer(int64), intent(in) :: number
      integer, intent(in) :: axis
    end subroutine send_interface
  end interface

contains

  !> Collective.
  subroutine create(pipe, mesh, blocks, slots)
    class(pipeline_t), target, intent(inout) :: pipe
    type(grid), intent(in) :: mesh
    type(block_t), intent(in) :: blocks(:)
    integer, intent(in) :: slots
    integer :: largest(3)

    pipe%blocks = blocks
    pipe%neighbours(low, :) = [mesh%neighbour([-1, 0]), mesh%neighbour([0, -1])]
    pipe%neighbours(high, :) = [mesh%neighbour([1, 0]), mesh%neighbour([0, 1])]
    pipe%widths = mesh%n([2, 1])
    largest = mesh%largest_block()
    pipe%capacity = maxval(largest(:2)) * blocks(1)%angles * blocks(1)%planes
    pipe%slots = slots
    call pipe%prepare()
  end subroutine create

  pure type(block_t) function work(pipe, number)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number

    work = pipe%blocks(1 + mod(number - 1, size(pipe%blocks, kind=int64)))
  end function work

  !> The image that a block comes from, or 0.
  pure integer function upstream(pipe, number, axis)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    type(block_t) :: this

    this = pipe%work(number)
    upstream = pipe%neighbours(this%entry_side(axis), axis)
  end function upstream

  !> The image that a block goes to, or 0.
  pure integer function downstream(pipe, number, axis)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    type(block_t) :: this

    this = pipe%work(number)
    downstream = pipe%neighbours(this%exit_side(axis), axis)
  end function downstream

  !> The values in a block's face.
  pure integer function length(pipe, number, axis)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    type(block_t) :: this

    this = pipe%work(number)
    length = pipe%widths(axis) * this%angles * this%planes
  end function length

  !> Blocks take the slots in turn, alike on all images.
  pure integer function slot(pipe, number)
    class(pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number

    slot = 1 + int(mod(number - 1, int(pipe%slots, int64)))
  end function slot

end module sweep3d_pipeline
