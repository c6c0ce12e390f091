program allocation
  use iso_fortran_env
  implicit none
  type :: holder
    integer, allocatable :: c[:]
  end type
  type :: box
    integer, allocatable :: n
  end type
  integer, allocatable :: a(:)[:], b(:)[:, :], local(:)
  class(*), allocatable :: any, shared[:]
  type(holder), allocatable :: holders(:), one
  type(box) :: x[*]
  type(event_type), allocatable :: event[:], other[:]
  integer :: saved[*], status
  real :: r

  allocate (a(2)[*], b(2)[0:status, 3:*], local(saved[1]), holders(2), stat=status)
  allocate (holders(1)%c[*], source=1)
  allocate (other[*], mold=event)
  allocate (a(2))                           ! error: the coarray a must be allocated with its cobounds
  allocate (local(2)[*])                    ! error: local is allocated with cobounds but is not a coarray
  allocate (saved[*])                       ! error: the coarray saved is not allocatable
  allocate (b(2)[*])                        ! error: b has corank 2, and needs as many cobounds
  allocate (a(2)[2])                        ! error: with * as the last upper cobound
  allocate (a(2)[:])                        ! error: the last upper cobound of a must be *
  allocate (b(2)[r, *])                     ! error: a cobound must be a scalar of type INTEGER
  allocate (a[*](2))                        ! error: the bounds of a must come before its cobounds
  allocate (x[1]%n)                         ! error: an object of ALLOCATE must not be coindexed
  allocate (a(2)[*], stat=r)                ! error: STAT= must be a scalar of type INTEGER
  allocate (a(2)[*], errmsg=status)         ! error: ERRMSG= must be a scalar of type CHARACTER
  allocate (a(2)[*], stat=status, stat=saved)  ! error: STAT= must not appear twice
  allocate (team_type :: shared[*])         ! error: must not be of type TEAM_TYPE
  allocate (holder :: any)                  ! error: must not get a type with a coarray component
  any = one                                 ! error: must not get a type with a coarray component
  allocate (one, source=holders(1))         ! error: SOURCE= must not have a coarray component
  allocate (other[*], source=event)         ! error: SOURCE= must not be or hold EVENT_TYPE
  deallocate (a, holders, stat=status)
  deallocate (a[1])                         ! error: an object of DEALLOCATE must not be coindexed
  deallocate (x[1]%n)                       ! error: an object of DEALLOCATE must not be coindexed
  call move_alloc(a, local)                 ! error: must have the same corank
  call move_alloc(from=local, to=a)         ! error: must have the same corank
  call move_alloc(x[1]%n, x%n)              ! error: FROM of MOVE_ALLOC must not be coindexed
  call move_alloc(event, other, stat=saved[1])  ! error: STAT of MOVE_ALLOC must not be coindexed
end program
