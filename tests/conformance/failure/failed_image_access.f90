! Gets, atomics and EVENT POST aimed at a failed image report it in STAT=.
! images: 2 3 4
program failed_image_access
  use, intrinsic :: iso_fortran_env, only: atomic_int_kind, event_type, stat_failed_image
  use checks, only: check, pass
  implicit none (type, external)
  type :: box_t
    integer, allocatable :: v(:)
  end type box_t
  type(box_t) :: box[*]
  type(event_type) :: bell[*]
  integer(atomic_int_kind) :: atom[*], old
  integer :: a(3)[*], got(3), st
  character(80) :: message
  integer :: me, n

  me = this_image()
  n = num_images()

  a = me
  allocate (box%v(3))
  sync all (stat=st)
  if (me == n) fail image
  sync all (stat=st)
  st = 0
  got = a(:)[n, stat=st]
  call check(st == stat_failed_image, "get")
  st = 0
  got = box[n, stat=st]%v
  call check(st == stat_failed_image, "get of a component")
  st = 0
  call atomic_define(atom[n], 1, stat=st)
  call check(st == stat_failed_image, "ATOMIC_DEFINE")
  st = 0
  call atomic_ref(old, atom[n], stat=st)
  call check(st == stat_failed_image, "ATOMIC_REF")
  st = 0
  call atomic_fetch_add(atom[n], 1, old, stat=st)
  call check(st == stat_failed_image, "ATOMIC_FETCH_ADD")
  st = 0
  call atomic_cas(atom[n], old, 0, 1, stat=st)
  call check(st == stat_failed_image, "ATOMIC_CAS")
  message = ""
  event post (bell[n], stat=st, errmsg=message)
  call check(st == stat_failed_image .and. message /= "", "EVENT POST")
  got = a(:)[1, stat=st]
  call check(st == 0 .and. all(got == 1), "get from a survivor")
  sync all (stat=st)
  call pass()
end program failed_image_access
