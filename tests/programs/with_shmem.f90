! A program that starts, uses and ends OpenSHMEM itself, with a large heap of its own.
program with_shmem
  use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_int, c_ptr, c_size_t
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  interface
    subroutine shmem_init() bind(c)
      implicit none (type, external)
    end subroutine shmem_init
    subroutine shmem_barrier_all() bind(c)
      implicit none (type, external)
    end subroutine shmem_barrier_all
    subroutine shmem_finalize() bind(c)
      implicit none (type, external)
    end subroutine shmem_finalize
    type(c_ptr) function shmem_malloc(bytes) bind(c)
      import :: c_ptr, c_size_t
      implicit none (type, external)
      integer(c_size_t), value :: bytes
    end function shmem_malloc
    subroutine shmem_int_p(place, number, pe) bind(c)
      import :: c_int, c_ptr
      implicit none (type, external)
      type(c_ptr), value :: place
      integer(c_int), value :: number, pe
    end subroutine shmem_int_p
  end interface
  integer, save :: slot[*]
  integer(c_int), pointer :: received
  type(c_ptr) :: heap

  call shmem_init()
  heap = shmem_malloc(2_c_size_t**29)
  call check(c_associated(heap), "the heap")
  call c_f_pointer(heap, received)
  call shmem_int_p(heap, this_image(), right_image() - 1)
  call shmem_barrier_all()
  call check(received == left_image(), "OpenSHMEM's put")
  if (command_argument_count() > 0 .and. this_image() == 2) error stop 7
  call shmem_finalize()
  slot[right_image()] = this_image()
  sync all
  call check(slot == left_image(), "a put after shmem_finalize")
  call pass()
end program with_shmem
