!> Pairs of images pass one message back and forth; a repetition is a whole round trip.
!> Reads: operation (put, get), pattern, length, block, stride, pairs, sync (all, images).
module test_pingpong
  use cases, only: require, test_t
  use layouts, only: layout_of, layout_t
  use partners, only: leads_pair, pair_partner
  use payload, only: blank, check_stamps, stamp, value_at
  use pingpong_moves, only: ball, close_pingpong, open_pingpong, pass_ball
  use world, only: me
  implicit none (type, external)
  private

  type, extends(test_t), public :: pingpong_t
    type(layout_t) :: layout
    integer :: partner, origin
  contains
    procedure :: create, reset, run, verify, destroy
  end type pingpong_t

contains

  subroutine create(self)
    class(pingpong_t), intent(inout) :: self
    self%layout = layout_of(self%spec)
    self%partner = pair_partner(self%spec%pairs)
    call open_pingpong(self%layout, self%partner, self%spec%operation == "get", &
                       self%spec%sync == "all")
  end subroutine create

  !> The ends take turns to begin, so that the whole message is checked in both directions.
  subroutine reset(self)
    class(pingpong_t), intent(inout) :: self
    integer :: first, i
    self%origin = merge(me, self%partner, &
                        leads_pair(self%spec%pairs) .eqv. modulo(self%sample, 2) == 0)
    ball(:) = blank*me
    if (self%origin /= me) return
    do first = 1, self%layout%span, self%layout%stride
      do i = first, first + self%layout%block - 1
        ball(i) = value_at(i, me, self%sample)
      end do
    end do
  end subroutine reset

  subroutine run(self, repeats)
    class(pingpong_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: pass
    logical :: sends
    sends = self%origin == me
    do pass = 1, 2*repeats
      if (sends) call stamp(ball, pass)
      call pass_ball(sends)
      if (.not. sends .and. self%partner /= 0) call check_stamps(ball, pass)
      sends = .not. sends
    end do
  end subroutine run

  subroutine verify(self, repeats)
    class(pingpong_t), intent(inout) :: self
    integer, intent(in) :: repeats
    integer :: first, i, wrong
    if (self%partner == 0) return
    call check_stamps(ball, 2*repeats)
    wrong = 0
    associate (span => self%layout%span, block => self%layout%block, stride => self%layout%stride)
      do first = 1, span, stride
        do i = max(first, 2), min(first + block, span) - 1
          if (ball(i) /= value_at(i, self%origin, self%sample)) wrong = wrong + 1
        end do
        wrong = wrong + count(ball(first + block:min(first + stride, span) - 1) /= blank*me)
      end do
    end associate
    call require(wrong == 0, "a message's body or the gaps in it")
  end subroutine verify

  subroutine destroy(self)
    class(pingpong_t), intent(inout) :: self
    call close_pingpong()
  end subroutine destroy

end module test_pingpong
