! SYNC IMAGES statements match pair by pair, so that pairs may advance at different rates.
! images: 2 3 4
program sync_images_pairs
  use checks, only: check, pass
  implicit none (type, external)
  integer :: mail(0:1)[*], total[*], partner, round
  integer :: me, n

  me = this_image()
  n = num_images()

  partner = merge(me + 1, me - 1, mod(me, 2) == 1)
  if (partner <= n) then
    do round = 1, 100*((me + 1)/2)
      mail(mod(round, 2))[partner] = 10*round + me
      sync images (partner)
      call check(mail(mod(round, 2)) == 10*round + partner, "exchange within a pair")
    end do
  end if

  total = me
  if (me > 1) then
    sync images (me - 1)
    total = total + total[me - 1]
  end if
  if (me < n) sync images (me + 1)
  call check(total == me*(me + 1)/2, "prefix sum along a chain")
  call pass()
end program sync_images_pairs
