!> The variables of ideal MHD, in units where the magnetic pressure is B**2/2.
!>
!> A stored state has eight fields. Density, momentum and total energy are cell averages.
!> Each component of B is the average over the cell's lower face normal to that component.
module mhd_variables
  use, intrinsic :: iso_fortran_env, only: dp => real64
  implicit none (type, external)
  private
  public :: to_primitive, next_axis

  integer, parameter, public :: field_count = 8
  !> Positions of the fields. A vector's component along `axis` is at `momentum(axis)`.
  integer, parameter, public :: density = 1, momentum(3) = [2, 3, 4], energy = 5, &
    magnetic(3) = [6, 7, 8]
  !> Primitive variables use the same positions, with B at the cell centre.
  integer, parameter, public :: velocity(3) = momentum, pressure = energy

contains

  !> Converts `count` consecutive cells of a state, from the flat index `first`, into the rows
  !> of `w` from `row`. `strides` lead to the next cell along each axis.
  pure subroutine to_primitive(gamma, state, strides, first, count, w, row)
    real(dp), intent(in) :: gamma
    real(dp), intent(in), contiguous :: state(:, :)
    integer, intent(in) :: strides(3), first, count, row
    real(dp), intent(inout), contiguous :: w(:, :)
    real(dp) :: volume, vx, vy, vz, bx, by, bz
    integer :: i, cell

    !GCC$ ivdep
    do i = 0, count - 1
      cell = first + i
      volume = 1/state(cell, density)
      vx = state(cell, momentum(1))*volume
      vy = state(cell, momentum(2))*volume
      vz = state(cell, momentum(3))*volume
      bx = (state(cell, magnetic(1)) + state(cell + strides(1), magnetic(1)))/2
      by = (state(cell, magnetic(2)) + state(cell + strides(2), magnetic(2)))/2
      bz = (state(cell, magnetic(3)) + state(cell + strides(3), magnetic(3)))/2
      w(row + i, density) = state(cell, density)
      w(row + i, velocity(1)) = vx
      w(row + i, velocity(2)) = vy
      w(row + i, velocity(3)) = vz
      w(row + i, pressure) = (gamma - 1)*(state(cell, energy) &
        - (state(cell, density)*(vx**2 + vy**2 + vz**2) + (bx**2 + by**2 + bz**2))/2)
      w(row + i, magnetic(1)) = bx
      w(row + i, magnetic(2)) = by
      w(row + i, magnetic(3)) = bz
    end do
  end subroutine to_primitive

  !> x, y, z, x, ...
  elemental integer function next_axis(axis)
    integer, intent(in) :: axis

    next_axis = mod(axis, 3) + 1
  end function next_axis

end module mhd_variables
