! Cobounds that do not start at 1: the inquiries in all their forms, and the image they select.
program cobounds_of_corank_three
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use checks, only: check, pass
  implicit none (type, external)
  integer :: fixed[-1:0, 7:7, 20:*]
  integer, allocatable :: grown(:)[:, :, :]
  integer :: me, n, k, s(3)

  me = this_image()
  n = num_images()

  k = 5
  allocate (grown(2)[k:k, -3:-2, 0:*])
  k = 0
  fixed = 10*me
  grown(:) = [me, -me]
  sync all
  call check(all(lcobound(fixed) == [-1, 7, 20]), "LCOBOUND, saved")
  call check(all(ucobound(fixed) == [0, 7, 20 + (n - 1)/2]), "UCOBOUND, saved")
  call check(all(lcobound(grown) == [5, -3, 0]), "LCOBOUND, allocatable")
  call check(all(ucobound(grown) == [5, -2, (n - 1)/2]), "UCOBOUND, allocatable")
  call check(all(coshape(grown) == [1, 2, (n + 1)/2]), "COSHAPE")
  call check(all([(lcobound(grown, dim=k), k=1, 3)] == [5, -3, 0]), "a variable DIM=")
  call check(kind(ucobound(fixed, 1, int8)) == int8, "KIND= of UCOBOUND")
  call check(kind(lcobound(kind=int64, coarray=grown)) == int64, "KIND= of LCOBOUND")
  call check(kind(this_image()) == kind(0) .and. kind(num_images()) == kind(0), "default kinds")
  call check(all(this_image(fixed) == [modulo(me - 1, 2) - 1, 7, 20 + (me - 1)/2]), "THIS_IMAGE")
  call check(this_image(grown, dim=2) == modulo(me - 1, 2) - 3, "THIS_IMAGE with DIM=")
  call check(image_index(fixed, [0, 7, 20 + n]) == 0, "IMAGE_INDEX beyond the last image")
  call check(image_index(fixed, [1, 7, 20]) == 0, "IMAGE_INDEX outside the cobounds")
  do k = 1, n
    s = [modulo(k - 1, 2) - 1, 7, 20 + (k - 1)/2]
    call check(image_index(fixed, s) == k .and. fixed[s(1), s(2), s(3)] == 10*k, "saved")
    s = [5, modulo(k - 1, 2) - 3, (k - 1)/2]
    call check(image_index(grown, int(s, int64)) == k, "IMAGE_INDEX, allocatable")
    call check(grown(2)[int(s(1), int8), s(2), int(s(3), int64)] == -k, "cosubscripts' kinds")
  end do
  call pass()
end program cobounds_of_corank_three
