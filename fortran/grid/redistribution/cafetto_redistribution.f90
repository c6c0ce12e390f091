!> Moves 3-D fields between two distributions, so that every axis is whole on some image in turn.
!>
!> In the X distribution an image holds a layer of x with all y and z. In the YZ distribution it
!> holds a block of y and z with all x. Blocks may be uneven, or empty if images outnumber points.
module cafetto_redistribution
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_box_mover, only: box_move, box_mover, box_plan
  use cafetto_grid_decomposition, only: grid
  use cafetto_grid_text, only: joined, text
  implicit none (type, external)
  private
  public :: box_move, box_mover, box_plan, as_complex, overlap_move

  !> The fields live in two allocatable coarrays of the caller, of shapes [x_shape, fields] and
  !> [yz_shape, fields]. Each image's block starts at their first element.
  type, public :: redistribution
    type(grid) :: x, yz                   !< this image's blocks: `n` points after `offset`
    integer :: x_shape(3), yz_shape(3)
    type(box_mover), private :: mover
    type(box_plan), private :: towards_yz, towards_x
  contains
    procedure :: divide
    procedure :: plan
    procedure :: to_yz
    procedure :: to_x
    procedure :: destroy
  end type redistribution

contains

  !> Sets the blocks and shapes, without communicating or allocating. A point has `components`
  !> (1) adjacent values: 2 for complex fields. `blocks` fixes the number of images along y and z
  !> of the YZ distribution. Where it is 0 or absent, z is divided as far as it goes, which keeps
  !> the moved boxes contiguous on the X side.
  subroutine divide(self, points, error, components, blocks)
    class(redistribution), intent(inout) :: self
    integer, intent(in) :: points(3)
    character(:), allocatable, intent(out) :: error
    integer, intent(in), optional :: components, blocks(2)
    integer :: wanted(2), chosen(2), width(3)

    wanted = 0
    if (present(blocks)) wanted = blocks
    chosen = yz_blocks(points(3), wanted)
    if (any(points < 1)) then
      error = "a grid of " // joined(points, "x") // " points is empty"
    else if (chosen(1) == 0) then
      error = "cannot arrange " // text(num_images()) // " images as " // joined(wanted, "x")
    end if
    if (allocated(error)) return

    self%x = grid(ndims=3, cells=points, images=[num_images(), 1, 1], periodic=.true.)
    self%yz = grid(ndims=3, cells=points, images=[1, chosen], periodic=.true.)
    self%x = self%x%seen_from(this_image())
    self%yz = self%yz%seen_from(this_image())
    width = 1
    if (present(components)) width(1) = components
    self%x_shape = width * self%x%largest_block()
    self%yz_shape = width * self%yz%largest_block()
  end subroutine divide

  !> Zeros if the images cannot be arranged as wanted.
  function yz_blocks(nz, wanted) result(blocks)
    integer, intent(in) :: nz, wanted(2)
    integer :: blocks(2), trial(2), along_y

    blocks = 0
    do along_y = 1, num_images()
      trial = [along_y, num_images() / along_y]
      if (product(trial) /= num_images() .or. any(wanted /= 0 .and. wanted /= trial)) cycle
      blocks = trial
      if (trial(2) <= nz) return
    end do
  end function yz_blocks

  !> Collective, after `divide`.
  subroutine plan(self)
    class(redistribution), intent(inout) :: self
    integer :: components
    components = self%yz_shape(1) / self%yz%cells(1)
    call self%mover%plan(self%towards_yz, moves_between(self%x, self%yz, components), &
                         self%x_shape, self%yz_shape, all_to_all=.true.)
    call self%mover%plan(self%towards_x, moves_between(self%yz, self%x, components), &
                         self%yz_shape, self%x_shape, all_to_all=.true.)
  end subroutine plan

  function moves_between(source, target, components) result(moves)
    type(grid), intent(in) :: source, target
    integer, intent(in) :: components
    type(box_move), allocatable :: moves(:)
    integer :: me, image

    me = this_image()
    moves = [(between(me, image), image = 1, num_images()), &
             (between(image, me), image = 1, me - 1), &
             (between(image, me), image = me + 1, num_images())]
  contains
    type(box_move) function between(sender, receiver) result(move)
      integer, intent(in) :: sender, receiver
      type(grid) :: from, to
      integer :: width(3)
      from = source%seen_from(sender)
      to = target%seen_from(receiver)
      width = [components, 1, 1]
      move = overlap_move(sender, width * from%offset, width * from%n, &
                          receiver, width * to%offset, width * to%n)
    end function between
  end function moves_between

  !> The move, in slot 1 and possibly empty, of the elements that two blocks of one global array
  !> share. Each block has `n` elements after `offset` along each axis.
  pure type(box_move) function overlap_move(source_image, source_offset, source_n, &
                                            target_image, target_offset, target_n) result(move)
    integer, intent(in) :: source_image, source_offset(3), source_n(3)
    integer, intent(in) :: target_image, target_offset(3), target_n(3)
    integer :: below(3)
    below = max(source_offset, target_offset)
    move = box_move(source_image, [below - source_offset + 1, 1], &
                    target_image, [below - target_offset + 1, 1], &
                    min(source_offset + source_n, target_offset + target_n) - below)
  end function overlap_move

  !> Collective. Copies one field from the coarray `x` to the coarray `yz`. `target_idle` saves
  !> `sections` a synchronization, and promises that no image has touched the target field since it
  !> last moved a field, in either direction.
  subroutine to_yz(self, x, yz, field, target_idle)
    class(redistribution), intent(inout) :: self
    real(real64), allocatable, intent(in) :: x(:, :, :, :)[:]
    real(real64), allocatable, intent(inout) :: yz(:, :, :, :)[:]
    integer, intent(in) :: field
    logical, intent(in), optional :: target_idle
    call self%mover%move(self%towards_yz, x, yz, [field, field] - 1, target_idle)
  end subroutine to_yz

  !> Collective. Copies one field from the coarray `yz` to the coarray `x`.
  subroutine to_x(self, yz, x, field, target_idle)
    class(redistribution), intent(inout) :: self
    real(real64), allocatable, intent(in) :: yz(:, :, :, :)[:]
    real(real64), allocatable, intent(inout) :: x(:, :, :, :)[:]
    integer, intent(in) :: field
    logical, intent(in), optional :: target_idle
    call self%mover%move(self%towards_x, yz, x, [field, field] - 1, target_idle)
  end subroutine to_x

  !> Collective.
  subroutine destroy(self)
    class(redistribution), intent(inout) :: self
    call self%towards_yz%destroy()
    call self%towards_x%destroy()
    call self%mover%destroy()
  end subroutine destroy

  !> Fields of two components as complex numbers. The actual argument must be a target.
  function as_complex(fields) result(view)
    real(real64), intent(in), contiguous, target :: fields(:, :, :, :)
    complex(real64), pointer, contiguous :: view(:, :, :, :)
    call c_f_pointer(c_loc(fields), view, shape(fields) / [2, 1, 1, 1])
  end function as_complex

end module cafetto_redistribution
