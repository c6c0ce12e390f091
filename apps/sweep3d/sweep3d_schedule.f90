!> The order in which every image works through an iteration: by octant, then by block of angles,
!> then by block of k planes.
module sweep3d_schedule
  implicit none (type, external)
  private
  public :: make_schedule

  integer, parameter, public :: low = 1, high = 2

  type, public :: block_t
    !> 0 to 7, from (-,-,-) to (+,+,+) with k fastest. A direction thus follows its mirror image.
    integer :: octant
    integer :: signs(3)
    integer :: first_angle, angles
    !> The block's planes are first_plane, first_plane + signs(3), and so on.
    integer :: first_plane, planes
  contains
    procedure :: plane, entry_side, exit_side
  end type block_t

contains

  pure function make_schedule(planes, planes_per_block, angles, angles_per_block) result(blocks)
    integer, intent(in) :: planes, planes_per_block, angles, angles_per_block
    type(block_t), allocatable :: blocks(:)
    integer :: octant, signs(3), angle, done, next

    allocate (blocks(8 * (angles / angles_per_block) * ((planes - 1) / planes_per_block + 1)))
    next = 1
    do octant = 0, 7
      signs = merge(1, -1, btest(octant, [2, 1, 0]))
      do angle = 1, angles, angles_per_block
        do done = 0, planes - 1, planes_per_block
          blocks(next) = block_t(octant, signs, angle, angles_per_block, &
            merge(1 + done, planes - done, signs(3) > 0), min(planes_per_block, planes - done))
          next = next + 1
        end do
      end do
    end do
  end function make_schedule

  !> The k index of the block's n-th plane.
  pure integer function plane(work, n)
    class(block_t), intent(in) :: work
    integer, intent(in) :: n

    plane = work%first_plane + (n - 1) * work%signs(3)
  end function plane

  pure integer function entry_side(work, axis)
    class(block_t), intent(in) :: work
    integer, intent(in) :: axis

    entry_side = merge(low, high, work%signs(axis) > 0)
  end function entry_side

  pure integer function exit_side(work, axis)
    class(block_t), intent(in) :: work
    integer, intent(in) :: axis

    exit_side = low + high - work%entry_side(axis)
  end function exit_side

end module sweep3d_schedule
