! Fortran 2023's NOTIFY= tells the target that a put has arrived, and NOTIFY WAIT waits for that.
program notify
  use, intrinsic :: iso_fortran_env, only: int8, notify_type
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type :: box_t
    real, allocatable :: v(:)
  end type box_t
  type(notify_type) :: arrived[*], gathered[*]
  type(box_t) :: box[*]
  integer :: a(1000)[*], slots(64)[*]
  character(20) :: message
  integer :: me, n, left, right, status, k

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  allocate (box%v(4))
  sync all
  a(:)[right, notify=arrived] = me
  notify wait (arrived)
  call check(all(a == left), "a section")
  sync all
  box[right, notify=arrived]%v(::2) = [me, -me]
  a(2:1)[right, notify=arrived, stat=status] = 0
  message = "untouched"
  notify wait (arrived, until_count=2_int8, stat=status, errmsg=message)
  call check(status == 0 .and. message == "untouched", "STAT= and ERRMSG=")
  call check(all(box%v(::2) == [left, -left]), "a component, and a put of nothing")
  slots(me)[1, notify=gathered] = 10*me
  if (me == 1) then
    notify wait (gathered, until_count=n)
    call check(all(slots(:n) == [(10*k, k=1, n)]), "scalars from every image")
  end if
  call pass()
end program notify
