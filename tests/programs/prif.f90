! Uses each of the 19 procedures that Flang calls. With an argument, the last image ends that way.
program prif
  use, intrinsic :: iso_fortran_env, only: initial_team, int8, int64, parent_team, real64, &
                                           stat_failed_image, stat_stopped_image, team_type
  use checks, only: check, pass
  implicit none (type, external)
  character(16) :: ending
  character(40) :: message
  integer :: me, n, status

  me = this_image()
  n = num_images()
  call get_command_argument(1, ending)
  if (ending == "") then
    call synchronize()
    call compute_together()
    call use_teams()
  else if (me == n) then
    if (ending == "stop") stop 3
    if (ending == "fail") fail image
    error stop 7
  else
    message = ""
    sync all (stat=status, errmsg=message)
    call check(status == merge(stat_stopped_image, stat_failed_image, ending == "stop"), "STAT=")
    call check(index(message, "image") /= 0, "ERRMSG=")
  end if
  call pass()

contains

  subroutine synchronize()
    integer(int64) :: others(n)
    integer :: i
    others = [(i, i=n, 1, -1)]
    sync all
    sync memory
    sync images (*)
    sync images (others)
    sync images (me)
    sync images (n + 1, stat=status)
    call check(status > 0, "an image that does not exist")
  end subroutine synchronize

  subroutine compute_together()
    real(real64) :: field(6, 500)
    complex :: z
    integer(int8) :: small(2)
    character(3) :: first, last
    field = me
    z = cmplx(me, -me)
    small = int([me, -me], int8)
    first = repeat(achar(96 + me), 3)
    last = first
    call co_sum(field(2::2, :))
    call check(all(nint(field(2::2, :)) == n*(n + 1)/2) .and. all(nint(field(1, :)) == me), "sum")
    call co_sum(z, result_image=n)
    if (me == n) call check(nint(aimag(z)) == -n*(n + 1)/2, "a complex sum")
    call co_min(small)
    call check(all(small == [1, -n]), "minimum")
    call co_max(field(1, :), stat=status)
    call check(status == 0 .and. all(nint(field(1, :)) == n), "maximum")
    call co_min(first)
    call co_max(last)
    call check(first == "aaa" .and. last == repeat(achar(96 + n), 3), "strings")
    call co_broadcast(field(3, :), n)
    call check(all(nint(field(3, :)) == n), "broadcast")
  end subroutine compute_together

  subroutine use_teams()
    type(team_type) :: half, outer
    integer :: members, total
    members = merge((n + 1)/2, n/2, modulo(me, 2) == 1)
    form team (2 - modulo(me, 2), half, new_index=members + 1 - (me + 1)/2)
    sync team (half)
    change team (half)
      call check(this_image() == members + 1 - (me + 1)/2, "NEW_INDEX=")
      call check(team_number() == 2 - modulo(me, 2), "the team's number")
      call check(num_images(team_number=1) == (n + 1)/2, "a sibling's size")
      total = 1
      call co_sum(total)
      call check(total == members, "a sum in the team")
      outer = get_team(parent_team)
      call check(this_image(outer) == me, "the parent team")
      outer = get_team(initial_team)
      call check(team_number(outer) == -1, "the initial team")
    end team
  end subroutine use_teams
end program prif
