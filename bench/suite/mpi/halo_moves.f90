!> A halo swap packed by hand, with receives posted first and no other synchronization. Along an
!> axis with one rank, faces are copied in place.
module halo_moves
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08, only: mpi_comm_world, mpi_irecv, mpi_isend, mpi_real8, mpi_request, &
                     mpi_request_null, mpi_statuses_ignore, mpi_waitall
  use world, only: me
  implicit none (type, external)
  private
  public :: open_halo, swap_faces, close_halo

  real(real64), allocatable, public :: cube(:, :, :)
  real(real64), allocatable, asynchronous :: outgoing(:, :, :), incoming(:, :, :)
  integer :: n, neighbours(6)  !< below and above on each axis

contains

  subroutine open_halo(side, images_below, images_above, by_gets, by_sync_all)
    integer, intent(in) :: side, images_below(3), images_above(3)
    logical, intent(in) :: by_gets, by_sync_all
    n = side
    neighbours(1::2) = images_below
    neighbours(2::2) = images_above
    allocate (cube(0:n + 1, 0:n + 1, 0:n + 1), outgoing(n, n, 6), incoming(n, n, 6))
  end subroutine open_halo

  !> A message's tag is the face that it leaves.
  subroutine swap_faces()
    type(mpi_request) :: requests(12)
    integer :: face
    requests = mpi_request_null
    do face = 1, 6
      if (neighbours(face) == me) cycle
      call mpi_irecv(incoming(:, :, face), n*n, mpi_real8, neighbours(face) - 1, &
                     face + merge(1, -1, is_low(face)), mpi_comm_world, requests(face))
    end do
    do face = 1, 6
      if (neighbours(face) == me) cycle
      call pack_face(face, merge(1, n, is_low(face)), outgoing(:, :, face))
      call mpi_isend(outgoing(:, :, face), n*n, mpi_real8, neighbours(face) - 1, face, &
                     mpi_comm_world, requests(6 + face))
    end do
    call wrap_around()
    call mpi_waitall(12, requests, mpi_statuses_ignore)
    do face = 1, 6
      if (neighbours(face) == me) cycle
      call unpack_face(face, merge(0, n + 1, is_low(face)), incoming(:, :, face))
    end do
  end subroutine swap_faces

  logical function is_low(face)
    integer, intent(in) :: face
    is_low = modulo(face, 2) == 1
  end function is_low

  subroutine pack_face(face, plane, buffer)
    integer, intent(in) :: face, plane
    real(real64), intent(out) :: buffer(n, n)
    if (face <= 2) buffer = cube(plane, 1:n, 1:n)
    if (face == 3 .or. face == 4) buffer = cube(1:n, plane, 1:n)
    if (face >= 5) buffer = cube(1:n, 1:n, plane)
  end subroutine pack_face

  subroutine unpack_face(face, plane, buffer)
    integer, intent(in) :: face, plane
    real(real64), intent(in) :: buffer(n, n)
    if (face <= 2) cube(plane, 1:n, 1:n) = buffer
    if (face == 3 .or. face == 4) cube(1:n, plane, 1:n) = buffer
    if (face >= 5) cube(1:n, 1:n, plane) = buffer
  end subroutine unpack_face

  subroutine wrap_around()
    integer :: a, b
    do b = 1, merge(n, 0, neighbours(1) == me)
      do a = 1, n
        cube(0, a, b) = cube(n, a, b)
        cube(n + 1, a, b) = cube(1, a, b)
      end do
    end do
    do b = 1, merge(n, 0, neighbours(3) == me)
      cube(1:n, 0, b) = cube(1:n, n, b)
      cube(1:n, n + 1, b) = cube(1:n, 1, b)
    end do
    do b = 1, merge(n, 0, neighbours(5) == me)
      cube(1:n, b, 0) = cube(1:n, b, n)
      cube(1:n, b, n + 1) = cube(1:n, b, 1)
    end do
  end subroutine wrap_around

  subroutine close_halo()
    deallocate (cube, outgoing, incoming)
  end subroutine close_halo

end module halo_moves
