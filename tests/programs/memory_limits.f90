! Allocates under the limits that a test has set: memory_limits CASE MIB
program memory_limits
  use, intrinsic :: iso_fortran_env, only: error_unit, int8, int64, output_unit
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr, c_size_t
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)

  type :: box
    integer(int64), allocatable :: values(:)
    integer(int8), pointer :: aim(:) => null()
  end type box

  interface
    type(c_ptr) function aligned_alloc(alignment, size) bind(c)
      import :: c_ptr, c_size_t
      implicit none (type, external)
      integer(c_size_t), value :: alignment, size
    end function aligned_alloc
  end interface

  character(20) :: name, digits
  integer(int64) :: bytes

  call get_command_argument(1, name)
  call get_command_argument(2, digits)
  read (digits, *) bytes
  bytes = bytes*2**20
  select case (name)
  case ("coarray")
    call use_coarray()
  case ("in-turn")
    call use_coarray()
    call use_array(bytes*num_images())
    call use_coarray()
  case ("refusal")
    call meet_refusal()
  case ("component")
    call move_component()
  case ("from-c")
    call put_to_memory_from_c()
  case ("undefined")
    call overwrite_undefined()
  case ("leak")
    call leak()
  case ("wait")
    call wait_for_input()
  case ("size")
    if (this_image() == 1) call print_mapped_size()
  case default
    error stop "unknown case"
  end select
  call pass()

contains

  subroutine use_coarray()
    integer(int8), allocatable :: field(:)[:]

    allocate (field(bytes)[*])
    field(1:bytes:bytes - 1)[right_image()] = int(this_image(), int8)
    sync all
    call check(all(field(1:bytes:bytes - 1) == left_image()), "both ends of the coarray")
  end subroutine use_coarray

  subroutine use_array(length)
    integer(int64), intent(in) :: length
    integer(int8), allocatable, volatile :: plain(:)

    allocate (plain(length))
    plain(length) = 1
  end subroutine use_array

  ! Prints the cause, and goes on with less.
  subroutine meet_refusal()
    integer(int8), allocatable :: field(:)[:]
    character(300) :: cause
    integer :: status

    allocate (field(bytes)[*], stat=status, errmsg=cause)
    call check(status /= 0 .and. .not. allocated(field), "the refusal")
    if (this_image() == 1) write (error_unit, "(a)") trim(cause)
    bytes = bytes/8
    call use_coarray()
  end subroutine meet_refusal

  subroutine move_component()
    type(box), save :: holder[*]
    integer(int64), allocatable :: copy(:)
    integer(int64) :: i

    allocate (holder%values(bytes/8))
    do i = 1, bytes/8
      holder%values(i) = i + this_image()
    end do
    sync all
    copy = holder[right_image()]%values
    copy = copy - right_image()
    sync all
    holder[right_image()]%values(:) = copy
    sync all
    do i = 1, bytes/8
      if (holder%values(i) /= i) call check(.false., "the component, there and back")
    end do
  end subroutine move_component

  ! Without address randomization, each image's block has the same address.
  subroutine put_to_memory_from_c()
    type(box), save :: holder[*]

    call c_f_pointer(aligned_alloc(64_c_size_t, bytes), holder%aim, [bytes])
    holder%aim = 0
    sync all
    holder[right_image()]%aim(5) = int(this_image(), int8)
    sync all
    call check(holder%aim(5) == left_image(), "the put to memory from C")
    call check(holder[right_image()]%aim(5) == this_image(), "the get from memory from C")
    sync all
  end subroutine put_to_memory_from_c

  ! Stores undefined values where the neighbour then puts good ones.
  subroutine overwrite_undefined()
    integer, allocatable :: field(:)[:], scratch(:)
    integer, save :: fixed(100)[*]
    type(box), save :: holder[*], copy
    integer :: round

    allocate (field(100)[*], scratch(100))
    field(:) = scratch
    fixed = scratch
    sync all
    field(:)[right_image()] = 1
    fixed(:)[right_image()] = 1
    sync images (*)
    call check(all(field == 1) .and. all(fixed == 1), "the neighbour's values")

    allocate (holder%values(10))
    holder%values(3) = this_image()
    sync all
    copy = holder[left_image()]
    call check(copy%values(3) == left_image(), "a component that is partly undefined")
    call co_broadcast(scratch(:3), 1)
    do round = 1, 4
      call co_max(field(:3))
      call check(all(field(:3) == 1), "a collective after one with undefined values")
    end do
    sync all
  end subroutine overwrite_undefined

  ! Image 2 waits for image 1, which waits for the test.
  subroutine wait_for_input()
    sync all
    if (this_image() == 1) then
      read (*, *)
    else
      print "(a)", "waiting"
      flush (output_unit)
    end if
    sync all
  end subroutine wait_for_input

  subroutine print_mapped_size()
    character(80) :: line
    integer :: unit

    open (newunit=unit, file="/proc/self/status", action="read")
    line = ""
    do while (line(:7) /= "VmSize:")
      read (unit, "(a)") line
    end do
    close (unit)
    write (error_unit, "(a)") line
  end subroutine print_mapped_size

  subroutine leak()
    integer, pointer, volatile :: lost(:)
    integer :: i

    do i = 1, 100
      allocate (lost(10))
    end do
  end subroutine leak

end program memory_limits
