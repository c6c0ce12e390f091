! Image 1 reaches for image 3, which has failed, without STAT=. The arguments say how it does that,
! whether image 3 executes FAIL IMAGE or is killed, and whether image 1 finds that out by itself or
! only hears of it from image 2.
program failed_access
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: event_type, stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  interface
    integer(c_int) function raise(signal) bind(c)
      import :: c_int
      implicit none (type, external)
      integer(c_int), value :: signal
    end function raise
  end interface
  type :: box_t
    integer, allocatable :: values(:)
  end type box_t
  integer(c_int), parameter :: sigkill = 9
  type(box_t), save :: box[*]
  type(event_type), save :: news[*]
  integer, save :: scalar[*], fixed(6)[*]
  integer, volatile, save :: flag[*]
  integer, allocatable :: field(:)[:]
  integer :: got(6), st
  character(20) :: access, failure, source

  call get_command_argument(1, access)
  call get_command_argument(2, failure)
  call get_command_argument(3, source)
  allocate (field(6)[*], source=1)
  allocate (box%values(6))
  box%values(:) = 1
  scalar = 1
  fixed = 1
  flag = 0
  got = 0
  sync all
  if (this_image() == 1) got = box[3]%values  ! what it has read before must not serve again
  sync all

  select case (this_image())
  case (3)
    if (failure == "killed") st = raise(sigkill)
    fail image
  case (2)
    sync images (3, stat=st)
    call check(st == stat_failed_image, "SYNC IMAGES")
    if (access /= "polling") event post (news[1])
  case default
    if (access /= "polling") event wait (news)
    if (source == "itself") sync images (3, stat=st)
    call reach()
    call pass()
  end select

contains

  subroutine reach()
    select case (access)
    case ("get-scalar")
      got(1) = scalar[3]
    case ("put-scalar")
      scalar[3] = 2
    case ("get-element")
      got(1) = field(2)[3]
    case ("put-element")
      field(2)[3] = 2
    case ("get-section")
      got = field(:)[3]
    case ("put-section")
      fixed(1:6:2)[3] = got(1:3)
    case ("get-component")
      got = box[3]%values
    case ("put-component")
      box[3]%values(2) = 2
    case ("get-allocated")
      if (allocated(box[3]%values)) got = 2
    case ("copy-from")
      field(:)[2] = fixed(:)[3]
    case ("copy-to")
      field(:)[3] = fixed(:)[2]
    case ("copy-component")
      box[3]%values(1:2) = box[2]%values(3:4)
    case ("polling")
      do while (flag[3] == 0)
      end do
    case default
      error stop "unknown access"
    end select
    call check(sum(got) >= 0, "the values")
  end subroutine reach

end program failed_access
