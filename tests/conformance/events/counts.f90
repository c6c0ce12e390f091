! Posts accumulate, a wait takes UNTIL_COUNT of them or at least one, and a query takes none.
program counts
  use, intrinsic :: iso_fortran_env, only: event_type
  use checks, only: check, pass, right_image
  implicit none (type, external)
  type(event_type) :: bell[*]
  integer :: i, st
  character(20) :: message
  integer :: me, right

  me = this_image()
  right = right_image()

  call expect(0, "a new event")
  sync all
  do i = 1, 10
    event post (bell[right])
  end do
  event wait (bell, until_count=4)
  sync all
  call expect(6, "UNTIL_COUNT=4")
  event wait (bell)
  call expect(5, "a plain wait")
  event wait (bell, until_count=me - this_image())
  call expect(4, "UNTIL_COUNT=0")
  event wait (bell, until_count=-3)
  call expect(3, "a negative UNTIL_COUNT")
  message = "untouched"
  st = -1
  event post (bell, stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "STAT= of EVENT POST")
  call expect(4, "a post without a coindex")
  st = -1
  event wait (bell, until_count=4, stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "STAT= of EVENT WAIT")
  call expect(0, "the last wait")
  call pass()

contains

  subroutine expect(wanted, what)
    integer, intent(in) :: wanted
    character(*), intent(in) :: what
    integer :: pending, status

    status = -1
    call event_query(bell, pending, status)
    call check(status == 0 .and. pending == wanted, "count after " // what)
  end subroutine expect

end program counts
