! The images named after the first argument are killed while all do what that says. The others must
! notice, agree on when it happened, and go on in a team of their own.
program killed_on_a_node
  use, intrinsic :: iso_c_binding, only: c_int
  use, intrinsic :: iso_fortran_env, only: int64, stat_failed_image, team_type
  use checks, only: check, pass
  implicit none (type, external)
  interface
    integer(c_int) function getpid() bind(c)
      import :: c_int
      implicit none (type, external)
    end function getpid
  end interface
  integer, save :: values(100)[*], visits[*] = 0
  integer, allocatable :: victims(:)
  type(team_type) :: survivors
  character(16) :: mode, word
  integer :: i, status, rounds, least, most, witness

  call get_command_argument(1, mode)
  allocate (victims(command_argument_count() - 1))
  do i = 1, size(victims)
    call get_command_argument(i + 1, word)
    read (word, *) victims(i)
  end do
  witness = maxloc([(merge(0, 1, any(victims == i)), i=1, num_images())], 1)
  values = this_image()
  rounds = 0
  sync all

  select case (mode)
  case ("collectives")
    if (any(victims == this_image())) call kill_soon()
    call meet_until_failure()
  case ("transfers")
    if (any(victims == this_image())) call kill_soon()
    call transfer_until_failure()
  case ("critical")
    call take_turns()
  case ("no-stat")
    if (any(victims == this_image())) call kill_soon()
    do
      sync all
    end do
  case default
    error stop "unknown mode"
  end select

  do while (size(failed_images()) < size(victims) .or. any(victims == this_image()))
    sync memory
  end do
  call check(all(failed_images() == victims), "failed_images")
  form team (1, survivors, stat=status)
  call check(status == stat_failed_image, "FORM TEAM's status")
  if (mode == "critical") call check(visits[witness] == 20*(num_images() - size(victims)), "visits")
  change team (survivors)
    least = rounds
    most = rounds
    call co_min(least)
    call co_max(most)
    call check(least == most, "the operation in which the survivors met the failure")
  end team
  call pass()

contains

  subroutine kill_soon()
    character(64) :: command
    write (command, "(a, i0)") "sleep 0.05; kill -KILL ", getpid()
    call execute_command_line(command, wait=.false.)
  end subroutine kill_soon

  subroutine meet_until_failure()
    integer :: total
    do
      rounds = rounds + 1
      total = rounds
      select case (modulo(rounds, 3))
      case (0)
        sync all (stat=status)
      case (1)
        call co_sum(total, stat=status)
        if (status == 0) call check(total == rounds*num_images(), "a sum")
      case default
        if (this_image() /= 2) total = 0
        call co_broadcast(total, 2, stat=status)
        if (status == 0) call check(total == rounds, "a broadcast")
      end select
      if (status /= 0) exit
    end do
    call check(status == stat_failed_image, "the status of an operation of the team")
  end subroutine meet_until_failure

  subroutine transfer_until_failure()
    integer :: copy(size(values))
    do
      values(:)[victims(1), stat=status] = victims(1)
      if (status == 0) copy = values(:)[victims(1), stat=status]
      if (status /= 0) exit
      call check(all(copy == victims(1)), "a get")
    end do
    call check(status == stat_failed_image, "the status of a transfer")
  end subroutine transfer_until_failure

  ! The first victim to get in never leaves.
  subroutine take_turns()
    integer(int64) :: turn
    integer :: before
    do turn = 1, 20
      critical
        if (any(victims == this_image())) then
          call kill_soon()
          do
            call execute_command_line("sleep 0.1")
          end do
        end if
        before = visits[witness]
        visits[witness] = before + 1
      end critical
    end do
  end subroutine take_turns
end program killed_on_a_node
