!> Checkpoint files, whose bytes do not depend on how the mesh was divided. The format is in
!> docs/apps/mhd.md. Only image 1 touches the file, so no shared file system is needed.
!> Everything public is collective, and ends the program with a message if it fails.
module mhd_checkpoint
  use, intrinsic :: iso_fortran_env, only: dp => real64, int64
  use cafetto_grid, only: field_set, grid
  use cafetto_grid_files, only: output_file
  use app_failure, only: fail_on
  use app_text, only: text
  use mhd_crc, only: crc32
  use mhd_problems, only: problem_t, mesh_suits, new_problem, problem_names
  use mhd_simulation, only: schedule_t
  use mhd_variables, only: field_count
  implicit none (type, external)
  private
  public :: write_checkpoint, read_checkpoint_header, read_checkpoint_state

  character(16), parameter :: signature = "cafetto-mhd ckpt"
  integer(int64), parameter :: format_version = 1
  !> The file is a sequence of 8-byte words. These are the positions of the header's.
  integer, parameter :: signature_at(2) = [1, 2], version_at = 3, name_at(2) = [4, 5], &
    cells_at(3) = [6, 7, 8], step_at = 9, time_at = 10, end_time_at = 11, cfl_at = 12, &
    header_words = 13
  integer, parameter :: word_bytes = 8

  !> A file being read, with the checksum of its fields so far.
  type :: input_t
    integer :: unit = -1
    logical :: failed = .false.
    integer(int64) :: crc = 0
  end type input_t

contains

  !> An older file of that name stays whole until the new one is complete.
  subroutine write_checkpoint(path, problem, schedule, state)
    character(*), intent(in) :: path
    type(problem_t), intent(in) :: problem
    type(schedule_t), intent(in) :: schedule
    type(field_set), intent(in) :: state
    type(output_file) :: file
    character(:), allocatable :: error
    real(dp), allocatable :: blocks(:, :, :)[:]
    integer(int64) :: crc
    integer :: field, n(3)

    if (this_image() == 1) call file%create(path, error)
    call fail_on(error)
    if (this_image() == 1) call file%write(encode_header(problem, schedule))
    crc = 0
    n = state%mesh%largest_block()
    allocate (blocks(n(1), n(2), n(3))[*])
    do field = 1, field_count
      blocks(:, :, :) = state%values(1:n(1), 1:n(2), 1:n(3), field)
      sync all
      if (this_image() == 1) call write_field(file, crc, state%mesh, blocks)
      sync all
    end do
    if (this_image() == 1) then
      call file%write(crc)
      call file%commit(error)
    end if
    call fail_on(error)
  end subroutine write_checkpoint

  function encode_header(problem, schedule) result(header)
    type(problem_t), intent(in) :: problem
    type(schedule_t), intent(in) :: schedule
    integer(int64) :: header(header_words)
    character(16) :: name

    name = problem_names(problem%kind)
    header(signature_at) = transfer(signature, header)
    header(version_at) = format_version
    header(name_at) = transfer(name, header)
    header(cells_at) = problem%cells
    header(step_at) = schedule%step
    header([time_at, end_time_at, cfl_at]) = &
      transfer([schedule%time, schedule%end_time, schedule%cfl], header)
    header(header_words) = crc32(0_int64, header(:header_words - 1))
  end function encode_header

  subroutine write_field(file, crc, mesh, blocks)
    type(output_file), intent(inout) :: file
    integer(int64), intent(inout) :: crc
    type(grid), intent(in) :: mesh
    real(dp), allocatable, intent(in) :: blocks(:, :, :)[:]
    real(dp), allocatable :: plane(:, :)
    integer :: k, image, lo(3), hi(3), n(3)

    allocate (plane(mesh%cells(1), mesh%cells(2)))
    do k = 1, mesh%cells(3)
      do image = 1, num_images()
        call locate_block(mesh, image, lo, hi, n)
        if (k < lo(3) .or. k > hi(3)) cycle
        plane(lo(1):hi(1), lo(2):hi(2)) = blocks(1:n(1), 1:n(2), k - lo(3) + 1)[image]
      end do
      crc = crc32(crc, transfer(plane, [crc]))
      call file%write(plane)
    end do
  end subroutine write_field

  pure subroutine locate_block(mesh, image, lo, hi, n)
    type(grid), intent(in) :: mesh
    integer, intent(in) :: image
    integer, intent(out) :: lo(3), hi(3), n(3)
    type(grid) :: view

    view = mesh%seen_from(image)
    n = view%n
    lo = view%offset + 1
    hi = view%offset + n
  end subroutine locate_block

  !> Checks everything but the fields' checksum, so that a bad file is refused before any memory
  !> is allocated for it.
  subroutine read_checkpoint_header(path, problem, schedule)
    character(*), intent(in) :: path
    type(problem_t), intent(out) :: problem
    type(schedule_t), intent(out) :: schedule
    integer(int64) :: header(header_words)
    character(:), allocatable :: error
    type(input_t) :: file

    header = 0
    if (this_image() == 1) then
      call open_checkpoint(path, file, header, error)
      if (.not. allocated(error)) close (file%unit)
    end if
    call fail_on(error)
    call co_broadcast(header, 1)
    problem = new_problem(problem_kind(header), int(header(cells_at)))
    schedule = schedule_of(header)
  end subroutine read_checkpoint_header

  !> Leaves the file open after its header, unless there is an error.
  subroutine open_checkpoint(path, file, header, error)
    character(*), intent(in) :: path
    type(input_t), intent(out) :: file
    integer(int64), intent(out) :: header(header_words)
    character(:), allocatable, intent(out) :: error
    character(header_words*word_bytes) :: start
    character(512) :: cause
    integer(int64) :: bytes
    integer :: status

    header = 0
    open (newunit=file%unit, file=path, access="stream", form="unformatted", status="old", &
      action="read", iostat=status, iomsg=cause)
    if (status /= 0) then
      error = "cannot read " // path // ":" // trim(cause(index(cause, ":", back=.true.) + 1:))
      return
    end if
    inquire (unit=file%unit, size=bytes)
    start = signature
    read (file%unit, iostat=status, iomsg=cause) start(:min(bytes, len(start, int64)))
    header = transfer(start, header)
    if (status /= 0) then
      error = "cannot be read: " // trim(cause)
    else
      call find_header_fault(header, bytes, error)
    end if
    if (.not. allocated(error)) return
    error = path // " " // error
    close (file%unit)
  end subroutine open_checkpoint

  subroutine find_header_fault(header, bytes, fault)
    integer(int64), intent(in) :: header(header_words), bytes
    character(:), allocatable, intent(out) :: fault
    integer(int64) :: expected

    if (transfer(header(signature_at), signature) /= signature) then
      fault = "is not a checkpoint of cafetto-mhd"
    else if (bytes < header_words*word_bytes) then
      fault = "is truncated: its " // text(bytes) // " bytes end within the header"
    else if (header(version_at) == shiftl(format_version, 56)) then
      fault = "was written on a machine with the other byte order"
    else if (header(version_at) /= format_version) then
      fault = "has format version " // text(header(version_at)) // ", but this program reads " &
        // "version " // text(format_version)
    else if (header(header_words) /= crc32(0_int64, header(:header_words - 1))) then
      fault = "is damaged: the checksum of its header is wrong"
    else if (.not. describes_a_run(header)) then
      fault = "names an unknown problem, or an impossible mesh, step, time or CFL number"
    else
      expected = word_bytes*(header_words + field_count*product(header(cells_at)) + 1)
      if (bytes < expected) fault = "is truncated"
      if (bytes > expected) fault = "is too long"
      if (bytes /= expected) fault = fault // ": it has " // text(bytes) // " bytes instead of " &
        // text(expected)
    end if
  end subroutine find_header_fault

  pure logical function describes_a_run(header)
    integer(int64), intent(in) :: header(header_words)
    type(schedule_t) :: schedule

    describes_a_run = problem_kind(header) > 0 .and. all(header([cells_at, step_at]) >= 0) &
      .and. all(header([cells_at, step_at]) <= huge(0)) &
      .and. product(real(header(cells_at), dp)) < 2.0_dp**56
    if (.not. describes_a_run) return
    schedule = schedule_of(header)
    describes_a_run = mesh_suits(problem_kind(header), int(header(cells_at))) &
      .and. schedule%cfl > 0 .and. schedule%cfl <= 1 .and. schedule%time >= 0 &
      .and. schedule%time <= schedule%end_time .and. schedule%end_time <= huge(1.0_dp)
  end function describes_a_run

  !> 0 if there is no such problem.
  pure integer function problem_kind(header)
    integer(int64), intent(in) :: header(header_words)

    problem_kind = findloc(problem_names == transfer(header(name_at), signature), .true., dim=1)
  end function problem_kind

  pure type(schedule_t) function schedule_of(header)
    integer(int64), intent(in) :: header(header_words)

    schedule_of = schedule_t(int(header(step_at)), transfer(header(time_at), 1.0_dp), &
      transfer(header(end_time_at), 1.0_dp), transfer(header(cfl_at), 1.0_dp))
  end function schedule_of

  !> Sets the own cells of `state`. The file must still have the header that was read before.
  subroutine read_checkpoint_state(path, problem, schedule, state)
    character(*), intent(in) :: path
    type(problem_t), intent(in) :: problem
    type(schedule_t), intent(in) :: schedule
    type(field_set), intent(inout) :: state
    integer(int64) :: header(header_words), stored_crc
    type(input_t) :: file
    character(:), allocatable :: error
    real(dp), allocatable :: blocks(:, :, :)[:]
    integer :: field, n(3), status

    if (this_image() == 1) then
      call open_checkpoint(path, file, header, error)
      if (.not. allocated(error)) then
        if (any(header /= encode_header(problem, schedule))) error = path // " has just changed"
      end if
    end if
    call fail_on(error)
    n = state%mesh%largest_block()
    allocate (blocks(n(1), n(2), n(3))[*])
    n = state%mesh%n
    do field = 1, field_count
      if (this_image() == 1) call read_field(file, state%mesh, blocks)
      sync all
      state%values(1:n(1), 1:n(2), 1:n(3), field) = blocks(1:n(1), 1:n(2), 1:n(3))
      sync all
    end do
    if (this_image() == 1) then
      read (file%unit, iostat=status) stored_crc
      if (status /= 0 .or. file%failed) then
        error = path // " cannot be read to its end"
      else if (stored_crc /= file%crc) then
        error = path // " is damaged: the checksum of its fields is wrong"
      end if
      close (file%unit)
    end if
    call fail_on(error)
  end subroutine read_checkpoint_state

  subroutine read_field(file, mesh, blocks)
    type(input_t), intent(inout) :: file
    type(grid), intent(in) :: mesh
    real(dp), allocatable, intent(inout) :: blocks(:, :, :)[:]
    real(dp), allocatable :: plane(:, :)
    integer :: k, image, lo(3), hi(3), n(3), status

    allocate (plane(mesh%cells(1), mesh%cells(2)))
    do k = 1, mesh%cells(3)
      read (file%unit, iostat=status) plane
      if (status /= 0) file%failed = .true.
      if (file%failed) return
      file%crc = crc32(file%crc, transfer(plane, [file%crc]))
      do image = 1, num_images()
        call locate_block(mesh, image, lo, hi, n)
        if (k < lo(3) .or. k > hi(3)) cycle
        blocks(1:n(1), 1:n(2), k - lo(3) + 1)[image] = plane(lo(1):hi(1), lo(2):hi(2))
      end do
    end do
  end subroutine read_field

end module mhd_checkpoint
