!> Reads a clover.in deck.
module cloverleaf_deck
  use app_failure, only: fail
  use app_input, only: fail_at
  use app_text, only: split, string, text
  use cloverleaf_problem, only: circle, everywhere, point, problem_t, rectangle, state_t
  use cloverleaf_words, only: words_t
  implicit none (type, external)
  private
  public :: read_deck

  character(*), parameter :: axis_names = "xy"

contains

  !> Collective. Ends the program if the deck is wrong.
  subroutine read_deck(path, problem)
    character(*), intent(in) :: path
    type(problem_t), intent(out) :: problem
    type(words_t) :: words
    character(:), allocatable :: keyword
    integer :: extent_lines(2), axis

    call words%load(path)
    allocate (problem%states(0))
    extent_lines = 0
    do while (words%remain())
      call words%take(keyword)
      call read_setting(words, keyword, problem)
      if (keyword(2:) == "min" .or. keyword(2:) == "max") then
        where (["x", "y"] == keyword(1:1)) extent_lines = words%line()
      end if
    end do
    if (.not. any(problem%states%number == 1)) then
      call fail(path // ": the deck has no 'state 1', the gas that fills the mesh")
    end if
    do axis = 1, 2
      if (problem%high(axis) > problem%low(axis)) cycle
      call fail_at(path, extent_lines(axis), &
        axis_names(axis:axis) // "max must be above " // axis_names(axis:axis) // "min")
    end do
  end subroutine read_deck

  subroutine read_setting(words, keyword, problem)
    type(words_t), intent(inout) :: words
    character(*), intent(in) :: keyword
    type(problem_t), intent(inout) :: problem
    integer :: axis, ignored

    axis = index(axis_names, keyword(1:1))
    select case (keyword)
    case ("state")
      call read_state(words, problem%states)
    case ("x_cells", "y_cells")
      call words%take_integer(problem%cells(axis), at_least=1)
    case ("xmin", "ymin")
      call words%take_real(problem%low(axis))
    case ("xmax", "ymax")
      call words%take_real(problem%high(axis))
    case ("initial_timestep")
      call words%take_real(problem%initial_timestep, above=0)
    case ("max_timestep")
      call words%take_real(problem%max_timestep, above=0)
    case ("timestep_rise")
      call words%take_real(problem%timestep_rise, above=0)
    case ("end_time")
      call words%take_real(problem%end_time, at_least=0)
    case ("end_step")
      call words%take_integer(problem%end_step, at_least=0)
    case ("summary_frequency")
      call words%take_integer(problem%summary_frequency, at_least=0)
    case ("visit_frequency")
      call words%take_integer(problem%visit_frequency, at_least=0)
    case ("test_problem")
      call words%take_integer(problem%test_problem, at_least=0)
    case ("tiles_per_chunk", "tiles_per_problem")
      call words%take_integer(ignored, at_least=0)
    case ("profiler_on", "use_fortran_kernels", "use_c_kernels", "use_oa_kernels")
      continue  ! These, like the tiles, change how the original runs but not what it computes.
    case default
      call words%skip_unknown()
    end select
  end subroutine read_setting

  !> A state owns the rest of its line.
  subroutine read_state(words, states)
    type(words_t), intent(inout) :: words
    type(state_t), allocatable, intent(inout) :: states(:)
    type(state_t) :: state
    character(:), allocatable :: keyword, given
    integer :: earlier

    call words%take_integer(state%number, at_least=1)
    if (any(states%number == state%number)) then
      call words%refuse("state " // text(state%number) // " is defined twice")
    end if
    given = " "
    do while (words%remain_on_line())
      call words%take(keyword)
      call read_property(words, keyword, state)
      given = given // keyword // " "
    end do
    if (state%number == 1) state = state_t(1, state%density, state%energy, state%velocity)
    call require_complete(words, state, given)
    earlier = count(states%number < state%number)
    states = [states(:earlier), state, states(earlier + 1:)]
  end subroutine read_state

  subroutine read_property(words, keyword, state)
    type(words_t), intent(inout) :: words
    character(*), intent(in) :: keyword
    type(state_t), intent(inout) :: state
    integer :: axis

    axis = index(axis_names, keyword(1:1))
    select case (keyword)
    case ("density")
      call words%take_real(state%density, above=0)
    case ("energy")
      call words%take_real(state%energy, at_least=0)
    case ("xvel", "yvel")
      call words%take_real(state%velocity(axis))
    case ("xmin", "ymin")
      call words%take_real(state%low(axis))
    case ("xmax", "ymax")
      call words%take_real(state%high(axis))
    case ("radius")
      call words%take_real(state%radius, at_least=0)
    case ("geometry")
      call read_geometry(words, state%geometry)
    case ("state")
      call words%refuse("each state needs a line of its own")
    case default
      call words%skip_unknown()
    end select
  end subroutine read_property

  subroutine read_geometry(words, geometry)
    type(words_t), intent(inout) :: words
    integer, intent(inout) :: geometry
    character(:), allocatable :: word

    call words%take(word)
    select case (word)
    case ("rectangle")
      geometry = rectangle
    case ("circle")
      geometry = circle
    case ("point")
      geometry = point
    case default
      call words%refuse("geometry must be rectangle, circle or point, not '" // word // "'")
    end select
  end subroutine read_geometry

  !> `given` holds the state's keywords, each between blanks.
  subroutine require_complete(words, state, given)
    type(words_t), intent(in) :: words
    type(state_t), intent(in) :: state
    character(*), intent(in) :: given
    character(*), parameter :: needs(everywhere:point) = [character(19) :: "geometry", &
      "xmin xmax ymin ymax", "xmin ymin radius", "xmin ymin"]
    type(string), allocatable :: needed(:)
    integer :: n

    if (state%number == 1) then
      call split("density", " ", needed)
    else
      call split("density " // needs(state%geometry), " ", needed)
    end if
    do n = 1, size(needed)
      if (index(given, " " // needed(n)%chars // " ") > 0) cycle
      call words%refuse("state " // text(state%number) // " has no " // needed(n)%chars &
        // " on its line")
    end do
    if (state%geometry == rectangle .and. any(state%high < state%low)) then
      call words%refuse("state " // text(state%number) // " has a maximum below its minimum")
    end if
  end subroutine require_complete

end module cloverleaf_deck
