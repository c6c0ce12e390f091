!> Reads a symmetric matrix in Matrix Market's coordinate format.
module cg_matrix_market
  use, intrinsic :: iso_fortran_env, only: iostat_end, iostat_eor, real64
  use app_failure, only: fail_on
  use app_memory, only: require_memory
  use app_text, only: lower_case, parse_integer, parse_real, split, string, text
  use cg_matrix, only: matrix
  implicit none (type, external)
  private
  public :: read_matrix

  integer, parameter :: longest_line = 1024, most_entries = 2**28
  integer, parameter :: bytes_per_entry = 128  !< with its mirror image, while they are sorted
  real(real64), parameter :: symmetry_tolerance = 1e-12_real64
  character(*), parameter :: byte_order_mark = char(239) // char(187) // char(191)
  character(*), parameter :: blanks = " " // achar(9) // achar(13)

  !> The first error ends all reading.
  type :: reader
    character(:), allocatable :: path, error
    integer :: unit = 0, line = 0
    type(string), allocatable :: words(:)  !< of the current line; none at the end of the file
  end type reader

  type :: entry_list
    integer, allocatable :: row(:), column(:)
    real(real64), allocatable :: value(:)
  end type entry_list

contains

  !> Collective. Image 1 reads the file.
  subroutine read_matrix(a, path)
    type(matrix), intent(out) :: a
    character(*), intent(in) :: path
    type(reader) :: file
    type(entry_list) :: entries
    integer :: sizes(2)
    logical :: is_half

    sizes = 0
    is_half = .false.
    file%path = path
    if (this_image() == 1) call read_header(file, sizes, is_half)
    call fail_on(file%error)
    call co_broadcast(sizes, 1)
    call require_memory(real(sizes(2), real64) * merge(bytes_per_entry, 64, this_image() == 1))
    if (this_image() == 1) then
      call read_entries(file, sizes, is_half, entries)
      close (file%unit)
      if (.not. allocated(file%error)) call put_in_order(file, sizes(1), entries)
    end if
    call fail_on(file%error)
    call a%divide(sizes(1))
    call distribute(entries, a)
  end subroutine read_matrix

  subroutine complain(file, message)
    type(reader), intent(inout) :: file
    character(*), intent(in) :: message
    if (allocated(file%error)) return
    file%error = file%path // ":" // text(file%line) // ": " // message
  end subroutine complain

  !> Skips blank lines, and comments unless `with_comments`.
  subroutine next_line(file, with_comments)
    type(reader), intent(inout) :: file
    logical, intent(in) :: with_comments
    character(longest_line + 1) :: line
    character(256) :: cause
    integer :: status, length

    call split("", blanks, file%words)
    do while (size(file%words) == 0 .and. .not. allocated(file%error))
      read (file%unit, "(a)", advance="no", size=length, iostat=status, iomsg=cause) line
      if (status == iostat_end .and. length == 0) return
      file%line = file%line + 1
      if (status == 0) call complain(file, "a line has at most 1,024 characters")
      if (all(status /= [0, iostat_eor, iostat_end])) call complain(file, trim(cause))
      if (index(line(:length), achar(0)) > 0) then
        call complain(file, "NUL bytes, as binary and UTF-16 files have: save it as UTF-8 text")
      end if
      if (file%line == 1 .and. index(line, byte_order_mark) == 1) line(:3) = ""
      call split(line(:length), blanks, file%words)
      if (with_comments .or. size(file%words) == 0) cycle
      if (file%words(1)%chars(1:1) == "%") call split("", blanks, file%words)
    end do
  end subroutine next_line

  subroutine read_header(file, sizes, is_half)
    type(reader), intent(inout) :: file
    integer, intent(out) :: sizes(2)  !< the order, and the entries in the file
    logical, intent(out) :: is_half
    character(:), allocatable :: banner
    character(256) :: cause
    integer :: numbers(3), status, i

    sizes = 0
    is_half = .false.
    open (newunit=file%unit, file=file%path, status="old", action="read", iostat=status, &
          iomsg=cause)
    if (status /= 0) then
      file%error = "cannot read " // file%path // ": " &
                   // trim(adjustl(cause(index(cause, ":", back=.true.) + 1:)))
      return
    end if
    call next_line(file, with_comments=.true.)
    banner = ""
    do i = 1, size(file%words)
      banner = banner // lower_case(file%words(i)%chars) // " "
    end do
    select case (banner)
    case ("%%matrixmarket matrix coordinate real symmetric", &
          "%%matrixmarket matrix coordinate integer symmetric")
      is_half = .true.
    case ("%%matrixmarket matrix coordinate real general", &
          "%%matrixmarket matrix coordinate integer general")
    case default
      call complain(file, "expected '%%MatrixMarket matrix coordinate', then 'real' or " &
                    // "'integer', then 'symmetric' or 'general'")
    end select
    call next_line(file, with_comments=.false.)
    if (.not. has_numbers(file, numbers)) call complain(file, "expected rows, columns and entries")
    if (numbers(1) /= numbers(2)) call complain(file, "the matrix is not square")
    if (numbers(1) < 1) call complain(file, "the matrix has no rows")
    if (numbers(3) > most_entries) call complain(file, "a file has at most 2^28 entries")
    if (numbers(3) < numbers(1)) call complain(file, "there are too few entries for a diagonal")
    sizes = numbers(2:)
  end subroutine read_header

  !> Whether the line has three words, and begins with as many whole numbers as are wanted.
  logical function has_numbers(file, numbers)
    type(reader), intent(in) :: file
    integer, intent(out) :: numbers(:)
    integer :: i
    numbers = 0
    has_numbers = size(file%words) == 3
    do i = 1, size(numbers)
      if (has_numbers) call parse_integer(file%words(i)%chars, numbers(i), has_numbers)
    end do
  end function has_numbers

  subroutine read_entries(file, sizes, is_half, entries)
    type(reader), intent(inout) :: file
    integer, intent(in) :: sizes(2)
    logical, intent(in) :: is_half
    type(entry_list), intent(out) :: entries
    logical, allocatable :: is_mirrored(:)
    integer :: at(2), k
    logical :: is_valid

    allocate (entries%row(sizes(2)), entries%column(sizes(2)), entries%value(sizes(2)))
    do k = 1, sizes(2)
      call next_line(file, with_comments=.false.)
      if (size(file%words) == 0) call complain(file, "the file ends before entry " // text(k))
      is_valid = has_numbers(file, at)
      if (is_valid) call parse_real(file%words(3)%chars, entries%value(k), is_valid)
      if (.not. is_valid) call complain(file, "expected a row, a column and a number")
      if (any(at < 1 .or. at > sizes(1))) call complain(file, "the entry lies outside the matrix")
      if (allocated(file%error)) return
      entries%row(k) = at(1)
      entries%column(k) = at(2)
    end do
    call next_line(file, with_comments=.false.)
    if (size(file%words) > 0) call complain(file, "there are more entries than announced")
    if (.not. is_half) return
    is_mirrored = entries%row /= entries%column
    entries = entry_list([entries%row, pack(entries%column, is_mirrored)], &
                         [entries%column, pack(entries%row, is_mirrored)], &
                         [entries%value, pack(entries%value, is_mirrored)])
  end subroutine read_entries

  !> The permutation that sorts the keys, which run from 1 to `most`. Equal ones keep their order.
  pure function order_of(keys, most) result(order)
    integer, intent(in) :: keys(:), most
    integer, allocatable :: order(:), next(:)
    integer :: k

    allocate (next(most + 1), order(size(keys)), source=0)
    do k = 1, size(keys)
      next(keys(k) + 1) = next(keys(k) + 1) + 1
    end do
    do k = 2, most
      next(k) = next(k) + next(k - 1)
    end do
    do k = 1, size(keys)
      next(keys(k)) = next(keys(k)) + 1
      order(next(keys(k))) = k
    end do
  end function order_of

  pure subroutine keep(entries, kept)
    type(entry_list), intent(inout) :: entries
    integer, intent(in) :: kept(:)
    entries%row = entries%row(kept)
    entries%column = entries%column(kept)
    entries%value = entries%value(kept)
  end subroutine keep

  !> Sorts by row and column, leaves out zeros, and checks what can be known before solving.
  subroutine put_in_order(file, order, entries)
    type(reader), intent(inout) :: file
    integer, intent(in) :: order
    type(entry_list), intent(inout) :: entries
    integer, allocatable :: mirror(:)
    logical, allocatable :: is_positive(:)
    integer :: k

    call keep(entries, pack([(k, k = 1, size(entries%row))], abs(entries%value) > 0))
    call keep(entries, order_of(entries%column, order))
    call keep(entries, order_of(entries%row, order))
    allocate (mirror, source=order_of(entries%column, order))
    allocate (is_positive(order), source=.false.)
    associate (row => entries%row, column => entries%column, value => entries%value)
      do k = 1, size(row)
        if (row(k) == column(k)) is_positive(row(k)) = value(k) > 0
        if (k > 1 .and. row(k) == row(max(k - 1, 1)) .and. column(k) == column(max(k - 1, 1))) then
          file%error = file%path // " has two values for " // place(row(k), column(k))
        else if (row(k) /= column(mirror(k)) .or. column(k) /= row(mirror(k)) &
                 .or. abs(value(k) - value(mirror(k))) > symmetry_tolerance * abs(value(k))) then
          file%error = file%path // " is not symmetric, in row " &
                       // text(min(row(k), column(mirror(k))))
        end if
        if (allocated(file%error)) return
      end do
    end associate
    k = findloc(is_positive, .false., dim=1)
    if (k > 0) file%error = file%path // " is not positive definite: see " // place(k, k)
  end subroutine put_in_order

  function place(row, column)
    integer, intent(in) :: row, column
    character(:), allocatable :: place
    place = "row " // text(row) // ", column " // text(column)
  end function place

  subroutine distribute(entries, a)
    type(entry_list), intent(inout) :: entries
    type(matrix), intent(inout) :: a
    integer :: total, own_first, k

    total = 0
    if (this_image() == 1) total = size(entries%row)
    call co_broadcast(total, 1)
    if (this_image() /= 1) then
      allocate (entries%row(total), entries%column(total), entries%value(total))
    end if
    call co_broadcast(entries%row, 1)
    call co_broadcast(entries%column, 1)
    call co_broadcast(entries%value, 1)
    associate (row => entries%row - a%rows%offset(1), n => a%rows%n(1))
      own_first = count(row < 1) + 1
      a%column = entries%column(own_first:count(row <= n))
      a%value = entries%value(own_first:count(row <= n))
      allocate (a%first(n + 1), source=1)
      do k = 1, size(a%column)
        a%first(row(own_first + k - 1) + 1) = k + 1
      end do
    end associate
  end subroutine distribute

end module cg_matrix_market
