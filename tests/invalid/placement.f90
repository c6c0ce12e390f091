module placement
  use iso_fortran_env
  implicit none
  integer, allocatable :: a[:], b[:]
  type(team_type) :: team
  type(event_type) :: event[*]
  integer :: i, v(2)[*]
contains
  pure subroutine without_effects(n, c)
    integer, intent(inout) :: n
    integer, allocatable, intent(inout) :: c[:]
    n = this_image() + num_images()
    sync all                      ! error: SYNC ALL must not appear in a pure procedure
    if (n > 0) deallocate (c)     ! error: DEALLOCATE of a coarray must not appear in a pure procedure
    call co_sum(n)                ! error: CO_SUM must not appear in a pure procedure
    call atomic_add(c, 1)         ! error: ATOMIC_ADD must not appear in a pure procedure
    critical                      ! error: CRITICAL must not appear in a pure procedure
    end critical
  end subroutine

  subroutine constructs()
    do concurrent (i=1:2)
      v(i)[1] = i
      event post (event[1])       ! error: EVENT POST must not appear in a DO CONCURRENT construct
      allocate (a[*])             ! error: ALLOCATE of a coarray must not appear in a DO CONCURRENT
    end do
    critical
      call atomic_add(a[1], 1)
      if (i < 0) error stop
      block
        sync memory               ! error: SYNC MEMORY must not appear in a CRITICAL construct
      end block
      call move_alloc(a, b)       ! error: MOVE_ALLOC of a coarray must not appear in a CRITICAL
      call co_max(i)              ! error: CO_MAX must not appear in a CRITICAL construct
      stop                        ! error: STOP must not appear in a CRITICAL construct
      critical                    ! error: CRITICAL must not appear in a CRITICAL construct
      end critical
    end critical
    where (v(:)[1] > 0)
      print *, v                  ! error: must not appear in a WHERE or FORALL construct
    end where
  end subroutine

  subroutine branches()
    outer: do
10    section: critical
        do
          if (i > 0) exit
          if (i > 1) exit section
          if (i > 2) go to 20
          exit outer              ! error: EXIT must not leave a CRITICAL construct
        end do
        cycle                     ! error: CYCLE must not leave a CRITICAL construct
        return                    ! error: RETURN must not leave a CRITICAL construct
        go to 10                  ! error: a branch must not leave a CRITICAL construct
        go to (20, 40) i          ! error: a branch must not leave a CRITICAL construct
        if (i) 20, 20, 40         ! error: a branch must not leave a CRITICAL construct
        read (*, *, end=40) i     ! error: a branch must not leave a CRITICAL construct
        call outside(*40)         ! error: a branch must not leave a CRITICAL construct
20    end critical section
      change team (team)
        if (i > 0) return         ! error: RETURN must not leave a CHANGE TEAM construct
        go to 40                  ! error: a branch must not leave a CHANGE TEAM construct
30    end team
    end do outer
40  go to 10
    go to 20                      ! error: a branch must not enter a CRITICAL construct
    go to 30                      ! error: a branch must not enter a CHANGE TEAM construct
  end subroutine
end module
