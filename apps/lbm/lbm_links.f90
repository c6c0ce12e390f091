!> Halfway bounce-back as lists. The reflected population is put into the solid cell from which a
!> fluid cell will pull it, so the kernel itself has no branch and treats all cells alike.
module lbm_links
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: box, field_set
  use lbm_cases, only: flow_case
  use lbm_d3q19, only: directions, velocities, weights
  implicit none (type, external)
  private
  public :: prepare_region, bounce

  !> f(to) = f(from) + push, in a lattice seen as one long array.
  type :: link
    integer(int64) :: to, from
    real(real64) :: push
  end type link

  type :: link_list
    type(link), allocatable :: links(:)
    integer(int64), allocatable :: first(:, :), last(:, :)  !< of the fluid cells in the row (j, k)
  end type link_list

  !> A box of cells with their links.
  type, public :: region
    type(box) :: cells
    !> Nothing else writes beyond a wall, so these are followed as soon as the row has been
    !> computed, while it is in the cache.
    type(link_list) :: walls
    !> The kernel or the halo exchange overwrites an obstacle's cells, so these must wait until just
    !> before the row is read.
    type(link_list) :: obstacles
  end type region

contains

  pure subroutine bounce(length, f, list, j, k)
    integer(int64), intent(in) :: length
    real(real64), intent(inout) :: f(length)
    type(link_list), intent(in) :: list
    integer, intent(in) :: j, k
    integer(int64) :: l
    do l = list%first(j, k), list%last(j, k)
      f(list%links(l)%to) = f(list%links(l)%from) + list%links(l)%push
    end do
  end subroutine bounce

  !> Also reflects the first lattice at the walls, as the kernel does for all later ones.
  subroutine prepare_region(part, cells, fields, flow, solid)
    type(region), intent(out) :: part
    type(box), intent(in) :: cells
    type(field_set), intent(in) :: fields
    type(flow_case), intent(in) :: flow
    logical, intent(in) :: solid(0:, 0:, 0:)
    integer :: j, k
    part%cells = cells
    call find_links(part%walls, cells, fields, flow, solid, at_walls=.true.)
    call find_links(part%obstacles, cells, fields, flow, solid, at_walls=.false.)
    do k = cells%lo(3), cells%hi(3)
      do j = cells%lo(2), cells%hi(2)
        call bounce(size(fields%values, kind=int64), fields%values, part%walls, j, k)
      end do
    end do
  end subroutine prepare_region

  subroutine find_links(list, cells, fields, flow, solid, at_walls)
    type(link_list), intent(out) :: list
    type(box), intent(in) :: cells
    type(field_set), intent(in) :: fields
    type(flow_case), intent(in) :: flow
    logical, intent(in) :: solid(0:, 0:, 0:), at_walls
    integer(int64) :: found
    integer :: pass, i, j, k, q, source(3)

    allocate (list%first(cells%lo(2):cells%hi(2), cells%lo(3):cells%hi(3)))
    allocate (list%last, mold=list%first)
    do pass = 1, 2
      found = 0
      do k = cells%lo(3), cells%hi(3)
        do j = cells%lo(2), cells%hi(2)
          list%first(j, k) = found + 1
          do q = 1, directions
            do i = cells%lo(1), cells%hi(1)
              source = [i, j, k] - velocities(:, q)
              if (solid(i, j, k) .or. .not. solid(source(1), source(2), source(3))) cycle
              if (flow%is_wall(fields%mesh%offset + source) .neqv. at_walls) cycle
              found = found + 1
              if (pass == 2) list%links(found) = reflection(fields, flow, [i, j, k], q)
            end do
          end do
          list%last(j, k) = found
        end do
      end do
      if (pass == 1) allocate (list%links(found))
    end do
  end subroutine find_links

  !> The lid's rim is at rest. If it moved, the vortex would converge only at first order.
  pure type(link) function reflection(fields, flow, cell, q)
    type(field_set), intent(in) :: fields
    type(flow_case), intent(in) :: flow
    integer, intent(in) :: cell(3), q
    integer :: source(3)
    reflection = link(to=position(fields, cell - velocities(:, q), q), &
                      from=position(fields, cell, directions + 1 - q), push=0)
    source = fields%mesh%offset + cell - velocities(:, q)
    if (source(2) > flow%cells(2) .and. .not. flow%is_wall([source(1), 1, source(3)])) then
      reflection%push = 6 * weights(q) * velocities(1, q) * flow%lid_speed
    end if
  end function reflection

  pure integer(int64) function position(fields, cell, q)
    type(field_set), intent(in) :: fields
    integer, intent(in) :: cell(3), q
    integer(int64) :: extent(3)
    extent = fields%upper + 1
    position = 1 + cell(1) + extent(1) * (cell(2) + extent(2) * (cell(3) + extent(3) * (q - 1)))
  end function position

end module lbm_links
