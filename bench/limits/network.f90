! The measurements of `cafetto bench limits` between two nodes. Prints "name value" lines.
program probes
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none (type, external)
  integer, parameter :: n = 2**20
  real(real64), allocatable :: block(:)[:], local(:)
  real(real64) :: start, lost, issue, whole, rest, asked
  integer :: try

  allocate (block(n)[*], local(n), source=1.0_real64)
  lost = share_lost_while_computing(2.0_real64)
  call co_max(lost)
  issue = huge(issue)
  whole = huge(whole)
  rest = huge(rest)
  do try = 1, 20
    sync all
    start = now()
    if (this_image() == 1) block(:)[2] = local
    sync memory
    whole = min(whole, now() - start)
    sync all
    if (this_image() == 2) cycle
    start = now()
    block(:)[2] = local
    issue = min(issue, now() - start)
    asked = share_lost_while_computing(0.02_real64)
    start = now()
    sync memory
    rest = min(rest, now() - start)
  end do
  sync all
  if (this_image() == 1) then
    start = now()
    do try = 1, 1000
      asked = block(try)[2]
    end do
    print "(a, es12.4)", "busy_get_us", 1000*(now() - start), "lost_percent", 100*lost, &
      "put_whole_ms", 1000*whole, "put_issue_ms", 1000*issue, "put_rest_ms", 1000*rest
  else
    asked = share_lost_while_computing(1.0_real64)
  end if
  sync all

contains

  real(real64) function now()
    integer(int64) :: count, rate
    call system_clock(count, rate)
    now = real(count, real64)/real(rate, real64)
  end function now

  ! Adds up the gaps in a loop that only reads the clock. Unlike a loop's speed, this does not
  ! depend on the processor's frequency, which varies by more than the effect to be measured.
  real(real64) function share_lost_while_computing(seconds) result(share)
    real(real64), intent(in) :: seconds
    real(real64) :: first, last, current
    share = 0
    first = now()
    last = first
    do while (last - first < seconds)
      current = now()
      if (current - last > 1.0e-6_real64) share = share + (current - last)/seconds
      last = current
    end do
  end function share_lost_while_computing
end program probes
