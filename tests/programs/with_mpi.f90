! A program that starts, uses and ends MPI itself, and goes on with coarrays afterwards.
program with_mpi
  use, intrinsic :: iso_fortran_env, only: team_type
  use mpi_f08, only: MPI_Allreduce, MPI_ANY_SOURCE, MPI_Comm, MPI_Comm_rank, MPI_COMM_WORLD, &
                     MPI_Finalize, MPI_Init, MPI_INTEGER, MPI_Irecv, MPI_Request, MPI_Send, &
                     MPI_STATUS_IGNORE, MPI_SUM, MPI_Wait
  use cafetto, only: get_communicator
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type(team_type) :: half
  type(MPI_Comm) :: communicator
  type(MPI_Request) :: request
  integer, save :: slot[*]
  integer, asynchronous :: received
  integer :: rank, total, expected

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call check(rank == this_image() - 1, "the rank")
  call check(get_communicator() == MPI_COMM_WORLD%mpi_val, "the initial team's communicator")
  ! It would take any message that the runtime sent on this communicator.
  call MPI_Irecv(received, 1, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, request)
  form team (1 + modulo(rank, 2), half)
  change team (half)
    communicator%mpi_val = get_communicator()
    expected = rank
    call co_sum(expected)
    call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, communicator)
    call check(total == expected, "a sum over the team")
    call MPI_Comm_rank(communicator, rank)
    call check(rank == this_image() - 1, "the rank in the team")
  end team
  call MPI_Send(this_image(), 1, MPI_INTEGER, right_image() - 1, 0, MPI_COMM_WORLD)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  call check(received == left_image(), "a receive that was pending in CHANGE TEAM")
  call MPI_Finalize()
  slot[right_image()] = this_image()
  sync all
  call check(slot == left_image(), "a put after MPI_Finalize")
  call pass()
end program with_mpi
