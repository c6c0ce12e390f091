!> Reads the benchmark's input file: five records of free-format numbers.
!>
!> Every image reads the same lines, so a mistake fails collectively.
module sweep3d_input
  use, intrinsic :: iso_fortran_env, only: real64
  use app_failure, only: fail, warn
  use app_input, only: fail_at, read_lines
  use app_text, only: parse_integer, parse_real, split, string, text
  use sweep3d_problem, only: problem_t
  implicit none (type, external)
  private
  public :: read_input

  character(*), parameter :: comment_marks = "!#", separators = " ,;"

  !> The file's values in order, and the last one of each record.
  character(*), parameter :: names(*) = [character(26) :: &
    "processes along i", "processes along j", "k-planes per block", "angles per block", "CPUs", &
    "cells along i", "cells along j", "cells along k", "angles per octant", "scattering order", &
    "dx", "dy", "dz", "epsilon", &
    "boundary type along i", "boundary type along j", "boundary type along k", &
    "switch for printing", "switch for face currents", "switch for fixups"]
  integer, parameter :: record_ends(0:5) = [0, 5, 10, 14, 17, 20]

  type :: values_t
    character(:), allocatable :: path
    real(real64) :: numbers(size(names)) = 0
    type(string) :: words(size(names))
    integer :: lines(size(names)) = 0
    integer :: count = 0
  end type values_t

contains

  !> Collective. Ends the program if the file is wrong.
  subroutine read_input(path, problem)
    character(*), intent(in) :: path
    type(problem_t), intent(out) :: problem
    type(values_t) :: values
    type(string), allocatable :: lines(:)
    integer :: n

    values%path = path
    call read_lines(path, lines)
    do n = 1, size(lines)
      call take_line(values, lines(n)%chars // comment_marks, n)
    end do
    if (values%count == 0) call fail(path // " is not a Sweep3D input: it has no numbers")
    if (values%count < size(names)) call report_missing(values)
    call interpret(values, problem)
  end subroutine read_input

  !> A record starts on a new line and may go on over several. Text may follow its last number.
  subroutine take_line(values, line, number)
    type(values_t), intent(inout) :: values
    character(*), intent(in) :: line
    integer, intent(in) :: number
    type(string), allocatable :: words(:)
    integer :: w, room, found

    call split(line(:scan(line, comment_marks) - 1), separators, words)
    if (size(words) == 0) return
    found = sum([(copies(words(w)%chars), w = 1, size(words))])
    if (found == 0 .or. values%count == size(names)) then
      call warn(values%path // ":" // text(number) // ": ignoring '" // words(1)%chars &
        // "' and the rest of its line")
      return
    end if
    room = minval(record_ends, mask=record_ends > values%count) - values%count
    found = 0
    do w = 1, size(words)
      if (copies(words(w)%chars) == 0) exit
      found = found + copies(words(w)%chars)
    end do
    if (found > room) then
      if (all(record_ends /= values%count)) call report_missing(values)
      call fail_at(values%path, number, "expected " // text(room) // " numbers, but found " &
        // text(found) // "; a comma is no part of a number")
    end if
    do w = 1, size(words)
      if (found == room .and. copies(words(w)%chars) == 0) exit
      call take_word(values, words(w)%chars, number)
    end do
  end subroutine take_line

  !> How many numbers a word stands for: 3 for 3*50, as in list-directed input, and 0 for text.
  pure integer function copies(word)
    character(*), intent(in) :: word
    real(real64) :: ignored
    logical :: ok

    copies = 1
    call parse_real(word(index(word, "*") + 1:), ignored, ok)
    if (ok .and. index(word, "*") > 0) call parse_integer(word(:index(word, "*") - 1), copies, ok)
    if (.not. ok .or. copies < 0 .or. copies > size(names)) copies = 0
  end function copies

  subroutine take_word(values, word, line)
    type(values_t), intent(inout) :: values
    character(*), intent(in) :: word
    integer, intent(in) :: line
    integer :: copy
    logical :: ok

    do copy = 1, max(1, copies(word))
      values%count = values%count + 1
      values%words(values%count)%chars = word
      values%lines(values%count) = line
      call require(values, values%count, copies(word) > 0, "a number")
      call parse_real(word(index(word, "*") + 1:), values%numbers(values%count), ok)
    end do
  end subroutine take_word

  subroutine report_missing(values)
    type(values_t), intent(in) :: values

    call fail_at(values%path, values%lines(values%count), "a value is missing: the " &
      // trim(names(values%count + 1)) // " should follow '" // values%words(values%count)%chars &
      // "'")
  end subroutine report_missing

  subroutine interpret(values, problem)
    type(values_t), intent(in) :: values
    type(problem_t), intent(inout) :: problem
    integer :: axis

    do axis = 1, 2
      problem%image_grid(axis) = whole(values, axis, 1)
    end do
    problem%planes_per_block = whole(values, 3, 1)
    problem%angles_per_block = whole(values, 4, 1)
    do axis = 1, 3
      problem%cells(axis) = whole(values, 5 + axis, 1)
      problem%spacing(axis) = values%numbers(10 + axis)
      call require(values, 10 + axis, problem%spacing(axis) > 0, "above 0")
      problem%reflective(axis) = is_on(values, 14 + axis)
    end do
    problem%angles = whole(values, 9, 1)
    call require(values, 9, problem%angles == 3 .or. problem%angles == 6, "3 or 6")
    call require(values, 4, mod(problem%angles, problem%angles_per_block) == 0, &
      "a divisor of the " // text(problem%angles) // " angles per octant")
    problem%scattering_order = merge(1, 0, is_on(values, 10))
    problem%tolerance = values%numbers(14)
    call require(values, 14, problem%tolerance >= -1.0e9_real64, "at least -1e9")
    problem%print_flux = is_on(values, 18)
    problem%face_currents = is_on(values, 19)
    problem%fixups = whole(values, 20, -huge(1))
  end subroutine interpret

  integer function whole(values, position, minimum)
    type(values_t), intent(in) :: values
    integer, intent(in) :: position, minimum

    associate (number => values%numbers(position))
      call require(values, position, abs(number - aint(number)) <= 0, "a whole number")
      call require(values, position, number >= minimum, "at least " // text(minimum))
      call require(values, position, number <= huge(whole), "at most " // text(huge(whole)))
      whole = int(number)
    end associate
  end function whole

  logical function is_on(values, position)
    type(values_t), intent(in) :: values
    integer, intent(in) :: position

    call require(values, position, any(abs(values%numbers(position) - [0, 1]) <= 0), "0 or 1")
    is_on = values%numbers(position) > 0
  end function is_on

  subroutine require(values, position, holds, expected)
    type(values_t), intent(in) :: values
    integer, intent(in) :: position
    logical, intent(in) :: holds
    character(*), intent(in) :: expected

    if (holds) return
    call fail_at(values%path, values%lines(position), "the " // trim(names(position)) &
      // " must be " // expected // ", not '" // values%words(position)%chars // "'")
  end subroutine require

end module sweep3d_input
