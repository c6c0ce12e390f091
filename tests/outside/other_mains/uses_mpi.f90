program uses_mpi
  use mpi, only: mpi_comm_rank, mpi_finalize, mpi_init
  use opencoarrays, only: get_communicator
  use ring, only: pass_round
  implicit none (type, external)
  integer :: error, rank

  call mpi_init(error)
  call mpi_comm_rank(get_communicator(), rank, error)
  if (rank /= this_image() - 1) error stop "wrong rank"
  if (pass_round() < 1) error stop "wrong total"
  call mpi_finalize(error)
end program uses_mpi
