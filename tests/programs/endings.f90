! Writes a line to a file per image without flushing it. Then the last image ends in the way that
! the argument names, while image 1 computes, image 2 sleeps and the others wait.
program endings
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: output_unit
  implicit none (type, external)
  interface
    integer(c_int) function getpid() bind(c)
      import :: c_int
      implicit none (type, external)
    end function getpid
    integer(c_int) function c_sleep(seconds) bind(c, name="sleep")
      import :: c_int
      implicit none (type, external)
      integer(c_int), value :: seconds
    end function c_sleep
    subroutine c_exit(status) bind(c, name="exit")
      import :: c_int
      implicit none (type, external)
      integer(c_int), value :: status
    end subroutine c_exit
  end interface
  integer, pointer, volatile :: nowhere
  integer, volatile :: turns
  integer :: unit, code
  character(32) :: how, word

  call get_command_argument(1, how)
  call get_command_argument(2, word)
  code = 0
  if (word /= "") read (word, *) code
  write (word, "(a, i0)") "image", this_image()
  open (newunit=unit, file=trim(word), action="write")
  write (unit, "(a)") "written"
  if (how == "hang-with-child") call execute_command_line("sleep 100", wait=.false.)
  if (how == "hang-with-forking-child") then
    call execute_command_line("for i in $(seq 300); do sleep 100 & done; wait", wait=.false.)
  end if
  sync all
  if (how == "stop") then
    if (this_image() == num_images()) stop code
    stop
  end if

  if (this_image() == num_images()) then
    select case (how)
    case ("error-stop")
      error stop code
    case ("error-stop-text")
      error stop "out of coffee"
    case ("crash")
      nowhere => null()
      nowhere = 1  ! crash
    case ("exit")
      call c_exit(code)
    case ("runtime-error")
      read (how, *) code
    case ("fail")
      fail image
    case default
      write (output_unit, "(i0)") getpid()
      code = c_sleep(100)
    end select
  else if (this_image() == 1) then
    turns = 0
    do
      turns = ieor(turns, 1)
    end do
  else if (this_image() == 2) then
    code = c_sleep(100)
  end if
  sync images (num_images())
  print *, "survived"
end program endings
