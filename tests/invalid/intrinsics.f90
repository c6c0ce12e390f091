program intrinsics
  use iso_fortran_env
  implicit none
  type :: box
    integer, allocatable :: n
  end type
  type(box) :: x[*]
  type(team_type) :: team
  type(event_type) :: event[*]
  class(box), allocatable :: poly
  integer, parameter :: constant = 1
  integer :: a[2, *], v(2)[*], n, pair(2)
  logical :: flag[*]
  complex :: z
  real :: r[*]

  pair = this_image(a, team) + lcobound(a, kind=int32) + image_status(pair)
  n = this_image(team) + num_images(1) + image_index(a, [1, 1], team) + this_image(v(1), 1)
  n = this_image(n)                        ! error: COARRAY of THIS_IMAGE must be a coarray
  n = this_image(dim=1)                    ! error: DIM of THIS_IMAGE needs COARRAY
  n = this_image(a, 3)                     ! error: DIM of THIS_IMAGE must be from 1 to the corank, 2
  n = lcobound(r[1], 1)                    ! error: COARRAY of LCOBOUND must not be coindexed
  n = ucobound(x%n, 1)                     ! error: COARRAY of UCOBOUND must be a coarray
  n = ucobound(a, r)                       ! error: DIM of UCOBOUND must be a scalar of type INTEGER
  pair = coshape()                         ! error: COSHAPE needs the argument COARRAY
  pair = coshape(a, 4, 4)                  ! error: COSHAPE has too many arguments
  pair = coshape(array=a)                  ! error: COSHAPE has no argument ARRAY
  pair = coshape(a, coarray=a)             ! error: COARRAY of COSHAPE is given twice
  n = image_index(a, 1)                    ! error: SUB of IMAGE_INDEX must be a rank-one array
  n = image_index(a, [1])                  ! error: as many elements as the corank, 2
  n = num_images(team, team_number=1)      ! error: exclude each other
  n = team_number(1)                       ! error: TEAM of TEAM_NUMBER must be a scalar of type TEAM_TYPE
  n = image_status(r)                      ! error: IMAGE of IMAGE_STATUS must be a scalar of type INTEGER
  team = get_team(team)                    ! error: LEVEL of GET_TEAM must be a scalar of type INTEGER
  call num_images()                        ! error: NUM_IMAGES is a function, not a subroutine
  n = co_sum(n)                            ! error: CO_SUM is a subroutine, not a function
  call random_init(.true., 1)              ! error: IMAGE_DISTINCT of RANDOM_INIT must be a scalar
  call event_query(event[1], n)            ! error: EVENT of EVENT_QUERY must not be coindexed
  call event_query(event, constant)        ! error: COUNT of EVENT_QUERY must be a variable

  call co_reduce(pair, add, result_image=1, stat=n)
  call co_sum(n + 1)                       ! error: A of CO_SUM must be a variable
  call co_sum(constant)                    ! error: A of CO_SUM must be a variable
  call co_sum(r[1])                        ! error: A of CO_SUM must not be coindexed
  call co_sum(v(pair))                     ! error: A of CO_SUM must not have a vector subscript
  call co_sum(flag)                        ! error: A of CO_SUM must be numeric
  call co_max(z)                           ! error: must be of type INTEGER, REAL or CHARACTER
  call co_min(n, pair)                     ! error: RESULT_IMAGE of CO_MIN must be a scalar
  call co_min(n, stat=v(1)[1])             ! error: STAT of CO_MIN must not be coindexed
  call co_min(n, errmsg=n)                 ! error: ERRMSG of CO_MIN must be a scalar of type CHARACTER
  call co_broadcast(n)                     ! error: CO_BROADCAST needs the argument SOURCE_IMAGE
  call co_broadcast(event, 1)              ! error: must not be or hold EVENT_TYPE
  call co_reduce(poly, add)                ! error: A of CO_REDUCE must not be polymorphic
  call co_reduce(n, 1)                     ! error: must be a pure function with two arguments
  call co_reduce(n, noisy)                 ! error: must be a pure function with two arguments
  call co_reduce(n, each)                  ! error: OPERATION of CO_REDUCE must not be elemental
  call co_reduce(r, add)                   ! error: the result of OPERATION of CO_REDUCE must be
  call co_reduce(n, lopsided)              ! error: must have the VALUE attribute, or neither
  call co_reduce(n, maybe)                 ! error: must not be allocatable, pointers, optional

  call atomic_cas(flag[1], flag, .true., .false.)
  call atomic_add(x[1]%n, 1)
  call atomic_add(n, 1)                    ! error: must be a coarray or a coindexed object
  call atomic_add(v, 1)                    ! error: ATOM of ATOMIC_ADD must be a scalar of type INTEGER
  call atomic_or(flag, .true.)             ! error: ATOM of ATOMIC_OR must be a scalar of type INTEGER
  call atomic_define(r, 1.0)               ! error: ATOM of ATOMIC_DEFINE must be a scalar
  call atomic_define(flag, 1)              ! error: VALUE of ATOMIC_DEFINE must be a scalar of type LOGICAL
  call atomic_ref(1, a)                    ! error: VALUE of ATOMIC_REF must be a variable
  call atomic_fetch_add(a, 1, constant)    ! error: OLD of ATOMIC_FETCH_ADD must be a variable
contains
  subroutine inquire_along(dim)
    integer, optional :: dim
    print *, lcobound(a, dim)              ! error: must not be an optional dummy argument
  end subroutine
  pure integer function add(p, q)
    integer, intent(in) :: p, q
  end function
  integer function noisy(p, q)
    integer, intent(in) :: p, q
  end function
  elemental integer function each(p, q)
    integer, intent(in) :: p, q
  end function
  pure integer function lopsided(p, q)
    integer, intent(in) :: p
    integer, value :: q
  end function
  pure integer function maybe(p, q)
    integer, intent(in), optional :: p, q
  end function
end program
