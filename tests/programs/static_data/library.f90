! A shared library with saved and allocatable coarrays, which a main program in C calls.
! allow(procedure-not-in-module)
subroutine run_checks() bind(c)
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: int8, int64
  implicit none (type, external)
  interface
    integer(c_int) function fork() bind(c)
      import :: c_int
      implicit none (type, external)
    end function fork
    integer(c_int) function wait(status) bind(c)
      import :: c_int
      implicit none (type, external)
      integer(c_int), intent(out) :: status
    end function wait
    integer(c_int) function peak_mebibytes() bind(c)
      import :: c_int
      implicit none (type, external)
    end function peak_mebibytes
  end interface
  integer, save, volatile :: initialized[*] = 5
  integer(int8), save :: untouched(2_int64**30)[*]
  integer, allocatable :: heap(:)[:]
  integer :: other, round
  integer(c_int) :: status

  other = modulo(this_image(), num_images()) + 1
  if (initialized[other] /= 5) error stop "the initial value"
  untouched(size(untouched))[other] = 1_int8
  sync all
  if (untouched(size(untouched)) /= 1) error stop "a put to static data"

  if (fork() == 0) then
    if (initialized /= 5) stop 1, quiet = .true.
    initialized = 6
    stop
  end if
  if (wait(status) < 0 .or. status /= 0) error stop "the child's copy"
  if (initialized /= 5) error stop "the child's write"

  do round = 1, 100
    allocate (heap(2**21)[*], source=this_image())
    if (heap(round)[other] /= other) error stop "an allocatable coarray"
    deallocate (heap)
  end do
  if (peak_mebibytes() > 700) error stop "untouched or deallocated coarrays take memory"
  print "(a)", "PASS"
end subroutine run_checks
