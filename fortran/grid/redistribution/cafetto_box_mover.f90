!> Moves boxes of one coarray into boxes of another, on any images, by the strategy in force.
module cafetto_box_mover
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_box_mpi, only: move_by_mpi
  use cafetto_box_plans, only: box_plan, build_box_plan
  use cafetto_box_routes, only: box_move, box_routes, copy_locally, pack_message, unpack_message
  use cafetto_grid_options, only: comm, comm_buffered, comm_sections
  use cafetto_grid_strategy, only: meet
  use cafetto_grid_timers, only: communication_timer
  implicit none (type, external)
  private
  public :: box_move, box_plan

  !> Holds the coarray buffer of all its plans, so that plans can be kept in arrays.
  type, public :: box_mover
    private
    real(real64), allocatable :: buffer(:)[:]
    integer(int64) :: elements = 0
  contains
    procedure :: plan => make_plan
    procedure :: move
    procedure :: destroy
  end type box_mover

contains

  !> Collective. Each image lists at least the moves that it sends or receives, in any order.
  !> Target boxes must not overlap each other or a source box. The shapes are those of one slot.
  !> With `all_to_all`, the strategy `mpi` uses MPI_Alltoallv instead of separate messages.
  subroutine make_plan(self, plan, moves, source_shape, target_shape, all_to_all)
    class(box_mover), intent(inout) :: self
    type(box_plan), intent(out) :: plan
    type(box_move), intent(in) :: moves(:)
    integer, intent(in) :: source_shape(3), target_shape(3)
    logical, intent(in), optional :: all_to_all
    integer(int64) :: before
    logical :: collective

    collective = .false.
    if (present(all_to_all)) collective = all_to_all
    before = self%elements
    call build_box_plan(plan, moves, source_shape, target_shape, collective, self%elements)
    if (self%elements == before) return
    if (allocated(self%buffer)) deallocate (self%buffer)
    allocate (self%buffer(0:self%elements - 1)[*])
  end subroutine make_plan

  !> Collective. Afterwards this image's target boxes are filled, and it may change its source.
  !> `source` and `target` may be the same coarray, and have any lower bounds. `skip` is added to
  !> the slots of every move, in the source and in the target.
  !>
  !> `target_idle` saves `sections` a synchronization. It promises that no image has touched its
  !> target boxes since it last made a move with the same peers, such as this one or its reverse,
  !> and that those boxes were not that move's target.
  !>
  !> `communication_timer` gets the time, except for the copies within this image.
  subroutine move(self, plan, source, target, skip, target_idle)
    class(box_mover), intent(inout) :: self
    type(box_plan), intent(inout) :: plan
    real(real64), allocatable, intent(in) :: source(:, :, :, :)[:]
    real(real64), allocatable, intent(inout) :: target(:, :, :, :)[:]
    integer, intent(in), optional :: skip(2)
    logical, intent(in), optional :: target_idle
    integer :: slots(2), from(4), to(4)
    logical :: idle

    slots = 0
    if (present(skip)) slots = skip
    idle = .false.
    if (present(target_idle)) idle = target_idle
    call check_arrays(plan%routes, shape(source), shape(target), slots)

    call communication_timer%start()
    from = lbound(source) + [0, 0, 0, slots(1)]
    to = lbound(target) + [0, 0, 0, slots(2)]
    if (.not. plan%remote) then
      call copy_locally(plan%routes, source(:, :, :, from(4):), target(:, :, :, to(4):))
    else if (comm%strategy == comm_sections) then
      if (comm%get .or. .not. idle) call meet(plan%routes%peers)
      call move_sections(plan%routes, source, from, target, to)
      call copy_locally(plan%routes, source(:, :, :, from(4):), target(:, :, :, to(4):))
      call meet(plan%routes%peers)
    else if (comm%strategy == comm_buffered) then
      call move_buffered(plan, source(:, :, :, from(4):), target(:, :, :, to(4):), self%buffer)
    else
      call move_by_mpi(plan, source(:, :, :, from(4):), target(:, :, :, to(4):))
    end if
    call communication_timer%stop()
  end subroutine move

  subroutine check_arrays(routes, source_shape, target_shape, skip)
    type(box_routes), intent(in) :: routes
    integer, intent(in) :: source_shape(4), target_shape(4), skip(2)
    if (any(source_shape(:3) /= routes%source_shape) &
        .or. any(target_shape(:3) /= routes%target_shape)) then
      error stop "box_mover: an array does not have the shape that was planned"
    end if
    if (any(skip < 0 .or. skip + routes%slots > [source_shape(4), target_shape(4)])) then
      error stop "box_mover: a slot lies outside its array"
    end if
  end subroutine check_arrays

  !> One assignment for each box. Every image starts with the next one round the ring, so that
  !> they do not all turn to the same image at once. A move's (1, 1, 1, 1) is `from` or `to`.
  subroutine move_sections(routes, source, from, target, to)
    type(box_routes), target, intent(in) :: routes
    real(real64), allocatable, intent(in) :: source(:, :, :, :)[:]
    real(real64), allocatable, intent(inout) :: target(:, :, :, :)[:]
    integer, intent(in) :: from(4), to(4)
    type(box_move), pointer :: boxes(:)
    integer :: p, m, peer, a(4), b(3), c(4), d(3)

    do p = 1, size(routes%peers)
      peer = routes%peers(p)
      boxes => routes%sends(p)%moves
      if (comm%get) boxes => routes%receives(p)%moves
      do m = 1, size(boxes)
        a = from + boxes(m)%from - 1
        b = a(:3) + boxes(m)%extent - 1
        c = to + boxes(m)%to - 1
        d = c(:3) + boxes(m)%extent - 1
        if (comm%get) then
          target(c(1):d(1), c(2):d(2), c(3):d(3), c(4)) = &
            source(a(1):b(1), a(2):b(2), a(3):b(3), a(4))[peer]
        else
          target(c(1):d(1), c(2):d(2), c(3):d(3), c(4))[peer] = &
            source(a(1):b(1), a(2):b(2), a(3):b(3), a(4))
        end if
      end do
    end do
  end subroutine move_sections

  subroutine move_buffered(plan, source, target, buffer)
    type(box_plan), intent(inout) :: plan
    real(real64), contiguous, intent(in) :: source(:, :, :, :)
    real(real64), contiguous, intent(inout) :: target(:, :, :, :)
    real(real64), allocatable, intent(inout) :: buffer(:)[:]
    integer(int64) :: here, there, last
    integer :: p, peer

    plan%turn = mod(plan%turn + 1, plan%turns)
    if (plan%turns == 1) call meet(plan%routes%peers)
    do p = 1, size(plan%routes%peers)
      call pack_message(plan%routes%sends(p), source, plan%routes%source_shape, &
                        buffer(plan%outbox()))
      peer = plan%routes%peers(p)
      here = plan%outbox() + plan%routes%sends(p)%offset
      there = plan%inbox() + plan%routes%sends(p)%peer_offset
      last = plan%routes%sends(p)%length - 1
      if (comm%get .or. last < 0) cycle
      buffer(there:there + last)[peer] = buffer(here:here + last)
    end do
    call copy_locally(plan%routes, source, target)
    call meet(plan%routes%peers)
    do p = 1, size(plan%routes%peers)
      peer = plan%routes%peers(p)
      here = plan%inbox() + plan%routes%receives(p)%offset
      there = plan%outbox() + plan%routes%receives(p)%peer_offset
      last = plan%routes%receives(p)%length - 1
      if (comm%get .and. last >= 0) buffer(here:here + last) = buffer(there:there + last)[peer]
      call unpack_message(plan%routes%receives(p), buffer(plan%inbox()), target, &
                          plan%routes%target_shape)
    end do
  end subroutine move_buffered

  !> Collective. The mover's plans can no longer be used.
  subroutine destroy(self)
    class(box_mover), intent(inout) :: self
    if (allocated(self%buffer)) deallocate (self%buffer)
    self%elements = 0
  end subroutine destroy

end module cafetto_box_mover
