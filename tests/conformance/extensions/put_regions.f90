! A completed region's puts are in place, with no image control statement after them.
! images: 3 4
program put_regions
  use cafetto, only: close_region, complete_region, open_region, put_region, region_is_complete, &
                     sync_notify, sync_wait
  use checks, only: check, pass
  implicit none (type, external)
  type(put_region) :: first, second
  integer, save :: a(3000)[*], b[*]
  integer :: round

  do round = 1, 30
    if (this_image() == 1) then
      call open_region(first)
      a(:)[2] = round
      call close_region(first)
      call open_region(second)
      b[2] = round
      do while (.not. region_is_complete(second))
      end do
      call complete_region(second)
      call complete_region(first)
      call sync_notify(3)  ! by itself this would not order the puts to image 2
    else if (this_image() == 3) then
      call sync_wait(1)
      call check(a(3000)[2] == round .and. b[2] == round, "the region's puts")
    end if
    sync all
  end do
  call pass()
end program put_regions
