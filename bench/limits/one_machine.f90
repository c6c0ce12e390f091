! The measurements of `cafetto bench limits` on one machine. Each mode prints "name value" lines.
program probes
  use, intrinsic :: iso_fortran_env, only: event_type, int64, lock_type, real64
  implicit none (type, external)
  character(16) :: mode

  call get_command_argument(1, mode)
  select case (mode)
  case ("empty")
    sync all
  case ("gather")
    call gather()
  case ("barrier")
    call barrier()
  case ("contended")
    call contended()
  case ("teams")
    call teams()
  case ("idle")
    call idle()
  case ("cycles")
    call cycles()
  case ("stencil")
    call stencil()
  case default
    error stop "unknown mode"
  end select

contains

  real(real64) function now()
    integer(int64) :: count, rate
    call system_clock(count, rate)
    now = real(count, real64)/real(rate, real64)
  end function now

  subroutine report(name, value)
    character(*), intent(in) :: name
    real(real64), intent(in) :: value
    if (this_image() == 1) print "(a, 1x, es12.5)", name, value
  end subroutine report

  ! A figure in KiB from one of the kernel's reports on this process.
  real(real64) function kibibytes(file, key)
    character(*), intent(in) :: file, key
    character(80) :: line
    integer :: unit
    open (newunit=unit, file="/proc/self/"//file, action="read")
    do
      read (unit, "(a)") line
      if (index(line, key) == 1) exit
    end do
    close (unit)
    read (line(len(key) + 1:), *) kibibytes
  end function kibibytes

  subroutine gather()
    type :: view_t
      real(real64), pointer :: values(:)
    end type view_t
    integer, parameter :: n = 100000, sweeps = 100
    type(view_t), save :: box[*]
    real(real64), allocatable, target :: values(:)
    real(real64), allocatable :: x(:), chance(:, :)
    integer, allocatable :: p(:), k(:)
    real(real64) :: start, best
    integer :: j, sweep

    allocate (values(n), x(n), chance(n, 2), p(n), k(n))
    values(:) = [(real(j + n*this_image(), real64), j=1, n)]
    box%values => values
    call random_number(chance)
    p(:) = 1 + int(chance(:, 1)*num_images())
    k(:) = 1 + int(chance(:, 2)*n)
    best = huge(best)
    sync all
    do sweep = 1, sweeps
      start = now()
      do j = 1, n
        x(j) = box[p(j)]%values(k(j))
      end do
      best = min(best, now() - start)
    end do
    sync all
    if (any(nint(x) /= k + n*p)) error stop "wrong result"
    call report("gather_ns", 1.0e9_real64*best/n)
  end subroutine gather

  subroutine barrier()
    integer, parameter :: rounds = 300
    real(real64) :: start
    integer :: round
    sync all
    start = now()
    do round = 1, rounds
      sync all
    end do
    call report("barrier_us", 1.0e6_real64*(now() - start)/rounds)
  end subroutine barrier

  ! Each kind of wait alone, and then beside a busy process for every two images.
  subroutine contended()
    integer :: process
    call time_waits("alone")
    if (this_image() == 1) then
      do process = 1, num_images()/2
        call execute_command_line("while kill -0 $PPID; do :; done >/dev/null 2>&1 &")
      end do
    end if
    call time_waits("contended")
  end subroutine contended

  subroutine time_waits(setting)
    character(*), intent(in) :: setting
    character(*), parameter :: waits(*) = [character(11) :: &
                                           "sync_all", "sync_images", "events", "locks", "co_sum"]
    integer, parameter :: batch = 200
    real(real64) :: start, elapsed
    integer :: wait, rounds, round
    do wait = 1, size(waits)
      sync all
      start = now()
      rounds = 0
      elapsed = 0
      do while (elapsed < 0.5_real64)
        do round = 1, batch
          call wait_once(wait)
        end do
        rounds = rounds + batch
        elapsed = now() - start
        call co_max(elapsed)
      end do
      call report(trim(waits(wait))//"_"//setting//"_us", 1.0e6_real64*elapsed/rounds)
    end do
  end subroutine time_waits

  subroutine wait_once(wait)
    integer, intent(in) :: wait
    type(event_type), save :: turn[*]
    type(lock_type), save :: guard[*]
    integer :: total
    select case (wait)
    case (1)
      sync all
    case (2)
      sync images (*)
    case (3)  ! one turn around the ring
      if (this_image() /= 1) event wait (turn)
      event post (turn[modulo(this_image(), num_images()) + 1])
      if (this_image() == 1) event wait (turn)
    case (4)  ! image 1 holds the lock while the others come for it
      if (this_image() == 1) lock (guard[1])
      sync all
      if (this_image() /= 1) lock (guard[1])
      unlock (guard[1])
      sync all
    case default
      total = 1
      call co_sum(total)
      if (total /= num_images()) error stop "wrong result"
    end select
  end subroutine wait_once

  subroutine teams()
    use, intrinsic :: iso_fortran_env, only: team_type
    type :: box_t
      real(real64), allocatable :: values(:)
    end type box_t
    type(box_t), allocatable :: box[:]
    type(team_type) :: team
    real(real64) :: settled, growth
    integer :: round

    settled = 0
    do round = 1, 1000000
      ! All images together, and then in two teams, with numbers that never come again.
      form team (2*round + modulo(round, 2)*modulo(this_image(), 2), team)
      change team (team)
        allocate (box[*])
        allocate (box%values(1 + modulo(7*round, 500)))
        box%values(1) = round
      end team
      if (round == 10000) settled = kibibytes("status", "VmRSS:")
    end do
    growth = kibibytes("status", "VmRSS:") - settled
    call co_max(growth)
    call report("team_growth_kib", growth)
  end subroutine teams

  subroutine idle()
    real(real64) :: own
    sync all
    own = kibibytes("smaps_rollup", "Private_Dirty:") + kibibytes("status", "VmPTE:") &
          + kibibytes("smaps_rollup", "Private_Clean:")
    call co_max(own)
    call report("idle_kib", own)
  end subroutine idle

  subroutine cycles()
    type :: box_t
      real(real64), allocatable :: values(:)
    end type box_t
    type(box_t), allocatable :: box[:]
    real(real64), allocatable :: field(:)[:], plain(:)
    real(real64) :: settled
    integer :: round

    settled = 0
    do round = 1, 1000000
      allocate (field(1 + modulo(round, 5000))[*], box[*])
      allocate (box%values(1 + modulo(7*round, 5000)))
      field(1) = round
      box%values(1) = round
      deallocate (field, box)
      if (round == 10000) settled = kibibytes("status", "VmRSS:")
    end do
    call report("growth_kib", kibibytes("status", "VmRSS:") - settled)

    settled = kibibytes("status", "VmRSS:")
    allocate (field(2**25)[*], source=1.0_real64)
    allocate (plain(2**25), source=field)
    call report("large_kib", kibibytes("status", "VmRSS:") - settled + plain(2**25) - 1)
    deallocate (field, plain)
    call report("kept_kib", kibibytes("status", "VmRSS:") - settled)
  end subroutine cycles

  subroutine stencil()
    integer, parameter :: n = 256
    real(real64), allocatable :: a(:, :, :), b(:, :, :), ca(:, :, :)[:], cb(:, :, :)[:]
    allocate (a(n, n, n), b(n, n, n), source=1.0_real64)
    call report("ordinary_ms", best_sweep(a, b))
    allocate (ca(n, n, n)[*], cb(n, n, n)[*], source=1.0_real64)
    call report("coarray_ms", best_sweep(ca, cb))
  end subroutine stencil

  real(real64) function best_sweep(a, b)
    real(real64), contiguous, intent(inout) :: a(:, :, :), b(:, :, :)
    real(real64) :: start
    integer :: sweep, n
    n = size(a, 1)
    best_sweep = huge(best_sweep)
    do sweep = 1, 10
      sync all
      start = now()
      b(2:n - 1, 2:n - 1, 2:n - 1) = (a(:n - 2, 2:n - 1, 2:n - 1) + a(3:, 2:n - 1, 2:n - 1) &
                                      + a(2:n - 1, :n - 2, 2:n - 1) + a(2:n - 1, 3:, 2:n - 1) &
                                      + a(2:n - 1, 2:n - 1, :n - 2) + a(2:n - 1, 2:n - 1, 3:))/6
      best_sweep = min(best_sweep, 1000*(now() - start))
    end do
    if (abs(b(9, 9, 9) - 1) > epsilon(b)) error stop "wrong result"
  end function best_sweep
end program probes
