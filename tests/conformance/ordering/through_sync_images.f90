! Image 1 writes to the last image and signals image 2, which signals image 3. Signals are
! SYNC IMAGES, so image 3 must see the data though image 1 never signalled it.
! images: 3 4
program through_sync_images
  use checks, only: check, pass
  implicit none (type, external)
  integer :: payload(5000)[*], got(5000), last[*], round
  integer :: me, n

  me = this_image()
  n = num_images()

  do round = 1, 60
    select case (me)
    case (1)
      got = round
      payload(:)[n] = got
      last[3] = round
      sync images (2)
    case (2)
      sync images (1)
      sync images (3)
    case (3)
      sync images (2)
      call check(last == round, "the scalar is stale")
      got = payload(:)[n]
      call check(all(got == round), "the array is stale")
    case default
      continue
    end select
    sync all
  end do
  call pass()
end program through_sync_images
