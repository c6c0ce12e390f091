!> Replaces the file "results" under a size limit, which stands in for a full disk.
program failed_write
  use, intrinsic :: iso_c_binding, only: c_int, c_intptr_t, c_long
  use cafetto_grid_files, only: output_file
  implicit none (type, external)

  interface
    integer(c_int) function setrlimit(resource, limits) bind(c)
      import :: c_int, c_long
      implicit none (type, external)
      integer(c_int), value :: resource
      integer(c_long), intent(in) :: limits(2)
    end function setrlimit

    subroutine set_handler(number, handler) bind(c, name="signal")
      import :: c_int, c_intptr_t
      implicit none (type, external)
      integer(c_int), value :: number
      integer(c_intptr_t), value :: handler
    end subroutine set_handler
  end interface

  integer(c_int), parameter :: rlimit_fsize = 1, sigxfsz = 25
  integer(c_intptr_t), parameter :: sig_ign = 1
  type(output_file) :: file
  character(:), allocatable :: error

  call set_handler(sigxfsz, sig_ign)
  if (setrlimit(rlimit_fsize, [100_c_long, 100_c_long]) /= 0) error stop "cannot set the limit"
  call file%create("results", error)
  if (allocated(error)) error stop error
  call file%write(repeat("x", 200))
  call file%commit(error)
  if (allocated(error)) print "(a)", error
end program failed_write
