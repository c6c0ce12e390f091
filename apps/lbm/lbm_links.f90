!> Halfway bounce-back as a list. Just before a fluid cell pulls a population from a solid cell, the
!> reflected one is put there, so the kernel itself has no branch and treats all cells alike.
module lbm_links
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: box, field_set
  use lbm_cases, only: flow_case
  use lbm_d3q19, only: directions, velocities, weights
  implicit none (type, external)
  private
  public :: find_links

  !> f(to) = f(from) + push, in a lattice seen as one long array.
  type, public :: link
    integer(int64) :: to, from
    real(real64) :: push
  end type link

  !> A box of cells with its links, row by row.
  type, public :: region
    type(box) :: cells
    type(link), allocatable :: links(:)
    integer(int64), allocatable :: first(:, :), last(:, :)  !< of the row (j, k)
  end type region

contains

  subroutine find_links(part, cells, fields, flow, solid)
    type(region), intent(out) :: part
    type(box), intent(in) :: cells
    type(field_set), intent(in) :: fields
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
              if (pass == 2) part%links(found) = reflection(fields, flow, [i, j, k], q)
            end do
          end do
          part%last(j, k) = found
        end do
      end do
      if (pass == 1) allocate (part%links(found))
    end do
  end subroutine find_links

  !> The lid includes its rim, so that what it adds to each cell sums to no mass.
  pure type(link) function reflection(fields, flow, cell, q)
    type(field_set), intent(in) :: fields
    type(flow_case), intent(in) :: flow
    integer, intent(in) :: cell(3), q
    reflection = link(to=position(fields, cell - velocities(:, q), q), &
                      from=position(fields, cell, directions + 1 - q), push=0)
    if (fields%mesh%offset(2) + cell(2) - velocities(2, q) > flow%cells(2)) then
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
