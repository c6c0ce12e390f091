! ERROR STOP on one image ends the others, wherever they wait, and gives the job its code.
! status: 7
program error_stop_code
  use, intrinsic :: iso_fortran_env, only: event_type
  use checks, only: pass
  implicit none (type, external)
  type(event_type) :: never[*]
  integer :: me, n

  me = this_image()
  n = num_images()

  sync all
  if (me == n) then
    call pass()
    error stop 7
  else if (me == 1) then
    event wait (never)
  else
    sync all
  end if
  print "(a)", "an image ran on after ERROR STOP"
end program error_stop_code
