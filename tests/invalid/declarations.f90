module declarations
  use iso_c_binding
  use iso_fortran_env
  implicit none
  type :: holder
    integer, allocatable :: c[:]
  end type
  type :: plain
  end type
  type :: components
    integer :: fixed[*]                     ! error: fixed is a component, so it must be allocatable
    integer, allocatable :: sized[*]        ! error: its cobounds must be colons
    type(holder), pointer :: aimed          ! error: aimed has a coarray component, so it must not be a pointer
    type(holder), allocatable :: nested[:]  ! error: nested must not have a coarray component
    type(holder), allocatable :: many(:)
    type(c_ptr), allocatable :: address[:]  ! error: must not be of type C_PTR
  end type
  type, extends(plain) :: child             ! error: only if its parent plain has one
    integer, allocatable :: c[:]
  end type
  type, extends(holder) :: heir
    integer, allocatable :: d[:]
  end type
  type :: ending
  contains
    final :: finish                         ! error: of a final subroutine must not be a coarray
  end type
  integer, parameter :: two = 2
  integer :: variable, good(3)[two, -1:size([1, 2]), *]
  integer :: deferred[:]                    ! error: so it must be allocatable
  integer, pointer :: aimed[*]              ! error: aimed must not be a pointer
  integer, parameter :: constant[*] = 1     ! error: must not be a named constant
  integer, bind(c) :: bound[*]              ! error: must not have the BIND attribute
  integer, external :: outside[*]           ! error: must not be a procedure
  type(team_type) :: team[*]                ! error: must not be of type TEAM_TYPE
  integer :: huge_one(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1)[1, *]  ! error: more than 15
  integer :: varying[variable, *]           ! error: the cobounds of a saved coarray must be constant
  integer :: counted[num_images(), *]       ! error: the cobounds of a saved coarray must be constant
  integer :: fraction[1.5, *]               ! error: a cobound must be a scalar of type INTEGER
  integer :: misspelled[tow, *]             ! error: tow is not declared
  integer :: backwards[3:2, *]              ! error: must not be below the lower one
  integer :: early = this_image()           ! error: must not depend on the images
  integer :: lowest = lcobound(good, 1)
  integer, codimension :: bare              ! error: with their cobounds in brackets
  codimension :: variable                   ! error: takes names with cobounds
  integer :: shared[*], same[*], alias      ! error: shared must not be in a common block
  common /storage/ shared
  equivalence (same, alias)                 ! error: same must not appear in EQUIVALENCE
  data same[1] /1/                          ! error: an object of DATA must not be coindexed
contains
  subroutine finish(self)
    type(ending) :: self[*]
  end subroutine

  subroutine dummies(a, b, c, d, e, f, n)
    integer :: n
    integer, value :: a[*]                  ! error: must not have the VALUE attribute
    integer, allocatable, intent(out) :: b[:]  ! error: b must not be INTENT(OUT)
    type(holder), intent(out) :: c          ! error: so it must not be INTENT(OUT)
    integer :: d(..)[*]                     ! error: must not have an assumed rank
    type(*) :: e[*]                         ! error: must not have an assumed type
    integer, intent(out) :: f(*)[n, *]
    integer :: local[*]                     ! error: must be allocatable, saved or a dummy argument
    integer :: initialized[*] = 0, by_data[*]
    data by_data /1/
    volatile :: good                        ! error: only its own scope may make it VOLATILE
  end subroutine

  function coarray_result()
    integer :: coarray_result[*]            ! error: must not be a function's result
  end function

  type(holder) function holder_result()     ! error: must not be a function's result
  end function

  elemental subroutine each(a)
    integer, intent(in) :: a[*]             ! error: must not belong to an elemental procedure
  end subroutine

  subroutine from_c(a) bind(c)
    integer(c_int) :: a[*]                  ! error: must not belong to a BIND(C) procedure
  end subroutine
end module
