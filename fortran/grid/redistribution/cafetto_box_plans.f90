!> A set of box moves worked out in advance, with the buffers that the strategy needs for it.
module cafetto_box_plans
  use, intrinsic :: iso_c_binding, only: c_associated, c_bool, c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64
  use cafetto_box_routes, only: address_in_place, box_move, box_routes, sort_moves
  use cafetto_grid_mpi, only: grid_mpi_allocate, grid_mpi_free, grid_window_create, &
                              grid_window_free, grid_window_memory
  use cafetto_grid_options, only: comm, comm_buffered, comm_mpi, comm_mpi_rma, comm_shmem, &
                                  comm_shmem_sections
  implicit none (type, external)
  private
  public :: build_box_plan

  integer, parameter, public :: element_bytes = 8

  !> The buffer holds the boxes that only this image touches, then those that peers put or get.
  type, public :: box_plan
    type(box_routes) :: routes
    logical :: all_to_all = .false.
    logical :: remote = .false.              !< whether any image has a peer
    logical :: sends_in_place = .false.      !< messages leave from the source array, unpacked
    logical :: receives_in_place = .false.
    integer(int64) :: private_room = 0, exposed_room = 0
    integer(int64) :: base = 0               !< where the buffer starts in the mover's coarray
    integer :: turns = 1                     !< exposed parts; two in turn save a synchronization
    integer :: turn = 0
    type(c_ptr) :: memory = c_null_ptr       !< the buffer, if MPI provides it
    type(c_ptr) :: window = c_null_ptr
  contains
    procedure, non_overridable :: outbox, inbox, room
    procedure :: destroy
  end type box_plan

contains

  !> Collective. `coarray_elements` grows by what the plan needs of the mover's coarray.
  subroutine build_box_plan(plan, moves, source_shape, target_shape, all_to_all, coarray_elements)
    type(box_plan), intent(out) :: plan
    type(box_move), intent(in) :: moves(:)
    integer, intent(in) :: source_shape(3), target_shape(3)
    logical, intent(in) :: all_to_all
    integer(int64), intent(inout) :: coarray_elements

    if (any(comm%strategy == [comm_shmem, comm_shmem_sections])) then
      error stop "box_mover: the OpenSHMEM strategies are for halos only"
    end if
    plan%routes = sort_moves(moves, source_shape, target_shape)
    plan%all_to_all = all_to_all
    ! MPI needs no buffer for contiguous boxes, except in a window.
    if (comm%strategy == comm_mpi .or. (comm%strategy == comm_mpi_rma .and. .not. comm%get)) then
      call address_in_place(plan%routes%sends, source_shape, .true., plan%sends_in_place)
    end if
    if (comm%strategy == comm_mpi .or. (comm%strategy == comm_mpi_rma .and. comm%get)) then
      call address_in_place(plan%routes%receives, target_shape, .false., plan%receives_in_place)
    end if
    call compare_with_peers(plan%routes)
    call size_buffer(plan)
    if (plan%remote) call provide_buffer(plan, coarray_elements)
  end subroutine build_box_plan

  !> Learns where the peers keep each message, and checks that they expect the same lengths.
  subroutine compare_with_peers(routes)
    type(box_routes), intent(inout) :: routes
    integer(int64), allocatable :: table(:, :)[:]
    integer(int64) :: theirs(4)
    integer :: p, me

    me = this_image()
    allocate (table(4, num_images())[*])
    table = 0
    do p = 1, size(routes%peers)
      table(:, routes%peers(p)) = [routes%receives(p)%length, routes%sends(p)%length, &
                                   routes%receives(p)%offset, routes%sends(p)%offset]
    end do
    sync all
    do p = 1, size(routes%peers)
      theirs = table(:, me)[routes%peers(p)]
      if (any(theirs(:2) /= [routes%sends(p)%length, routes%receives(p)%length])) then
        error stop "box_mover: two images list different moves between them"
      end if
      routes%sends(p)%peer_offset = theirs(3)
      routes%receives(p)%peer_offset = theirs(4)
    end do
    sync all
  end subroutine compare_with_peers

  subroutine size_buffer(plan)
    type(box_plan), intent(inout) :: plan
    integer, parameter :: line_elements = 16
    integer(int64) :: needs(3)

    needs = [sum(plan%routes%sends%length), sum(plan%routes%receives%length), &
             size(plan%routes%peers, kind=int64)]
    if (plan%sends_in_place) needs(1) = 0
    if (plan%receives_in_place) needs(2) = 0
    call co_max(needs)
    plan%remote = needs(3) > 0
    needs = (needs / line_elements + 1) * line_elements
    plan%private_room = merge(needs(2), needs(1), comm%get)
    plan%exposed_room = merge(needs(1), needs(2), comm%get)
    ! An all-to-all moves so much that a second buffer would cost more than the synchronization.
    if (comm%strategy == comm_buffered .and. .not. plan%all_to_all) plan%turns = 2
  end subroutine size_buffer

  subroutine provide_buffer(plan, coarray_elements)
    type(box_plan), intent(inout) :: plan
    integer(int64), intent(inout) :: coarray_elements

    select case (comm%strategy)
    case (comm_buffered)
      plan%base = coarray_elements
      coarray_elements = coarray_elements + plan%room()
    case (comm_mpi)
      plan%memory = grid_mpi_allocate(plan%room() * element_bytes)
    case (comm_mpi_rma)
      plan%window = grid_window_create(plan%room() * element_bytes, plan%routes%peers, &
                                       size(plan%routes%peers), logical(.not. comm%get, c_bool), &
                                       logical(comm%global_sync, c_bool))
      plan%memory = grid_window_memory(plan%window)
    case default
      return
    end select
  end subroutine provide_buffer

  pure integer(int64) function room(self)
    class(box_plan), intent(in) :: self
    room = self%private_room + self%turns * self%exposed_room
  end function room

  !> How many elements of the buffer precede this round's outgoing messages, on every image.
  pure integer(int64) function outbox(self)
    class(box_plan), intent(in) :: self
    outbox = self%base
    if (comm%get) outbox = outbox + self%private_room + self%turn * self%exposed_room
  end function outbox

  pure integer(int64) function inbox(self)
    class(box_plan), intent(in) :: self
    inbox = self%base
    if (.not. comm%get) inbox = inbox + self%private_room + self%turn * self%exposed_room
  end function inbox

  !> Collective. Gives back what MPI holds for the plan.
  impure elemental subroutine destroy(self)
    class(box_plan), intent(inout) :: self
    if (c_associated(self%window)) then
      call grid_window_free(self%window)
    else if (c_associated(self%memory)) then
      call grid_mpi_free(self%memory)
    end if
    self%window = c_null_ptr
    self%memory = c_null_ptr
  end subroutine destroy

end module cafetto_box_plans
