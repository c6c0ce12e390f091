! Each atomic subroutine acts on its own element or component, locally and remotely.
program operations
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, atomic_logical_kind, int64
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: record_t
    integer :: before
    integer(atomic_int_kind) :: atom
  end type record_t
  integer(atomic_int_kind) :: a(3)[*], old, now
  integer(atomic_int_kind), allocatable :: b(:)[:]
  logical(atomic_logical_kind) :: flag[*], was
  type(record_t) :: record[*]
  integer(int64) :: wide
  integer :: st
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  allocate (b(0:3)[*], source=0_atomic_int_kind)
  a = -1
  flag = .false.
  record = record_t(-1, 0)
  sync all
  st = -1
  call atomic_define(a(2)[right], 12, stat=st)
  call expect(12, "ATOMIC_DEFINE")
  st = -1
  call atomic_add(a(2)[right], -2, stat=st)
  call expect(10, "ATOMIC_ADD")
  st = -1
  call atomic_or(a(2)[right], 6, stat=st)
  call expect(14, "ATOMIC_OR")
  st = -1
  call atomic_and(a(2)[right], 7, stat=st)
  call expect(6, "ATOMIC_AND")
  st = -1
  call atomic_xor(a(2)[right], 5, stat=st)
  call expect(3, "ATOMIC_XOR")
  st = -1
  call atomic_cas(a(2)[right], old, 4, 9, stat=st)
  call expect(3, "ATOMIC_CAS that fails")
  st = -1
  call atomic_cas(a(2)[right], old, 3, 9, stat=st)
  call expect(9, "ATOMIC_CAS")
  st = -1
  call atomic_fetch_add(a(2)[right], 1, old, stat=st)
  call expect(10, "ATOMIC_FETCH_ADD")
  call check(old == 9, "old value")
  call atomic_cas(flag[right], was, .false., .true.)
  call check(.not. was, "logical ATOMIC_CAS")
  call atomic_cas(flag[right], was, .false., .false.)
  call check(logical(was), "logical ATOMIC_CAS that fails")
  call atomic_define(b(2)[right], 7_int64)
  call atomic_add(record[right]%atom, me)
  sync all
  call atomic_ref(was, flag)
  call check(logical(was), "logical ATOMIC_REF")
  call atomic_ref(wide, b(2))
  call check(wide == 7 .and. count(b /= 0) == 1, "values of another kind")
  call atomic_fetch_add(a(2), 5, old)
  call check(old == 10 .and. all(a == [-1, 15, -1]), "local operation")
  call check(record%before == -1 .and. record%atom == left, "component")
  call pass()

contains

  subroutine expect(wanted, what)
    integer, intent(in) :: wanted
    character(*), intent(in) :: what

    call check(st == 0, "STAT= of " // what)
    sync memory
    st = -1
    call atomic_ref(now, a(2)[right], stat=st)
    call check(st == 0 .and. now == wanted, what)
  end subroutine expect

end program operations
