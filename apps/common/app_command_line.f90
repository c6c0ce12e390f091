!> Options are declared once; parsing, checking and --help follow from the declarations. Every image
!> parses the same arguments, so a mistake fails collectively.
module app_command_line
  use, intrinsic :: iso_fortran_env, only: real64
  use app_failure, only: fail, leave, say
  use app_text, only: lower_case, parse_integer, parse_real, split, string, text
  implicit none (type, external)
  private

  type :: option
    character(:), allocatable :: name, placeholder, help, choices, value
    logical :: given = .false.
  end type option

  integer, parameter :: most_options = 64, help_column = 26, help_width = 100

  type, public :: command_line
    private
    character(:), allocatable :: program, summary, operand_name
    type(option) :: options(most_options)
    integer :: declared = 0
    !> The argument that is not an option, if the program takes one and it was given.
    character(:), allocatable, public :: operand
  contains
    procedure :: describe, add_flag, add_option, add_choice, parse
    procedure :: given, get_text, get_integer, get_real, get_integers
  end type command_line

contains

  !> `operand` names the program's one optional positional argument, such as DECK.
  subroutine describe(self, program, summary, operand)
    class(command_line), intent(inout) :: self
    character(*), intent(in) :: program, summary
    character(*), intent(in), optional :: operand
    self%program = program
    self%summary = summary
    if (present(operand)) self%operand_name = operand
  end subroutine describe

  subroutine add_flag(self, name, help)
    class(command_line), intent(inout) :: self
    character(*), intent(in) :: name, help
    call self%add_option(name, "", help)
  end subroutine add_flag

  !> Without a default, ask `given` before asking for the value.
  subroutine add_option(self, name, placeholder, help, default)
    class(command_line), intent(inout) :: self
    character(*), intent(in) :: name, placeholder, help
    character(*), intent(in), optional :: default
    if (self%declared == most_options) error stop "command_line: too many options"
    self%declared = self%declared + 1
    associate (new => self%options(self%declared))
      new%name = name
      new%placeholder = placeholder
      new%help = help
      new%value = ""
      if (present(default)) new%value = default
      if (present(default)) new%help = help // " (default " // default // ")"
    end associate
  end subroutine add_option

  !> `choices` is a list such as "put, get", and the first is the default unless one is named. Any
  !> letter case is accepted, and get_text returns the spelling of the list.
  subroutine add_choice(self, name, choices, help, default)
    class(command_line), intent(inout) :: self
    character(*), intent(in) :: name, choices, help
    character(*), intent(in), optional :: default
    type(string), allocatable :: words(:)
    call split(choices, ", ", words)
    if (present(default)) words(1)%chars = default
    call self%add_option(name, "NAME", help // ": " // choices, words(1)%chars)
    self%options(self%declared)%choices = choices
  end subroutine add_choice

  !> Accepts `--name value` and `--name=value`. With --help, prints it and ends the program.
  subroutine parse(self)
    class(command_line), intent(inout) :: self
    character(:), allocatable :: word
    integer :: next

    do next = 1, command_argument_count()
      word = argument(next)
      if (word == "--help" .or. word == "-h") call print_help(self)
    end do
    next = 1
    do while (next <= command_argument_count())
      word = argument(next)
      next = next + 1
      if (index(word, "-") == 1 .and. len(word) > 1) then
        call take_option(self, word, next)
      else if (allocated(self%operand_name) .and. .not. allocated(self%operand)) then
        self%operand = word
      else
        call fail("unexpected argument '" // word // "'; see --help")
      end if
    end do
  end subroutine parse

  subroutine take_option(self, word, next)
    type(command_line), intent(inout) :: self
    character(*), intent(in) :: word
    integer, intent(inout) :: next
    integer :: equals, at

    equals = index(word // "=", "=")
    at = position(self, word(:equals - 1))
    if (at == 0) call fail("unknown option " // word(:equals - 1) // "; see --help")
    associate (found => self%options(at))
      found%given = .true.
      if (found%placeholder == "") then
        if (equals <= len(word)) call fail(found%name // " takes no value")
        return
      else if (equals <= len(word)) then
        found%value = word(equals + 1:)
      else
        found%value = argument(next)
        next = next + 1
        if (index(found%value, "--") == 1) found%value = ""
      end if
      if (found%value == "") call fail(found%name // " needs a value")
      if (allocated(found%choices)) call match_choice(found)
    end associate
  end subroutine take_option

  subroutine match_choice(found)
    type(option), intent(inout) :: found
    type(string), allocatable :: words(:)
    integer :: w
    call split(found%choices, ", ", words)
    do w = 1, size(words)
      if (lower_case(words(w)%chars) /= lower_case(found%value)) cycle
      found%value = words(w)%chars
      return
    end do
    call fail(found%name // " must be one of " // found%choices // ", not '" // found%value // "'")
  end subroutine match_choice

  !> Empty beyond the last.
  function argument(number) result(word)
    integer, intent(in) :: number
    character(:), allocatable :: word
    integer :: length
    call get_command_argument(number, length=length)
    allocate (character(length) :: word)
    if (length > 0) call get_command_argument(number, word)
  end function argument

  pure integer function position(self, name)
    type(command_line), intent(in) :: self
    character(*), intent(in) :: name
    do position = self%declared, 1, -1
      if (self%options(position)%name == name) return
    end do
  end function position

  subroutine print_help(self)
    type(command_line), intent(in) :: self
    character(:), allocatable :: usage
    integer :: o
    usage = "Usage: [cafrun -n IMAGES] " // self%program // " [OPTIONS]"
    if (allocated(self%operand_name)) usage = usage // " [" // self%operand_name // "]"
    call say(usage // new_line("a"))
    call say_wrapped("", self%summary)
    call say("")
    do o = 1, self%declared
      call say_wrapped("  " // self%options(o)%name // " " // self%options(o)%placeholder, &
                       self%options(o)%help)
    end do
    call say_wrapped("  -h, --help", "print this help")
    call leave(0)
  end subroutine print_help

  subroutine say_wrapped(label, prose)
    character(*), intent(in) :: label, prose
    type(string), allocatable :: words(:)
    character(:), allocatable :: line
    integer :: w, indent
    indent = merge(0, help_column, label == "")
    line = label // repeat(" ", max(min(indent, 1), indent - len(label)))
    call split(prose, " ", words)
    do w = 1, size(words)
      if (len(line) + len(words(w)%chars) > help_width) then
        call say(trim(line))
        line = repeat(" ", indent)
      end if
      line = line // words(w)%chars // " "
    end do
    call say(trim(line))
  end subroutine say_wrapped

  !> Whether the user typed the option. False for one that was never declared.
  pure logical function given(self, name)
    class(command_line), intent(in) :: self
    character(*), intent(in) :: name
    given = position(self, name) > 0
    if (given) given = self%options(position(self, name))%given
  end function given

  function get_text(self, name) result(value)
    class(command_line), intent(in) :: self
    character(*), intent(in) :: name
    character(:), allocatable :: value
    if (position(self, name) == 0) error stop "command_line: " // name // " was not declared"
    value = self%options(position(self, name))%value
  end function get_text

  integer function get_integer(self, name, minimum, maximum) result(number)
    class(command_line), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in), optional :: minimum, maximum
    logical :: ok
    call parse_integer(get_text(self, name), number, ok)
    if (.not. ok) call reject(self, name, "a whole number up to " // text(huge(number)))
    if (present(minimum)) then
      if (number < minimum) call reject(self, name, "at least " // text(minimum))
    end if
    if (present(maximum)) then
      if (number > maximum) call reject(self, name, "at most " // text(maximum))
    end if
  end function get_integer

  real(real64) function get_real(self, name, above, maximum) result(number)
    class(command_line), intent(in) :: self
    character(*), intent(in) :: name
    real(real64), intent(in), optional :: above, maximum
    logical :: ok
    call parse_real(get_text(self, name), number, ok)
    if (.not. ok) call reject(self, name, "a number")
    if (present(above)) then
      if (number <= above) call reject(self, name, "above " // text(above, 3))
    end if
    if (present(maximum)) then
      if (number > maximum) call reject(self, name, "at most " // text(maximum, 3))
    end if
  end function get_real

  !> A value such as 64x32x32. A single number stands for all of them, unless `repeat` is false.
  function get_integers(self, name, count, minimum, repeat) result(numbers)
    class(command_line), intent(in) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: count, minimum
    logical, intent(in), optional :: repeat
    integer :: numbers(count), i
    type(string), allocatable :: words(:)
    character(:), allocatable :: value
    logical :: ok

    value = get_text(self, name)
    call split(value, "xX,", words)
    ok = size(words) == 1
    if (present(repeat)) ok = ok .and. repeat
    ok = ok .or. size(words) == count
    ok = ok .and. sum([(len(words(i)%chars) + 1, i = 1, size(words))]) == len(value) + 1
    do i = 1, count
      if (ok) call parse_integer(words(min(i, size(words)))%chars, numbers(i), ok)
      if (ok) ok = numbers(i) >= minimum
    end do
    if (.not. ok) call reject(self, name, self%options(position(self, name))%placeholder &
                              // ", in whole numbers of at least " // text(minimum))
  end function get_integers

  subroutine reject(self, name, expected)
    type(command_line), intent(in) :: self
    character(*), intent(in) :: name, expected
    call fail(name // " must be " // expected // ", not '" // get_text(self, name) // "'")
  end subroutine reject

end module app_command_line
