!> The geometry of a halo exchange: which cells go from which image to which.
module cafetto_grid_routes
  use, intrinsic :: iso_fortran_env, only: int64
  use cafetto_grid_decomposition, only: grid
  implicit none (type, external)
  private
  public :: find_routes, elements

  !> The halo that one component needs.
  type, public :: halo_shape
    integer :: component = 0
    integer :: below(3) = 0, above(3) = 0  !< depth on each side
    integer :: stagger(3) = 0              !< 1 where the component has n + 1 points
  end type halo_shape

  !> A block of (i, j, k, component), with its first element at the source and at the destination.
  type, public :: patch
    integer :: from(4), to(4), extent(4)
  end type patch

  !> Everything that travels one way between this image and one peer.
  type, public :: message
    type(patch), allocatable :: patches(:)
    integer(int64) :: length = 0  !< in elements
  end type message

  !> Transfers that may run at the same time. If A is a peer of B, then B is a peer of A, though
  !> the message in one direction may be empty.
  type, public :: routes
    integer, allocatable :: peers(:)
    type(message), allocatable :: sends(:), receives(:)  !< one for each peer
    type(patch), allocatable :: wrapped(:)               !< periodic copies within this image
  end type routes

  !> Which halo cells a set of routes fills.
  type, public :: halo_part
    integer :: axis = 0            !< the halos across this axis, or across all if 0
    logical :: corners = .false.   !< for one axis: pass on what earlier axes have received
    logical :: wall_ghosts = .false.  !< a block at a wall also supplies the cells beyond it
  end type halo_part

contains

  !> Sender and receiver visit the directions in the same order, so their patches pair up.
  function find_routes(mesh, shapes, part) result(found)
    type(grid), intent(in) :: mesh
    type(halo_shape), intent(in) :: shapes(:)
    type(halo_part), intent(in) :: part
    type(routes) :: found
    integer :: reach(3), i, j, k, p

    allocate (found%peers(0), found%sends(0), found%receives(0), found%wrapped(0))
    reach = farthest_steps(mesh, shapes, part)
    do k = -reach(3), reach(3)
      do j = -reach(2), reach(2)
        do i = -reach(1), reach(1)
          if (count([i, j, k] /= 0) == 0) cycle
          if (count([i, j, k] /= 0) > 1 .and. .not. part%corners) cycle
          call add_direction(found, mesh, shapes, part, [i, j, k])
        end do
      end do
    end do
    do p = 1, size(found%peers)
      found%sends(p)%length = sum(elements(found%sends(p)%patches))
      found%receives(p)%length = sum(elements(found%receives(p)%patches))
    end do
  end function find_routes

  !> A halo deeper than a block reaches past the nearest neighbour.
  pure function farthest_steps(mesh, shapes, part) result(steps)
    type(grid), intent(in) :: mesh
    type(halo_shape), intent(in) :: shapes(:)
    type(halo_part), intent(in) :: part
    integer :: steps(3), axis, depth, thinnest
    do axis = 1, 3
      depth = max(0, maxval(shapes%below(axis)), maxval(shapes%above(axis)))
      thinnest = mesh%cells(axis) / mesh%images(axis)
      steps(axis) = (depth + thinnest - 1) / thinnest
      if (part%axis /= 0 .and. part%axis /= axis) steps(axis) = 0
    end do
  end function farthest_steps

  !> Adds what this image receives from `steps` away, and what it sends the opposite way.
  subroutine add_direction(found, mesh, shapes, part, steps)
    type(routes), intent(inout) :: found
    type(grid), intent(in) :: mesh
    type(halo_shape), intent(in) :: shapes(:)
    type(halo_part), intent(in) :: part
    integer, intent(in) :: steps(3)
    type(patch) :: piece
    integer :: source, destination, me, s, p

    me = mesh%neighbour([0])
    source = mesh%neighbour(steps)
    destination = mesh%neighbour(-steps)
    do s = 1, size(shapes)
      piece = halo_patch(mesh, shapes(s), part, steps)
      if (source == me .and. elements(piece) > 0) then
        call append(found%wrapped, piece)
      else if (source /= 0 .and. elements(piece) > 0) then
        call find_peer(found, source, p)
        call append(found%receives(p)%patches, piece)
      end if
      if (destination == 0 .or. destination == me) cycle
      piece = halo_patch(mesh%seen_from(destination), shapes(s), part, steps)
      if (elements(piece) == 0) cycle
      call find_peer(found, destination, p)
      call append(found%sends(p)%patches, piece)
    end do
  end subroutine add_direction

  !> The part of the receiver's halo that the block `steps` away supplies. Two blocks both own the
  !> staggered point between them, so it never travels between those two.
  pure type(patch) function halo_patch(receiver, needed, part, steps) result(piece)
    type(grid), intent(in) :: receiver
    type(halo_shape), intent(in) :: needed
    type(halo_part), intent(in) :: part
    integer, intent(in) :: steps(3)
    integer :: axis, lo, hi, origin, at

    do axis = 1, 3
      origin = block_origin(receiver, axis, steps(axis))
      at = receiver%coords(axis) + steps(axis)
      lo = origin + 1 + merge(needed%stagger(axis), 0, steps(axis) > 0)
      hi = origin + receiver%block_cells(axis, at) + merge(0, needed%stagger(axis), steps(axis) < 0)
      if (part%corners .and. axis < part%axis) then
        call add_earlier_halos(receiver, axis, needed%stagger(axis), part%wall_ghosts, lo, hi)
      else if (part%wall_ghosts .and. .not. receiver%periodic(axis)) then
        if (at == 0) lo = -huge(lo)
        if (at == receiver%images(axis) - 1) hi = huge(hi)
      end if
      lo = max(lo, 1 - needed%below(axis))
      hi = min(hi, receiver%n(axis) + needed%stagger(axis) + needed%above(axis))
      piece%to(axis) = lo
      piece%from(axis) = lo - origin
      piece%extent(axis) = max(0, hi - lo + 1)
    end do
    piece%to(4) = needed%component
    piece%from(4) = needed%component
    piece%extent(4) = 1
  end function halo_patch

  !> Widens lo:hi as far as an earlier stage can have filled the halos across `axis`.
  pure subroutine add_earlier_halos(mesh, axis, stagger, wall_ghosts, lo, hi)
    type(grid), intent(in) :: mesh
    integer, intent(in) :: axis, stagger
    logical, intent(in) :: wall_ghosts
    integer, intent(out) :: lo, hi
    if (mesh%periodic(axis) .or. wall_ghosts) then
      lo = -huge(lo)
      hi = huge(hi)
    else
      lo = 1 - mesh%offset(axis)
      hi = mesh%cells(axis) + stagger - mesh%offset(axis)
    end if
  end subroutine add_earlier_halos

  !> Where index 0 of the block `steps` away lies in this block's indices.
  pure integer function block_origin(mesh, axis, steps) result(origin)
    type(grid), intent(in) :: mesh
    integer, intent(in) :: axis, steps
    integer :: step
    origin = 0
    do step = min(steps, 0), max(steps, 0) - 1
      origin = origin + sign(mesh%block_cells(axis, mesh%coords(axis) + step), steps)
    end do
  end function block_origin

  subroutine find_peer(found, image, position)
    type(routes), intent(inout) :: found
    integer, intent(in) :: image
    integer, intent(out) :: position
    type(message) :: empty
    position = findloc(found%peers, image, dim=1)
    if (position > 0) return
    allocate (empty%patches(0))
    found%peers = [found%peers, image]
    found%sends = [found%sends, empty]
    found%receives = [found%receives, empty]
    position = size(found%peers)
  end subroutine find_peer

  !> The same cells of consecutive components become one patch, and so one array section.
  pure subroutine append(patches, piece)
    type(patch), allocatable, intent(inout) :: patches(:)
    type(patch), intent(in) :: piece
    if (size(patches) > 0) then
      associate (last => patches(size(patches)))
        if (all(last%to(:3) == piece%to(:3) .and. last%from(:3) == piece%from(:3) &
                .and. last%extent(:3) == piece%extent(:3)) &
            .and. last%to(4) + last%extent(4) == piece%to(4)) then
          last%extent(4) = last%extent(4) + 1
          return
        end if
      end associate
    end if
    patches = [patches, piece]
  end subroutine append

  elemental integer(int64) function elements(piece)
    type(patch), intent(in) :: piece
    elements = product(int(piece%extent, int64))
  end function elements

end module cafetto_grid_routes
