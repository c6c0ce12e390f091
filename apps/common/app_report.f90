!> Named results, printed as a table and saved as one flat JSON object.
!>
!> It writes that itself, since the object holds only numbers and the programs' own words. A binding
!> to nlohmann/json took 5.3 s to compile and 66 KB, against 0.3 s and 9 KB for this whole module,
!> and would make a C++ compiler a need of every application.
module app_report
  use, intrinsic :: iso_fortran_env, only: int64, real64
  use cafetto_grid_files, only: output_file
  use app_text, only: joined, text
  implicit none (type, external)
  private

  type, public :: report
    character(:), allocatable :: table
    character(:), allocatable, private :: members
  contains
    generic :: add => add_text, add_logical, add_integer, add_long, add_integers, add_real, &
                      add_reals
    procedure, private :: add_text, add_logical, add_integer, add_long, add_integers
    procedure, private :: add_real, add_reals
    procedure :: write_json
  end type report

  integer, parameter :: format_version = 1, name_width = 24, shown_digits = 12
  character, parameter :: newline = new_line("a")

contains

  subroutine add_text(self, name, value)
    class(report), intent(inout) :: self
    character(*), intent(in) :: name, value
    call append(self, name, quoted(value), value)
  end subroutine add_text

  subroutine add_logical(self, name, value)
    class(report), intent(inout) :: self
    character(*), intent(in) :: name
    logical, intent(in) :: value
    call append(self, name, trim(merge("true ", "false", value)), trim(merge("yes", "no ", value)))
  end subroutine add_logical

  subroutine add_integer(self, name, value)
    class(report), intent(inout) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: value
    call append(self, name, text(value), text(value))
  end subroutine add_integer

  subroutine add_long(self, name, value)
    class(report), intent(inout) :: self
    character(*), intent(in) :: name
    integer(int64), intent(in) :: value
    call append(self, name, text(value), text(value))
  end subroutine add_long

  !> Extents, which the table shows as 4x2.
  subroutine add_integers(self, name, values)
    class(report), intent(inout) :: self
    character(*), intent(in) :: name
    integer, intent(in) :: values(:)
    call append(self, name, "[" // joined(values, ", ") // "]", joined(values, "x"))
  end subroutine add_integers

  !> `digits` affects only the table.
  subroutine add_real(self, name, value, digits)
    class(report), intent(inout) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: value
    integer, intent(in), optional :: digits
    integer :: shown
    shown = shown_digits
    if (present(digits)) shown = digits
    call append(self, name, json_number(value), text(value, shown))
  end subroutine add_real

  subroutine add_reals(self, name, values)
    class(report), intent(inout) :: self
    character(*), intent(in) :: name
    real(real64), intent(in) :: values(:)
    character(:), allocatable :: json, shown
    integer :: i
    json = ""
    shown = ""
    do i = 1, size(values)
      json = json // ", " // json_number(values(i))
      shown = shown // "  " // text(values(i), shown_digits)
    end do
    call append(self, name, "[" // json(3:) // "]", shown(3:))
  end subroutine add_reals

  subroutine append(self, name, json, shown)
    class(report), intent(inout) :: self
    character(*), intent(in) :: name, json, shown
    if (allocated(self%table)) then
      self%table = self%table // newline
    else
      self%table = ""
      self%members = '  "format_version": ' // text(format_version)
    end if
    self%table = self%table // name // repeat(" ", max(1, name_width - len(name))) // shown
    self%members = self%members // "," // newline // "  " // quoted(name) // ": " // json
  end subroutine append

  !> JSON has no NaN or infinity.
  pure function json_number(value) result(json)
    real(real64), intent(in) :: value
    character(:), allocatable :: json
    json = "null"
    if (abs(value) <= huge(value)) json = text(value)
  end function json_number

  pure function quoted(raw) result(json)
    character(*), intent(in) :: raw
    character(:), allocatable :: json
    character(6) :: escape
    integer :: i
    json = '"'
    do i = 1, len(raw)
      if (ichar(raw(i:i)) < 32 .or. raw(i:i) == '"' .or. raw(i:i) == achar(92)) then
        write (escape, "(a, 'u', z4.4)") achar(92), ichar(raw(i:i))
        json = json // escape
      else
        json = json // raw(i:i)
      end if
    end do
    json = json // '"'
  end function quoted

  subroutine write_json(self, path, error)
    class(report), intent(in) :: self
    character(*), intent(in) :: path
    character(:), allocatable, intent(out) :: error
    type(output_file) :: file
    call file%create(path, error)
    if (allocated(error)) return
    call file%write("{" // newline // self%members // newline // "}" // newline)
    call file%commit(error)
  end subroutine write_json

end module app_report
