!> The patches of all levels, and the multigrid cycle on them. Everything here is collective.
module multigrid_solver
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: comm, global_sum, stopwatch
  use cafetto_redistribution, only: box_mover, box_plan
  use multigrid_coarsest, only: direct_solver_t
  use multigrid_kernels, only: add_interpolated, relax, residual_squared, restrict_residual, &
                               stencil_t
  use multigrid_moves, only: halo_moves, prolongation_moves, restriction_moves
  use multigrid_tree, only: octree_t
  implicit none (type, external)
  private
  public :: bytes_needed

  integer, parameter, public :: v_cycle = 1, w_cycle = 2

  type, public :: method_t
    type(stencil_t) :: stencil
    integer :: visits     !< to the next coarser level: v_cycle or w_cycle
    logical :: red_black  !< else weighted Jacobi
    integer :: sweeps(2)  !< before and after the coarse correction
  end type method_t

  !> A level has three arrays of patches. Patch p of this image is slot `u + p` of the solution,
  !> `f + p` of the right-hand side and `spare + p` of the array that the next sweep writes. The
  !> spare one also holds what goes to the parent or comes from it.
  type :: level_t
    integer :: held, u, spare, f
    logical :: just_relaxed = .false.  !< a sweep has swapped the arrays, so nobody reads u's halos
    type(box_plan) :: faces, to_parents, from_parents
    type(box_plan) :: all_sides(3)  !< one for each axis if corners are passed, else only the first
  end type level_t

  type, public :: solver_t
    type(octree_t) :: tree
    type(method_t) :: method
    type(level_t), allocatable :: levels(:)
    real(real64), allocatable :: patches(:, :, :, :)[:]
    type(stopwatch) :: halo_timer, interlevel_timer, coarsest_timer
    type(box_mover) :: mover
    type(direct_solver_t) :: coarsest
  contains
    procedure :: create, run_cycle, residual, destroy
  end type solver_t

contains

  !> A little more than each image allocates. Valid even if the patches are too many to count.
  real(real64) function bytes_needed(tree)
    type(octree_t), intent(in) :: tree
    integer, parameter :: plan_bytes_per_patch = 8000, direct_solver_arrays = 7
    real(real64) :: roots, patches
    roots = product(real(tree%roots, real64)) / tree%images
    patches = roots * 8.0_real64**tree%levels / 7 + tree%levels
    bytes_needed = patches * (3 * 8 * real(tree%width + 2, real64)**3 + plan_bytes_per_patch) &
                   + direct_solver_arrays * 8 * roots * real(tree%width, real64)**3
  end function bytes_needed

  subroutine create(self, tree, method)
    class(solver_t), intent(inout) :: self
    type(octree_t), intent(in) :: tree
    type(method_t), intent(in) :: method
    integer :: l, slots, top

    self%tree = tree
    self%method = method
    allocate (self%levels(tree%levels))
    slots = 0
    do l = 1, tree%levels
      associate (level => self%levels(l))
        level%held = tree%last_patch(l, this_image()) - tree%first_patch(l, this_image()) + 1
        level%u = slots
        level%spare = level%u + tree%most_held(l)
        level%f = level%spare + tree%most_held(l)
        slots = level%f + tree%most_held(l)
      end associate
      call plan_level(self, l)
    end do
    top = tree%width + 1
    allocate (self%patches(0:top, 0:top, 0:top, slots)[*])
    self%patches = 0
    call self%coarsest%create(tree, method%stencil)
  end subroutine create

  subroutine plan_level(self, l)
    type(solver_t), intent(inout) :: self
    integer, intent(in) :: l
    integer :: one(3), axis

    one = self%tree%width + 2
    associate (level => self%levels(l), tree => self%tree)
      if (self%method%stencil%points == 7) then
        call self%mover%plan(level%faces, halo_moves(tree, l, diagonals=.false.), one, one)
      end if
      if (self%method%stencil%points == 27 .or. l < tree%levels) then
        if (comm%pass_corners) then
          do axis = 1, 3
            call self%mover%plan(level%all_sides(axis), &
                                 halo_moves(tree, l, diagonals=.false., axis=axis), one, one)
          end do
        else
          call self%mover%plan(level%all_sides(1), halo_moves(tree, l, diagonals=.true.), one, one)
        end if
      end if
      if (l == 1) return
      call self%mover%plan(level%to_parents, restriction_moves(tree, l), one, one)
      call self%mover%plan(level%from_parents, prolongation_moves(tree, l), one, one)
    end associate
  end subroutine plan_level

  subroutine run_cycle(self)
    class(solver_t), intent(inout) :: self
    call visit(self, self%tree%levels)
    self%levels%just_relaxed = .false.  ! The caller may touch the patches.
  end subroutine run_cycle

  recursive subroutine visit(self, l)
    type(solver_t), intent(inout) :: self
    integer, intent(in) :: l
    integer :: visits

    if (l == 1) then
      call self%coarsest_timer%start()
      call self%coarsest%solve(self%patches, self%levels(1)%f, self%levels(1)%u)
      call self%coarsest_timer%stop()
      return
    end if
    call smooth(self, l, self%method%sweeps(1))
    call restrict(self, l)
    ! A second direct solve would only repeat the first.
    do visits = 1, merge(1, self%method%visits, l == 2)
      call visit(self, l - 1)
    end do
    call prolong(self, l)
    call smooth(self, l, self%method%sweeps(2))
  end subroutine visit

  subroutine smooth(self, l, sweeps)
    type(solver_t), intent(inout) :: self
    integer, intent(in) :: l, sweeps
    integer :: sweep

    do sweep = 1, sweeps
      if (self%method%red_black) then
        call relax_level(self, l, [1.0_real64, 0.0_real64])
        call relax_level(self, l, [0.0_real64, 1.0_real64])
      else
        call relax_level(self, l, spread(self%method%stencil%jacobi_weight, 1, 2))
      end if
    end do
  end subroutine smooth

  subroutine relax_level(self, l, weights)
    type(solver_t), intent(inout) :: self
    integer, intent(in) :: l
    real(real64), intent(in) :: weights(0:1)
    integer :: p, u, spare, f

    call fill_halos(self, l, self%method%stencil%points == 27)
    u = self%levels(l)%u
    spare = self%levels(l)%spare
    f = self%levels(l)%f
    !$omp parallel do
    do p = 1, self%levels(l)%held
      call relax(self%method%stencil, weights, self%tree%width, self%patches(:, :, :, u + p), &
                 self%patches(:, :, :, f + p), self%patches(:, :, :, spare + p))
    end do
    self%levels(l)%u = spare
    self%levels(l)%spare = u
    self%levels(l)%just_relaxed = .true.
  end subroutine relax_level

  subroutine fill_halos(self, l, diagonals)
    type(solver_t), intent(inout) :: self
    integer, intent(in) :: l
    logical, intent(in) :: diagonals
    integer :: skip(2), stage
    logical :: idle

    call self%halo_timer%start()
    skip = self%levels(l)%u
    ! A 7-point sweep has not synchronized with the diagonal neighbours.
    idle = self%levels(l)%just_relaxed .and. (self%method%stencil%points == 27 .or. .not. diagonals)
    self%levels(l)%just_relaxed = .false.
    if (diagonals) then
      do stage = 1, merge(3, 1, comm%pass_corners)
        call self%mover%move(self%levels(l)%all_sides(stage), self%patches, self%patches, skip, &
                             idle)
      end do
    else
      call self%mover%move(self%levels(l)%faces, self%patches, self%patches, skip, idle)
    end if
    call self%halo_timer%stop()
  end subroutine fill_halos

  !> Makes level l's residual the right-hand side of level l - 1, which starts from zero.
  subroutine restrict(self, l)
    type(solver_t), intent(inout) :: self
    integer, intent(in) :: l
    integer :: p

    call fill_halos(self, l, self%method%stencil%points == 27)
    !$omp parallel do
    do p = 1, self%levels(l)%held
      call restrict_residual(self%method%stencil, self%tree%width, &
                             self%patches(:, :, :, self%levels(l)%u + p), &
                             self%patches(:, :, :, self%levels(l)%f + p), &
                             self%patches(:, :, :, self%levels(l)%spare + p))
    end do
    associate (fine => self%levels(l), coarse => self%levels(l - 1))
      call self%interlevel_timer%start()
      call self%mover%move(fine%to_parents, self%patches, self%patches, [fine%spare, coarse%f], &
                           target_idle=.true.)  ! since the last prolongation
      call self%interlevel_timer%stop()
      self%patches(:, :, :, coarse%u + 1:coarse%u + coarse%held) = 0
    end associate
  end subroutine restrict

  !> Adds level l - 1's solution to level l's.
  subroutine prolong(self, l)
    type(solver_t), intent(inout) :: self
    integer, intent(in) :: l
    integer :: p

    call fill_halos(self, l - 1, diagonals=.true.)
    associate (fine => self%levels(l), coarse => self%levels(l - 1))
      call self%interlevel_timer%start()
      call self%mover%move(fine%from_parents, self%patches, self%patches, [coarse%u, fine%spare], &
                           target_idle=.true.)  ! since the restriction
      call self%interlevel_timer%stop()
    end associate
    !$omp parallel do
    do p = 1, self%levels(l)%held
      call add_interpolated(self%tree%width, self%patches(:, :, :, self%levels(l)%spare + p), &
                            self%patches(:, :, :, self%levels(l)%u + p))
    end do
  end subroutine prolong

  !> The root mean square of f - A u on the finest level, in the kernels' scaling.
  real(real64) function residual(self)
    class(solver_t), intent(inout) :: self
    real(real64) :: total
    integer :: p, l

    l = self%tree%levels
    call fill_halos(self, l, self%method%stencil%points == 27)
    total = 0
    do p = 1, self%levels(l)%held
      total = total + residual_squared(self%method%stencil, self%tree%width, &
                                       self%patches(:, :, :, self%levels(l)%u + p), &
                                       self%patches(:, :, :, self%levels(l)%f + p))
    end do
    call global_sum(total)
    residual = sqrt(total / product(real(self%tree%cells(l), real64)))
  end function residual

  subroutine destroy(self)
    class(solver_t), intent(inout) :: self
    integer :: l
    call self%coarsest%destroy()
    do l = 1, size(self%levels)
      call self%levels(l)%faces%destroy()
      call self%levels(l)%to_parents%destroy()
      call self%levels(l)%from_parents%destroy()
      call self%levels(l)%all_sides%destroy()
    end do
    call self%mover%destroy()
    deallocate (self%levels, self%patches)
  end subroutine destroy

end module multigrid_solver
