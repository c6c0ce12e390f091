!> Lists the boxes that this image sends or receives. Patches are stored with their halo, so in a
!> move cell i is element i + 1, and slots count the patches of one array of one level.
module multigrid_moves
  use cafetto_grid, only: grid
  use cafetto_redistribution, only: box_move, overlap_move
  use multigrid_tree, only: child, octant, octree_t, parent
  implicit none (type, external)
  private
  public :: halo_moves, restriction_moves, prolongation_moves, gathering_moves, reversed

  !> A list that grows by doubling.
  type :: move_list
    type(box_move), allocatable :: moves(:)
    integer :: length = 0
  end type move_list

contains

  !> Across the faces of every patch and, if asked, its edges and corners. With `axis`, only across
  !> that axis's two faces, widened by the halos of the earlier axes: three such exchanges in turn
  !> pass the edges and corners along.
  function halo_moves(tree, level, diagonals, axis) result(moves)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: level
    logical, intent(in) :: diagonals
    integer, intent(in), optional :: axis
    type(box_move), allocatable :: moves(:)
    type(move_list) :: list
    integer :: patch, other, direction, step(3), margin(3)

    allocate (list%moves(1))
    margin = 0
    if (present(axis)) margin(:axis - 1) = 1
    do direction = 0, 26
      step = mod(direction / [1, 3, 9], 3) - 1
      if (all(step == 0) .or. (count(step /= 0) > 1 .and. .not. diagonals)) cycle
      if (present(axis)) then
        if (step(axis) == 0) cycle
      end if
      do patch = tree%first_patch(level, this_image()), tree%last_patch(level, this_image())
        other = tree%neighbour(level, patch, step)
        call append(list, halo_move(tree, level, other, patch, step, margin))
        if (tree%owner(level, other) == this_image()) cycle
        call append(list, halo_move(tree, level, patch, other, -step, margin))
      end do
    end do
    moves = list%moves(:list%length)
  end function halo_moves

  !> `source` is the patch that lies `step` from `target`.
  pure type(box_move) function halo_move(tree, level, source, target, step, margin)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: level, source, target, step(3), margin(3)
    integer :: from(3)
    from = merge(tree%width + 1, 2, step < 0) - margin
    halo_move = box_move(tree%owner(level, source), [from, tree%slot(level, source)], &
                         tree%owner(level, target), &
                         [from + step * tree%width, tree%slot(level, target)], &
                         merge(tree%width, 1, step == 0) + 2 * margin)
  end function halo_move

  !> From cells 1 to width/2 of each patch of `level` to its eighth of the parent.
  function restriction_moves(tree, level) result(moves)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: level
    type(box_move), allocatable :: moves(:)
    moves = reversed(parent_to_child_moves(tree, level, margin=0))
  end function restriction_moves

  !> From an eighth of the parent and the cells around it to cells 0 to width/2+1 of the child.
  function prolongation_moves(tree, level) result(moves)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: level
    type(box_move), allocatable :: moves(:)
    moves = parent_to_child_moves(tree, level, margin=1)
  end function prolongation_moves

  function parent_to_child_moves(tree, level, margin) result(moves)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: level, margin
    type(box_move), allocatable :: moves(:)
    integer :: first, last, patch, half, corner(3)

    ! This image's own patches, and the children of its patches one level up.
    first = min(tree%first_patch(level, this_image()), &
                child(tree%first_patch(level - 1, this_image()), [0, 0, 0]))
    last = max(tree%last_patch(level, this_image()), &
               child(tree%last_patch(level - 1, this_image()), [1, 1, 1]))
    half = tree%width / 2
    corner = 2 - margin
    allocate (moves(last - first + 1))
    do patch = first, last
      moves(patch - first + 1) = box_move( &
        tree%owner(level - 1, parent(patch)), &
        [corner + half * octant(patch), tree%slot(level - 1, parent(patch))], &
        tree%owner(level, patch), [corner, tree%slot(level, patch)], half + 2 * margin)
    end do
  end function parent_to_child_moves

  !> From the patches of a level to the blocks, without halos, of a grid with the same cells.
  function gathering_moves(tree, level, blocks) result(moves)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: level
    type(grid), intent(in) :: blocks
    type(box_move), allocatable :: moves(:)
    type(move_list) :: list
    type(grid) :: block
    type(box_move) :: move
    integer :: patch, owner, image, me

    me = this_image()
    allocate (list%moves(1))
    do patch = 0, tree%patches(level) - 1
      owner = tree%owner(level, patch)
      do image = merge(1, me, owner == me), merge(num_images(), me, owner == me)
        block = blocks%seen_from(image)
        move = overlap_move(owner, tree%origin(level, patch), spread(tree%width, 1, 3), &
                            image, block%offset, block%n)
        move%from = [move%from(:3) + 1, tree%slot(level, patch)]
        if (all(move%extent > 0)) call append(list, move)
      end do
    end do
    moves = list%moves(:list%length)
  end function gathering_moves

  elemental type(box_move) function reversed(move)
    type(box_move), intent(in) :: move
    reversed = box_move(move%target_image, move%to, move%source_image, move%from, move%extent)
  end function reversed

  pure subroutine append(list, move)
    type(move_list), intent(inout) :: list
    type(box_move), intent(in) :: move
    list%length = list%length + 1
    if (list%length > size(list%moves)) list%moves = [list%moves, list%moves]
    list%moves(list%length) = move
  end subroutine append

end module multigrid_moves
