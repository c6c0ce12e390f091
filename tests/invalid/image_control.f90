program image_control
  use iso_fortran_env
  implicit none
  type :: plain
  end type
  type :: guarded
    type(lock_type) :: lock
  end type
  type, extends(plain) :: signalling     ! error: may hold EVENT_TYPE only if its parent plain holds
    type(event_type) :: event
  end type
  type(event_type) :: event[*], events(2)[*]
  type(lock_type) :: lock[*]
  type(notify_type) :: counter[*]
  type(guarded) :: guard[*]
  type(event_type) :: lonely             ! error: lonely is or holds EVENT_TYPE, so it must be a coarray
  type(guarded) :: unshared              ! error: unshared is or holds LOCK_TYPE, so it must be a coarray
  type(lock_type), external :: maker     ! error: the function maker must not return LOCK_TYPE
  type(team_type) :: team, teams(2)
  integer :: a[*], b[*], local, matrix(2, 2)
  character(80) :: message
  logical :: acquired

  sync all (errmsg=message, stat=local)
  sync images (matrix(:, 1))
  lock (guard[1]%lock, acquired_lock=acquired)
  sync all (1)                           ! error: without a keyword where a specifier belongs
  sync all local                         ! error: the operands of SYNC ALL belong in parentheses
  sync all (stat=message)                ! error: STAT= must be a scalar of type INTEGER
  sync all (stat=a[1])                   ! error: STAT= must not be coindexed
  sync memory (errmsg="none")            ! error: ERRMSG= must be a variable
  sync memory (stat=local, stat=a)       ! error: STAT= must not appear twice
  sync all (until_count=1)               ! error: SYNC ALL has no specifier UNTIL_COUNT=
  sync images                            ! error: SYNC IMAGES needs an image set
  sync images (stat=local)               ! error: SYNC IMAGES needs an image set
  sync images (matrix)                   ! error: must be a scalar or a rank-one array of type INTEGER
  sync images (1.0)                      ! error: must be a scalar or a rank-one array of type INTEGER
  sync team (teams)                      ! error: must be a scalar of type TEAM_TYPE
  sync everything                        ! error: expected a statement
  named: sync all                        ! error: only a construct may have a name
  form team (1)                          ! error: FORM TEAM needs a team number and a team variable
  form team (1.0, team)                  ! error: the team number of FORM TEAM must be a scalar
  form team (1, get_team())              ! error: the team variable of FORM TEAM must be a variable
  form team (1, team, new_index=acquired)  ! error: NEW_INDEX= must be a scalar of type INTEGER
  event post (a[1])                      ! error: must be a scalar of type EVENT_TYPE
  event post (events)                    ! error: must be a scalar of type EVENT_TYPE
  event post (lonely)                    ! error: must be a coarray or part of one
  event wait (event[1])                  ! error: the variable of EVENT WAIT must not be coindexed
  event wait (event, until_count=matrix) ! error: UNTIL_COUNT= must be a scalar of type INTEGER
  notify wait (event)                    ! error: must be a scalar of type NOTIFY_TYPE
  notify wait (counter[1])               ! error: the variable of NOTIFY WAIT must not be coindexed
  lock ()                                ! error: LOCK needs a lock variable
  lock (lock, acquired_lock=local)       ! error: ACQUIRED_LOCK= must be a scalar of type LOGICAL
  unlock (event)                         ! error: must be a scalar of type LOCK_TYPE
  unlock (lock, acquired_lock=acquired)  ! error: UNLOCK has no specifier ACQUIRED_LOCK=
  fail image 1                           ! error: nothing may follow FAIL IMAGE
  event = events(1)                      ! error: must not be or hold EVENT_TYPE
  guard[1] = guard                       ! error: must not be or hold LOCK_TYPE
  change team (team, c[2, *] => a, d[*] => b, stat=local)
  end team (stat=message)                ! error: STAT= must be a scalar of type INTEGER
  change team (1)                        ! error: the team of CHANGE TEAM must be a scalar
  end team
  change team (team, c[*] => local)      ! error: a selector of CHANGE TEAM must be a coarray
  end team
  change team (team, c[*] => a, d[*] => a)  ! error: a must not appear twice in the associations
  end team
  change team (team, c[:] => a)          ! error: the last upper cobound of c must be *
  end team
  inner: change team (team, c => a)      ! error: expected cobounds
  end team inner
  critical (local)                       ! error: without a keyword where a specifier belongs
  end critical (stat=local)              ! error: only a name may follow END CRITICAL
  critical section                       ! error: expected the end of the statement
  end critical
contains
  subroutine dummies(fixed, fresh)
    type(event_type), intent(in) :: fixed[*]
    type(lock_type), intent(out) :: fresh[*]  ! error: so it must not be INTENT(OUT)
    event post (fixed)                   ! error: must be definable, but fixed is INTENT(IN)
  end subroutine
end program
