! Within a segment an image reads back its own puts, and its later put wins.
! images: 3 4
program own_puts
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: a(2000)[*], b(2000)[*], buffer(2000), round
  integer :: me, left, right

  me = this_image()
  left = left_image()
  right = right_image()

  do round = 1, 50
    a(7)[right] = round
    call check(a(7)[right] == round, "scalar after scalar")
    buffer = -round
    a(:)[right] = buffer
    buffer = 0
    call check(a(2000)[right] == -round, "scalar after an array whose source was reused")
    a(5)[right] = 1
    a(1:9:2)[right] = 2
    a(9)[right] = 3
    buffer(1:3) = a(5:9:2)[right]
    call check(all(buffer(1:3) == [2, 2, 3]), "overlapping puts in order")
    b(:)[left] = a(:)[right]
    a(9)[right] = 4
    call check(b(9)[left] == 3, "a copy reads between two puts")
  end do
  sync all
  call check(a(9) == 4 .and. a(5) == 2 .and. a(2) == -50, "the owner sees the last puts")
  a(1) = 5
  call check(a(1)[me] == 5, "a coindexed read of a local write")
  a(1)[me] = 6
  call check(a(1) == 6, "a local read of a coindexed write")
  call pass()
end program own_puts
