!> The test problem on the finest level: -div grad u = |k|**2 S, where S is the product of one sine
!> wave along each axis and k its wave vector. The discrete solution is a known multiple of S.
module multigrid_problem
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid, only: global_max, global_sum
  use multigrid_kernels, only: eigenvalue
  use multigrid_solver, only: solver_t
  use multigrid_tree, only: octree_t
  implicit none (type, external)
  private
  public :: set_problem, remove_mean, solution_error

contains

  !> Starts from noise, which has every mode. Without `forced`, the right-hand side is zero.
  subroutine set_problem(solver, forced)
    type(solver_t), intent(inout) :: solver
    logical, intent(in) :: forced
    real(real64) :: amplitude
    integer :: p, n

    n = solver%tree%width
    amplitude = merge(sum(phase_steps(solver%tree)**2), 0.0_real64, forced)
    associate (finest => solver%levels(solver%tree%levels))
      do p = 1, finest%held
        solver%patches(1:n, 1:n, 1:n, finest%u + p) = noise(solver%tree, p)
        solver%patches(1:n, 1:n, 1:n, finest%f + p) = amplitude * waves(solver%tree, p)
      end do
    end associate
  end subroutine set_problem

  !> Collective. A periodic problem fixes the solution only up to a constant.
  subroutine remove_mean(solver)
    type(solver_t), intent(inout) :: solver
    real(real64) :: total
    integer :: n, first, last

    n = solver%tree%width
    first = solver%levels(solver%tree%levels)%u + 1
    last = first + solver%levels(solver%tree%levels)%held - 1
    total = sum(solver%patches(1:n, 1:n, 1:n, first:last))
    call global_sum(total)
    solver%patches(1:n, 1:n, 1:n, first:last) = solver%patches(1:n, 1:n, 1:n, first:last) &
      - total / product(real(solver%tree%cells(solver%tree%levels), real64))
  end subroutine remove_mean

  !> Collective. The largest difference from the exact discrete solution, after removing the mean.
  real(real64) function solution_error(solver) result(largest)
    type(solver_t), intent(inout) :: solver
    real(real64), allocatable :: errors(:, :, :)
    real(real64) :: steps(3), amplitude
    integer :: p, n

    call remove_mean(solver)
    n = solver%tree%width
    steps = phase_steps(solver%tree)
    amplitude = sum(steps**2) &
                / eigenvalue(solver%method%stencil, cos(steps(1)), cos(steps(2)), cos(steps(3)))
    largest = 0
    allocate (errors(n, n, n))
    associate (finest => solver%levels(solver%tree%levels))
      do p = 1, finest%held
        errors = abs(solver%patches(1:n, 1:n, 1:n, finest%u + p) &
                     - amplitude * waves(solver%tree, p))
        largest = max(largest, maxval(merge(errors, huge(largest), errors <= huge(largest))))
      end do
    end associate
    call global_max(largest)
  end function solution_error

  !> k times the cell size.
  pure function phase_steps(tree)
    type(octree_t), intent(in) :: tree
    real(real64) :: phase_steps(3)
    phase_steps = 2 * acos(-1.0_real64) / tree%cells(tree%levels)
  end function phase_steps

  function origin_of(tree, slot)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: slot
    integer :: origin_of(3)
    origin_of = tree%origin(tree%levels, tree%first_patch(tree%levels, this_image()) + slot - 1)
  end function origin_of

  !> S on one of this image's patches.
  function waves(tree, slot)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: slot
    real(real64) :: waves(tree%width, tree%width, tree%width), sines(3, tree%width)
    integer :: i, j, k, origin(3)

    origin = origin_of(tree, slot)
    do i = 1, tree%width
      sines(:, i) = sin(phase_steps(tree) * (origin + i - 0.5_real64))
    end do
    do concurrent (k = 1:tree%width, j = 1:tree%width)
      waves(:, j, k) = sines(1, :) * (sines(2, j) * sines(3, k))
    end do
  end function waves

  !> Between -1/2 and 1/2, from a hash of the cell's number, so the same on any number of images.
  function noise(tree, slot)
    type(octree_t), intent(in) :: tree
    integer, intent(in) :: slot
    real(real64) :: noise(tree%width, tree%width, tree%width)
    integer(int64), parameter :: prime = 2147483647, multiplier = 48271
    integer(int64) :: below(3), cells(3), hash
    integer :: i, j, k

    below = origin_of(tree, slot) - 1
    cells = tree%cells(tree%levels)
    do k = 1, tree%width
      do j = 1, tree%width
        do i = 1, tree%width
          hash = mod(below(1) + i + cells(1) * (below(2) + j + cells(2) * (below(3) + k)), prime)
          hash = mod(multiplier * (hash + 1), prime)
          hash = mod(hash**2 + multiplier, prime)
          noise(i, j, k) = real(mod(hash**2, prime), real64) / prime - 0.5_real64
        end do
      end do
    end do
  end function noise

end module multigrid_problem
