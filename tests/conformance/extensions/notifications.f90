! Data that is put before a notification is there when the wait for it ends.
program notifications
  use cafetto, only: notify, notify_type, notify_wait, put_with_notify, sync_notify, sync_wait
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  type(notify_type), save :: arrived[*]
  integer, save :: row(20)[*]
  integer :: round, i, right, status

  right = right_image()
  do round = 1, 50
    row(:)[right] = round
    call sync_notify(right)
    call sync_wait(left_image(), stat=status)
    call check(status == 0 .and. all(row == round), "sync_notify")
    call sync_notify(left_image())
    call sync_wait(right)
    sync all

    call put_with_notify(row(1:19:2), [(-i, i=1, 10)], right, arrived)
    row(2)[right] = 0
    call notify(arrived, right)
    call notify_wait(arrived, until_count=2)
    call check(all(row(1:19:2) == [(-i, i=1, 10)]), "put_with_notify")
    call check(row(2) == 0 .and. all(row(4::2) == round), "notify")
    sync all
  end do
  call pass()
end program notifications
