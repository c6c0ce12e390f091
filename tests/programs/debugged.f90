! Writes a line to each stream. With an argument, image 2 then makes a mistake.
program debugged
  use, intrinsic :: iso_fortran_env, only: error_unit
  implicit none (type, external)
  integer :: secret[*]

  secret = 40 + this_image()
  write (*, "(a)", advance="no") "out "
  write (*, "(i0)") this_image()
  write (error_unit, "(a,i0)") "err ", this_image()  ! stop here
  sync all
  if (command_argument_count() > 0 .and. this_image() == 2) secret[9] = 0  ! mistake
  sync all
end program debugged
