! The body of a module of field sets, for the real kind `wp`.
use, intrinsic :: iso_c_binding, only: c_associated, c_bool, c_f_pointer, c_loc, c_null_ptr, c_ptr
use, intrinsic :: iso_fortran_env, only: int64
use cafetto_grid_decomposition, only: grid
use cafetto_grid_options, only: comm
use cafetto_grid_plans, only: build_plan, halo_plan, halo_stage
use cafetto_grid_routes, only: elements, halo_part, halo_shape, message, patch
use cafetto_grid_shmem, only: grid_shmem_allocate, grid_shmem_copy_patch, grid_shmem_free
use cafetto_grid_strategy, only: barrier, strategy_in_force
use cafetto_grid_strategy_base, only: halo_strategy, in_coarray, in_component, in_symmetric_heap
use cafetto_grid_timers, only: communication_timer
implicit none (type, external)
private

integer, parameter :: element_bytes = storage_size(1.0_wp) / 8

type :: chunk
  real(wp), allocatable :: fields(:, :, :, :)
end type chunk

!> Fields on one grid, with their halos. Declare it with TARGET. Since it holds coarrays, it cannot
!> be a pointer, and only from Fortran 2023 an array or allocatable.
type, public :: field_set
  !> (i, j, k, component), with the same bounds on all images. This image owns 1:mesh%n.
  real(wp), pointer, contiguous :: values(:, :, :, :) => null()
  integer :: lower(3) = 1, upper(3) = 0  !< the bounds of i, j and k
  type(grid) :: mesh
  integer, private :: halo = 0
  integer, allocatable, private :: stagger(:, :)
  ! `values` points at one of these four, as the strategy requires.
  real(wp), allocatable, private :: fields(:, :, :, :)[:]
  type(chunk), allocatable, private :: whole[:]
  real(wp), allocatable, private :: local(:, :, :, :)
  type(c_ptr), private :: symmetric = c_null_ptr
  ! `create` chooses how to exchange. A step that is null has nothing to do.
  class(halo_strategy), pointer, private :: strategy => null()
  procedure(plan_step), pointer, nopass, private :: before => null(), after => null()
  procedure(stage_step), pointer, nopass, private :: open => null(), close => null()
  procedure(patch_move), pointer, nopass, private :: move => null()
contains
  procedure :: create
  procedure :: destroy
  procedure :: plan => make_plan
  procedure :: exchange
  procedure :: start
  procedure :: finish
end type field_set

abstract interface
  subroutine plan_step(self, plan)
    import :: field_set, halo_plan
    implicit none (type, external)
    type(field_set), intent(in) :: self
    type(halo_plan), intent(in) :: plan
  end subroutine plan_step

  subroutine stage_step(self, stage)
    import :: field_set, halo_stage
    implicit none (type, external)
    type(field_set), target, intent(inout) :: self
    type(halo_stage), intent(inout) :: stage
  end subroutine stage_step

  subroutine patch_move(self, piece, image)
    import :: field_set, patch
    implicit none (type, external)
    type(field_set), target, intent(inout) :: self
    type(patch), intent(in) :: piece
    integer, intent(in) :: image
  end subroutine patch_move
end interface

contains

!> Collective. Makes `components` fields, all zero, with room for `halo` cells around the block.
!> Component c has n + 1 points along the axes where staggered(axis, c) is true. `padding` adds
!> unused cells to each axis, to keep strides away from powers of two.
subroutine create(self, mesh, components, halo, staggered, padding)
  class(field_set), target, intent(inout) :: self
  type(grid), intent(in) :: mesh
  integer, intent(in) :: components, halo
  logical, intent(in), optional :: staggered(:, :)
  integer, intent(in), optional :: padding(:)
  integer :: d

  if (mesh%ndims == 0) error stop "field_set%create: the grid has not been created"
  if (components < 1 .or. halo < 0) error stop "field_set%create: no components, or a negative halo"
  call self%destroy()
  d = mesh%ndims
  self%mesh = mesh
  self%halo = halo
  allocate (self%stagger(3, components), source=0)
  if (present(staggered)) then
    if (size(staggered, 1) < d .or. size(staggered, 2) /= components) then
      error stop "field_set%create: staggered must have the shape (axes, components)"
    end if
    self%stagger(:d, :) = merge(1, 0, staggered(:d, :))
  end if
  self%lower = 1
  self%lower(:d) = 1 - halo
  self%upper = mesh%largest_block() + maxval(self%stagger, dim=2) + (1 - self%lower)
  if (present(padding)) self%upper(:size(padding)) = self%upper(:size(padding)) + padding
  self%strategy => strategy_in_force()
  call allocate_values(self, [self%lower, 1], [self%upper, components])
  call choose_steps(self)
  call clear(self%values)
  call barrier()
end subroutine create

subroutine allocate_values(self, lo, hi)
  type(field_set), target, intent(inout) :: self
  integer, intent(in) :: lo(4), hi(4)
  select case (self%strategy%fields_home())
  case (in_coarray)
    call keep_in_coarray(self, lo, hi)
  case (in_component)
    call keep_in_component(self, lo, hi)
  case (in_symmetric_heap)
    call keep_in_symmetric_heap(self, lo, hi)
  case default
    call keep_in_private_memory(self, lo, hi)
  end select
end subroutine allocate_values

subroutine choose_steps(self)
  type(field_set), intent(inout) :: self
  nullify (self%before, self%close, self%after)
  if (.not. self%strategy%works_in_place()) then
    self%open => pack_and_send
    self%close => receive_and_unpack
  else if (comm%get) then
    self%open => get_stage
    self%after => meet_all_peers
  else
    self%before => meet_all_peers
    self%open => put_stage
    self%close => await_puts
  end if
end subroutine choose_steps

pure subroutine clear(values)
  real(wp), contiguous, intent(out) :: values(:, :, :, :)
  values = 0
end subroutine clear

!> Collective.
subroutine destroy(self)
  class(field_set), intent(inout) :: self
  if (.not. allocated(self%stagger)) return
  call barrier()
  if (allocated(self%fields)) deallocate (self%fields)
  if (allocated(self%whole)) deallocate (self%whole)
  if (allocated(self%local)) deallocate (self%local)
  if (c_associated(self%symmetric)) call grid_shmem_free(self%symmetric)
  deallocate (self%stagger)
  self%symmetric = c_null_ptr
  self%values => null()
end subroutine destroy

!> Collective, and not while any exchange is under way. Plans the exchange of
!> `depth` layers (the whole halo) of the `components` (all), with edges and `corners` (true).
!> Halo cells beyond a wall are left alone, unless `wall_ghosts` makes them the property of the
!> image at the wall, which then supplies them to the others.
!>
!> velocities(axis, m) says that the m-th of those components is only read upstream: where it is
!> positive, only the halo below is filled, where negative the one above, and where 0 neither.
!>
!> `alternating` saves the in-place strategies one of their two synchronizations. It promises that
!> this plan takes turns with another that has the same neighbours, that the halo is not touched
!> from the other's exchange until this one, and that the cells sent stay unchanged from this
!> exchange until the other. A scheme that computes two copies from each other does all that.
subroutine make_plan(self, plan, depth, components, corners, wall_ghosts, velocities, alternating)
  class(field_set), target, intent(inout) :: self
  type(halo_plan), intent(inout) :: plan
  integer, intent(in), optional :: depth, components(:), velocities(:, :)
  logical, intent(in), optional :: corners, wall_ghosts, alternating
  type(halo_part) :: whole

  if (.not. allocated(self%stagger)) error stop "field_set%plan: the fields have not been created"
  whole = halo_part(corners=.true.)
  if (present(corners)) whole%corners = corners
  if (present(wall_ghosts)) whole%wall_ghosts = wall_ghosts
  call plan%destroy()
  call build_plan(plan, self%mesh, halo_shapes(self, depth, components, velocities), whole, &
                  element_bytes)
  if (present(alternating)) plan%alternating = alternating
end subroutine make_plan

function halo_shapes(self, depth, components, velocities) result(shapes)
  type(field_set), intent(in) :: self
  integer, intent(in), optional :: depth, components(:), velocities(:, :)
  type(halo_shape), allocatable :: shapes(:)
  integer, allocatable :: chosen(:)
  integer :: layers, m, d

  d = self%mesh%ndims
  layers = self%halo
  if (present(depth)) layers = depth
  if (layers < 0 .or. layers > self%halo) error stop "field_set%plan: the depth exceeds the halo"
  if (present(components)) then
    allocate (chosen, source=components)
  else
    allocate (chosen, source=[(m, m = 1, size(self%stagger, 2))])
  end if
  if (any(chosen < 1 .or. chosen > size(self%stagger, 2))) then
    error stop "field_set%plan: there is no such component"
  end if
  if (present(velocities)) then
    if (size(velocities, 1) < d .or. size(velocities, 2) /= size(chosen)) then
      error stop "field_set%plan: velocities must have the shape (axes, components)"
    end if
  end if
  allocate (shapes(size(chosen)))
  do m = 1, size(chosen)
    shapes(m)%component = chosen(m)
    shapes(m)%stagger = self%stagger(:, chosen(m))
    shapes(m)%below(:d) = layers
    shapes(m)%above(:d) = layers
    if (.not. present(velocities)) cycle
    where (velocities(:d, m) <= 0) shapes(m)%below(:d) = 0
    where (velocities(:d, m) >= 0) shapes(m)%above(:d) = 0
  end do
end function halo_shapes

!> Collective. Fills the planned halos.
subroutine exchange(self, plan)
  class(field_set), target, intent(inout) :: self
  type(halo_plan), intent(inout) :: plan
  call communication_timer%start()
  call start(self, plan)
  call finish(self, plan)
  call communication_timer%stop()
end subroutine exchange

!> Until `finish`, the planned halos must not be touched, nor the cells that are sent changed.
subroutine start(self, plan)
  class(field_set), target, intent(inout) :: self
  type(halo_plan), intent(inout) :: plan
  integer :: s

  if (.not. allocated(plan%stages)) error stop "field_set: the exchange has not been planned"
  if (plan%started) error stop "field_set: the exchange has already been started"
  call communication_timer%start()
  plan%started = .true.
  if (associated(self%before)) call self%before(self, plan)
  do s = 1, plan%first_remote
    call open_stage(self, plan%stages(s))
  end do
  call communication_timer%stop()
end subroutine start

subroutine finish(self, plan)
  class(field_set), target, intent(inout) :: self
  type(halo_plan), intent(inout) :: plan
  integer :: s

  if (.not. plan%started) error stop "field_set: finish without start"
  call communication_timer%start()
  do s = plan%first_remote, size(plan%stages)
    if (s > plan%first_remote) call open_stage(self, plan%stages(s))
    if (plan%stages(s)%remote .and. associated(self%close)) call self%close(self, plan%stages(s))
  end do
  if (associated(self%after)) call self%after(self, plan)
  plan%started = .false.
  call communication_timer%stop()
end subroutine finish

subroutine open_stage(self, stage)
  type(field_set), target, intent(inout) :: self
  type(halo_stage), intent(inout) :: stage
  integer :: w
  if (stage%remote) call self%open(self, stage)
  do w = 1, size(stage%paths%wrapped)
    call copy_within(self%values, self%lower, self%upper, stage%paths%wrapped(w))
  end do
end subroutine open_stage

include "exchange_in_place.inc"
include "exchange_packed.inc"
include "field_homes.inc"
include "patch_copies.inc"
