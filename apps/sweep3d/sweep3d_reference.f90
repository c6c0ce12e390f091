!> The results that --verify expects: the benchmark's published ones for 50^3 and 150^3 cells, and
!> those of Sweep3D 2.2b for a small problem with mirrors.
module sweep3d_reference
  use, intrinsic :: iso_fortran_env, only: real64
  use app_run, only: application
  use app_text, only: text
  use sweep3d_problem, only: problem_t
  use sweep3d_results, only: balance_t, iteration_t
  use sweep3d_schedule, only: high, low
  implicit none (type, external)
  private
  public :: has_reference, verify_results

  !> The benchmark asks for ten significant digits.
  real(real64), parameter :: tolerance = 5.0e-11_real64

  type :: reference_t
    type(problem_t) :: problem
    !> Negative for iterations that the reference does not list.
    real(real64) :: errors(12)
    integer :: fixups(12)
    real(real64) :: source, absorption
    !> Through the high faces. The low faces mirror them, or leak nothing if they reflect.
    real(real64) :: leakage(3)
  end type reference_t

  real(real64), parameter :: unlisted = -1
  type(reference_t), parameter :: references(*) = [ &
    reference_t(problem_t(), &
    [1.0_real64, 1.77512975263_real64, 0.659083802218_real64, 0.305348671949_real64, &
    0.141234079273_real64, 6.27896461395e-2_real64, 2.66955948955e-2_real64, &
    1.99563042303e-2_real64, 5.68793011797e-3_real64, 1.85412756334e-3_real64, &
    6.81074826574e-4_real64, 2.61752203211e-4_real64], &
    [0, 0, 0, 0, 0, 0, 0, 12000, 11712, 11664, 11664, 11664], &
    4.096_real64, 3.34341746483_real64, &
    [0.125419419635_real64, 0.125419419635_real64, 0.125419421916_real64]), &
    reference_t(problem_t(cells=150), &
    [1.0_real64, 197.571812854_real64, 1.43683571070_real64, 0.659707702712_real64, &
    0.403871684044_real64, 0.260737026548_real64, 0.169897955140_real64, 0.246048595763_real64, &
    7.04761545150e-2_real64, 4.36432705023e-2_real64, 2.67308565946e-2_real64, &
    1.55931674061e-2_real64], &
    [0, 0, 0, 0, 0, 0, 0, 873936, 835176, 818336, 809760, 804960], &
    125.0_real64, 124.346866771_real64, &
    [0.104657868098_real64, 0.104657868098_real64, 0.104657869208_real64]), &
    reference_t(problem_t(cells=12, angles=3, spacing=0.5_real64, tolerance=-6, reflective=.true., &
    fixups=1), &
    [spread(unlisted, 1, 5), 0.296993534831_real64, spread(unlisted, 1, 6)], &
    [0, 0, 0, 0, 0, 2481, 0, 0, 0, 0, 0, 0], &
    8.0_real64, 7.77263301537_real64, &
    [0.0382848292207_real64, 0.0382848292207_real64, 0.0382848311955_real64])]

contains

  pure logical function has_reference(problem)
    type(problem_t), intent(in) :: problem

    has_reference = any(same_physics(problem, references%problem))
  end function has_reference

  !> The problem must have a reference.
  subroutine verify_results(app, problem, history, balance)
    type(application), intent(inout) :: app
    type(problem_t), intent(in) :: problem
    type(iteration_t), intent(in) :: history(:)
    type(balance_t), intent(in) :: balance
    type(reference_t) :: expected
    integer :: n, axis

    expected = references(findloc(same_physics(problem, references%problem), .true., dim=1))
    do n = 1, problem%fixed_iterations()
      if (expected%errors(n) < 0) cycle
      call app%check("error " // text(n), history(n)%error, expected%errors(n), tolerance)
      call app%check_that("fixups " // text(n) // " are " // text(history(n)%fixups) &
        // ", expected " // text(expected%fixups(n)), history(n)%fixups == expected%fixups(n))
    end do
    call app%check("source", balance%source, expected%source, tolerance)
    call app%check("absorption", balance%absorption, expected%absorption, tolerance)
    do axis = 1, 3
      associate (name => "ijk"(axis:axis) // " leakage", leakage => expected%leakage(axis))
        call app%check("low " // name, balance%leakage(low, axis), &
          merge(0.0_real64, -leakage, problem%reflective(axis)), tolerance * leakage, &
          absolute=.true.)
        call app%check("high " // name, balance%leakage(high, axis), leakage, tolerance)
      end associate
    end do
  end subroutine verify_results

  !> Blocking, decomposition, printing and face currents do not change the results.
  elemental logical function same_physics(a, b)
    type(problem_t), intent(in) :: a, b

    same_physics = all(a%cells == b%cells) .and. a%angles == b%angles &
      .and. a%scattering_order == b%scattering_order .and. all(abs(a%spacing - b%spacing) <= 0) &
      .and. a%fixed_iterations() == b%fixed_iterations() &
      .and. all(a%reflective .eqv. b%reflective) .and. min(a%fixups, 1) == min(b%fixups, 1)
  end function same_physics

end module sweep3d_reference
