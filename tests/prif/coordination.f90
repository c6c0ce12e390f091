! allow(use-all)
program coordination
  use support
  implicit none (type, external)
  integer, parameter :: ik = PRIF_ATOMIC_INT_KIND, lk = PRIF_ATOMIC_LOGICAL_KIND
  type(coarray) :: a, guard, section, posts
  integer(ik) :: old
  integer(c_int64_t) :: count
  logical(lk) :: truth
  logical(c_bool) :: acquired
  character(:), allocatable :: message
  integer(c_int) :: stat
  integer :: round

  call begin()
  a = new_coarray(4)
  guard = new_coarray(1)
  section = new_coarray(1)
  posts = new_coarray(2)

  call prif_atomic_define_int(right, a%handle, start, 12_ik)
  call prif_atomic_add(right, a%handle, start, 3_ik)
  call prif_atomic_and(right, a%handle, start, 13_ik)
  call prif_atomic_or(right, a%handle, start, 16_ik)
  call prif_atomic_xor(right, a%handle, start, 5_ik)
  call prif_atomic_fetch_add(right, a%handle, start, 1_ik, old)
  call check(old == 24, "atomic subroutines in a row")
  call prif_atomic_fetch_and(right, a%handle, start, 9_ik, old)
  call prif_atomic_fetch_or(right, a%handle, start, 2_ik, old)
  call prif_atomic_fetch_xor(right, a%handle, start, 8_ik, old)
  call prif_atomic_cas_int(right, a%handle, start, old, 3_ik, 7_ik)
  call prif_atomic_ref_int(right, a%handle, start, old, stat)
  call check(old == 7 .and. stat == 0, "those that fetch")

  call prif_atomic_define_int_indirect(right, a%on_right, 12_ik)
  call prif_atomic_add_indirect(right, a%on_right, 3_ik)
  call prif_atomic_and_indirect(right, a%on_right, 13_ik)
  call prif_atomic_or_indirect(right, a%on_right, 16_ik)
  call prif_atomic_xor_indirect(right, a%on_right, 5_ik)
  call prif_atomic_fetch_add_indirect(right, a%on_right, 1_ik, old)
  call prif_atomic_fetch_and_indirect(right, a%on_right, 9_ik, old)
  call prif_atomic_fetch_or_indirect(right, a%on_right, 2_ik, old)
  call prif_atomic_fetch_xor_indirect(right, a%on_right, 8_ik, old)
  call prif_atomic_cas_int_indirect(right, a%on_right, old, 3_ik, 6_ik)
  call prif_atomic_ref_int_indirect(right, a%on_right, old)
  call check(old == 6, "the indirect ones")

  call prif_atomic_define_logical(right, a%handle, word, .true._lk)
  call prif_atomic_cas_logical(right, a%handle, word, truth, .true._lk, .false._lk)
  call prif_atomic_ref_logical_indirect(right, a%on_right + 8, truth)
  call check(logical(.not. truth), "a logical atom")
  call prif_atomic_define_logical_indirect(right, a%on_right + 8, .true._lk)
  call prif_atomic_cas_logical_indirect(right, a%on_right + 8, truth, .false._lk, .false._lk)
  call prif_atomic_ref_logical(right, a%handle, word, truth)
  call check(logical(truth), "a comparison that fails")

  do round = 1, 50
    call prif_lock(1, guard%handle, start)
    call increase(2*word)
    call prif_unlock(1, guard%handle, start)
    call prif_critical(section%handle)
    call increase(3*word)
    call prif_end_critical(section%handle)
  end do
  call prif_sync_all()
  call check(me /= 1 .or. all(a%words(3:) == 50*images), "mutual exclusion")
  call prif_lock_indirect(right, guard%on_right, acquired)
  call check(logical(acquired), "a free lock")
  call prif_lock(right, guard%handle, start, stat=stat, errmsg_alloc=message)
  call check(stat == PRIF_STAT_LOCKED .and. index(message, "lock") > 0, "a lock that is held")
  call prif_unlock_indirect(right, guard%on_right)
  call prif_unlock(right, guard%handle, start, stat)
  call check(stat == PRIF_STAT_UNLOCKED, "a lock that is free")

  call prif_event_post(right, posts%handle, start)
  call prif_event_post_indirect(right, posts%on_right)
  call prif_event_post(right, posts%handle, start)
  call prif_event_wait(c_loc(posts%words), 2_c_int64_t)
  call prif_sync_images()
  call prif_sync_images([right, pack([left], left /= right)])
  call prif_sync_memory()
  call prif_event_query(c_loc(posts%words), count)
  call check(count == 1, "the post that is left")
  call prif_event_wait(c_loc(posts%words))
  call pass()

contains

  subroutine increase(offset)
    integer(c_size_t), intent(in) :: offset
    integer(c_int64_t), target :: value
    call prif_get(1, a%handle, offset, c_loc(value), word)
    value = value + 1
    call prif_put(1, a%handle, offset, c_loc(value), word)
  end subroutine increase

end program coordination
