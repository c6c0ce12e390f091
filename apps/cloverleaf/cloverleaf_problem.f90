!> What a deck says.
module cloverleaf_problem
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private

  integer, parameter, public :: everywhere = 0, rectangle = 1, circle = 2, point = 3
  !> The end time of a run that only its steps limit.
  real(real64), parameter, public :: never = 1.0e100_real64

  !> Gas that fills a region at the start. A circle or a point lies at `low`.
  type, public :: state_t
    integer :: number = 1
    real(real64) :: density = 0, energy = 0, velocity(2) = 0
    integer :: geometry = everywhere
    real(real64) :: low(2) = 0, high(2) = 0, radius = 0
  end type state_t

  !> The defaults are those of a deck.
  type, public :: problem_t
    integer :: cells(2) = 10
    real(real64) :: low(2) = 0, high(2) = 100
    real(real64) :: initial_timestep = 0.1_real64, max_timestep = 1, timestep_rise = 1.5_real64
    real(real64) :: end_time = 10
    integer :: end_step = 640000
    integer :: summary_frequency = 10, visit_frequency = 0, test_problem = 0
    !> In numerical order, in which they overwrite each other.
    type(state_t), allocatable :: states(:)
  contains
    procedure :: cell_size
  end type problem_t

contains

  pure function cell_size(problem)
    class(problem_t), intent(in) :: problem
    real(real64) :: cell_size(2)

    cell_size = (problem%high - problem%low) / problem%cells
  end function cell_size

end module cloverleaf_problem
