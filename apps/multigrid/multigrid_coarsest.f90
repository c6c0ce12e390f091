!> Solves level 1 directly. Hartley transforms along the three axes diagonalize the periodic
!> stencil, so the cost is N log N, and all images share it even if one holds the only patch.
module multigrid_coarsest
  use, intrinsic :: iso_fortran_env, only: real64
  use cafetto_grid, only: barrier, grid
  use cafetto_redistribution, only: box_move, box_mover, box_plan, redistribution
  use app_failure, only: fail_on
  use multigrid_hartley, only: hartley_t
  use multigrid_kernels, only: eigenvalue, stencil_t
  use multigrid_moves, only: gathering_moves, reversed
  use multigrid_tree, only: octree_t
  implicit none (type, external)
  private

  type, public :: direct_solver_t
    private
    type(redistribution) :: layout
    type(box_mover) :: mover
    type(box_plan) :: gather, scatter
    type(hartley_t) :: hartley(3)
    real(real64), allocatable :: x(:, :, :, :)[:], yz(:, :, :, :)[:]
    !> For each mode in `x`: 1 / (eigenvalue * cells), but 0 for the constant.
    real(real64), allocatable :: factors(:, :, :)
  contains
    procedure :: create, solve, destroy
  end type direct_solver_t

contains

  !> Collective, like everything here.
  subroutine create(self, tree, stencil)
    class(direct_solver_t), intent(inout) :: self
    type(octree_t), intent(in) :: tree
    type(stencil_t), intent(in) :: stencil
    type(box_move), allocatable :: moves(:)
    character(:), allocatable :: error
    integer :: axis, patch_shape(3)

    call self%layout%divide(tree%cells(1), error)
    call fail_on(error)
    call self%layout%plan()
    patch_shape = tree%width + 2
    moves = gathering_moves(tree, 1, self%layout%yz)
    associate (x => self%layout%x_shape, yz => self%layout%yz_shape)
      call self%mover%plan(self%gather, moves, patch_shape, yz)
      call self%mover%plan(self%scatter, reversed(moves), yz, patch_shape)
      allocate (self%x(x(1), x(2), x(3), 1)[*], self%yz(yz(1), yz(2), yz(3), 1)[*])
      allocate (self%factors(x(1), x(2), x(3)), source=0.0_real64)
    end associate
    self%x = 0
    self%yz = 0
    do axis = 1, 3
      call self%hartley(axis)%init(self%layout%x%cells(axis))
    end do
    call invert_eigenvalues(stencil, self%hartley, self%layout%x, self%factors)
    call barrier()  ! No values may arrive before the zeros are written.
  end subroutine create

  pure subroutine invert_eigenvalues(stencil, hartley, block, factors)
    type(stencil_t), intent(in) :: stencil
    type(hartley_t), intent(in) :: hartley(3)
    type(grid), intent(in) :: block
    real(real64), intent(inout) :: factors(0:, 0:, 0:)
    integer :: i, j, k

    do k = 0, block%n(3) - 1
      do j = 0, block%n(2) - 1
        do i = 0, block%n(1) - 1
          if (block%offset(1) + i + j + k == 0) cycle
          factors(i, j, k) = 1 / product(real(block%cells, real64)) / eigenvalue(stencil, &
            hartley(1)%cosines(block%offset(1) + i), hartley(2)%cosines(j), hartley(3)%cosines(k))
        end do
      end do
    end do
  end subroutine invert_eigenvalues

  !> Puts the solution with mean zero, for the right-hand side after slot `f`, after slot `u`.
  !> Moves alternate with their reverses, so each finds its target idle.
  subroutine solve(self, patches, f, u)
    class(direct_solver_t), intent(inout) :: self
    real(real64), allocatable, intent(inout) :: patches(:, :, :, :)[:]
    integer, intent(in) :: f, u

    call self%mover%move(self%gather, patches, self%yz, skip=[f, 0], target_idle=.true.)
    call self%hartley(1)%transform(self%yz, self%layout%yz_shape, axis=1)
    call self%layout%to_x(self%yz, self%x, field=1, target_idle=.true.)
    call transform_along_yz()
    self%x(:, :, :, 1) = self%x(:, :, :, 1) * self%factors
    call transform_along_yz()
    call self%layout%to_yz(self%x, self%yz, field=1, target_idle=.true.)
    call self%hartley(1)%transform(self%yz, self%layout%yz_shape, axis=1)
    call self%mover%move(self%scatter, self%yz, patches, skip=[0, u], target_idle=.true.)
  contains
    subroutine transform_along_yz()
      call self%hartley(2)%transform(self%x, self%layout%x_shape, axis=2)
      call self%hartley(3)%transform(self%x, self%layout%x_shape, axis=3)
    end subroutine transform_along_yz
  end subroutine solve

  subroutine destroy(self)
    class(direct_solver_t), intent(inout) :: self
    call self%gather%destroy()
    call self%scatter%destroy()
    call self%mover%destroy()
    call self%layout%destroy()
    deallocate (self%x, self%yz, self%factors)
  end subroutine destroy

end module multigrid_coarsest
