!> Index conventions of the staggered mesh, and rectangles of indices for the kernels to work on.
!>
!> Cells are 1..n along each axis of an image. Node (j,k) is the lower left corner of cell (j,k);
!> the x face (j,k) is its left side and the y face (j,k) its bottom. Nodes and faces on the
!> border between two images belong to both, and both compute them.
module cloverleaf_box
  implicit none (type, external)
  private
  public :: intersection, rim, band

  integer, parameter, public :: ghosts = 2
  !> The lower bound of every field.
  integer, parameter, public :: lo = 1 - ghosts

  type, public :: box_t
    integer :: first(2), last(2)
  end type box_t

contains

  pure logical function is_empty(box)
    type(box_t), intent(in) :: box

    is_empty = any(box%last < box%first)
  end function is_empty

  pure type(box_t) function intersection(a, b)
    type(box_t), intent(in) :: a, b

    intersection = box_t(max(a%first, b%first), min(a%last, b%last))
  end function intersection

  !> Four disjoint strips that cover `outer` without `inner`, which lies within it or is empty.
  pure function rim(outer, inner) result(strips)
    type(box_t), intent(in) :: outer, inner
    type(box_t) :: strips(4)

    if (is_empty(inner)) then
      strips = [outer, inner, inner, inner]
      return
    end if
    strips(1) = box_t(outer%first, [outer%last(1), inner%first(2) - 1])
    strips(2) = box_t([outer%first(1), inner%last(2) + 1], outer%last)
    strips(3) = box_t([outer%first(1), inner%first(2)], [inner%first(1) - 1, inner%last(2)])
    strips(4) = box_t([inner%last(1) + 1, inner%first(2)], [outer%last(1), inner%last(2)])
  end function rim

  !> At most `rows` rows of a box, starting at row `k`.
  pure type(box_t) function band(box, k, rows)
    type(box_t), intent(in) :: box
    integer, intent(in) :: k, rows

    band = box_t([box%first(1), k], [box%last(1), min(k + rows - 1, box%last(2))])
  end function band

end module cloverleaf_box
