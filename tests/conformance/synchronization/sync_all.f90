! No image leaves SYNC ALL before all have arrived, and success leaves ERRMSG= alone.
program sync_all
  use checks, only: check, pass
  implicit none (type, external)
  integer :: seen(4, 0:1)[*], round, image, st
  character(20) :: message
  integer :: me, n

  me = this_image()
  n = num_images()

  do round = 1, 200
    do image = 1, n
      seen(me, mod(round, 2))[image] = round
    end do
    sync all
    call check(all(seen(:n, mod(round, 2)) == round), "an image was left behind")
  end do
  message = "untouched"
  st = -1
  sync all (stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "SYNC ALL with STAT=")
  st = -1
  sync memory (stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "SYNC MEMORY with STAT=")
  call pass()
end program sync_all
