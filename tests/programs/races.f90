! Races and their near misses on three images. The first argument picks one.
! allow(forall-statement)
program races
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, event_type, int8, lock_type, real64, &
                                           team_type
  use cafetto, only: commit_version, create_versions, destroy_versions, notify_type, notify_wait, &
                     put_with_notify, retrieve_version, sync_notify, sync_wait, version_buffer
  implicit none (type, external)

  type :: box
    integer :: count = 0
    integer, allocatable :: values(:, :)
    integer, pointer :: alias(:)
  end type box

  type(box), allocatable :: boxes[:]
  type(event_type) :: ready[*]
  type(lock_type) :: guard[*], other_guard[*]
  type(notify_type) :: arrived[*]
  type(team_type) :: halves
  type(version_buffer) :: stream
  real(real64), allocatable :: grid(:, :)[:]
  real(real64) :: column(300)
  integer(int8) :: bytes(16)[*], some_bytes(8)
  integer(atomic_int_kind) :: flag[*], seen
  integer :: x[*], few(4)[*], me, y, i, row(5), picks(3)
  integer, target :: static_target(5)
  integer, allocatable, target, save :: heap_target(:)
  integer :: began, now, rate
  logical :: is_told, is_seventh(300)
  character(40) :: mode

  call get_command_argument(1, mode)
  me = this_image()
  allocate (grid(300, 4)[*])
  ! Without components, the checker watches less memory.
  if (index(mode, "local_") /= 1 .or. mode == "local_target") then
    allocate (boxes[*])
    allocate (boxes%values(4 + me, 5))
    boxes%alias => static_target
  end if
  call fill_with_addresses(static_target)
  column = me
  row = me
  some_bytes = 1
  is_seventh = [(mod(i, 7) == 0, i = 1, 300)]
  y = 0
  x = 0
  call atomic_define(flag, 0)
  sync all

  select case (mode)
  case ("put_put")
    if (me == 1) x[3] = 1  ! put_put a
    if (me == 2) call sleep(1)
    if (me == 2) x[3] = 2  ! put_put b
  case ("in_a_loop")
    do i = 1, 20
      if (me /= 3) grid(i, me)[3] = i  ! in_a_loop a
      if (me == 3) column(1:4) = grid(i, :)[3]  ! in_a_loop b
      sync all
    end do
  case ("crossing_sections")
    if (me == 1) grid(:, 2)[3] = column  ! crossing_sections a
    if (me == 2) column(1:4) = grid(7, :)[3]  ! crossing_sections b
  case ("vector")
    picks = [9, 2, 200]
    if (me == 1) grid(picks, 1)[3] = column(1:3)  ! vector a
    if (me == 2) column(1:10) = grid(191:200, 1)[3]  ! vector b
  case ("component")
    if (me == 1) boxes[3]%values(2, :) = row  ! component a
    if (me == 2) row = boxes[3]%values(1:5, 4)  ! component b
  case ("deallocated")
    if (me == 1) y = boxes[3]%values(1, 1)  ! deallocated a
    if (me == 1) call atomic_define(flag[3], 1)
    if (me == 3) call await_flag()
    if (me == 3) deallocate (boxes%values)  ! deallocated b
  case ("private_target")
    if (me == 1) boxes[3]%alias(2) = 1  ! private_target a
    if (me == 2) y = boxes[3]%alias(2)  ! private_target b
  case ("wrong_partner")
    if (me == 1) x[2] = 1  ! wrong_partner a
    if (me /= 3) sync images (3 - me)
    if (me == 3) y = x[2]  ! wrong_partner b
  case ("after_the_post")
    if (me == 1) event post (ready[2])
    if (me == 1) x[3] = 1  ! after_the_post a
    if (me == 2) event wait (ready)
    if (me == 2) y = x[3]  ! after_the_post b
  case ("two_locks")
    if (me == 1) then
      lock (guard[1])
      x[3] = 1  ! two_locks a
      unlock (guard[1])
    else if (me == 2) then
      lock (other_guard[1])
      x[3] = 2  ! two_locks b
      unlock (other_guard[1])
    end if
  case ("collective")
    if (me == 1) x[3] = 1  ! collective a
    call co_sum(y)
    if (me == 2) y = x[3]  ! collective b
  case ("no_sync_memory")
    if (me == 1) x[3] = 1  ! no_sync_memory a
    if (me == 1) call atomic_define(flag[2], 1)
    if (me == 2) call await_flag()
    sync memory
    if (me == 2) y = x[3]  ! no_sync_memory b
  case ("atomic_and_plain")
    if (me == 1) call atomic_add(flag[3], 1)  ! atomic_and_plain a
    if (me == 2) y = flag[3]  ! atomic_and_plain b
  case ("other_team")
    form team (min(me, 2), halves)
    if (me == 1) x[2] = 1  ! other_team a
    change team (halves)
      if (me == 3) y = x[1]  ! other_team b
    end team
  case ("then_error_stop")
    if (me == 1) x[3] = 1  ! then_error_stop a
    if (me == 2) y = x[3]  ! then_error_stop b
    if (me == 2) error stop 5

  case ("polling")
    if (me == 1) then
      call system_clock(began, rate)
      do
        call event_query(ready, y)  ! polling a
        inquire (file="enough", exist=is_told)
        call system_clock(now)
        if (is_told .or. now - began > 100 * rate) exit
      end do
    end if
    sync all  ! polling b

  case ("local_read")
    if (me == 1) x[2] = 1  ! local_read a
    if (me == 2) y = x + 1  ! local_read b
  case ("local_update")
    if (me == 1) y = x[2]  ! local_update a
    if (me == 2) x = x + 1  ! local_update b
  case ("local_fill")
    if (me == 1) few(2)[2] = 1  ! local_fill a
    if (me == 2) few = 0  ! local_fill b
  case ("local_print")
    if (me == 1) few(2)[2] = 1  ! local_print a
    if (me == 2) write (mode, "(4i9)") few  ! local_print b
  case ("local_target")
    if (me == 1) row = boxes[2]%alias  ! local_target a
    if (me == 2) static_target(4) = static_target(2)  ! local_target b
  case ("local_dummy")
    if (me == 1) grid(2:3, 2)[2] = 1  ! local_dummy a
    if (me == 2) call clear_odd_rows(grid)
  case ("local_pure_call")
    if (me == 1) column(1) = grid(5, 1)[2]  ! local_pure_call a
    if (me == 2) then
      do i = 5, 1, -1
        call halve(column(i), grid(i, 1))  ! local_pure_call b
      end do
    end if
  case ("local_guarded")
    if (me == 1) grid(6:8, 1)[2] = 1  ! local_guarded a
    do i = 1, 300
      if (me == 2 .and. mod(i, 7) == 0) grid(i, 1) = 2  ! local_guarded b
    end do
  case ("local_vector")
    picks = [9, 2, 200]
    if (me == 1) column(1:10) = grid(191:200, 1)[2]  ! local_vector a
    if (me == 2) grid(picks, 1) = 0  ! local_vector b
  case ("local_input")
    if (me == 1) few(2:3)[2] = 1  ! local_input a
    mode = "2 7 8"
    if (me == 2) read (mode, *) y, (few(i), i = 1, y)  ! local_input b
  case ("local_where")
    if (me == 1) grid(6:8, 1)[2] = 1  ! local_where a
    if (me == 2) where (is_seventh) column = abs(grid(:, 1)) + column  ! local_where b
  case ("local_elsewhere")
    if (me == 1) row(1:3) = int(grid(293:295, 2)[2])  ! local_elsewhere a
    if (me == 2) then
      where (.not. is_seventh)
        column = 0
      else where (column > 0)
        grid(300:1:-1, 2) = column  ! local_elsewhere b
      end where
    end if
  case ("local_forall")
    if (me == 1) grid(6:8, 1)[2] = 1  ! local_forall a
    if (me == 2) then
      forall (i = 1:300, mod(i, 7) == 0)
        column(i) = 1
        forall (y = 1:4) grid(i, y) = 0  ! local_forall b
      end forall
    end if
  case ("local_else_if")
    if (me == 1) x[2] = -1  ! local_else_if a
    named: if (me /= 2) then
      y = 1
    else if (x > 0) then named  ! local_else_if b
      y = 2
    else if (me == 3) then named
      y = 3
    end if named
  case ("local_callee")
    if (me == 1) grid(2:3, 2)[2] = 1  ! local_callee a
    if (me == 2) call add_odd_rows(300, grid, column)
  case ("local_flat_index")
    if (me == 1) grid(2:3, 2)[2] = 1  ! local_flat_index a
    if (me == 2) call clear_flat(grid, 300)
  case ("window")
    if (me == 1) then
      do i = 2, 300, 2
        column(i) = grid(i, 1)[2]  ! window a
      end do
    end if
    if (me == 2) grid(199:201, 1) = 0  ! window b
  case ("association")
    if (me == 1) y = boxes[2]%alias(1)  ! association a
    if (me == 2) boxes%alias => static_target  ! association b
  case ("freed_target")
    allocate (heap_target(5), source=1)
    boxes%alias => heap_target
    sync all
    if (me == 1) y = boxes[2]%alias(1)  ! freed_target a
    if (me == 1) call atomic_define(flag[2], 1)
    if (me == 2) call await_flag()
    if (me == 2) deallocate (heap_target)  ! freed_target b
  case ("local_thread")
    if (me == 1) column = grid(:, 3)[2]  ! local_thread a
    if (me == 2) then
      !$omp parallel do num_threads(2)
      do i = 1, 4
        grid(5, i) = i  ! local_thread b
      end do
    end if

  case ("sound")
    call interleave()
    call order_in_every_way()
  case ("leftovers")
    if (me == 1) lock (guard[3])  ! leftovers a
    if (me == 2) event post (ready[3])  ! leftovers b
  case default
    call differ()
  end select
  sync all
  if (y < 0) print *, y, row, column(1), mode
  deallocate (grid)
  if (allocated(boxes)) deallocate (boxes)

contains

  subroutine clear_odd_rows(values)
    real(real64), intent(inout) :: values(:, :)
    integer :: i, j
    do j = 1, size(values, 2)
      do i = 1, size(values, 1), 2
        values(i, j) = 0  ! local_dummy b
      end do
    end do
  end subroutine clear_odd_rows

  subroutine add_odd_rows(rows, values, sums)
    integer, intent(in) :: rows
    real(real64), intent(in) :: values(rows, 4)
    real(real64), intent(inout) :: sums(rows)
    integer :: i
    do i = 1, rows / 2
      sums(i) = pair(rows, values, 2 * i - 1)
    end do
  end subroutine add_odd_rows

  pure real(real64) function pair(n, table, at)
    integer, intent(in) :: n, at
    real(real64), intent(in) :: table(n, 4)
    pair = table(at, 1) + cell(table, at, n)
  end function pair

  pure real(real64) function cell(table, at, n)
    integer, intent(in) :: n, at
    real(real64), intent(in) :: table(n, 4)
    cell = table(at, 2)  ! local_callee b
  end function cell

  subroutine clear_flat(values, rows)
    integer, intent(in) :: rows
    real(real64), intent(inout) :: values(4 * rows)
    integer :: i, at
    do i = 1, rows / 2
      at = 2 * i
      at = at + rows - 1
      values(at) = 0  ! local_flat_index b
    end do
  end subroutine clear_flat

  pure subroutine halve(whole, half)
    real(real64), intent(in) :: whole
    real(real64), intent(out) :: half
    half = whole / 2
  end subroutine halve

  ! As stale memory may be.
  subroutine fill_with_addresses(numbers)
    integer, intent(out), target :: numbers(5)
    numbers(1:2) = transfer(loc(numbers), numbers(1:2))
    numbers(3:4) = numbers(1:2)
    numbers(5) = 0
  end subroutine fill_with_addresses

  subroutine await_flag()
    do
      call atomic_ref(seen, flag)
      if (seen /= 0) exit
    end do
  end subroutine await_flag

  subroutine interleave()
    if (me /= 3) bytes(me::2)[3] = some_bytes
    if (me /= 3) grid(me::3, 1)[3] = column(1:100)
    if (me == 3) grid(3::3, 1) = 0
    boxes[3]%values(me, :) = row
    if (me == 3) boxes%count = 1
    y = y + x[1]
    sync all
    if (me == 1) grid(7::7, 1)[2] = 1
    if (me == 1) grid(1:3, 3)[2] = 1
    if (me == 2) then
      where (.not. is_seventh) grid(:, 1) = sqrt(abs(grid(:, 1))) + sum(grid(:, 2))
      forall (i = 1:300, .not. is_seventh(i)) grid(i, 1) = 0
      picks = [1, 2, 3]
      forall (i = 1:3)
        picks(i) = 10 * i
        grid(picks(i), 3) = 0
      end forall
    end if
    sync all
  end subroutine interleave

  subroutine order_in_every_way()
    if (me == 1) x[3] = 1
    if (me == 1) event post (ready[2])
    if (me == 2) event wait (ready)
    if (me /= 1) sync images (5 - me)
    if (me == 3) then
      x = x + 1
      sync memory
      call atomic_define(flag[1], 1)
    else if (me == 1) then
      call await_flag()
      sync memory
      x[3] = 3
      call sync_notify(3)
    end if
    if (me == 3) call sync_wait(1)
    if (me == 3) y = y + x
    sync all
    lock (guard[2])
    x[1] = y
    unlock (guard[2])
    critical
      x[2] = y
    end critical
    if (me == 1) call put_with_notify(few, row(1:4), 2, arrived)
    if (me == 2) call notify_wait(arrived)
    if (me == 2) y = y + sum(few)
    call create_versions(stream, row, 2, merge(2, 0, me == 1))
    do i = 1, 5
      if (me == 1) call commit_version(stream, row)
      if (me == 2) call retrieve_version(stream, row)
    end do
    call destroy_versions(stream)
  end subroutine order_in_every_way

  subroutine differ()
    real, allocatable, save :: first(:, :)[:], second(:, :)[:]
    real :: z
    z = 1
    select case (mode)
    case ("operation")
      if (me /= 2) call co_sum(y)  ! operation a
      if (me == 2) call co_max(y)  ! operation b
    case ("type")
      if (me /= 2) call co_sum(y)  ! type a
      if (me == 2) call co_sum(z)  ! type b
    case ("shape")
      call co_sum(grid(:6 / me, :me))  ! shape a
    case ("source")
      call co_broadcast(y, me)  ! source a
    case ("barrier")
      if (me /= 2) call co_sum(y)  ! barrier a
    case ("order")
      if (me /= 2) call co_sum(y)  ! order a
      call co_sum(i)  ! order b
      if (me == 2) call co_sum(y)
    case ("size")
      allocate (first(me, 2)[*])  ! size a
    case ("bounds")
      allocate (first(me, 6 / me)[*])  ! bounds a
    case ("deallocation")
      allocate (first(2, 2)[*], second(2, 2)[*])
      if (me /= 2) deallocate (first)  ! deallocation a
      if (me == 2) deallocate (second)  ! deallocation b
    case default
      error stop "no such mode"
    end select
  end subroutine differ

end program races
