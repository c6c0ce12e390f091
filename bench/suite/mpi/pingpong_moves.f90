!> One message for each transfer, packed by hand if it has gaps, and one for each value in the
!> element-wise test. A message is its own synchronization.
module pingpong_moves
  use, intrinsic :: iso_fortran_env, only: real64
  use layouts, only: elements, layout_t
  use mpi_f08, only: mpi_comm_world, mpi_real8, mpi_recv, mpi_send, mpi_status_ignore
  implicit none (type, external)
  private
  public :: open_pingpong, pass_ball, close_pingpong

  real(real64), allocatable, public :: ball(:)
  real(real64), allocatable :: packed(:)
  type(layout_t) :: layout
  integer :: partner

contains

  subroutine open_pingpong(its_layout, its_partner, by_gets, by_sync_all)
    type(layout_t), intent(in) :: its_layout
    integer, intent(in) :: its_partner
    logical, intent(in) :: by_gets, by_sync_all
    layout = its_layout
    partner = its_partner
    allocate (ball(layout%span), packed(layout%count*layout%block))
  end subroutine open_pingpong

  subroutine close_pingpong()
    deallocate (ball, packed)
  end subroutine close_pingpong

  subroutine pass_ball(sends)
    logical, intent(in) :: sends
    integer :: i
    if (partner == 0) return
    if (layout%style == elements) then
      do i = 1, layout%span
        call pass(ball(i:i), sends)
      end do
    else if (size(packed) == layout%span) then
      call pass(ball, sends)
    else
      if (sends) call copy_blocks(ball, layout%stride, packed, layout%block)
      call pass(packed, sends)
      if (.not. sends) call copy_blocks(packed, layout%block, ball, layout%stride)
    end if
  end subroutine pass_ball

  subroutine copy_blocks(from, from_stride, to, to_stride)
    real(real64), contiguous, intent(in) :: from(:)
    real(real64), contiguous, intent(inout) :: to(:)
    integer, intent(in) :: from_stride, to_stride
    integer :: b
    if (layout%block == 1) then
      to(::to_stride) = from(::from_stride)
      return
    end if
    do b = 0, layout%count - 1
      to(b*to_stride + 1:b*to_stride + layout%block) = &
        from(b*from_stride + 1:b*from_stride + layout%block)
    end do
  end subroutine copy_blocks

  subroutine pass(message, sends)
    real(real64), contiguous, intent(inout) :: message(:)
    logical, intent(in) :: sends
    if (sends) then
      call mpi_send(message, size(message), mpi_real8, partner - 1, 0, mpi_comm_world)
    else
      call mpi_recv(message, size(message), mpi_real8, partner - 1, 0, mpi_comm_world, &
                    mpi_status_ignore)
    end if
  end subroutine pass

end module pingpong_moves
