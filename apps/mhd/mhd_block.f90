!> The geometry of one image's part of the mesh.
module mhd_block
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use cafetto_grid, only: field_set
  implicit none (type, external)
  private
  public :: new_block

  !> One exchange serves a whole step. The predictor uses up one zone and the corrector two, and
  !> the field at the centre of the outermost cell needs the face stored in the next zone.
  integer, parameter, public :: halo_zones = 4

  !> Own cells are numbered from 1. Nothing varies along the axes that a 1-D or 2-D mesh lacks:
  !> they have no halo, and each cell is its own neighbour there.
  type, public :: block_t
    integer :: cells(3)
    !> The number of mesh cells below this block.
    integer :: offset(3)
    !> The bounds of a field, halo included.
    integer :: lower(3), upper(3)
    !> From a cell to its neighbour along each axis: 1 or 0 in indices, `strides` in flat indices.
    integer :: steps(3), strides(3)
    !> The number of values in a field, halo included.
    integer :: size
    real(dp) :: width(3)
    !> 1/width, or 0 where nothing varies.
    real(dp) :: per_width(3)
  contains
    procedure :: flat_index
  end type block_t

contains

  !> This image's block of `fields`, whose whole mesh has the given `lengths`.
  pure type(block_t) function new_block(fields, lengths) result(block)
    type(field_set), intent(in) :: fields
    real(dp), intent(in) :: lengths(3)
    integer :: extents(3)

    block%cells = fields%mesh%n
    block%offset = fields%mesh%offset
    block%lower = fields%lower
    block%upper = fields%upper
    extents = block%upper - block%lower + 1
    block%steps = merge(1, 0, [1, 2, 3] <= fields%mesh%ndims)
    block%strides = block%steps*[1, extents(1), extents(1)*extents(2)]
    block%size = product(extents)
    block%width = lengths/fields%mesh%cells
    block%per_width = block%steps/block%width
  end function new_block

  !> The position of a cell in a field seen as one long array.
  pure integer function flat_index(block, i, j, k)
    class(block_t), intent(in) :: block
    integer, intent(in) :: i, j, k

    flat_index = 1 + sum(([i, j, k] - block%lower)*block%strides)
  end function flat_index

end module mhd_block
