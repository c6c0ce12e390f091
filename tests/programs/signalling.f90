! Image 2 overflows and divides by zero, and then ends in the way that the argument names.
program signalling
  implicit none (type, external)
  real, volatile :: x, zero
  character(20) :: ending

  call get_command_argument(1, ending)
  zero = 0
  x = 1
  x = x/3
  if (this_image() == 2) then
    x = huge(x)
    x = 2*x
    x = 1/zero
    select case (ending)
    case ("stop")
      stop
    case ("stop-code")
      stop 3
    case ("error-stop")
      error stop "wrong"
    case ("quiet")
      stop 3, quiet=.true.
    case ("quiet-error")
      error stop 4, quiet=.true.
    case default
    end select
  else
    stop
  end if
end program signalling
