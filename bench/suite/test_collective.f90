!> A collective on all images. Reads: operation (co_sum, co_max, co_min, co_reduce, co_broadcast),
!> length. Only the ends are renewed between repetitions; the body's values allow for that.
module test_collective
  use, intrinsic :: iso_fortran_env, only: real64
  use cases, only: require, test_t
  use collective_moves, only: broadcast, maximum, minimum, total, user_total
  use payload, only: check_stamps, stamp
  use world, only: images, me
  implicit none (type, external)
  private

  type, extends(test_t), public :: collective_t
    real(real64), allocatable :: values(:)
  contains
    procedure :: create, reset, run, verify
  end type collective_t

contains

  subroutine create(self)
    class(collective_t), intent(inout) :: self
    allocate (self%values(self%spec%length))
  end subroutine create

  subroutine reset(self)
    class(collective_t), intent(inout) :: self
    integer :: i
    do i = 1, size(self%values)
      self%values(i) = i + me
    end do
  end subroutine reset

  subroutine run(self, repeats)
    class(collective_t), intent(inout) :: self
    integer, intent(in) :: repeats
    procedure(total), pointer :: collect
    integer :: repeat, ends
    select case (self%spec%operation)
    case ("co_sum")
      collect => total
    case ("co_reduce")
      collect => user_total
    case ("co_max")
      collect => maximum
    case ("co_min")
      collect => minimum
    case ("co_broadcast")
      collect => broadcast
    case default
      error stop "unknown collective"
    end select
    ends = nint(combined(self, 0))
    do repeat = 1, repeats
      call stamp(self%values, me*(1 + modulo(repeat, 2)))
      call collect(self%values)
      call check_stamps(self%values, ends*(1 + modulo(repeat, 2)))
    end do
  end subroutine run

  !> The result if each image gives its index plus `offset`.
  real(real64) function combined(self, offset)
    type(collective_t), intent(in) :: self
    integer, intent(in) :: offset
    select case (self%spec%operation)
    case ("co_sum", "co_reduce")
      combined = images*(offset + (images + 1)/2.0_real64)
    case ("co_max")
      combined = offset + images
    case default
      combined = offset + 1
    end select
  end function combined

  !> Repeated sums overflow, which hides errors, so the whole array gets a turn of its own.
  subroutine verify(self, repeats)
    class(collective_t), intent(inout) :: self
    integer, intent(in) :: repeats
    real(real64) :: first, slope
    integer :: i
    call self%reset()
    call self%run(1)
    first = combined(self, 0)
    slope = combined(self, 1) - first
    do i = 2, size(self%values) - 1
      call require(self%values(i) == first + slope*i, "a collective's result")
    end do
  end subroutine verify

end module test_collective
