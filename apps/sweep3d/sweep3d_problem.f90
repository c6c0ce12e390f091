!> What an input file says, and the material and source that the benchmark fixes.
module sweep3d_problem
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private

  real(real64), parameter, public :: total_cross_section = 1
  !> The scattering cross section's isotropic part, and three times its first moment.
  real(real64), parameter, public :: scattering(0:1) = [0.5_real64, 0.6_real64]

  !> The defaults are the benchmark's standard 50^3 problem.
  type, public :: problem_t
    integer :: image_grid(2) = [2, 3]
    integer :: planes_per_block = 10, angles_per_block = 3
    integer :: cells(3) = 50
    integer :: angles = 6, scattering_order = 1
    real(real64) :: spacing(3) = 0.1_real64
    !> The error to reach or, if negative, minus the number of iterations.
    real(real64) :: tolerance = -12
    !> Whether the low face of each axis reflects. High faces never do.
    logical :: reflective(3) = .false.
    logical :: print_flux = .false., face_currents = .true.
    !> Positive: always. Zero: never. -n: after n iterations.
    integer :: fixups = -7
  contains
    procedure :: moments, fixes_in, fixed_iterations, source_cells
  end type problem_t

contains

  pure integer function moments(problem)
    class(problem_t), intent(in) :: problem

    moments = 1 + 3 * problem%scattering_order
  end function moments

  pure logical function fixes_in(problem, iteration)
    class(problem_t), intent(in) :: problem
    integer, intent(in) :: iteration

    fixes_in = problem%fixups /= 0 .and. iteration > -problem%fixups
  end function fixes_in

  !> The number of iterations, or 0 if the error decides.
  pure integer function fixed_iterations(problem)
    class(problem_t), intent(in) :: problem

    fixed_iterations = 0
    if (problem%tolerance < 0) fixed_iterations = max(1, floor(0.99_real64 - problem%tolerance))
  end function fixed_iterations

  !> The first and last cell along an axis with the unit source: the middle third, or the third
  !> beside a mirror.
  pure function source_cells(problem, axis) result(bounds)
    class(problem_t), intent(in) :: problem
    integer, intent(in) :: axis
    integer :: bounds(2)

    associate (n => problem%cells(axis))
      associate (third => merge(0, (n + 1) / 3, n < 3))
        bounds = merge([1, third], [third + 1, n - third], problem%reflective(axis))
      end associate
    end associate
  end function source_cells

end module sweep3d_problem
