! The measurements of `cafetto bench limits` between two nodes. Prints "name value" lines.
program probes
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none (type, external)
  integer, parameter :: n = 2**20
  real(real64), allocatable :: block(:)[:], local(:)
  real(real64), save, volatile :: word[*] = 1
  real(real64) :: start, lost, issue, whole, rest, asked, idle_get, busy_get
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
  idle_get = time_of_a_get(0.0_real64)
  busy_get = time_of_a_get(0.008_real64)
  if (this_image() == 1) then
    print "(a, es12.4)", "idle_get_us ", 1.0e6_real64*idle_get, &
      "busy_get_delay_us ", 1.0e6_real64*(busy_get - idle_get), "lost_percent", 100*lost, &
      "put_whole_ms", 1000*whole, "put_issue_ms", 1000*issue, "put_rest_ms", 1000*rest
  end if

contains

  ! The mean, of one get in each step, made from 0 to 5 ms after its target has begun to compute.
  real(real64) function time_of_a_get(work) result(seconds)
    real(real64), intent(in) :: work
    integer, parameter :: steps = 200
    integer :: step
    seconds = 0
    do step = 1, steps
      sync all
      if (this_image() == 2) asked = share_lost_while_computing(work)
      if (this_image() == 2) cycle
      asked = share_lost_while_computing(modulo(7*step, 51)*1.0e-4_real64)
      start = now()
      asked = word[2]
      seconds = seconds + (now() - start)/steps
    end do
    sync all
  end function time_of_a_get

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
