module procedures
  implicit none
  type :: box
    integer, allocatable :: grown(:)
  end type
  type :: link
    integer, pointer :: aimed
  end type
  type :: holder
    integer, allocatable :: c[:]
  end type
  type :: base
    integer :: n
  contains
    procedure :: on_coarray
    procedure :: on_any
  end type
  type, extends(base) :: child            ! error: self of on_coarray has corank 0, but corank 1
  contains
    procedure :: on_coarray => on_child
  end type
  interface either
    module procedure scalar, explicit
  end interface
  interface operator(.first.)
    module procedure first
  end interface
  interface
    module subroutine separate(a)
      integer :: a[*]
    end subroutine
  end interface
contains
  subroutine scalar(a)
    integer :: a[*]
  end subroutine
  subroutine explicit(a)
    integer :: a(2)[2, *]
  end subroutine
  subroutine shaped(a)
    integer :: a(:)[*]
  end subroutine
  subroutine kinds(coarray, plain, aimed, array, changing, any, filled)
    integer, optional, allocatable :: coarray(:)[:], plain(:)
    integer, optional, pointer :: aimed
    integer, optional :: array(1)
    integer, optional, volatile :: changing
    class(*), optional :: any
    class(*), optional, intent(out) :: filled
  end subroutine
  integer function first(a)
    integer, intent(in) :: a[*]
    first = a[1]
  end function
  subroutine on_coarray(self)
    class(base) :: self[*]
  end subroutine
  subroutine on_child(self)
    class(child) :: self
  end subroutine
  subroutine on_any(self)
    class(base) :: self
  end subroutine
  subroutine apply(action)
    procedure(scalar) :: action
  end subroutine
  subroutine local_only(a)
    integer :: a
  end subroutine
end module

submodule (procedures) bodies
contains
  module subroutine separate(a)           ! error: a of separate has corank 0, but corank 1
    integer :: a
  end subroutine
end submodule

subroutine outside(a)
  integer :: a[*]
end subroutine

subroutine arguments(strided, fixed)
  use procedures
  implicit none
  integer :: strided(:)[*]
  integer, intent(in) :: fixed[*]
  integer, save :: a(4, 4)[*], local
  integer, volatile, save :: changing[*]
  integer, allocatable :: grown(:)[:], wide(:)[:, :], plain(:)
  type(box), save :: x[*]
  type(link), save :: y[*]
  type(holder), save :: h
  type(base), save :: object, objects(2)[*]
  class(base), allocatable :: poly[:]
  procedure(scalar), pointer :: action

  call explicit(a(2:3, 1))
  call explicit(a(:, 2:))
  call explicit(a(2, 2))
  call shaped(a(1, ::2))
  call kinds(coarray=grown, plain=plain, any=a(1, 1)[1])
  call objects(1)%on_coarray()
  call scalar(local)                      ! error: the argument a of scalar must be a coarray
  call scalar(a(1, 1) + 1)                ! error: the argument a of scalar must be a coarray
  call scalar((a(1, 1)))                  ! error: the argument a of scalar must be a coarray
  call scalar(a(1, 1)[1])                 ! error: must be a coarray, without an image selector
  call scalar(x%grown(1))                 ! error: the argument a of scalar must be a coarray
  call shaped(a([1, 2], 1))               ! error: the argument a of shaped must be a coarray
  call either(plain)                      ! error: the argument a of explicit must be a coarray
  local = first(local)                    ! error: the argument a of first must be a coarray
  local = .first. local                   ! error: the argument a of first must be a coarray
  call object%on_coarray()                ! error: the argument self of on_coarray must be a coarray
  call scalar(changing)                   ! error: must be VOLATILE if the dummy coarray is
  call explicit(a(1, :))                  ! error: must be simply contiguous
  call explicit(a(:2, :))                 ! error: must be simply contiguous
  call explicit(a(::2, 1))                ! error: must be simply contiguous
  call explicit(objects%n)                ! error: must be simply contiguous
  call explicit(strided)                  ! error: must be simply contiguous
  associate (row => a(1, :))
    call explicit(row)                    ! error: must be simply contiguous
  end associate
  call kinds(coarray=wide)                ! error: must have the dummy's corank, 1
  call kinds(plain=grown)                 ! error: must have the dummy's corank, 0
  call kinds(plain=x[1]%grown)            ! error: the allocatable dummy must be INTENT(IN)
  call kinds(aimed=y[1]%aimed)            ! error: as the dummy is a pointer
  call kinds(array=a(1, 1)[1])            ! error: is a coindexed scalar
  call kinds(changing=changing[1])        ! error: must not both be VOLATILE or ASYNCHRONOUS
  call kinds(any=x[1])                    ! error: the dummy must be INTENT(IN) or VALUE
  call kinds(any=y[1])                    ! error: as it has a pointer component
  call kinds(any=poly[1])                 ! error: the dummy must not be polymorphic
  call poly[1]%on_any()                   ! error: the dummy must not be polymorphic
  call kinds(filled=fixed[1])             ! error: must be definable, but fixed is INTENT(IN)
  call kinds(filled=h)                    ! error: the dummy must not be INTENT(OUT)
  call apply(local_only)                  ! error: in the interface that it must agree with
  action => local_only                    ! error: in the interface that it must agree with
  call outside(a(1, 1))                   ! error: so it needs an explicit interface
end subroutine
