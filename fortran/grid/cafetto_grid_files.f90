!> What Fortran's output lacks: making folders, replacing a file in one step, and noticing a full
!> disk, which gfortran's buffered WRITE, FLUSH and CLOSE all keep quiet about.
module cafetto_grid_files
  use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_int, c_int64_t, c_loc, c_null_char, &
                                         c_null_ptr, c_ptr
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none (type, external)
  private
  public :: make_directory, check_writable, share_error

  !> A stream of bytes that takes the place of `path` at commit, and not before. Any failure of a
  !> write is reported by commit, and leaves the old file as it was.
  type, public :: output_file
    private
    type(c_ptr) :: handle = c_null_ptr
    character(:), allocatable :: path
  contains
    procedure :: create, commit, discard
    generic :: write => write_text, write_reals, write_longs
    procedure, private :: write_text, write_reals, write_longs
  end type output_file

  ! allow(assumed-size)
  interface
    integer(c_int) function grid_make_folder(path) bind(c)
      import :: c_char, c_int
      implicit none (type, external)
      character(kind=c_char), intent(in) :: path(*)
    end function grid_make_folder

    integer(c_int) function grid_file_probe(path) bind(c)
      import :: c_char, c_int
      implicit none (type, external)
      character(kind=c_char), intent(in) :: path(*)
    end function grid_file_probe

    integer(c_int) function grid_file_create(path, file) bind(c)
      import :: c_char, c_int, c_ptr
      implicit none (type, external)
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: file
    end function grid_file_create

    subroutine grid_file_write(file, data, bytes) bind(c)
      import :: c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: file, data
      integer(c_int64_t), value :: bytes
    end subroutine grid_file_write

    integer(c_int) function grid_file_close(file, keep) bind(c)
      import :: c_bool, c_int, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: file
      logical(c_bool), value :: keep
    end function grid_file_close

    subroutine grid_file_explain(failure, text, length) bind(c)
      import :: c_char, c_int
      implicit none (type, external)
      integer(c_int), value :: failure, length
      character(kind=c_char), intent(out) :: text(length)
    end subroutine grid_file_explain
  end interface

contains

  !> Makes the folder and its parents, unless they exist.
  subroutine make_directory(path, error)
    character(*), intent(in) :: path
    character(:), allocatable, intent(out) :: error
    integer :: last
    do last = 1, len(path)
      if (last < len(path) .and. path(last:last) /= "/") cycle
      call explain(grid_make_folder(path(:last) // c_null_char), "create the folder " // path, &
                   error)
      if (allocated(error)) return
    end do
  end subroutine make_directory

  !> Finds out early whether an output_file could be created. Changes nothing.
  subroutine check_writable(path, error)
    character(*), intent(in) :: path
    character(:), allocatable, intent(out) :: error
    call explain(grid_file_probe(path // c_null_char), "write " // path, error)
  end subroutine check_writable

  !> Unless `error` is allocated, follow with commit or discard.
  subroutine create(self, path, error)
    class(output_file), intent(inout) :: self
    character(*), intent(in) :: path
    character(:), allocatable, intent(out) :: error
    self%path = path
    call explain(grid_file_create(path // c_null_char, self%handle), "write " // path, error)
  end subroutine create

  subroutine write_text(self, text)
    class(output_file), intent(inout) :: self
    character(*), target, intent(in) :: text
    if (len(text) > 0) call grid_file_write(self%handle, c_loc(text), len(text, int64))
  end subroutine write_text

  subroutine write_reals(self, values)
    class(output_file), intent(inout) :: self
    real(real64), contiguous, target, intent(in) :: values(..)
    if (size(values, kind=int64) == 0) return
    call grid_file_write(self%handle, c_loc(values), 8 * size(values, kind=int64))
  end subroutine write_reals

  subroutine write_longs(self, values)
    class(output_file), intent(inout) :: self
    integer(int64), contiguous, target, intent(in) :: values(..)
    if (size(values, kind=int64) == 0) return
    call grid_file_write(self%handle, c_loc(values), 8 * size(values, kind=int64))
  end subroutine write_longs

  subroutine commit(self, error)
    class(output_file), intent(inout) :: self
    character(:), allocatable, intent(out) :: error
    call explain(grid_file_close(self%handle, .true._c_bool), "write " // self%path, error)
    self%handle = c_null_ptr
  end subroutine commit

  subroutine discard(self)
    class(output_file), intent(inout) :: self
    integer :: ignored
    ignored = grid_file_close(self%handle, .false._c_bool)
    self%handle = c_null_ptr
  end subroutine discard

  subroutine explain(failure, attempt, error)
    integer(c_int), intent(in) :: failure
    character(*), intent(in) :: attempt
    character(:), allocatable, intent(out) :: error
    character(128, c_char) :: cause
    if (failure == 0) return
    call grid_file_explain(failure, cause, len(cause))
    error = "cannot " // attempt // ": " // cause(:index(cause, c_null_char) - 1)
  end subroutine explain

  !> Collective. Gives every image the error of the first image that has one.
  subroutine share_error(error)
    character(:), allocatable, intent(inout) :: error
    character(1024) :: shared
    integer :: first
    first = merge(this_image(), huge(first), allocated(error))
    call co_min(first)
    if (first == huge(first)) return
    if (this_image() == first) shared = error
    call co_broadcast(shared, first)
    error = trim(shared)
  end subroutine share_error

end module cafetto_grid_files
