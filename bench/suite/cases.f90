!> What a test is told, and what it must provide.
module cases
  use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
  implicit none (type, external)
  private
  public :: now, require

  !> One line of the plan. Each kind of test documents the members that it reads.
  type, public :: case_t
    character(16) :: kind = "", operation = "", pattern = "", pairs = "", sync = ""
    integer :: length = 1   !< double-precision values in a message
    integer :: block = 1, stride = 1, buffers = 1
    integer :: slots = 1    !< places that messages cycle through, to stay out of the cache
    integer :: grid(3) = 1
    integer :: node = 1     !< images on each node
    integer :: active = 1   !< images on each node that take part
  end type case_t

  !> All images call every procedure. Only `run` is timed.
  type, abstract, public :: test_t
    type(case_t) :: spec
    integer :: sample = 0
  contains
    procedure :: create => do_nothing, reset => do_nothing, destroy => do_nothing
    procedure(repeated_step), deferred :: run
    procedure :: verify => verify_nothing  !< for tests that move no data, or check it as they run
  end type test_t

  abstract interface
    subroutine repeated_step(self, repeats)
      import :: test_t
      implicit none (type, external)
      class(test_t), intent(inout) :: self
      integer, intent(in) :: repeats
    end subroutine repeated_step
  end interface

contains

  subroutine do_nothing(self)
    class(test_t), intent(inout) :: self
  end subroutine do_nothing

  subroutine verify_nothing(self, repeats)
    class(test_t), intent(inout) :: self
    integer, intent(in) :: repeats
  end subroutine verify_nothing

  real(real64) function now()
    integer(int64) :: count, rate
    call system_clock(count, rate)
    now = real(count, real64)/real(rate, real64)
  end function now

  subroutine require(is_right, what)
    logical, intent(in) :: is_right
    character(*), intent(in) :: what
    if (is_right) return
    write (error_unit, "(2a)") "wrong data in ", what
    error stop 1
  end subroutine require

end module cases
