!> The ways of writing one transfer.
module pingpong_moves
  use, intrinsic :: iso_fortran_env, only: real64
  use layouts, only: assumed_shape, blocks, blocks_in_call, call_per_block, elements, &
                     explicit_shape, layout_t, section, strided, strided_in_call, whole
  implicit none (type, external)
  private
  public :: open_pingpong, pass_ball, close_pingpong

  real(real64), allocatable, public :: ball(:)[:]
  type(layout_t) :: layout
  integer :: partner
  logical :: gets, global

contains

  subroutine open_pingpong(its_layout, its_partner, by_gets, by_sync_all)
    type(layout_t), intent(in) :: its_layout
    integer, intent(in) :: its_partner
    logical, intent(in) :: by_gets, by_sync_all
    layout = its_layout
    partner = its_partner
    gets = by_gets
    global = by_sync_all
    allocate (ball(layout%span)[*])
  end subroutine open_pingpong

  subroutine close_pingpong()
    deallocate (ball)
  end subroutine close_pingpong

  subroutine pass_ball(sends)
    logical, intent(in) :: sends
    if (partner /= 0 .and. sends .and. .not. gets) call put(ball)
    if (global) then
      sync all
    else if (partner /= 0) then
      sync images (partner)
    end if
    if (partner /= 0 .and. gets .and. .not. sends) call get(ball)
  end subroutine pass_ball

  ! The coarray is an argument, for OpenCoarrays: gfortran 15 and 16 fail on those of a module.
  subroutine put(ball)
    real(real64), allocatable, intent(inout) :: ball(:)[:]
    integer :: i, n, block, stride
    n = layout%span
    block = layout%block
    stride = layout%stride
    select case (layout%style)
    case (section)
      ball(1:n)[partner] = ball(1:n)
    case (whole)
      ball(:)[partner] = ball
    case (blocks)
      do i = 1, n, stride
        ball(i:i + block - 1)[partner] = ball(i:i + block - 1)
      end do
    case (strided)
      ball(1:n:stride)[partner] = ball(1:n:stride)
    case (elements)
      do i = 1, n
        ball(i)[partner] = ball(i)
      end do
    case default
      call move_in_subroutine()
    end select
  end subroutine put

  subroutine get(ball)
    real(real64), allocatable, intent(inout) :: ball(:)[:]
    integer :: i, n, block, stride
    n = layout%span
    block = layout%block
    stride = layout%stride
    select case (layout%style)
    case (section)
      ball(1:n) = ball(1:n)[partner]
    case (whole)
      ball(:) = ball(:)[partner]
    case (blocks)
      do i = 1, n, stride
        ball(i:i + block - 1) = ball(i:i + block - 1)[partner]
      end do
    case (strided)
      ball(1:n:stride) = ball(1:n:stride)[partner]
    case (elements)
      do i = 1, n
        ball(i) = ball(i)[partner]
      end do
    case default
      call move_in_subroutine()
    end select
  end subroutine get

  subroutine move_in_subroutine()
    integer :: i
    select case (layout%style)
    case (assumed_shape)
      call move_assumed_shape(ball, 1)
    case (strided_in_call)
      call move_assumed_shape(ball, layout%stride)
    case (explicit_shape)
      call move_blocks(ball, layout%span, 1, layout%span, layout%span)
    case (blocks_in_call)
      call move_blocks(ball, layout%span, 1, layout%span, layout%block)
    case (call_per_block)
      do i = 1, layout%span, layout%stride
        call move_blocks(ball, layout%span, i, i, layout%block)
      end do
    case default
      error stop "unknown style of transfer"
    end select
  end subroutine move_in_subroutine

  subroutine move_assumed_shape(x, stride)
    real(real64), intent(inout) :: x(:)[*]
    integer, intent(in) :: stride
    if (gets) then
      x(::stride) = x(::stride)[partner]
    else
      x(::stride)[partner] = x(::stride)
    end if
  end subroutine move_assumed_shape

  !> The blocks that start from `first` to `last`.
  subroutine move_blocks(x, n, first, last, block)
    integer, intent(in) :: n, first, last, block
    real(real64), intent(inout) :: x(n)[*]
    integer :: i
    do i = first, last, layout%stride
      if (gets) then
        x(i:i + block - 1) = x(i:i + block - 1)[partner]
      else
        x(i:i + block - 1)[partner] = x(i:i + block - 1)
      end if
    end do
  end subroutine move_blocks

end module pingpong_moves
