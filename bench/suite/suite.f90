!> Times the cases of a plan, and prints a line for each: its number and the seconds of one
!> repetition in each sample. Arguments: the plan's file, the seconds of a sample, their number.
!> The tests are the same for coarrays and MPI; a folder for each holds the statements that differ.
program suite
  use, intrinsic :: iso_fortran_env, only: output_unit, real64
  use cases, only: case_t, now, test_t
  use test_collective, only: collective_t
  use test_halo, only: halo_t
  use test_memory, only: memory_t
  use test_operation, only: operation_t
  use test_pingpong, only: pingpong_t
  use test_producer, only: producer_t
  use test_ring, only: ring_t
  use test_sync, only: sync_t
  use world, only: barrier, largest, me, start_world, stop_world
  implicit none (type, external)

  type(case_t) :: spec
  real(real64) :: sample_seconds
  character(4096) :: argument
  integer :: plan, status, number, samples

  call start_world()
  call get_command_argument(2, argument)
  read (argument, *) sample_seconds
  call get_command_argument(3, argument)
  read (argument, *) samples
  call get_command_argument(1, argument)
  open (newunit=plan, file=argument, status="old", action="read")
  do
    read (plan, *, iostat=status) number, spec
    if (is_iostat_end(status)) exit
    if (status /= 0) error stop "the plan cannot be read"
    call measure()
  end do
  call stop_world()

contains

  subroutine measure()
    integer, parameter :: most_repeats = 2**22
    class(test_t), allocatable :: test
    real(real64), parameter :: very_slow = 1  !< seconds; such a repetition is its own sample
    real(real64), allocatable :: times(:)
    real(real64) :: seconds
    integer :: repeats, sample

    call choose(test)
    test%spec = spec
    call test%create()
    seconds = timed(test, 1)  ! touches the pages and opens the connections
    repeats = 1
    do
      seconds = timed(test, repeats)
      if (seconds > sample_seconds/8 .or. repeats == most_repeats) exit
      repeats = 4*repeats
    end do
    if (repeats == 1 .and. seconds > max(very_slow, sample_seconds)) then
      times = [seconds]
    else
      repeats = ceiling(min(repeats*sample_seconds/seconds, real(most_repeats, real64)))
      allocate (times(samples))
      do sample = 1, samples
        times(sample) = timed(test, repeats)/repeats
      end do
    end if
    call test%destroy()
    if (me /= 1) return
    print "(a, i0, *(1x, es12.5))", "case ", number, times
    flush (output_unit)
  end subroutine measure

  subroutine choose(test)
    class(test_t), allocatable, intent(out) :: test
    select case (spec%kind)
    case ("pingpong")
      allocate (pingpong_t :: test)
    case ("ring")
      allocate (ring_t :: test)
    case ("producer")
      allocate (producer_t :: test)
    case ("halo")
      allocate (halo_t :: test)
    case ("memory")
      allocate (memory_t :: test)
    case ("sync")
      allocate (sync_t :: test)
    case ("collective")
      allocate (collective_t :: test)
    case ("operation")
      allocate (operation_t :: test)
    case default
      error stop "unknown kind of test"
    end select
  end subroutine choose

  !> The slowest image's time, with the barrier that completes what is still under way.
  real(real64) function timed(test, repeats)
    class(test_t), intent(inout) :: test
    integer, intent(in) :: repeats
    real(real64) :: start
    test%sample = test%sample + 1
    call test%reset()
    call barrier()
    start = now()
    call test%run(repeats)
    call barrier()
    timed = largest(now() - start)
    call test%verify(repeats)
    call barrier()
  end function timed

end program suite
