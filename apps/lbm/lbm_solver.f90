!> Two lattices, each computed from the other.
module lbm_solver
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: barrier, box, field_set, grid, halo_plan
  use app_memory, only: require_memory
  use lbm_cases, only: flow_case
  use lbm_d3q19, only: directions, equilibrium, velocities
  use lbm_kernel, only: stream_and_collide
  use lbm_links, only: prepare_region, region
  use lbm_natural, only: natural_lattices => f, stream_in
  implicit none (type, external)
  private

  !> This image's cells, without halo. Solid cells have density and velocity 0.
  type, public :: flow_state
    real(real64), allocatable :: density(:, :, :), velocity(:, :, :, :)
    logical, allocatable :: solid(:, :, :)
  end type flow_state

  type, public :: solver
    private
    type(flow_case) :: flow
    type(grid) :: mesh
    logical :: is_natural
    type(field_set) :: populations  !< and its halos, unless it is natural
    real(real64), pointer, contiguous :: f(:, :, :, :) => null()
    type(halo_plan) :: halos(0:1)
    integer :: current = 0
    logical, allocatable :: solid(:, :, :)
    type(region) :: interior               !< computed while the halo travels; may be empty
    type(region), allocatable :: shell(:)
  contains
    procedure :: create, advance, measure
  end type solver

  !> Two lattices, the measured state and its copy for output.
  real(real64), parameter :: bytes_per_cell = 8 * (2 * directions + 11)

contains

  subroutine create(self, mesh, flow, overlap, is_natural)
    class(solver), target, intent(inout) :: self
    type(grid), intent(in) :: mesh
    type(flow_case), intent(in) :: flow
    logical, intent(in) :: overlap, is_natural
    integer :: lattice, q, upper(3)

    call require_memory(bytes_per_cell * product(mesh%largest_block() + 2.0_real64 + padding(mesh)))
    self%flow = flow
    self%mesh = mesh
    self%is_natural = is_natural
    if (is_natural) then
      upper = mesh%largest_block() + 1 + padding(mesh)
      allocate (natural_lattices(0:upper(1), 0:upper(2), 0:upper(3), 2 * directions)[*])
      natural_lattices = 0
      self%f => natural_lattices
    else
      call self%populations%create(mesh, 2 * directions, halo=1, padding=padding(mesh))
      do lattice = 0, 1
        call self%populations%plan(self%halos(lattice), velocities=velocities, alternating=.true., &
                                   components=[(lattice * directions + q, q = 1, directions)])
      end do
      self%f => self%populations%values
    end if
    call initialize(self, mesh)
    call find_regions(self, mesh, overlap)
  end subroutine create

  !> Keeps large powers of two out of the distance between populations, or else all 38 would compete
  !> for the same few sets of the cache.
  pure function padding(mesh) result(extra)
    type(grid), intent(in) :: mesh
    integer :: extra(3), extent(3)
    extent = mod(mesh%largest_block(), 32) + 2
    extra = 1 - mod(extent, 2)
    extra(1) = merge(8, 0, mod(extent(1), 32) == 0)
  end function padding

  !> A collision leaves the momentum half a step's force ahead of the velocity.
  subroutine initialize(self, mesh)
    type(solver), intent(inout) :: self
    type(grid), intent(in) :: mesh
    real(real64) :: density, u(3)
    integer :: i, j, k

    allocate (self%solid(0:mesh%n(1) + 1, 0:mesh%n(2) + 1, 0:mesh%n(3) + 1))
    do k = 0, mesh%n(3) + 1
      do j = 0, mesh%n(2) + 1
        do i = 0, mesh%n(1) + 1
          self%solid(i, j, k) = self%flow%is_solid(mesh%offset + [i, j, k])
          call self%flow%initial_state(mesh%offset + [i, j, k], density, u)
          self%f(i, j, k, :directions) = &
            equilibrium(density, u + self%flow%acceleration / 2)
        end do
      end do
    end do
    call barrier()  ! No halo may arrive before this image has written its own.
  end subroutine initialize

  subroutine find_regions(self, mesh, overlap)
    type(solver), intent(inout) :: self
    type(grid), intent(in) :: mesh
    logical, intent(in) :: overlap
    type(box) :: interior
    type(box), allocatable :: shell(:)
    integer :: s

    if (overlap) then
      call mesh%split_for_overlap(1, interior, shell)
    else
      allocate (shell(1), source=box([1, 1, 1], mesh%n))
    end if
    call prepare_region(self%interior, interior, mesh, self%f, self%flow, self%solid)
    allocate (self%shell(size(shell)))
    do s = 1, size(shell)
      call prepare_region(self%shell(s), shell(s), mesh, self%f, self%flow, self%solid)
    end do
  end subroutine find_regions

  subroutine advance(self)
    class(solver), target, intent(inout) :: self
    integer :: s
    if (self%is_natural) then
      call stream_in(self%mesh, self%current * directions)
    else
      call self%populations%start(self%halos(self%current))
      call update(self%f, self%current, self%flow, self%interior)
      call self%populations%finish(self%halos(self%current))
    end if
    do s = 1, size(self%shell)
      call update(self%f, self%current, self%flow, self%shell(s))
    end do
    self%current = 1 - self%current
  end subroutine advance

  subroutine update(f, current, flow, part)
    real(real64), pointer, contiguous, intent(in) :: f(:, :, :, :)
    integer, intent(in) :: current
    type(flow_case), intent(in) :: flow
    type(region), intent(inout) :: part
    integer :: old, new
    old = current * directions
    new = directions - old
    call stream_and_collide(shape(f(:, :, :, 1)) - 1, f(:, :, :, old + 1:old + directions), &
                            f(:, :, :, new + 1:new + directions), part, 1 / flow%tau, &
                            flow%acceleration)
  end subroutine update

  subroutine measure(self, state)
    class(solver), intent(in) :: self
    type(flow_state), intent(out) :: state
    real(real64) :: f(directions)
    integer :: n(3), i, j, k, first

    n = self%mesh%n
    first = self%current * directions + 1
    state%solid = self%solid(1:n(1), 1:n(2), 1:n(3))
    allocate (state%density(n(1), n(2), n(3)), source=0.0_real64)
    allocate (state%velocity(n(1), n(2), n(3), 3), source=0.0_real64)
    do k = 1, n(3)
      do j = 1, n(2)
        do i = 1, n(1)
          if (state%solid(i, j, k)) cycle
          f = self%f(i, j, k, first:first + directions - 1)
          state%density(i, j, k) = sum(f)
          state%velocity(i, j, k, :) = matmul(velocities, f) / sum(f) - self%flow%acceleration / 2
        end do
      end do
    end do
  end subroutine measure

end module lbm_solver
