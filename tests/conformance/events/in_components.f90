! Events, locks and atomic variables in components: fixed, allocatable, and coarrays themselves.
program in_components
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, atomic_logical_kind, event_type, &
    lock_type
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: mailbox_t
    integer :: letters = 0
    type(event_type) :: bell
    type(lock_type) :: guards(2)
    logical(atomic_logical_kind) :: flag = .false.
  end type mailbox_t
  type :: office_t
    type(mailbox_t) :: front
    type(mailbox_t), allocatable :: back(:)
    integer(atomic_int_kind), allocatable :: counts(:)
  end type office_t
  type :: holder_t
    type(event_type), allocatable :: bells(:)[:]
    type(lock_type), allocatable :: guard[:]
  end type holder_t
  type(office_t) :: office[*]
  type(holder_t) :: holder
  integer(atomic_int_kind) :: old
  integer :: me, n, right, posts
  logical :: flag, acquired

  me = this_image()
  n = num_images()
  right = right_image()

  allocate (office%back(me + 1))
  allocate (office%counts(0:me), source=0_atomic_int_kind)
  allocate (holder%bells(2)[*], holder%guard[*])

  lock (office[1]%front%guards(2))
  office[1]%front%letters = office[1]%front%letters + 1
  unlock (office[1]%front%guards(2))
  lock (office[n]%back(n + 1)%guards(1))
  office[n]%back(1)%letters = office[n]%back(1)%letters + 1
  unlock (office[n]%back(n + 1)%guards(1))
  lock (holder%guard[right], acquired_lock=acquired)
  call check(acquired, "a free lock")
  unlock (holder%guard[right])

  call atomic_add(office[1]%counts(1), me)
  call atomic_fetch_or(office[right]%counts(0), 6, old)
  call atomic_define(office[right]%back(2)%flag, .true.)
  event post (office[right]%front%bell)
  event post (office[1]%back(2)%bell)
  event post (holder%bells(2)[right])
  event wait (office%front%bell)
  event wait (holder%bells(2))
  if (me == 1) event wait (office%back(2)%bell, until_count=n)
  sync all
  call event_query(office%back(2)%bell, posts)
  call check(posts == 0, "all posts were consumed")
  call check(office[1]%front%letters == n .and. office[n]%back(1)%letters == n, "the locks")
  call atomic_ref(flag, office[me]%back(2)%flag)
  call check(flag .and. old == 0 .and. office%counts(0) == 6, "atomics on the neighbour")
  call atomic_ref(old, office[1]%counts(1))
  call check(old == n*(n + 1)/2, "atomic additions")
  call through_dummies(office%front%bell, office%front%guards)
  call pass()

contains

  subroutine through_dummies(bell, guards)
    type(event_type), intent(inout) :: bell[*]
    type(lock_type), intent(inout) :: guards(:)[*]

    lock (guards(1)[right])
    event post (bell[right])
    unlock (guards(1)[right])
    event wait (bell)
  end subroutine through_dummies

end program in_components
