!> Sorts a list of box moves into local copies and one message to and from each peer.
! Arrays are addressed by offset, whatever their shape.
! allow(assumed-size)
module cafetto_box_routes
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid_timers, only: communication_timer
  implicit none (type, external)
  private
  public :: sort_moves, address_in_place, copy_locally, pack_message, unpack_message

  !> A box of `extent` elements that goes from one image's source array to another's (or the same
  !> image's) target array. `from` and `to` are its first element there, counted from 1: three
  !> subscripts and a slot, which numbers the fields or patches that the array holds.
  type, public :: box_move
    integer :: source_image, from(4)
    integer :: target_image, to(4)
    integer :: extent(3)
  end type box_move

  type, public :: box_message
    type(box_move), allocatable :: moves(:)
    integer(int64) :: length = 0
    integer(int64) :: offset = 0       !< elements before it in its buffer
    integer(int64) :: peer_offset = 0  !< the same on the peer, for one-sided strategies
  end type box_message

  type, public :: box_routes
    integer :: source_shape(3), target_shape(3)  !< of one slot
    integer :: slots(2)  !< the last of the source and of the target that a move names
    type(box_move), allocatable :: local(:)
    integer, allocatable :: peers(:)  !< in ring order, from the next image on
    type(box_message), allocatable :: sends(:), receives(:)  !< one for each peer, maybe empty
  end type box_routes

contains

  !> Keeps the moves that involve this image and are not empty. Both ends of a message order its
  !> boxes by their place in the target, so they may list them in any order.
  function sort_moves(moves, source_shape, target_shape) result(routes)
    type(box_move), intent(in) :: moves(:)
    integer, intent(in) :: source_shape(3), target_shape(3)
    type(box_routes) :: routes
    type(box_move), allocatable :: mine(:)
    integer, allocatable :: distance(:), ends(:)
    integer :: me, m, p

    me = this_image()
    routes%source_shape = source_shape
    routes%target_shape = target_shape
    mine = pack(moves, (moves%source_image == me .or. moves%target_image == me) &
                       .and. [(all(moves(m)%extent > 0), m = 1, size(moves))])
    do m = 1, size(mine)
      call check_move(mine(m), routes)
    end do
    routes%slots = [maxval([0, mine%from(4)]), maxval([0, mine%to(4)])]
    mine = mine(stable_order([(position(mine(m)%to, target_shape), m = 1, size(mine))]))
    mine = mine(stable_order(int(ring_distance(mine), int64)))
    distance = ring_distance(mine)
    routes%local = mine(:count(distance == 0))

    ! The moves shared with peer p are those after ends(p), up to ends(p + 1).
    ends = [size(routes%local), pack([(m, m = 1, size(mine))], &
                                     distance > 0 .and. distance /= eoshift(distance, 1))]
    routes%peers = 1 + modulo(me - 1 + distance(ends(2:)), num_images())
    allocate (routes%sends(size(routes%peers)), routes%receives(size(routes%peers)))
    do p = 1, size(routes%peers)
      associate (shared => mine(ends(p) + 1:ends(p + 1)))
        routes%sends(p)%moves = pack(shared, shared%source_image == me)
        routes%receives(p)%moves = pack(shared, shared%target_image == me)
      end associate
    end do
    call lay_out(routes%sends)
    call lay_out(routes%receives)
  end function sort_moves

  subroutine check_move(move, routes)
    type(box_move), intent(in) :: move
    type(box_routes), intent(in) :: routes
    if (min(move%source_image, move%target_image) < 1 &
        .or. max(move%source_image, move%target_image) > num_images()) then
      error stop "box_mover: a move names an image that does not exist"
    end if
    if (any(move%from < 1) .or. any(move%from(:3) + move%extent - 1 > routes%source_shape) &
        .or. any(move%to < 1) .or. any(move%to(:3) + move%extent - 1 > routes%target_shape)) then
      error stop "box_mover: a box reaches outside its array"
    end if
  end subroutine check_move

  !> How far round the ring the move's other image is.
  elemental integer function ring_distance(move)
    type(box_move), intent(in) :: move
    ring_distance = modulo(move%source_image + move%target_image - 2 * this_image(), num_images())
  end function ring_distance

  pure subroutine lay_out(messages)
    type(box_message), intent(inout) :: messages(:)
    integer(int64) :: total
    integer :: p, m

    total = 0
    do p = 1, size(messages)
      messages(p)%offset = total
      do m = 1, size(messages(p)%moves)
        total = total + elements(messages(p)%moves(m))
      end do
      messages(p)%length = total - messages(p)%offset
    end do
  end subroutine lay_out

  !> If every message is one contiguous run of its array, which then needs no packing, sets
  !> `possible` and makes the offsets count from the start of the array.
  pure subroutine address_in_place(messages, array_shape, outgoing, possible)
    type(box_message), intent(inout) :: messages(:)
    integer, intent(in) :: array_shape(3)
    logical, intent(in) :: outgoing
    logical, intent(out) :: possible
    integer(int64) :: offsets(size(messages))
    integer :: p, corner(4)

    possible = .false.
    offsets = 0
    do p = 1, size(messages)
      if (size(messages(p)%moves) == 0) cycle
      if (size(messages(p)%moves) > 1) return
      associate (move => messages(p)%moves(1))
        corner = merge(move%from, move%to, outgoing)
        offsets(p) = position(corner, array_shape)
        corner(:3) = corner(:3) + move%extent - 1
        if (position(corner, array_shape) - offsets(p) + 1 /= elements(move)) return
      end associate
    end do
    possible = .true.
    messages%offset = offsets
  end subroutine address_in_place

  !> To be called while `communication_timer` runs, which does not count these copies.
  subroutine copy_locally(routes, source, target)
    type(box_routes), intent(in) :: routes
    real(real64), intent(in) :: source(0:*)
    real(real64), intent(inout) :: target(0:*)
    integer :: m
    call communication_timer%stop()
    do m = 1, size(routes%local)
      associate (move => routes%local(m))
        call copy_box(move%extent, source(position(move%from, routes%source_shape)), &
                      routes%source_shape, target(position(move%to, routes%target_shape)), &
                      routes%target_shape)
      end associate
    end do
    call communication_timer%start()
  end subroutine copy_locally

  pure subroutine pack_message(message, source, source_shape, buffer)
    type(box_message), intent(in) :: message
    real(real64), intent(in) :: source(0:*)
    integer, intent(in) :: source_shape(3)
    real(real64), intent(inout) :: buffer(0:*)
    integer(int64) :: at
    integer :: m

    at = message%offset
    do m = 1, size(message%moves)
      associate (move => message%moves(m))
        call copy_box(move%extent, source(position(move%from, source_shape)), source_shape, &
                      buffer(at), move%extent)
        at = at + elements(move)
      end associate
    end do
  end subroutine pack_message

  pure subroutine unpack_message(message, buffer, target, target_shape)
    type(box_message), intent(in) :: message
    real(real64), intent(in) :: buffer(0:*)
    real(real64), intent(inout) :: target(0:*)
    integer, intent(in) :: target_shape(3)
    integer(int64) :: at
    integer :: m

    at = message%offset
    do m = 1, size(message%moves)
      associate (move => message%moves(m))
        call copy_box(move%extent, buffer(at), move%extent, &
                      target(position(move%to, target_shape)), target_shape)
        at = at + elements(move)
      end associate
    end do
  end subroutine unpack_message

  !> Both arrays start at the box's first element. Short rows are copied by columns, which saves a
  !> call to memcpy for each.
  pure subroutine copy_box(n, source, source_shape, target, target_shape)
    integer, intent(in) :: n(3), source_shape(3), target_shape(3)
    real(real64), intent(in) :: source(source_shape(1), source_shape(2), *)
    real(real64), intent(inout) :: target(target_shape(1), target_shape(2), *)
    integer :: i

    if (n(1) > 4) then
      target(:n(1), :n(2), :n(3)) = source(:n(1), :n(2), :n(3))
    else
      do i = 1, n(1)
        target(i, :n(2), :n(3)) = source(i, :n(2), :n(3))
      end do
    end if
  end subroutine copy_box

  pure integer(int64) function elements(move)
    type(box_move), intent(in) :: move
    elements = product(int(move%extent, int64))
  end function elements

  !> How many elements precede the given one.
  pure integer(int64) function position(at, array_shape)
    integer, intent(in) :: at(4), array_shape(3)
    position = at(1) - 1 + array_shape(1) * (at(2) - 1 + array_shape(2) &
                                             * (at(3) - 1 + array_shape(3) * (at(4) - 1_int64)))
  end function position

  !> The permutation that sorts the keys and keeps equal ones in order, by merging.
  pure recursive function stable_order(keys) result(order)
    integer(int64), intent(in) :: keys(:)
    integer, allocatable :: order(:), left(:), right(:)
    integer :: half, l, r

    order = [(l, l = 1, size(keys))]
    if (size(keys) < 2) return
    half = size(keys) / 2
    left = stable_order(keys(:half))
    right = half + stable_order(keys(half + 1:))
    l = 1
    r = 1
    do while (l <= size(left) .and. r <= size(right))
      if (keys(left(l)) <= keys(right(r))) then
        order(l + r - 1) = left(l)
        l = l + 1
      else
        order(l + r - 1) = right(r)
        r = r + 1
      end if
    end do
    order(l + r - 1:) = [left(l:), right(r:)]
  end function stable_order

end module cafetto_box_routes
