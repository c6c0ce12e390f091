!> The standard problems, and the results that --verify expects of them.
module cloverleaf_reference
  use, intrinsic :: iso_fortran_env, only: real64
  use app_run, only: application
  use app_text, only: text
  use cloverleaf_flow, only: summary_t
  use cloverleaf_problem, only: never, problem_t, rectangle, state_t
  implicit none (type, external)
  private
  public :: standard_problem, has_reference, verify_results

  character(*), parameter, public :: standard_names = &
    "bm_short, bm, bm16_short, bm16, sodx, sody, sodxy"

  !> The kinetic energies of CloverLeaf's tests 1 to 5, and its tolerance.
  real(real64), parameter :: published(5) = [1.82280367310258_real64, 1.19316898756307_real64, &
    2.58984003503994_real64, 0.307475452287895_real64, 4.85350315783719_real64]
  real(real64), parameter :: published_tolerance = 1.0e-5_real64

  !> A standard problem after some steps. `totals` are the time, mass, mean pressure, internal and
  !> kinetic energy from CloverLeaf_ref 1.3, or zeros where only the published test is known.
  type :: reference_t
    character(10) :: name
    integer :: cells(2), steps, test
    real(real64) :: totals(5) = 0
  end type reference_t

  real(real64), parameter :: totals_tolerance = 1.0e-9_real64
  real(real64), parameter :: sod_tube(5) = [3.0_real64, 12.0_real64, 0.501239422382_real64, &
    25.0619711191_real64, 1.82280367310_real64]
  type(reference_t), parameter :: references(*) = [ &
    reference_t("sodx", [10, 2], 75, 1, sod_tube), &
    reference_t("sody", [2, 10], 75, 1, sod_tube), &
    reference_t("sodxy", [10, 10], 75, 0, [3.0_real64, 39.9999999180_real64, &
    0.276910992348_real64, 69.2277480870_real64, 7.73137269006_real64]), &
    reference_t("bm_short", [96, 96], 87, 0, [3.48_real64, 28.3333333284_real64, &
    0.154408191983_real64, 38.6020479956_real64, 5.26767879678_real64]), &
    reference_t("bm_short", [960, 960], 87, 2, [0.502972356833_real64, 27.9999999998_real64, &
    0.167141273832_real64, 41.7853184561_real64, 1.19316898756_real64]), &
    reference_t("bm", [960, 960], 2955, 3), &
    reference_t("bm16_short", [3840, 3840], 87, 4), &
    reference_t("bm16", [3840, 3840], 2955, 5)]

contains

  !> Dense, hot gas in the lower left corner of a box of thin gas. `name` is in standard_names.
  pure type(problem_t) function standard_problem(name) result(problem)
    character(*), intent(in) :: name
    real(real64) :: corner(2)
    integer :: r

    do r = 1, size(references)
      if (references(r)%name /= name) cycle
      problem%cells = references(r)%cells
      problem%end_step = references(r)%steps
    end do
    problem%end_time = never
    problem%initial_timestep = 0.04_real64
    problem%max_timestep = 0.04_real64
    if (index(name, "sod") == 1) then
      problem%high = problem%cells
      corner = min(problem%high, 5.0_real64)
    else
      problem%high = 10
      corner = [5, 2]
    end if
    allocate (problem%states, source=[state_t(1, density=0.2_real64, energy=1), &
      state_t(2, density=1, energy=2.5_real64, geometry=rectangle, high=corner)])
  end function standard_problem

  !> Whether verify_results can have anything to check. That also depends on when the run ends.
  pure logical function has_reference(problem)
    type(problem_t), intent(in) :: problem
    integer :: r

    has_reference = names_published_test(problem) &
      .or. any([(starts_like(problem, references(r)), r = 1, size(references))])
  end function has_reference

  !> A deck is known by its test_problem or by its contents.
  subroutine verify_results(app, problem, steps, time, summary)
    type(application), intent(inout) :: app
    type(problem_t), intent(in) :: problem
    integer, intent(in) :: steps
    real(real64), intent(in) :: time
    type(summary_t), intent(in) :: summary
    character(*), parameter :: names(5) = [character(15) :: "time", "mass", "pressure", &
      "internal energy", "kinetic energy"]
    real(real64) :: totals(5)
    integer :: test, r, i

    test = merge(problem%test_problem, 0, names_published_test(problem))
    totals = [time, summary%mass, summary%pressure, summary%internal_energy, summary%kinetic_energy]
    do r = 1, size(references)
      if (steps /= references(r)%steps .or. .not. starts_like(problem, references(r))) cycle
      if (test == 0) test = references(r)%test
      do i = 1, count(references(r)%totals > 0)
        call app%check(trim(names(i)), totals(i), references(r)%totals(i), totals_tolerance)
      end do
    end do
    if (test == 0) return
    call app%check("test " // text(test) // ": kinetic energy", summary%kinetic_energy, &
      published(test), published_tolerance)
  end subroutine verify_results

  pure logical function names_published_test(problem)
    type(problem_t), intent(in) :: problem

    names_published_test = problem%test_problem >= 1 .and. problem%test_problem <= size(published)
  end function names_published_test

  pure logical function starts_like(problem, reference)
    type(problem_t), intent(in) :: problem
    type(reference_t), intent(in) :: reference
    type(problem_t) :: standard

    standard = standard_problem(trim(reference%name))
    starts_like = all(problem%cells == reference%cells) &
      .and. size(problem%states) == size(standard%states)
    if (starts_like) starts_like = all(abs(physics(problem) - physics(standard)) <= 0)
  end function starts_like

  !> Every number besides the cell counts that shapes the solution.
  pure function physics(problem) result(numbers)
    type(problem_t), intent(in) :: problem
    real(real64), allocatable :: numbers(:)
    integer :: s

    numbers = [problem%low, problem%high, problem%initial_timestep, problem%max_timestep, &
      problem%timestep_rise]
    do s = 1, size(problem%states)
      associate (state => problem%states(s))
        numbers = [numbers, state%density, state%energy, state%velocity, &
          real(state%geometry, real64), state%low, state%high]
      end associate
    end do
  end function physics

end module cloverleaf_reference
