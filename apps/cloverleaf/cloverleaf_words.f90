!> The words of a deck between *clover and *endclover, read one after another.
!>
!> Every image reads the same words, so a mistake fails collectively.
module cloverleaf_words
  use, intrinsic :: iso_fortran_env, only: real64
  use app_failure, only: fail, warn
  use app_input, only: fail_at, read_lines
  use app_text, only: lower_case, parse_real, split, string, text
  implicit none (type, external)
  private

  character(*), parameter :: comment_marks = "!;#", separators = " =,"
  character, parameter :: backslash = achar(92)
  !> CloverLeaf itself cuts lines here.
  integer, parameter :: original_width = 100

  type :: word_t
    character(:), allocatable :: chars
    integer :: line = 0
    !> False after a lone backslash, too.
    logical :: starts_line = .false.
  end type word_t

  type, public :: words_t
    private
    character(:), allocatable :: path
    type(word_t), allocatable :: list(:)
    integer :: count = 0, taken = 0
  contains
    procedure :: load, remain, remain_on_line, take, take_real, take_integer, skip_unknown
    procedure :: line, refuse
  end type words_t

contains

  subroutine load(words, path)
    class(words_t), intent(out) :: words
    character(*), intent(in) :: path
    type(string), allocatable :: lines(:), found(:)
    character(:), allocatable :: content
    logical :: inside, starts_line
    integer :: n, w

    words%path = path
    call read_lines(path, lines)
    allocate (words%list(64))
    inside = .false.
    starts_line = .true.
    do n = 1, size(lines)
      content = lower_case(lines(n)%chars) // comment_marks
      content = content(:scan(content, comment_marks) - 1)
      if (inside .and. len_trim(content) > original_width) then
        call warn(path // ":" // text(n) // ": read in full, but CloverLeaf itself stops at " &
          // "column " // text(original_width))
      end if
      call split(content, separators, found)
      do w = 1, size(found)
        if (.not. inside) then
          inside = found(w)%chars == "*clover"
        else if (found(w)%chars == "*endclover") then
          return
        else if (found(w)%chars /= backslash) then
          call append(words, found(w)%chars, n, starts_line)
          starts_line = .false.
        end if
      end do
      if (size(found) > 0) starts_line = found(size(found))%chars /= backslash
    end do
    if (.not. inside) call fail(path // " is not a deck: it has no *clover line")
    call fail_at(path, size(lines), "the deck ends without *endclover")
  end subroutine load

  subroutine append(words, chars, line, starts_line)
    type(words_t), intent(inout) :: words
    character(*), intent(in) :: chars
    integer, intent(in) :: line
    logical, intent(in) :: starts_line
    type(word_t), allocatable :: longer(:)

    if (words%count == size(words%list)) then
      allocate (longer(2 * words%count))
      longer(:words%count) = words%list
      call move_alloc(longer, words%list)
    end if
    words%count = words%count + 1
    words%list(words%count)%chars = chars
    words%list(words%count)%line = line
    words%list(words%count)%starts_line = starts_line
  end subroutine append

  pure logical function remain(words)
    class(words_t), intent(in) :: words

    remain = words%taken < words%count
  end function remain

  pure logical function remain_on_line(words)
    class(words_t), intent(in) :: words

    remain_on_line = words%remain()
    if (remain_on_line) remain_on_line = .not. words%list(words%taken + 1)%starts_line
  end function remain_on_line

  !> The line of the word last taken.
  pure integer function line(words)
    class(words_t), intent(in) :: words

    line = words%list(words%taken)%line
  end function line

  !> Fails with a message about the line of the word last taken.
  subroutine refuse(words, message)
    class(words_t), intent(in) :: words
    character(*), intent(in) :: message

    call fail_at(words%path, words%line(), message)
  end subroutine refuse

  !> If no word remains, the last one is said to lack its value.
  subroutine take(words, word)
    class(words_t), intent(inout) :: words
    character(:), allocatable, intent(out) :: word

    if (.not. words%remain()) call words%refuse(words%list(words%taken)%chars // " needs a value")
    words%taken = words%taken + 1
    word = words%list(words%taken)%chars
  end subroutine take

  !> The value of the keyword last taken. It may stand on the next line.
  subroutine take_real(words, number, above, at_least)
    class(words_t), intent(inout) :: words
    real(real64), intent(out) :: number
    integer, intent(in), optional :: above, at_least
    character(:), allocatable :: word
    logical :: ok

    call words%take(word)
    call parse_real(word, number, ok)
    if (.not. ok) call reject_value(words, "a number")
    if (words%remain_on_line()) then
      if (is_number(words%list(words%taken + 1)%chars)) then
        call words%refuse(words%list(words%taken - 1)%chars // " takes one number, but '" // word &
          // "' is followed by '" // words%list(words%taken + 1)%chars &
          // "'; a comma is no part of a number")
      end if
    end if
    if (present(above)) then
      if (number <= above) call reject_value(words, "above " // text(above))
    end if
    if (present(at_least)) then
      if (number < at_least) call reject_value(words, "at least " // text(at_least))
    end if
  end subroutine take_real

  subroutine take_integer(words, number, at_least)
    class(words_t), intent(inout) :: words
    integer, intent(out) :: number
    integer, intent(in) :: at_least
    real(real64) :: value

    call words%take_real(value, at_least=at_least)
    if (value > aint(value)) call reject_value(words, "a whole number")
    if (value > huge(number)) call reject_value(words, "at most " // text(huge(number)))
    number = int(value)
  end subroutine take_integer

  subroutine reject_value(words, expected)
    type(words_t), intent(in) :: words
    character(*), intent(in) :: expected

    associate (keyword => words%list(words%taken - 1), value => words%list(words%taken))
      call fail_at(words%path, keyword%line, &
        keyword%chars // " must be " // expected // ", not '" // value%chars // "'")
    end associate
  end subroutine reject_value

  !> Warns of the word last taken, and passes over the numbers that follow it.
  subroutine skip_unknown(words)
    class(words_t), intent(inout) :: words

    call warn(words%path // ":" // text(words%line()) // ": ignoring the unknown keyword '" &
      // words%list(words%taken)%chars // "'")
    do while (words%remain())
      if (.not. is_number(words%list(words%taken + 1)%chars)) exit
      words%taken = words%taken + 1
    end do
  end subroutine skip_unknown

  pure logical function is_number(word)
    character(*), intent(in) :: word
    real(real64) :: ignored

    call parse_real(word, ignored, is_number)
  end function is_number

end module cloverleaf_words
