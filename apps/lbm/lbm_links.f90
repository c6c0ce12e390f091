!> Halfway bounce-back as lists. The reflected population is put into the solid cell from which a
!> fluid cell will pull it, so the kernel itself has no branch and treats all cells alike.
module lbm_links
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: box, grid
  use lbm_cases, only: flow_case
  use lbm_d3q19, only: directions, velocities, weights
  implicit none (type, external)
  private
  public :: pick_up, put_down, prepare_region

  !> f(to) = f(from) + push, in a lattice seen as one long array.
  type :: link
    integer(int64) :: to, from
    real(real64) :: push
    !> The population between two steps. Carrying it here touches each lattice only where the
    !> kernel does anyway.
    real(real64) :: carried = 0
  end type link

  !> A box of cells with their links.
  type, public :: region
    type(box) :: cells
    type(link), allocatable :: links(:)
    integer(int64), allocatable :: first(:, :), last(:, :)  !< of the fluid cells in the row (j, k)
  end type region

contains

  !> Once the row (j, k) of this lattice has been computed.
  pure subroutine pick_up(length, f, part, j, k)
    integer(int64), intent(in) :: length
    real(real64), intent(in) :: f(length)
    type(region), intent(inout) :: part
    integer, intent(in) :: j, k
    integer(int64) :: l
    do l = part%first(j, k), part%last(j, k)
      part%links(l)%carried = f(part%links(l)%from) + part%links(l)%push
    end do
  end subroutine pick_up

  !> Just before the row pulls from this lattice, since the kernel and the halo exchange overwrite
  !> an obstacle's cells.
  pure subroutine put_down(length, f, part, j, k)
    integer(int64), intent(in) :: length
    real(real64), intent(inout) :: f(length)
    type(region), intent(in) :: part
    integer, intent(in) :: j, k
    integer(int64) :: l
    do l = part%first(j, k), part%last(j, k)
      f(part%links(l)%to) = part%links(l)%carried
    end do
  end subroutine put_down

  !> Also picks up from the first lattice, as the kernel does from all later ones.
  subroutine prepare_region(part, cells, mesh, f, flow, solid)
    type(region), intent(out) :: part
    type(box), intent(in) :: cells
    type(grid), intent(in) :: mesh
    real(real64), contiguous, intent(in) :: f(:, :, :, :)
    type(flow_case), intent(in) :: flow
    logical, intent(in) :: solid(0:, 0:, 0:)
    integer(int64) :: found
    integer :: pass, i, j, k, q, source(3)

    part%cells = cells
    allocate (part%first(cells%lo(2):cells%hi(2), cells%lo(3):cells%hi(3)))
    allocate (part%last, mold=part%first)
    do pass = 1, 2
      found = 0
      do k = cells%lo(3), cells%hi(3)
        do j = cells%lo(2), cells%hi(2)
          part%first(j, k) = found + 1
          do q = 1, directions
            do i = cells%lo(1), cells%hi(1)
              source = [i, j, k] - velocities(:, q)
              if (solid(i, j, k) .or. .not. solid(source(1), source(2), source(3))) cycle
              found = found + 1
              if (pass == 2) part%links(found) = reflection(mesh, shape(f), flow, [i, j, k], q)
            end do
          end do
          part%last(j, k) = found
          if (pass == 2) call pick_up(size(f, kind=int64), f, part, j, k)
        end do
      end do
      if (pass == 1) allocate (part%links(found))
    end do
  end subroutine prepare_region

  !> The lid's rim is at rest. If it moved, the vortex would converge only at first order.
  pure type(link) function reflection(mesh, extent, flow, cell, q)
    type(grid), intent(in) :: mesh
    type(flow_case), intent(in) :: flow
    integer, intent(in) :: extent(4), cell(3), q
    integer :: source(3)
    reflection = link(to=position(extent, cell - velocities(:, q), q), &
                      from=position(extent, cell, directions + 1 - q), push=0)
    source = mesh%offset + cell - velocities(:, q)
    if (source(2) > flow%cells(2) .and. .not. flow%is_wall([source(1), 1, source(3)])) then
      reflection%push = 6 * weights(q) * velocities(1, q) * flow%lid_speed
    end if
  end function reflection

  pure integer(int64) function position(extent, cell, q)
    integer, intent(in) :: extent(4), cell(3), q
    position = 1 + cell(1) &
               + extent(1) * (cell(2) + extent(2) * (cell(3) + extent(3) * (q - 1_int64)))
  end function position

end module lbm_links
