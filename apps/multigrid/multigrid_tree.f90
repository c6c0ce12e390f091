!> The octree of patches: who is whose parent, child and neighbour, and which image holds whom.
!>
!> Level 1 is a regular grid of root patches, and every patch above the finest level has eight
!> children. The patches of a level are numbered from 0 in tree order, so the children of patch p
!> are 8p to 8p+7 and the tree needs no storage. Each image holds an equal run of that order. That
!> balances every level, and keeps children with their parent except where a run ends among them.
module multigrid_tree
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none (type, external)
  private
  public :: octree_t, most_levels, parent, child, octant

  type :: octree_t
    integer :: roots(3)  !< Patches of level 1 along each axis
    integer :: levels
    integer :: width     !< Cells along each side of a patch
    integer :: images
  contains
    procedure :: patches, cells, first_patch, last_patch, most_held, owner, slot
    procedure :: origin, neighbour
  end type octree_t

contains

  !> How many levels a finest level with this many patches along each axis allows.
  pure integer function most_levels(finest)
    integer, intent(in) :: finest(3)
    most_levels = 1 + minval(trailz(finest))
  end function most_levels

  pure integer function parent(patch)
    integer, intent(in) :: patch
    parent = patch / 8
  end function parent

  !> The child in the lower (0) or upper (1) half of each axis.
  pure integer function child(patch, halves)
    integer, intent(in) :: patch, halves(3)
    child = 8 * patch + dot_product(halves, [1, 2, 4])
  end function child

  !> The half of its parent, 0 or 1, that a patch covers along each axis.
  pure function octant(patch)
    integer, intent(in) :: patch
    integer :: octant(3)
    octant = mod(patch / [1, 2, 4], 2)
  end function octant

  pure integer function patches(tree, level)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level
    patches = product(tree%roots) * 8**(level - 1)
  end function patches

  pure function cells(tree, level)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level
    integer :: cells(3)
    cells = tree%roots * tree%width * 2**(level - 1)
  end function cells

  pure integer function first_patch(tree, level, image)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level, image
    first_patch = int((int(image - 1, int64) * tree%patches(level) + tree%images - 1) / tree%images)
  end function first_patch

  !> One less than the first patch if the image holds none.
  pure integer function last_patch(tree, level, image)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level, image
    last_patch = tree%first_patch(level, image + 1) - 1
  end function last_patch

  !> The most patches of a level that any image holds.
  pure integer function most_held(tree, level)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level
    most_held = tree%first_patch(level, 2)
  end function most_held

  pure integer function owner(tree, level, patch)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level, patch
    owner = 1 + int(int(patch, int64) * tree%images / tree%patches(level))
  end function owner

  !> The patch's place, from 1, among its owner's patches of that level.
  pure integer function slot(tree, level, patch)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level, patch
    slot = 1 + patch - tree%first_patch(level, tree%owner(level, patch))
  end function slot

  !> How many cells of its level lie below the patch along each axis.
  pure recursive function origin(tree, level, patch) result(below)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level, patch
    integer :: below(3)
    if (level == 1) then
      below = tree%width * root_position(tree, patch)
    else
      below = 2 * origin(tree, level - 1, parent(patch)) + tree%width * octant(patch)
    end if
  end function origin

  !> The patch one step (-1, 0 or 1 along each axis) away on the periodic mesh: a sibling, or a
  !> child of the parent's neighbour.
  pure recursive integer function neighbour(tree, level, patch, step) result(found)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: level, patch, step(3)
    integer :: reached(3), halves(3)

    if (all(step == 0)) then
      found = patch
    else if (level == 1) then
      reached = modulo(root_position(tree, patch) + step, tree%roots)
      found = dot_product(reached, root_strides(tree))
    else
      reached = octant(patch) + step
      halves = modulo(reached, 2)
      found = child(neighbour(tree, level - 1, parent(patch), (reached - halves) / 2), halves)
    end if
  end function neighbour

  pure function root_position(tree, patch)
    class(octree_t), intent(in) :: tree
    integer, intent(in) :: patch
    integer :: root_position(3)
    root_position = mod(patch / root_strides(tree), tree%roots)
  end function root_position

  pure function root_strides(tree)
    class(octree_t), intent(in) :: tree
    integer :: root_strides(3)
    root_strides = [1, tree%roots(1), tree%roots(1) * tree%roots(2)]
  end function root_strides

end module multigrid_tree
