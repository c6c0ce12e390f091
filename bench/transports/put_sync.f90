! A put that the other image waits for and answers with a put of its own. Prints "name nanoseconds"
! lines, for one direction. direct.c does the same with each library's own calls.
program put_sync
  use, intrinsic :: iso_fortran_env, only: event_type, int64, real64
  implicit none (type, external)
  integer, parameter :: largest = 131072, samples = 7
  real(real64), parameter :: sample_seconds = 0.01_real64
  integer(int64), allocatable :: inbox(:)[:], outbox(:)
  type(event_type), save :: arrived[*]

  if (num_images() /= 2) error stop "run with 2 images"
  allocate (inbox(largest)[*], outbox(largest), source=0_int64)
  call report("put_sync_8B", 1)
  call report("put_sync_32KiB", 4096)
  call report("put_sync_1MiB", largest)

contains

  subroutine report(name, words)
    character(*), intent(in) :: name
    integer, intent(in) :: words
    real(real64) :: best
    integer :: rounds, sample
    rounds = 4
    do while (seconds(words, rounds) < sample_seconds)
      rounds = 2*rounds
    end do
    best = huge(best)
    do sample = 1, samples
      best = min(best, seconds(words, rounds))
    end do
    if (this_image() == 1) print "(a, t18, f14.2)", name, 1e9_real64*best/(2*rounds)
  end subroutine report

  real(real64) function seconds(words, rounds)
    integer, intent(in) :: words, rounds
    integer(int64) :: start, finish, rate
    integer :: round, other
    other = 3 - this_image()
    sync all
    call system_clock(start, rate)
    do round = 1, rounds
      if (this_image() == 2) call receive(words, round)
      outbox(words) = round
      inbox(:words)[other] = outbox(:words)
      event post (arrived[other])
      if (this_image() == 1) call receive(words, round)
    end do
    call system_clock(finish)
    seconds = real(finish - start, real64)/rate
    call co_max(seconds)
  end function seconds

  subroutine receive(words, round)
    integer, intent(in) :: words, round
    event wait (arrived)
    if (inbox(words) /= round) error stop "the put has not arrived"
  end subroutine receive
end program put_sync
