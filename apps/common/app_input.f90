!> Reads a text file on image 1 and gives its lines to all images.
module app_input
  use, intrinsic :: iso_fortran_env, only: iostat_end
  use app_failure, only: fail, fail_on
  use app_text, only: string, text
  implicit none (type, external)
  private
  public :: read_lines, fail_at

  integer, parameter :: largest_file = 16 * 2**20
  character, parameter :: tab = achar(9), line_feed = achar(10), carriage_return = achar(13)
  character(*), parameter :: byte_order_mark = char(239) // char(187) // char(191)

contains

  !> Collective. lines(n) is line n of the file, blank or not, without its line end (LF, CRLF or CR)
  !> and UTF-8's byte-order mark, and with blanks for tabs.
  subroutine read_lines(path, lines)
    character(*), intent(in) :: path
    type(string), allocatable, intent(out) :: lines(:)
    character(:), allocatable :: content, error
    integer :: length

    content = ""
    if (this_image() == 1) call read_file(path, content, error)
    call fail_on(error)
    length = len(content)
    call co_broadcast(length, 1)
    if (this_image() /= 1) content = repeat(" ", length)
    if (length > 0) call co_broadcast(content, 1)
    if (index(content, achar(0)) > 0) then
      call fail(path // " has NUL bytes, as binary and UTF-16 files do: save it as UTF-8 text")
    end if
    if (index(content, byte_order_mark) == 1) content = content(len(byte_order_mark) + 1:)
    call split_lines(content, lines)
  end subroutine read_lines

  !> Collective. Fails with "PATH:LINE: MESSAGE".
  subroutine fail_at(path, line, message)
    character(*), intent(in) :: path, message
    integer, intent(in) :: line
    call fail(path // ":" // text(line) // ": " // message)
  end subroutine fail_at

  !> Byte by byte, because a pipe has no size.
  subroutine read_file(path, content, error)
    character(*), intent(in) :: path
    character(:), allocatable, intent(out) :: content, error
    character(512) :: cause
    integer :: unit, status, length

    content = repeat(" ", 4096)
    length = 0
    open (newunit=unit, file=path, access="stream", form="unformatted", status="old", &
          action="read", iostat=status, iomsg=cause)
    if (status == 0) then
      do while (status == 0 .and. length <= largest_file)
        if (length == len(content)) content = content // content
        read (unit, iostat=status, iomsg=cause) content(length + 1:length + 1)
        if (status == 0) length = length + 1
      end do
      close (unit)
    end if
    if (length > largest_file) then
      error = path // " is too large for an input file"
    else if (status /= iostat_end) then
      error = "cannot read " // path // ": " &
              // trim(adjustl(cause(index(cause, ":", back=.true.) + 1:)))
    end if
    content = content(:length)
  end subroutine read_file

  pure subroutine split_lines(content, lines)
    character(*), intent(in) :: content
    type(string), allocatable, intent(out) :: lines(:)
    integer :: pass, found, first, last

    do pass = 1, 2
      found = 0
      first = 1
      do while (first <= len(content))
        last = first + scan(content(first:), line_feed // carriage_return) - 2
        if (last < first - 1) last = len(content)
        found = found + 1
        if (pass == 2) lines(found)%chars = without_tabs(content(first:last))
        first = last + 2
        if (content(last + 1:min(first, len(content))) == carriage_return // line_feed) then
          first = first + 1
        end if
      end do
      if (pass == 1) allocate (lines(found))
    end do
  end subroutine split_lines

  pure function without_tabs(line) result(clean)
    character(*), intent(in) :: line
    character(len(line)) :: clean
    integer :: i
    do i = 1, len(line)
      clean(i:i) = merge(" ", line(i:i), line(i:i) == tab)
    end do
  end function without_tabs

end module app_input
