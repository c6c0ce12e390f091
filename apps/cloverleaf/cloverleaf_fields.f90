!> The fields that images exchange: where each lives on the mesh, and how the walls reflect it.
module cloverleaf_fields
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: grid
  use cloverleaf_box, only: lo
  implicit none (type, external)
  private
  public :: reflect

  integer, parameter, public :: density = 1, energy = 2, pressure = 3, viscosity = 4, &
    velocity(2) = [5, 6], volume_flux(2) = [7, 8], mass_flux(2) = [9, 10], field_count = 10

  logical, parameter :: cell(2) = .false., node(2) = .true.
  logical, parameter :: faces(2, 2) = reshape([.true., .false., .false., .true.], [2, 2])
  !> Whether a field has n + 1 points along an axis.
  logical, parameter, public :: staggered(2, field_count) = &
    reshape([cell, cell, cell, cell, node, node, faces, faces], [2, field_count])

contains

  !> Fills what lies beyond the walls within `depth` layers of this image's block, after an exchange
  !> of that depth. Images that are one cell away from a wall have such ghosts too.
  pure subroutine reflect(mesh, field, depth, values)
    type(grid), intent(in) :: mesh
    integer, intent(in) :: field, depth
    real(real64), contiguous, intent(inout) :: values(lo:, lo:)
    integer :: axis, layer, first, last, reach(2), gap
    real(real64) :: parity

    reach = mesh%n(:2) + merge(1, 0, staggered(:, field)) + depth
    do axis = 1, 2
      first = 1 - mesh%offset(axis)
      last = mesh%cells(axis) + merge(1, 0, staggered(axis, field)) - mesh%offset(axis)
      gap = mirror_gap(field, axis, mesh%cells(axis))
      parity = merge(-1, 1, any(field == [velocity(axis), volume_flux(axis), mass_flux(axis)]))
      do layer = 1, depth
        if (first - layer >= 1 - depth) then
          call copy_layer(values, axis, first + layer - 1 + gap, first - layer, parity)
        end if
        if (last + layer <= reach(axis)) then
          call copy_layer(values, axis, last - layer + 1 - gap, last + layer, parity)
        end if
      end do
    end do
  end subroutine reflect

  !> 1 where the mirror passes through the outermost point and 0 where it lies beyond it. Fluxes
  !> along a wall belong with the second kind, but CloverLeaf treats them as the first, and its
  !> results depend on that.
  pure integer function mirror_gap(field, axis, cells) result(gap)
    integer, intent(in) :: field, axis, cells

    gap = merge(1, 0, staggered(axis, field) .or. (any(staggered(:, field)) .and. cells > 1))
  end function mirror_gap

  pure subroutine copy_layer(values, axis, from, to, factor)
    real(real64), contiguous, intent(inout) :: values(lo:, lo:)
    integer, intent(in) :: axis, from, to
    real(real64), intent(in) :: factor

    if (axis == 1) then
      values(to, :) = factor * values(from, :)
    else
      values(:, to) = factor * values(:, from)
    end if
  end subroutine copy_layer

end module cloverleaf_fields
