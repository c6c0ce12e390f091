!> A halo exchange worked out in advance.
module cafetto_grid_plans
  use cafetto_grid_channels, only: channel
  use cafetto_grid_decomposition, only: grid
  use cafetto_grid_options, only: comm
  use cafetto_grid_routes, only: find_routes, halo_part, halo_shape, routes
  use cafetto_grid_strategy, only: strategy_in_force
  use cafetto_grid_strategy_base, only: halo_strategy
  implicit none (type, external)
  private
  public :: build_plan

  type, public :: halo_stage
    type(routes) :: paths
    logical :: remote = .false.  !< whether any image has a peer
    type(channel) :: link        !< unless the strategy works in place
  end type halo_stage

  !> Made by a field set's `plan`, and valid for that field set only.
  type, public :: halo_plan
    type(halo_stage), allocatable :: stages(:)
    integer, allocatable :: peers(:)  !< of all stages
    integer :: first_remote = 0       !< the stage that stays open between start and finish
    logical :: alternating = .false.
    logical :: started = .false.
  contains
    procedure :: destroy
  end type halo_plan

contains

  !> Collective.
  subroutine build_plan(plan, mesh, shapes, whole, element_bytes)
    type(halo_plan), intent(out) :: plan
    type(grid), intent(in) :: mesh
    type(halo_shape), intent(in) :: shapes(:)
    type(halo_part), intent(in) :: whole
    integer, intent(in) :: element_bytes
    type(halo_part) :: part
    logical :: by_axis
    integer :: s, p

    part = whole
    by_axis = whole%corners .and. comm%pass_corners
    allocate (plan%stages(merge(mesh%ndims, 1, by_axis)), plan%peers(0))
    plan%first_remote = size(plan%stages)
    do s = size(plan%stages), 1, -1
      if (by_axis) part%axis = s
      associate (stage => plan%stages(s))
        stage%paths = find_routes(mesh, shapes, part)
        call connect(stage, element_bytes)
        if (stage%remote) plan%first_remote = s
        do p = 1, size(stage%paths%peers)
          if (any(plan%peers == stage%paths%peers(p))) cycle
          plan%peers = [plan%peers, stage%paths%peers(p)]
        end do
      end associate
    end do
  end subroutine build_plan

  subroutine connect(stage, element_bytes)
    type(halo_stage), intent(inout) :: stage
    integer, intent(in) :: element_bytes
    class(halo_strategy), pointer :: strategy
    integer :: most_peers
    strategy => strategy_in_force()
    most_peers = size(stage%paths%peers)
    call co_max(most_peers)
    stage%remote = most_peers > 0
    if (.not. stage%remote) return
    if (strategy%works_in_place()) return
    call stage%link%create(stage%paths%peers, stage%paths%sends%length * element_bytes, &
                           stage%paths%receives%length * element_bytes)
  end subroutine connect

  !> Collective. Only needed by programs that keep making plans, or change the options.
  subroutine destroy(self)
    class(halo_plan), intent(inout) :: self
    integer :: s
    if (.not. allocated(self%stages)) return
    do s = 1, size(self%stages)
      call self%stages(s)%link%destroy()
    end do
    deallocate (self%stages, self%peers)
  end subroutine destroy

end module cafetto_grid_plans
