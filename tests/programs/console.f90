! Uses standard input and output in the way that its argument names.
program console
  use, intrinsic :: iso_fortran_env, only: error_unit, input_unit, output_unit
  implicit none (type, external)
  character(32) :: mode, line
  integer :: i, piece, status

  call get_command_argument(1, mode)
  select case (mode)
  case ("count")
    if (this_image() == 1) print "(i0)", num_images()
  case ("pieces")
    do i = 1, 100
      do piece = 1, 20
        write (output_unit, "(a)", advance="no") repeat(achar(96 + this_image()), 500)
        flush (output_unit)
      end do
      write (output_unit, "()")
      write (error_unit, "(a)") repeat(achar(64 + this_image()), 100)
    end do
  case ("turns")
    do i = 1, 200
      if (modulo(i, num_images()) + 1 == this_image()) print "(i0)", i
      sync all
    end do
  case ("echo")
    if (this_image() == 1) write (output_unit, "(a)", advance="no") "name? "
    flush (output_unit)
    read (input_unit, "(a)", iostat=status) line
    if (status == 0) print "(i0, 1x, a)", this_image(), trim(line)
  case ("endless")
    do
      print "(a)", "more"
    end do
  case default
    error stop "unknown mode"
  end select
end program console
