!> The standard sizes and their published residuals.
module himeno_problem
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none (type, external)
  private
  public :: standard_points, reference_residual

  character(2), parameter :: size_names(5) = ["XS", "S ", "M ", "L ", "XL"]
  integer, parameter :: smallest(3) = [64, 32, 32]
  integer, parameter :: tabulated_iterations(2) = [3, 100]

  !> (iterations, size), from the C original with the residual summed in double precision.
  real(real64), parameter :: in_single(2, 3) = reshape([ &
    6.229796e-3_real64, 2.317159e-3_real64, &
    3.296794e-3_real64, 2.147504e-3_real64, &
    1.693459e-3_real64, 1.384432e-3_real64], [2, 3])
  real(real64), parameter :: in_double(2, 3) = reshape([ &
    6.229342509070e-3_real64, 2.317033655182e-3_real64, &
    3.295447663416e-3_real64, 2.147092740242e-3_real64, &
    1.692173782601e-3_real64, 1.383511994253e-3_real64], [2, 3])

contains

  !> Boundary points included.
  pure function standard_points(name) result(points)
    character(*), intent(in) :: name
    integer :: points(3), s
    points = 0
    do s = 1, size(size_names)
      if (size_names(s) == name) points = smallest * 2**(s - 1)
    end do
  end function standard_points

  !> 0 if the table has no such entry.
  pure real(real64) function reference_residual(points, iterations, double) result(residual)
    integer, intent(in) :: points(3), iterations
    logical, intent(in) :: double
    integer :: s, row
    residual = 0
    row = findloc(tabulated_iterations, iterations, dim=1)
    do s = 1, size(in_single, 2)
      if (row == 0 .or. any(points /= standard_points(size_names(s)))) cycle
      residual = merge(in_double(row, s), in_single(row, s), double)
    end do
  end function reference_residual

end module himeno_problem
