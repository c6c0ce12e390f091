!> Numbers as text, for messages and file headers.
module cafetto_grid_text
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none (type, external)
  private
  public :: text, joined

  interface text
    module procedure integer_text, long_text, real_text
  end interface text

contains

  pure function integer_text(number) result(string)
    integer, intent(in) :: number
    character(:), allocatable :: string
    string = long_text(int(number, int64))
  end function integer_text

  pure function long_text(number) result(string)
    integer(int64), intent(in) :: number
    character(:), allocatable :: string
    character(20) :: buffer
    write (buffer, "(i0)") number
    string = trim(buffer)
  end function long_text

  !> Without `digits`, the text reads back as the same number. It is valid in JSON and XML if the
  !> number is finite.
  pure function real_text(number, digits) result(string)
    real(real64), intent(in) :: number
    integer, intent(in), optional :: digits
    character(:), allocatable :: string
    character(48) :: buffer
    integer :: significant, decimals

    significant = 17
    if (present(digits)) significant = digits
    if (abs(number) >= 1e-3_real64 .and. abs(number) < 1e7_real64) then
      decimals = max(1, significant - 1 - floor(log10(abs(number))))
      write (buffer, "(f48." // integer_text(decimals) // ")") number
    else if (abs(number) <= 0) then
      buffer = "0.0"
    else if (abs(number) > 1e-99_real64 .and. abs(number) < 1e99_real64) then
      write (buffer, "(es48." // integer_text(max(1, significant - 1)) // "e2)") number
    else
      write (buffer, "(es48." // integer_text(max(1, significant - 1)) // "e3)") number
    end if
    string = trim(adjustl(buffer))
  end function real_text

  !> For example, joined([4, 2], "x") is "4x2".
  pure function joined(numbers, separator) result(string)
    integer, intent(in) :: numbers(:)
    character(*), intent(in) :: separator
    character(:), allocatable :: string
    integer :: i
    string = ""
    do i = 1, size(numbers)
      if (i > 1) string = string // separator
      string = string // integer_text(numbers(i))
    end do
  end function joined

end module cafetto_grid_text
