! SYNC IMAGES takes a scalar, a list in any order, a section, an empty list, itself and *.
program sync_images_forms
  use checks, only: check, left_image, pass, right_image
  implicit none (type, external)
  integer :: mail(4)[*], everyone(4), spaced(8), round, image, st
  character(20) :: message
  integer :: me, n, left, right

  me = this_image()
  n = num_images()
  left = left_image()
  right = right_image()

  everyone = [1, 2, 3, 4]
  spaced = [1, 1, 2, 1, 3, 1, 4, 1]
  do round = 1, 30
    if (me == 1) then
      do image = 1, n
        mail(1)[image] = round
      end do
      sync images (*)
    else
      sync images (1)
    end if
    call check(mail(1) == round, "one image releases all")
    mail(2)[right] = round
    sync images (everyone(n:1:-1))
    call check(mail(2) == round, "reversed list")
    mail(3)[left] = round
    sync images (spaced(1:2*n:2))
    call check(mail(3) == round, "strided list")
    if (me == n) sync images (everyone(1:0))
    if (me == 1) sync images (me)
    mail(4)[right] = round
    sync images (*)
    call check(mail(4) == round, "* on every image")
  end do
  message = "untouched"
  st = -1
  sync images (*, stat=st, errmsg=message)
  call check(st == 0 .and. message == "untouched", "STAT= and ERRMSG=")
  call pass()
end program sync_images_forms
