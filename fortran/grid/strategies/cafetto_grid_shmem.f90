!> The little of OpenSHMEM that the strategies need, through shmem_calls.c. Peers are image numbers.
module cafetto_grid_shmem
  use, intrinsic :: iso_c_binding, only: c_bool, c_double, c_int, c_int64_t, c_ptr
  implicit none (type, external)
  private
  public :: grid_shmem_built, grid_shmem_start, grid_shmem_stop, grid_shmem_barrier
  public :: grid_shmem_meet, grid_shmem_reduce, grid_shmem_allocate, grid_shmem_free
  public :: grid_shmem_put, grid_shmem_get, grid_shmem_copy_patch

  interface
    logical(c_bool) function grid_shmem_built() bind(c)
      import :: c_bool
      implicit none (type, external)
    end function grid_shmem_built

    !> False unless image i is PE i - 1.
    logical(c_bool) function grid_shmem_start(image, images) bind(c)
      import :: c_bool, c_int
      implicit none (type, external)
      integer(c_int), value :: image, images
    end function grid_shmem_start

    subroutine grid_shmem_stop() bind(c)
      implicit none (type, external)
    end subroutine grid_shmem_stop

    subroutine grid_shmem_barrier() bind(c)
      implicit none (type, external)
    end subroutine grid_shmem_barrier

    !> SYNC IMAGES made of flags. Earlier puts are ordered before the flags by shmem_quiet or else
    !> shmem_fence. The wait polls a volatile flag, or else calls shmem_wait_until.
    subroutine grid_shmem_meet(peers, count, quiet, poll) bind(c)
      import :: c_bool, c_int
      implicit none (type, external)
      integer(c_int), value :: count
      integer(c_int), intent(in) :: peers(count)
      logical(c_bool), value :: quiet, poll
    end subroutine grid_shmem_meet

    !> The operation is 1 for sum, 2 for minimum and 3 for maximum.
    subroutine grid_shmem_reduce(values, count, operation) bind(c)
      import :: c_double, c_int
      implicit none (type, external)
      integer(c_int), value :: count, operation
      real(c_double), intent(inout) :: values(count)
    end subroutine grid_shmem_reduce

    !> Collective. Ends the program if the symmetric heap is full.
    type(c_ptr) function grid_shmem_allocate(bytes) bind(c)
      import :: c_int64_t, c_ptr
      implicit none (type, external)
      integer(c_int64_t), value :: bytes
    end function grid_shmem_allocate

    subroutine grid_shmem_free(memory) bind(c)
      import :: c_ptr
      implicit none (type, external)
      type(c_ptr), value :: memory
    end subroutine grid_shmem_free

    subroutine grid_shmem_put(to, from, bytes, image) bind(c)
      import :: c_int, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: to, from
      integer(c_int64_t), value :: bytes
      integer(c_int), value :: image
    end subroutine grid_shmem_put

    subroutine grid_shmem_get(to, from, bytes, image) bind(c)
      import :: c_int, c_int64_t, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: to, from
      integer(c_int64_t), value :: bytes
      integer(c_int), value :: image
    end subroutine grid_shmem_get

    !> Puts or gets a block of a symmetric array whose shape is `whole`, by rows or strided columns.
    subroutine grid_shmem_copy_patch(to, from, extent, whole, element_bytes, image, put) bind(c)
      import :: c_bool, c_int, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: to, from
      integer(c_int), intent(in) :: extent(4), whole(4)
      integer(c_int), value :: element_bytes, image
      logical(c_bool), value :: put
    end subroutine grid_shmem_copy_patch
  end interface

end module cafetto_grid_shmem
