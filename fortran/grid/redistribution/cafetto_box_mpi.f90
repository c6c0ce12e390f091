!> A box plan's moves by MPI. An image makes its own copies while the others are under way.
! Arrays are addressed by offset, whatever their shape.
! allow(assumed-size)
module cafetto_box_mpi
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_int, c_int64_t, c_loc, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_box_plans, only: box_plan, element_bytes
  use cafetto_box_routes, only: box_message, copy_locally, pack_message, unpack_message
  use cafetto_grid_mpi, only: grid_mpi_receive, grid_mpi_send, grid_mpi_wait, grid_window_close, &
                              grid_window_get, grid_window_open, grid_window_put, &
                              grid_window_release
  use cafetto_grid_options, only: comm, comm_mpi_rma
  implicit none (type, external)
  private
  public :: move_by_mpi

  integer, parameter :: tag = 32767  !< No halo plan has it.

  interface
    !> MPI_Alltoallv of doubles. Each layout gives a length and an offset for every image.
    subroutine grid_mpi_all_to_all(outgoing, sends, incoming, receives) bind(c)
      import :: c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: outgoing, incoming
      integer(c_int64_t), intent(in) :: sends(2, *), receives(2, *)
    end subroutine grid_mpi_all_to_all
  end interface

contains

  subroutine move_by_mpi(plan, source, target)
    type(box_plan), intent(in) :: plan
    real(real64), intent(in) :: source(*)
    real(real64), intent(inout) :: target(*)
    if (comm%strategy == comm_mpi_rma) then
      call move_by_window(plan, source, target)
    else if (plan%all_to_all) then
      call move_by_all_to_all(plan, source, target)
    else
      call move_by_messages(plan, source, target)
    end if
  end subroutine move_by_mpi

  !> Receives are posted first, and each message leaves as soon as it is packed.
  subroutine move_by_messages(plan, source, target)
    type(box_plan), intent(in) :: plan
    real(real64), intent(in), target :: source(0:*)
    real(real64), intent(inout), target :: target(0:*)
    integer(c_int) :: receiving(size(plan%routes%peers)), sending(size(plan%routes%peers))
    integer :: p

    associate (peers => plan%routes%peers, sends => plan%routes%sends, &
               receives => plan%routes%receives)
      do p = 1, size(peers)
        if (receives(p)%length == 0) cycle
        receiving(p) = grid_mpi_receive(incoming(plan, target, receives(p)%offset), &
                                        receives(p)%length * element_bytes, peers(p), tag)
      end do
      do p = 1, size(peers)
        if (sends(p)%length == 0) cycle
        call pack_for(plan, p, source)
        sending(p) = grid_mpi_send(outgoing(plan, source, sends(p)%offset), &
                                   sends(p)%length * element_bytes, peers(p), tag)
      end do
      call copy_locally(plan%routes, source, target)
      do p = size(peers), 1, -1
        if (receives(p)%length == 0) cycle
        call grid_mpi_wait(receiving(p))
        call unpack_from(plan, p, target)
      end do
      do p = 1, size(peers)
        if (sends(p)%length > 0) call grid_mpi_wait(sending(p))
      end do
    end associate
  end subroutine move_by_messages

  subroutine move_by_all_to_all(plan, source, target)
    type(box_plan), intent(in) :: plan
    real(real64), intent(in), target :: source(0:*)
    real(real64), intent(inout), target :: target(0:*)
    integer :: p

    do p = 1, size(plan%routes%peers)
      call pack_for(plan, p, source)
    end do
    call grid_mpi_all_to_all(outgoing(plan, source, 0_int64), &
                             layout(plan%routes%sends, plan%routes%peers), &
                             incoming(plan, target, 0_int64), &
                             layout(plan%routes%receives, plan%routes%peers))
    do p = 1, size(plan%routes%peers)
      call unpack_from(plan, p, target)
    end do
    call copy_locally(plan%routes, source, target)
  end subroutine move_by_all_to_all

  subroutine move_by_window(plan, source, target)
    type(box_plan), intent(in) :: plan
    real(real64), intent(in), target :: source(0:*)
    real(real64), intent(inout), target :: target(0:*)
    integer :: p

    do p = 1, size(plan%routes%peers)
      call pack_for(plan, p, source)
    end do
    call grid_window_open(plan%window)
    do p = 1, size(plan%routes%peers)
      associate (sent => plan%routes%sends(p), received => plan%routes%receives(p))
        if (comm%get .and. received%length > 0) then
          call grid_window_get(plan%window, incoming(plan, target, received%offset), &
                               received%length * element_bytes, plan%routes%peers(p), &
                               (plan%outbox() + received%peer_offset) * element_bytes)
        else if (.not. comm%get .and. sent%length > 0) then
          call grid_window_put(plan%window, outgoing(plan, source, sent%offset), &
                               sent%length * element_bytes, plan%routes%peers(p), &
                               (plan%inbox() + sent%peer_offset) * element_bytes)
        end if
      end associate
    end do
    call copy_locally(plan%routes, source, target)
    call grid_window_close(plan%window)
    do p = 1, size(plan%routes%peers)
      call unpack_from(plan, p, target)
    end do
    call grid_window_release(plan%window)
  end subroutine move_by_window

  subroutine pack_for(plan, p, source)
    type(box_plan), intent(in) :: plan
    integer, intent(in) :: p
    real(real64), intent(in) :: source(*)
    real(real64), pointer, contiguous :: outbox(:)
    if (plan%sends_in_place) return
    outbox => buffer_after(plan, plan%outbox())
    call pack_message(plan%routes%sends(p), source, plan%routes%source_shape, outbox)
  end subroutine pack_for

  subroutine unpack_from(plan, p, target)
    type(box_plan), intent(in) :: plan
    integer, intent(in) :: p
    real(real64), intent(inout) :: target(*)
    real(real64), pointer, contiguous :: inbox(:)
    if (plan%receives_in_place) return
    inbox => buffer_after(plan, plan%inbox())
    call unpack_message(plan%routes%receives(p), inbox, target, plan%routes%target_shape)
  end subroutine unpack_from

  !> Where the outgoing message with this offset starts.
  type(c_ptr) function outgoing(plan, source, offset)
    type(box_plan), intent(in) :: plan
    real(real64), intent(in), target :: source(0:*)
    integer(int64), intent(in) :: offset
    if (plan%sends_in_place) then
      outgoing = c_loc(source(offset))
    else
      outgoing = c_loc(buffer_after(plan, plan%outbox() + offset))
    end if
  end function outgoing

  type(c_ptr) function incoming(plan, target, offset)
    type(box_plan), intent(in) :: plan
    real(real64), intent(in), target :: target(0:*)
    integer(int64), intent(in) :: offset
    if (plan%receives_in_place) then
      incoming = c_loc(target(offset))
    else
      incoming = c_loc(buffer_after(plan, plan%inbox() + offset))
    end if
  end function incoming

  function buffer_after(plan, elements) result(rest)
    type(box_plan), intent(in) :: plan
    integer(int64), intent(in) :: elements
    real(real64), pointer, contiguous :: rest(:), whole(:)
    call c_f_pointer(plan%memory, whole, [plan%room()])
    rest => whole(elements + 1:)
  end function buffer_after

  function layout(messages, peers)
    type(box_message), intent(in) :: messages(:)
    integer, intent(in) :: peers(:)
    integer(c_int64_t), allocatable :: layout(:, :)
    allocate (layout(2, num_images()), source=0_c_int64_t)
    layout(1, peers) = messages%length
    layout(2, peers) = messages%offset
  end function layout

end module cafetto_box_mpi
