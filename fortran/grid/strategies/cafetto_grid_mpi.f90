!> The little of MPI that the strategies need, through mpi_calls.c, since mpi.mod fits only one
!> compiler. Peers are image numbers, sizes and offsets are in bytes, and errors end the program.
module cafetto_grid_mpi
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_int, c_int64_t, c_ptr
  implicit none (type, external)
  private
  public :: grid_mpi_built, grid_mpi_start, grid_mpi_stop, grid_mpi_barrier, grid_mpi_reduce
  public :: grid_mpi_receive, grid_mpi_send, grid_mpi_wait, grid_mpi_allocate, grid_mpi_free
  public :: grid_window_create, grid_window_memory, grid_window_free
  public :: grid_window_open, grid_window_put, grid_window_get, grid_window_close
  public :: grid_window_release

  interface
    logical(c_bool) function grid_mpi_built() bind(c)
      import :: c_bool
      implicit none (type, external)
    end function grid_mpi_built

    !> Initializes MPI unless that has been done. False unless image i is rank i - 1.
    logical(c_bool) function grid_mpi_start(image, images) bind(c)
      import :: c_bool, c_int
      implicit none (type, external)
      integer(c_int), value :: image, images
    end function grid_mpi_start

    !> Frees the remaining windows, and finalizes MPI if grid_mpi_start initialized it.
    subroutine grid_mpi_stop() bind(c)
      implicit none (type, external)
    end subroutine grid_mpi_stop

    subroutine grid_mpi_barrier() bind(c)
      implicit none (type, external)
    end subroutine grid_mpi_barrier

    !> The operation is 1 for sum, 2 for minimum and 3 for maximum.
    subroutine grid_mpi_reduce(values, count, operation) bind(c)
      import :: c_double, c_int
      implicit none (type, external)
      integer(c_int), value :: count, operation
      real(c_double), intent(inout) :: values(count)
    end subroutine grid_mpi_reduce

    type(c_ptr) function grid_mpi_allocate(bytes) bind(c)
      import :: c_int64_t, c_ptr
      implicit none (type, external)
      integer(c_int64_t), value :: bytes
    end function grid_mpi_allocate

    subroutine grid_mpi_free(memory) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: memory
    end subroutine grid_mpi_free

    !> MPI_Irecv. Returns the request.
    integer(c_int) function grid_mpi_receive(buffer, bytes, image, tag) bind(c)
      import :: c_int, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: buffer
      integer(c_int64_t), value :: bytes
      integer(c_int), value :: image, tag
    end function grid_mpi_receive

    !> MPI_Isend. Returns the request.
    integer(c_int) function grid_mpi_send(buffer, bytes, image, tag) bind(c)
      import :: c_int, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: buffer
      integer(c_int64_t), value :: bytes
      integer(c_int), value :: image, tag
    end function grid_mpi_send

    subroutine grid_mpi_wait(request) bind(c)
      import :: c_int
      implicit none (type, external)
      integer(c_int), value :: request
    end subroutine grid_mpi_wait

    !> Collective. Epochs involve the peers, which must name each other, or with `fence` everyone.
    !> `for_puts` says whether peers will write or read the window.
    type(c_ptr) function grid_window_create(bytes, peers, count, for_puts, fence) bind(c)
      import :: c_bool, c_int, c_int64_t, c_ptr
      implicit none (type, external)
      integer(c_int64_t), value :: bytes
      integer(c_int), value :: count
      integer(c_int), intent(in) :: peers(count)
      logical(c_bool), value :: for_puts, fence
    end function grid_window_create

    type(c_ptr) function grid_window_memory(window) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: window
    end function grid_window_memory

    subroutine grid_window_free(window) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: window
    end subroutine grid_window_free

    !> One round is: open, puts or gets, close, use what has arrived, release.
    subroutine grid_window_open(window) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: window
    end subroutine grid_window_open

    subroutine grid_window_put(window, buffer, bytes, image, offset) bind(c)
      import :: c_int, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: window, buffer
      integer(c_int64_t), value :: bytes, offset
      integer(c_int), value :: image
    end subroutine grid_window_put

    subroutine grid_window_get(window, buffer, bytes, image, offset) bind(c)
      import :: c_int, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: window, buffer
      integer(c_int64_t), value :: bytes, offset
      integer(c_int), value :: image
    end subroutine grid_window_get

    subroutine grid_window_close(window) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: window
    end subroutine grid_window_close

    subroutine grid_window_release(window) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: window
    end subroutine grid_window_release
  end interface

end module cafetto_grid_mpi
