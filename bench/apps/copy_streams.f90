!> The memory bandwidth that a kernel with INPUTS streams in and OUTPUTS streams out can hope for;
!> both are set with -D. Arguments: the bytes in one array over all images, and the sweeps. Prints
!> the million bytes of one array that all images together get through in a second.
program copy_streams
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none (type, external)

  integer, parameter :: reads = INPUTS, writes = OUTPUTS
  integer, parameter :: page = 512, stagger = 24  ! The arrays start in different cache sets.
  real(real64), allocatable :: arrays(:, :)
  integer(int64) :: length, sweeps, sweep, started, stopped, rate

  length = max(1_int64, argument(1) / 8 / num_images() / page) * page
  sweeps = argument(2)
  allocate (arrays(length + stagger, reads + writes), source=1.0_real64)
  sync all
  call system_clock(started, rate)
  do sweep = 1, sweeps
    if (reads == writes .and. mod(sweep, 2_int64) == 0) then
      call copy(length, arrays(:, writes + 1:), arrays(:, :writes))
    else
      call copy(length, arrays(:, :reads), arrays(:, reads + 1:))
    end if
    sync all
  end do
  call system_clock(stopped)
  if (nint(arrays(length, reads + writes)) /= reads - writes + 1) error stop "wrong copy"
  if (this_image() == 1) then
    print "(f0.3)", 8e-6_real64 * length * num_images() * sweeps * rate / (stopped - started)
  end if

contains

  !> The inputs that have no output of their own are added to the last.
  subroutine copy(length, from, to)
    integer(int64), intent(in) :: length
    real(real64), intent(in) :: from(length + stagger, reads)
    real(real64), intent(inout) :: to(length + stagger, writes)
    real(real64) :: total
    integer(int64) :: i
    integer :: n
    !$omp simd private(total)
    do i = 1, length
      !GCC$ unroll 64
      do n = 1, writes - 1
        to(i, n) = from(i, n)
      end do
      total = from(i, writes)
      !GCC$ unroll 64
      do n = writes + 1, reads
        total = total + from(i, n)
      end do
      to(i, writes) = total
    end do
  end subroutine copy

  integer(int64) function argument(number)
    integer, intent(in) :: number
    character(24) :: word
    call get_command_argument(number, word)
    read (word, *) argument
  end function argument

end program copy_streams
