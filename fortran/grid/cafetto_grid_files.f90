!> What Fortran's input and output lack: making folders, and replacing a file in one step.
module cafetto_grid_files
  use, intrinsic :: iso_c_binding, only: c_bool, c_char, c_null_char
  implicit none (type, external)
  private
  public :: make_directory, open_replacement, commit_replacement, share_error

  interface
    subroutine grid_make_folder(path) bind(c)
      import :: c_char
      implicit none (type, external)
      character(kind=c_char), intent(in) :: path(*)
    end subroutine grid_make_folder

    logical(c_bool) function grid_replace_file(finished, path) bind(c)
      import :: c_bool, c_char
      implicit none (type, external)
      character(kind=c_char), intent(in) :: finished(*), path(*)
    end function grid_replace_file
  end interface

  character(*), parameter :: unfinished = ".part"

contains

  !> Makes the folder and its parents, unless they exist.
  subroutine make_directory(path, error)
    character(*), intent(in) :: path
    character(:), allocatable, intent(out) :: error
    integer :: last
    logical :: exists
    do last = 1, len(path)
      if (last < len(path) .and. path(last:last) /= "/") cycle
      call grid_make_folder(path(:last) // c_null_char)
    end do
    inquire (file=path // "/.", exist=exists)
    if (.not. exists) error = "cannot create the folder " // path
  end subroutine make_directory

  !> Opens an unformatted stream that becomes `path` at commit_replacement, and not before.
  subroutine open_replacement(path, unit, error)
    character(*), intent(in) :: path
    integer, intent(out) :: unit
    character(:), allocatable, intent(out) :: error
    character(512) :: cause
    integer :: status
    logical :: is_folder
    unit = -1
    inquire (file=path // "/.", exist=is_folder)
    if (is_folder) then
      error = "cannot write " // path // ": it is a folder"
      return
    end if
    open (newunit=unit, file=path // unfinished, access="stream", form="unformatted", &
          status="replace", action="write", iostat=status, iomsg=cause)
    if (status /= 0) then
      error = "cannot write " // path // ":" // trim(cause(index(cause, ":", back=.true.) + 1:))
    end if
  end subroutine open_replacement

  !> `write_status` is the IOSTAT of the writes. After any failure the old file is still there.
  subroutine commit_replacement(path, unit, write_status, error)
    character(*), intent(in) :: path
    integer, intent(in) :: unit, write_status
    character(:), allocatable, intent(out) :: error
    integer :: status
    status = write_status
    if (status == 0) flush (unit, iostat=status)
    if (status == 0) then
      if (.not. grid_replace_file(path // unfinished // c_null_char, path // c_null_char)) status = 1
    end if
    if (status == 0) then
      close (unit, iostat=status)
    else
      error = "cannot write " // path // ": is the disk full?"
      close (unit, status="delete", iostat=status)
    end if
  end subroutine commit_replacement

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
