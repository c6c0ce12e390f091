program coindexing
  use iso_c_binding
  use iso_fortran_env
  implicit none
  type :: inner
    integer :: n(2)
    integer, allocatable :: grown(:)
    integer, pointer :: aimed
  end type
  type :: outer
    type(inner) :: parts(2)
    type(c_ptr) :: address
    procedure(), pointer, nopass :: action
  end type
  type(outer) :: x[*]
  class(*), allocatable :: any[:]
  type(team_type) :: team
  type(notify_type) :: counter[*]
  integer, target :: a(3)[*], b[2, *], local, status
  integer, volatile, target :: changing[*]
  integer, pointer :: p
  character(4) :: word[*]
  complex :: z[*]
  real :: r

  local = a(1)[1] + b[1, 1, stat=status, team=team] + x[1]%parts(1)%grown(2)
  word[1](2:3) = word[2](:2)
  b[1, 1, notify=counter] = 1
  local = local[1]                       ! error: local has an image selector but is not a coarray
  local = x%parts(1)[1]%n(1)             ! error: parts has an image selector but is not a coarray
  call outside[1]                        ! error: outside has an image selector but is not a coarray
  local = b[1]                           ! error: b has corank 2, and needs as many cosubscripts
  local = b[]                            ! error: b has corank 2, and needs as many cosubscripts
  local = a(1)[r]                        ! error: a cosubscript of a must be a scalar of type INTEGER
  local = a(1)[1:2]                      ! error: a cosubscript of a must be a scalar of type INTEGER
  local = a(1)[a]                        ! error: a cosubscript of a must be a scalar of type INTEGER
  local = a(1)[*]                        ! error: a cosubscript of a must be a scalar of type INTEGER
  local = a(1, 1)[1]                     ! error: a has rank 1, and needs as many subscripts
  local = a()[1]                         ! error: a has rank 1, and needs as many subscripts
  local = a(r)[1]                        ! error: a subscript of a must be
  a = a(1:3:0)[1]                        ! error: a stride must not be zero
  local = a[1](1)                        ! error: a takes its subscripts once, before the image selector
  local = b(1:2)[1, 1]                   ! error: b is neither an array nor a string
  word = word[1](2)                      ! error: a substring of word needs one range
  r = z[1]%re(1)                         ! error: nothing may follow %re
  local = x[1]%missing                   ! error: there is no component missing
  a(:2) = x[1]%parts(:)%n(:)             ! error: only one of parts and n may be an array
  a(:2) = x[1]%parts(:)%grown(1)         ! error: grown must not follow the array parts
  local = a(1)[1, errmsg=word]           ! error: an image selector has no specifier ERRMSG=
  local = a(1)[stat=status, 1]           ! error: without a keyword where a specifier belongs
  local = a(1)[1, stat=status, stat=local]       ! error: STAT= must not appear twice
  local = a(1)[1, stat=a(2)[1]]                  ! error: STAT= must not be coindexed
  local = a(1)[1, stat=1]                        ! error: STAT= must be a variable
  local = a(1)[1, team=1]                        ! error: TEAM= must be a scalar of type TEAM_TYPE
  local = a(1)[1, team=team, team_number=1]      ! error: exclude each other
  local = a(1)[1, notify=counter]                ! error: only in the variable of an assignment
  a(1)[1, notify=b] = 1                          ! error: NOTIFY= must be a scalar of type NOTIFY_TYPE
  print *, c_associated(x[1]%address)    ! error: a coindexed object must not be of type C_PTR
  x%address = c_loc(a(1)[1])             ! error: an address must not be coindexed
  call x[1]%action()                     ! error: a procedure pointer component must not be coindexed
  local = a(:)[1]                        ! error: a value of rank 1 cannot be assigned
  x[1]%parts(1) = x%parts(1)             ! error: a coindexed object with allocatable components
  any = 1                                ! error: must not define a polymorphic coarray
  any[1] = 1                             ! error: must not define a polymorphic coindexed object
  p => a(1)[1]                           ! error: the target of a pointer assignment must not be coindexed
  x[1]%parts(1)%aimed => local           ! error: the pointer of a pointer assignment must not be coindexed
  p => changing                          ! error: must be VOLATILE if the coarray is
  p => null(x[1]%parts(1)%aimed)         ! error: MOLD of NULL must not be coindexed
  nullify (x[1]%parts(1)%aimed)          ! error: a pointer of NULLIFY must not be coindexed
  print *, associated(p, a(1)[1])        ! error: TARGET of ASSOCIATED must not be coindexed
  x%parts(1) = inner(0, a, a(1)[1])      ! error: the pointer component aimed must not be coindexed
  associate (remote => a(1)[1])          ! error: a selector must not be coindexed
  end associate
  associate (copy => (a(1)[1]), picked => a([1, 2]))
    local = picked(1)[1]                 ! error: picked has an image selector but is not a coarray
  end associate
  do concurrent (local=1:2) local(b)     ! error: the coarray b may have no locality but SHARED
  end do
  do concurrent (integer :: r=1:2) shared(a)
    a(r) = b[r, 1]
  end do
  local = a(1)[1                         ! error: expected ']' at the end of the statement
contains
  subroutine read_only(c, d)
    integer, intent(in) :: c[*]
    integer :: d(*)[*]
    c[1] = 1                             ! error: must be definable, but c is INTENT(IN)
    read *, c[1]                         ! error: an input item must be definable
    associate (other => c)
      other[1] = 1                       ! error: must be definable, but c is INTENT(IN)
    end associate
    d(:)[1] = 0                          ! error: the assumed-size array d needs its last bound
  end subroutine

  pure subroutine without_effects(c, y)
    integer, intent(inout) :: c[*]
    type(inner), intent(inout) :: y[*]
    c = c[1]
    c[1] = c                             ! error: a pure procedure must not define a coindexed object
    y = y[1]                             ! error: must not copy a coindexed object with a pointer component
  end subroutine
end program
