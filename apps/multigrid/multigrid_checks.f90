!> What --verify checks. Everything here is collective.
module multigrid_checks
  use, intrinsic :: iso_fortran_env, only: real64
  use app_run, only: application
  use app_text, only: text
  use multigrid_kernels, only: seven_point
  use multigrid_problem, only: remove_mean, set_problem, solution_error
  use multigrid_solver, only: method_t, solver_t, v_cycle, w_cycle
  use multigrid_tree, only: most_levels, octree_t
  implicit none (type, external)
  private
  public :: check_solution, check_convergence_factors

  !> The residual's reduction in cycle 12 on 32**3 and 64**3 cells, coarsened to 4**3, as computed
  !> by a serial program from another random start.
  type :: reference_t
    character(16) :: name
    type(method_t) :: method
    real(real64) :: factors(2)
  end type reference_t

  type(reference_t), parameter :: references(4) = [ &
    reference_t("W(8,8) Jacobi", method_t(seven_point, w_cycle, .false., [8, 8]), &
                [0.058_real64, 0.056_real64]), &
    reference_t("V(8,8) Jacobi", method_t(seven_point, v_cycle, .false., [8, 8]), &
                [0.076_real64, 0.073_real64]), &
    reference_t("V(2,2) Jacobi", method_t(seven_point, v_cycle, .false., [2, 2]), &
                [0.24_real64, 0.25_real64]), &
    reference_t("V(2,2) red-black", method_t(seven_point, v_cycle, .true., [2, 2]), &
                [0.10_real64, 0.10_real64])]

contains

  !> Goes on cycling if the timed cycles were too few.
  subroutine check_solution(app, solver)
    type(application), intent(inout) :: app
    type(solver_t), intent(inout) :: solver
    real(real64), parameter :: tolerance = 1e-9_real64
    integer, parameter :: most_cycles = 200
    real(real64) :: error
    integer :: cycles

    do cycles = 0, most_cycles
      error = solution_error(solver)
      if (error <= tolerance .or. cycles == most_cycles) exit
      call solver%run_cycle()
    end do
    call app%check("error against the exact discrete solution, " // text(cycles) &
                   // " cycles later,", error, 0.0_real64, tolerance, absolute=.true.)
  end subroutine check_solution

  !> Replaces the solver's mesh and method.
  subroutine check_convergence_factors(app, solver)
    type(application), intent(inout) :: app
    type(solver_t), intent(inout) :: solver
    integer, parameter :: sizes(2) = [32, 64], width = 4
    real(real64), parameter :: tolerance = 0.1_real64
    real(real64) :: found(2, size(references))
    integer :: s, r

    do s = 1, size(sizes)
      call solver%destroy()
      call solver%create(octree_t([1, 1, 1], most_levels(spread(sizes(s) / width, 1, 3)), width, &
                                  num_images()), references(1)%method)
      do r = 1, size(references)
        solver%method = references(r)%method
        found(s, r) = convergence_factor(solver)
        call app%check("factor of " // trim(references(r)%name) // " on " // text(sizes(s)) &
                       // "^3", found(s, r), references(r)%factors(s), tolerance)
      end do
    end do
    call app%check("largest growth of a factor with the mesh", maxval(found(2, :) / found(1, :)), &
                   1.0_real64, tolerance)
  end subroutine check_convergence_factors

  !> With a solution of zero, and no mean, rounding errors shrink along with the residual.
  real(real64) function convergence_factor(solver)
    type(solver_t), intent(inout) :: solver
    real(real64) :: before
    integer :: cycles

    call set_problem(solver, forced=.false.)
    do cycles = 1, 11
      call solver%run_cycle()
      call remove_mean(solver)
    end do
    before = solver%residual()
    call solver%run_cycle()
    convergence_factor = solver%residual() / before
  end function convergence_factor

end module multigrid_checks
