!> Words and numbers in options and input files.
module app_text
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid_text, only: joined, text
  implicit none (type, external)
  private
  public :: text, joined, lower_case, split, parse_integer, parse_real

  type, public :: string
    character(:), allocatable :: chars
  end type string

  !> Generic, so that it extends Fortran 2023's intrinsic instead of hiding it.
  interface split
    module procedure split_into_words
  end interface split

  character(*), parameter :: digits = "0123456789"

contains

  pure function lower_case(mixed) result(lower)
    character(*), intent(in) :: mixed
    character(len(mixed)) :: lower
    integer :: i
    lower = mixed
    do i = 1, len(mixed)
      if (lge(mixed(i:i), "A") .and. lle(mixed(i:i), "Z")) then
        lower(i:i) = achar(iachar(mixed(i:i)) - iachar("A") + iachar("a"))
      end if
    end do
  end function lower_case

  !> The non-empty stretches between any of the separators.
  pure subroutine split_into_words(line, separators, words)
    character(*), intent(in) :: line, separators
    type(string), allocatable, intent(out) :: words(:)
    integer :: pass, found, first, length

    do pass = 1, 2
      found = 0
      first = 1
      do while (first <= len(line))
        length = scan(line(first:), separators) - 1
        if (length < 0) length = len(line) - first + 1
        if (length > 0) found = found + 1
        if (length > 0 .and. pass == 2) words(found)%chars = line(first:first + length - 1)
        first = first + length + 1
      end do
      if (pass == 1) allocate (words(found))
    end do
  end subroutine split_into_words

  !> Accepts an optional sign and digits, within the range of a default integer.
  pure subroutine parse_integer(word, number, ok)
    character(*), intent(in) :: word
    integer, intent(out) :: number
    logical, intent(out) :: ok
    integer(int64) :: long
    integer :: status
    number = 0
    ok = is_signed_digits(word)
    if (.not. ok) return
    read (word, *, iostat=status) long
    ok = status == 0
    if (ok) ok = long >= -huge(number) .and. long <= huge(number)
    if (ok) number = int(long)
  end subroutine parse_integer

  !> Accepts finite numbers such as 2, .1, -12.0, 4e-2 and 1.5D3, and none of the surprises of
  !> list-directed input such as 2*3, 1/2 or 1-2.
  pure subroutine parse_real(word, number, ok)
    character(*), intent(in) :: word
    real(real64), intent(out) :: number
    logical, intent(out) :: ok
    integer :: mark, point, status

    number = 0
    mark = scan(word, "eEdD")
    if (mark == 0) mark = len(word) + 1
    point = index(word(:mark - 1), ".")
    ok = is_signed_digits(word(:point - 1) // word(point + 1:mark - 1))
    if (ok .and. point > 0) ok = verify(word(point + 1:mark - 1), digits) == 0
    if (ok .and. mark <= len(word)) ok = is_signed_digits(word(mark + 1:))
    if (.not. ok) return
    read (word, *, iostat=status) number
    ok = status == 0 .and. abs(number) <= huge(number)
  end subroutine parse_real

  pure logical function is_signed_digits(word)
    character(*), intent(in) :: word
    integer :: first
    first = merge(2, 1, scan(word, "+-") == 1)
    is_signed_digits = len(word) >= first .and. verify(word(first:), digits) == 0
  end function is_signed_digits

end module app_text
