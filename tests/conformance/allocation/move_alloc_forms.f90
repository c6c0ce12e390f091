! MOVE_ALLOC carries cobounds, dynamic types and components along, and frees what it replaces.
program move_alloc_forms
  use, intrinsic :: iso_fortran_env, only: team_type
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type :: base_t
    integer, allocatable :: v(:)
  end type base_t
  type, extends(base_t) :: child_t
    integer :: extra = 0
  end type child_t
  type :: holder_t
    integer, allocatable :: cells(:)[:]
  end type holder_t
  type(holder_t) :: holder
  type(child_t), allocatable :: child[:]
  class(base_t), allocatable :: general[:]
  integer, allocatable :: a(:)[:], b(:)[:]
  type(team_type) :: everyone
  character(20) :: message
  integer :: me, right, status

  me = this_image()
  right = right_image()

  allocate (a(0:2)[5:*], b(9)[*])
  a(:) = me
  message = "untouched"
  call move_alloc(a, b, stat=status, errmsg=message)
  call check(status == 0 .and. message == "untouched", "STAT= and ERRMSG=")
  call check(.not. allocated(a) .and. lcobound(b, 1) == 5, "the cobounds")
  call check(b(0)[right + 4] == right, "MOVE_ALLOC synchronizes")
  call move_alloc(to=holder%cells, from=b)
  call check(all(holder%cells(:)[right + 4] == right), "into a component")
  call move_alloc(a, holder%cells)
  call check(.not. allocated(holder%cells), "from a coarray that is not allocated")

  allocate (child[*])
  child%v = [me]
  child%extra = -me
  call move_alloc(child, general)
  select type (general)
  type is (child_t)
    call check(general[right]%v(1) == right .and. general[right]%extra == -right, "to a class")
  class default
    call check(.false., "the dynamic type")
  end select

  form team (1, everyone)
  change team (everyone)
    allocate (a(2)[*])
    call move_alloc(a, b)
  end team
  call check(.not. allocated(a) .and. .not. allocated(b), "END TEAM finds a moved coarray")
  call pass()
end program move_alloc_forms
