!> Which values of a buffer travel in a ping-pong, and how the statement is written.
module layouts
  use cases, only: case_t
  implicit none (type, external)
  private
  public :: layout_of

  integer, parameter, public :: section = 1, whole = 2, assumed_shape = 3, explicit_shape = 4, &
                                blocks = 5, blocks_in_call = 6, call_per_block = 7, &
                                strided = 8, strided_in_call = 9, elements = 10
  character(*), parameter :: names(*) = [character(16) :: &
    "contiguous", "whole-array", "assumed-shape", "explicit-shape", "blocks", "blocks-in-call", &
    "call-per-block", "strided", "strided-in-call", "elements"]

  !> `count` blocks of `block` values start `stride` apart; the last value is at `span`.
  type, public :: layout_t
    integer :: style, count, block, stride, span
  end type layout_t

contains

  type(layout_t) function layout_of(spec) result(layout)
    type(case_t), intent(in) :: spec
    layout%style = findloc(names, spec%pattern, dim=1)
    if (layout%style == 0) error stop "unknown pattern of transfer"
    layout%count = spec%length/spec%block
    layout%block = spec%block
    layout%stride = spec%stride
    layout%span = (layout%count - 1)*spec%stride + spec%block
  end function layout_of

end module layouts
