! Each image writes a line to a file without flushing it, and then the last calls MPI_Abort.
program mpi_abort_by_one
  use mpi, only: mpi_abort, mpi_comm_world
  implicit none (type, external)
  integer :: unit, status
  character(32) :: name

  write (name, "(a, i0)") "image", this_image()
  open (newunit=unit, file=trim(name), action="write")
  write (unit, "(a)") "written"
  sync all
  if (this_image() == num_images()) call mpi_abort(mpi_comm_world, 6, status)
  sync all (stat=status)
  sync all
end program mpi_abort_by_one
