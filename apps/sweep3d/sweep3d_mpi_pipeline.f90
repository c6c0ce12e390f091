!> The pipeline in MPI: receives posted ahead into a ring of slots, and non-blocking sends straight
!> from them. It needs at least two slots.
module sweep3d_mpi_pipeline
  use, intrinsic :: iso_c_binding, only: c_loc
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid_mpi, only: grid_mpi_receive, grid_mpi_send, grid_mpi_wait
  use sweep3d_pipeline, only: pipeline_t
  implicit none (type, external)
  private

  type :: request_t
    logical :: active = .false.
    integer :: handle = 0
  end type request_t

  type, extends(pipeline_t), public :: mpi_pipeline_t
    private
    !> (value, slot, axis)
    real(real64), allocatable :: faces(:, :, :)
    !> (slot, axis). A slot has one receive or one send under way at most.
    type(request_t), allocatable :: requests(:, :)
    !> The last block whose slot has been made ready.
    integer(int64) :: claimed(2) = 0
  contains
    procedure :: prepare, receive, send
  end type mpi_pipeline_t

  integer(int64), parameter :: value_bytes = storage_size(1.0_real64) / 8

contains

  subroutine prepare(pipe)
    class(mpi_pipeline_t), target, intent(inout) :: pipe

    allocate (pipe%faces(pipe%capacity, pipe%slots, 2), pipe%requests(pipe%slots, 2))
  end subroutine prepare

  !> One slot stays with the last send. Nothing is posted for the next iteration, which may never
  !> come.
  subroutine receive(pipe, number, axis, face)
    class(mpi_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    real(real64), pointer, contiguous, intent(out) :: face(:)

    do while (pipe%claimed(axis) < min(number + pipe%slots - 2, end_of_iteration(pipe, number)))
      pipe%claimed(axis) = pipe%claimed(axis) + 1
      call post_receive(pipe, pipe%claimed(axis), axis)
    end do
    call complete(pipe%requests(pipe%slot(number), axis))
    face => pipe%faces(:, pipe%slot(number), axis)
  end subroutine receive

  subroutine post_receive(pipe, number, axis)
    class(mpi_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis

    associate (slot => pipe%slot(number), image => pipe%upstream(number, axis))
      call complete(pipe%requests(slot, axis))
      if (image == 0) return
      pipe%requests(slot, axis) = request_t(.true., grid_mpi_receive( &
        c_loc(pipe%faces(1, slot, axis)), value_bytes * pipe%length(number, axis), image, axis))
    end associate
  end subroutine post_receive

  subroutine send(pipe, number, axis)
    class(mpi_pipeline_t), target, intent(inout) :: pipe
    integer(int64), intent(in) :: number
    integer, intent(in) :: axis
    integer :: s

    associate (slot => pipe%slot(number), image => pipe%downstream(number, axis))
      if (image /= 0) then
        pipe%requests(slot, axis) = request_t(.true., grid_mpi_send( &
          c_loc(pipe%faces(1, slot, axis)), value_bytes * pipe%length(number, axis), image, axis))
      end if
    end associate
    if (axis == 1 .or. number < end_of_iteration(pipe, number)) return
    do s = 1, pipe%slots
      call complete(pipe%requests(s, 1))
      call complete(pipe%requests(s, 2))
    end do
  end subroutine send

  pure integer(int64) function end_of_iteration(pipe, number)
    class(mpi_pipeline_t), intent(in) :: pipe
    integer(int64), intent(in) :: number

    end_of_iteration = number + modulo(-number, size(pipe%blocks, kind=int64))
  end function end_of_iteration

  subroutine complete(request)
    type(request_t), intent(inout) :: request

    if (request%active) call grid_mpi_wait(request%handle)
    request%active = .false.
  end subroutine complete

end module sweep3d_mpi_pipeline
